// What Spector.js loses and the engine scenes do not use: textures that cannot be read back, hand-made mip
// levels, a depth-stencil target with two colours, a constant matrix attribute, an infinite uniform, copies,
// and a canvas and a target that keep their contents from frame to frame.
import { createBuffer, createProgram, createTexture, noise } from './programs.js';

const VERTEX = `attribute vec2 corner; attribute mat2 turn; uniform vec3 place; varying vec2 uv;
  void main() {
    uv = corner * 0.5 + 0.5;
    gl_Position = vec4(turn * corner * place.z + place.xy, place.x, 1.0);
  }`;
const FILL = `#extension GL_EXT_draw_buffers : require
  precision highp float; uniform sampler2D flats[4]; uniform samplerCube cube;
  uniform vec2 far; varying vec2 uv;
  void main() {
    vec4 first = texture2D(flats[0], uv) + texture2D(flats[1], uv, 3.0);
    first += textureCube(cube, vec3(uv - 0.5, 0.3));
    gl_FragData[0] = vec4(first.rgb / 3.0, 1.0) * (far.x > 1e30 && far.y < -1e30 ? 1.0 : 0.5);
    gl_FragData[1] = vec4((texture2D(flats[2], uv) + texture2D(flats[3], uv)).rgb / 2.0, 1.0);
  }`;
const SHOW = `precision highp float; uniform sampler2D flats[3]; varying vec2 uv;
  void main() {
    vec4 sum = texture2D(flats[0], uv) + texture2D(flats[1], uv) + texture2D(flats[2], uv);
    gl_FragColor = vec4(sum.rgb / 3.0, 1.0);
  }`;

function createSources(gl) {
  const luminance = createTexture(gl);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, 11, 9, 0, gl.LUMINANCE, gl.UNSIGNED_BYTE, noise(99));
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
  const mipmapped = createTexture(gl, gl.TEXTURE_2D, gl.NEAREST_MIPMAP_NEAREST);
  for (let level = 0, side = 16; side >= 1; level++, side /= 2) {
    const texels = noise(side * side * 3, level);
    gl.texImage2D(gl.TEXTURE_2D, level, gl.RGB, side, side, 0, gl.RGB, gl.UNSIGNED_BYTE, texels);
  }
  const compressed = createTexture(gl);
  const format = gl.getExtension('WEBGL_compressed_texture_s3tc').COMPRESSED_RGB_S3TC_DXT1_EXT;
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 16, 16, 0, noise(128));
  const packed = createTexture(gl);
  const source = new ImageData(new Uint8ClampedArray(noise(256, 5)), 8);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, gl.RGB, gl.UNSIGNED_SHORT_5_6_5, source);
  gl.activeTexture(gl.TEXTURE4);
  createTexture(gl, gl.TEXTURE_CUBE_MAP, gl.LINEAR_MIPMAP_LINEAR);
  for (let face = 0; face < 6; face++) {
    const target = gl.TEXTURE_CUBE_MAP_POSITIVE_X + face;
    gl.texImage2D(target, 0, gl.RGBA, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, noise(256, face));
  }
  gl.generateMipmap(gl.TEXTURE_CUBE_MAP);
  return [luminance, mipmapped, compressed, packed];
}

function createTarget(gl) {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  const drawBuffers = gl.getExtension('WEBGL_draw_buffers');
  const colours = [0, 1].map((index) => {
    const texture = createTexture(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 96, 64, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + index, gl.TEXTURE_2D, texture, 0);
    return texture;
  });
  drawBuffers.drawBuffersWEBGL([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT0 + 1]);
  const depths = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, depths);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_STENCIL, 96, 64);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_STENCIL_ATTACHMENT, gl.RENDERBUFFER, depths);
  return { framebuffer, colours };
}

export function create(canvas) {
  const gl = canvas.getContext('webgl', { antialias: false, preserveDrawingBuffer: true });
  const sources = createSources(gl);
  const { framebuffer, colours } = createTarget(gl);
  const copy = createTexture(gl);
  const [fill, show] = [FILL, SHOW].map((source) => createProgram(gl, VERTEX, source));
  const arrays = gl.getExtension('OES_vertex_array_object');
  const array = arrays.createVertexArrayOES();
  arrays.bindVertexArrayOES(array);
  createBuffer(gl, gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 1, -1, -1, 1, 1, 1).buffer);
  createBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1, 2, 2, 1, 3));
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  for (const program of [fill, show]) {
    gl.bindAttribLocation(program, 1, 'turn');
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.uniform1iv(gl.getUniformLocation(program, 'flats'), program === fill ? [0, 1, 2, 3] : [0, 1, 2]);
    gl.uniform1i(gl.getUniformLocation(program, 'cube'), 4);
    gl.uniform2f(gl.getUniformLocation(program, 'far'), Infinity, -Infinity);
  }
  gl.vertexAttrib2f(1, 0.9, 0.3);
  gl.vertexAttrib2f(2, -0.2, 0.8);

  function quad(program, textures, place) {
    textures.forEach((texture, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture);
    });
    gl.useProgram(program);
    gl.uniform3fv(gl.getUniformLocation(program, 'place'), place);
    arrays.bindVertexArrayOES(array);
    gl.drawElements(gl.TRIANGLES, 6, gl.UNSIGNED_BYTE, 0);
  }
  function draw(time) {
    const frame = Math.round(time * 30);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.viewport(0, 0, 96, 64);
    gl.clear(gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    quad(fill, sources, [frame * 0.5 - 0.6, 0.2, 0.5]);
    gl.activeTexture(gl.TEXTURE0);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, frame * 3, 1, 3, 7, gl.LUMINANCE, gl.UNSIGNED_BYTE, noise(21, frame));
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, Float32Array.of(-1 + frame / 4));
    quad(fill, sources, [frame * 0.5 - 0.4, -0.2, 0.5]);
    gl.disable(gl.DEPTH_TEST);
    gl.bindTexture(gl.TEXTURE_2D, copy);
    gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGB, 8, 8, 64, 32, 0);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, canvas.width, canvas.height);
    quad(show, [...colours, copy], [frame * 0.5 - 0.5, 0, 0.7]);
  }
  return { gl, draw };
}
