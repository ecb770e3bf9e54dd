// Tiles for images and the texture unit.
import { noise, range } from './kit.js';

const HALF_FLOAT = 0x8d61;

export function formats(gl, kit) {
  const shorts = new Uint16Array(noise(32).buffer);
  const floats = Float32Array.from(noise(16), (byte) => byte / 255);
  const halves = Uint16Array.from(noise(16), (byte) => 0x3400 + byte * 8);
  const plain = [gl.ALPHA, gl.LUMINANCE, gl.LUMINANCE_ALPHA, gl.RGB];
  const cases = [
    ...plain.map((format) => [format, gl.UNSIGNED_BYTE, noise(16)]),
    ...plain.map((format) => [format, gl.FLOAT, floats]),
    ...plain.map((format) => [format, HALF_FLOAT, halves]),
    [gl.RGB, gl.UNSIGNED_SHORT_5_6_5, shorts],
    [gl.RGBA, gl.UNSIGNED_SHORT_4_4_4_4, shorts],
    [gl.RGBA, gl.UNSIGNED_SHORT_5_5_5_1, shorts],
  ];
  cases.forEach(([format, type, data], index) => {
    const texture = kit.texture();
    kit.image(2, data, { format, type });
    kit.show(texture, index, 4);
  });
  kit.show(null, 15, 4);
}

export function wraps(gl, kit) {
  const modes = [gl.REPEAT, gl.MIRRORED_REPEAT, gl.CLAMP_TO_EDGE];
  range(4).forEach((index) => {
    kit.texture(index < 3 ? gl.LINEAR : gl.NEAREST);
    kit.image(2, noise(16));
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, modes[index % 3]);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, modes[(index + 1) % 3]);
    kit.cell(index, 2);
    const fetch = 'texture2DProj(image, vec3(v.xy * 3.0 + 1.0, 2.0))';
    kit.draw({ fragment: `gl_FragColor = vec4(${fetch}.rgb, 1.0);` });
  });
}

// Each level has a colour of its own.
export function mipmapFilters(gl, kit) {
  const filters = ['NEAREST_MIPMAP_NEAREST', 'LINEAR_MIPMAP_NEAREST', 'NEAREST_MIPMAP_LINEAR'];
  [...filters, 'LINEAR_MIPMAP_LINEAR'].forEach((filter, index) => {
    kit.texture(gl[filter]);
    range(6).forEach((level) => {
      const size = 32 >> level;
      const colour = [level & 1, level & 2, level & 4, 1].map((bit) => (bit ? 200 : 0));
      kit.image(size, noise(size * size * 4).map((byte, n) => colour[n % 4] + (byte >> 4)), { level });
    });
    kit.cell(index, 2);
    kit.draw({ fragment: 'gl_FragColor = vec4(texture2D(image, v.xy * 2.0 + 0.01, v.x * 3.0).rgb, 1.0);' });
  });
}

export function updatesAndMipmaps(gl, kit) {
  kit.texture(gl.NEAREST_MIPMAP_NEAREST);
  kit.image(16, noise(16 * 16 * 4).map((byte, n) => (n & 64 ? byte : 0)));
  const patch = new Uint8Array(7 * 5 * 4).fill(230);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 2, 9, 7, 5, gl.RGBA, gl.UNSIGNED_BYTE, patch);
  gl.generateMipmap(gl.TEXTURE_2D);
  range(4).forEach((level) => {
    kit.cell(level, 2);
    const fragment = 'gl_FragColor = vec4(texture2D(image, v.xy * 0.5 + 0.5, u.x).rgb, 1.0);';
    kit.draw({ fragment, u: [level + 1, 0, 0, 0] });
  });
}

export function cubeMap(gl, kit) {
  kit.texture(gl.LINEAR_MIPMAP_LINEAR, gl.TEXTURE_CUBE_MAP);
  for (const face of range(6)) {
    kit.image(2, noise(16, face * 16), { target: gl.TEXTURE_CUBE_MAP_POSITIVE_X + face });
  }
  gl.generateMipmap(gl.TEXTURE_CUBE_MAP);
  kit.draw({
    fragment: `vec3 direction = vec3(sin(v.x * 3.2), v.y * 2.0, cos(v.x * 3.2));
      gl_FragColor = vec4(textureCube(cube, direction).rgb, 1.0);`,
  });
}

export function vertexFetch(gl, kit) {
  kit.texture(gl.NEAREST_MIPMAP_NEAREST);
  kit.image(2, noise(16, 3));
  kit.image(1, noise(4, 9), { level: 1 });
  const fetches = [
    'texture2D(image, a.xy * 0.25 + 0.5)',
    'texture2DProj(image, vec3(a.yx + 2.0, 4.0))',
    'texture2DLod(image, a.xy * 0.25 + 0.5, a.x)',
  ];
  fetches.forEach((fetch, index) => {
    kit.cell(index, 2);
    kit.draw({ vertex: `v = ${fetch};`, fragment: 'gl_FragColor = vec4(v.rgb, 1.0);' });
  });
  gl.activeTexture(gl.TEXTURE1);
  kit.texture();
  kit.image(2, noise(16, 40));
  gl.activeTexture(gl.TEXTURE0);
  kit.cell(3, 2);
  const fragment = 'gl_FragColor = vec4(v.rg, texture2D(other, gl_FragCoord.xy / 16.0).b, 1.0);';
  kit.draw({ vertex: `v = ${fetches[0]};`, fragment });
}

export function targets(gl, kit) {
  const cases = [[gl.RGB, gl.UNSIGNED_BYTE], [gl.RGBA, HALF_FLOAT], [gl.RGBA, gl.FLOAT]];
  cases.forEach((layout, index) => {
    const [texture] = kit.framebuffer([gl.COLOR_ATTACHMENT0, ...layout]);
    kit.draw({ fragment: 'gl_FragColor = v.xyxy * 1.5 + 1.5;' });
    gl.readPixels(3, 3, 4, 4, gl.RGBA, index ? gl.FLOAT : gl.UNSIGNED_BYTE,
      index ? new Float32Array(64) : new Uint8Array(64));
    if (index === 0) {
      const copy = kit.texture();
      gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, 1, 1, 8, 8, 0);
      kit.show(copy, 3, 2);
    }
    kit.show(texture, index, 2, 1 / 3);
  });
}

export function drawBuffersAndDepth(gl, kit) {
  const attachments = [gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT0 + 1];
  const textures = kit.framebuffer(
    ...attachments.map((attachment) => [attachment, gl.RGBA, gl.UNSIGNED_BYTE]),
    [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT],
  );
  gl.bindTexture(gl.TEXTURE_2D, null);
  kit.WEBGL_draw_buffers.drawBuffersWEBGL(attachments);
  gl.enable(gl.DEPTH_TEST);
  kit.draw({
    extension: 'GL_EXT_draw_buffers',
    vertex: 'gl_Position.z = a.x * 0.9;',
    fragment: 'gl_FragData[0] = abs(v); gl_FragData[1] = 1.0 - abs(v.yxzx);',
  });
  gl.disable(gl.DEPTH_TEST);
  textures.forEach((texture, index) => kit.show(texture, index, 2));
}
