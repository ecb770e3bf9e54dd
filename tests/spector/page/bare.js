// A frame of WebGL 2 that a stock capture holds all of: a triangle without attributes, a uniform block, and a
// multisampled target that is resolved to the canvas. With `padded` in the query, the block has a member
// that Spector misreads.
import { createBuffer, createProgram } from './programs.js';

export function create(canvas, { query }) {
  const gl = canvas.getContext('webgl2', { antialias: false });
  const program = createProgram(gl, `#version 300 es
    uniform Shape { mat4 turn; uvec2 corners; float shades[${query.has('padded') ? 2 : 1}]; };
    out vec3 colour;
    void main() {
      colour = vec3(gl_VertexID == 0, gl_VertexID == 1, shades[0]);
      gl_Position = turn * vec4(uvec2(gl_VertexID & 1, gl_VertexID >> 1) * corners, 0.0, 1.0);
    }`, `#version 300 es
    precision highp float; in vec3 colour; out vec4 pixel; void main() { pixel = vec4(colour, 1.0); }`);
  const shape = new Float32Array(64);
  shape.set([0.5, 0.1, 0, 0, 0.1, 0.4, 0, 0, 0, 0, 1, 0, -0.8, -0.9, 0, 1, 0, 0, 0, 0, 0.7]);
  new Uint32Array(shape.buffer).set([3, 4], 16);
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, createBuffer(gl, gl.UNIFORM_BUFFER, shape));
  const { width, height } = canvas;
  const [framebuffer, samples] = [gl.createFramebuffer(), gl.createRenderbuffer()];
  gl.bindRenderbuffer(gl.RENDERBUFFER, samples);
  gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, gl.RGBA8, width, height);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, samples);
  gl.useProgram(program);

  function draw() {
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.clearBufferfv(gl.COLOR, 0, [0.2, 0.4, 0.6, 1]);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  }
  return { gl, draw };
}
