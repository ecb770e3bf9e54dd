// A scene so small that a capture from page load holds all of it: indexed quads with a canvas, an ImageData
// and a data URL as textures, drawn into a render target and then to the canvas. With `plain` in the
// query, it has no texture that only a full capture keeps. With `detached`, its program has no shaders.
import { createBuffer, createProgram, createTexture, noise } from './programs.js';

const VERTEX = `#define SHADER_NAME <img/src=x/onerror=window.hijacked=1>
  attribute vec2 corner; uniform float scale; varying vec2 uv;
  // </span><img src=x onerror="window.hijacked=1"> é😀
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner * scale, 0.0, 1.0); }`;
const FRAGMENT = `precision highp float; uniform sampler2D first, second, third; varying vec2 uv;
  void main() {
    vec4 colour = texture2D(first, uv) * 0.6 + texture2D(second, uv) * 0.25 + texture2D(third, uv) * 0.15;
    gl_FragColor = vec4(uv.x < 0.9 && uv.y > 0.1 ? colour.rgb : colour.bgr, 1.0);
  }`;

function paint(width, height) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d');
  for (let index = 0; index < 12; index++) {
    context.fillStyle = `hsl(${index * 47} 80% 55%)`;
    context.fillRect((index * width) / 14, (index * height) / 20, width, height);
  }
  return canvas;
}

export async function create(canvas, { onContext, query }) {
  const image = new Image();
  image.src = paint(20, 12).toDataURL();
  await image.decode();
  const gl = canvas.getContext('webgl', { antialias: false });
  onContext(gl);
  const program = createProgram(gl, VERTEX, FRAGMENT);
  if (query.has('detached')) {
    gl.getAttachedShaders(program).forEach((shader) => gl.detachShader(program, shader));
  }
  gl.useProgram(program);
  createBuffer(gl, gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 1, -1, -1, 1, 1, 1));
  createBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0, 1, 2, 2, 1, 3, 0, 0, 0, 0, 0, 0));
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);

  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
  const sources = {
    first: query.has('plain') ? image : paint(400, 300),
    second: new ImageData(new Uint8ClampedArray(noise(96)), 6),
    third: image,
  };
  const [painted] = Object.entries(sources).map(([name, source], unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    const texture = createTexture(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
    return texture;
  });
  gl.activeTexture(gl.TEXTURE0);
  const target = createTexture(gl);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 128, 64, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);
  const scale = gl.getUniformLocation(program, 'scale');

  function pass(into, from, width, height, size) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, into);
    gl.viewport(0, 0, width, height);
    gl.clearColor(0.2, 0.4, 0.6, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.bindTexture(gl.TEXTURE_2D, from);
    gl.uniform1f(scale, size);
    gl.drawElements(gl.TRIANGLES, 6, gl.UNSIGNED_SHORT, 0);
  }
  function draw(time) {
    pass(framebuffer, painted, 128, 64, 0.8 + time);
    pass(null, target, canvas.width, canvas.height, 0.9);
  }
  return { gl, draw };
}
