// Small drawing helpers for a private context.
import { builtin } from '../builtins/methods.js';
import { asWebgl2 } from './framebuffers.js';

const VERTEX_SHADER = `attribute vec2 corner;
void main() { gl_Position = vec4(corner, 0, 1); gl_PointSize = 4.0; }`;

/** Copies the texture on unit 0 to a target of that size. */
export const COPY_SHADER = `precision highp float; uniform highp sampler2D source; uniform vec2 size;
void main() { gl_FragColor = texture2D(source, gl_FragCoord.xy / size); }`;

/** What a fragment shader in GLSL ES 3.00 begins with. */
export const VERSION_300 = '#version 300 es\n';

/**
 * A program for `drawAndRead`.
 * @param {WebGLRenderingContext} gl
 * @param {string} fragmentShader
 */
export function createProgram(gl, fragmentShader) {
  const program = gl.createProgram();
  const is300 = builtin(fragmentShader).startsWith(VERSION_300);
  const prefix = is300 ? `${VERSION_300}#define attribute in\n` : '';
  builtin([prefix + VERTEX_SHADER, fragmentShader]).forEach((source, index) => {
    const stage = index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER;
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.bindAttribLocation(program, 0, 'corner');
  gl.linkProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  return program;
}

/**
 * Binds a new texture that is sampled texel by texel, whatever its size.
 * @param {WebGLRenderingContext} gl
 * @param {number} target
 */
export function createPlainTexture(gl, target) {
  const texture = gl.createTexture();
  gl.bindTexture(target, texture);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.texParameteri(target, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(target, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return texture;
}

/**
 * Runs the current program for each pixel of the bound framebuffer.
 * @param {WebGLRenderingContext} gl
 * @param {number} width
 * @param {number} height
 */
export function drawOver(gl, width, height) {
  gl.viewport(0, 0, width, height);
  gl.disable(gl.DITHER);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

/**
 * @param {number} count
 * @param {boolean} asFloats
 */
export function newPixels(count, asFloats) {
  return new (asFloats ? Float32Array : Uint8Array)(count * 4);
}

/**
 * Runs the current program for each pixel of a new target, and reads the target.
 * @param {WebGLRenderingContext} gl
 * @param {number} width
 * @param {number} height
 * @param {boolean} asFloats
 * @param {typeof drawOver} [draw]
 * @param {ReturnType<typeof newPixels>} [pixels] Where to read to.
 */
export function drawAndRead(
  gl, width, height, asFloats, draw = drawOver, pixels = newPixels(width * height, asFloats),
) {
  const type = asFloats ? gl.FLOAT : gl.UNSIGNED_BYTE;
  const internalFormat = (asFloats && asWebgl2(gl)?.RGBA32F) || gl.RGBA;
  const target = gl.createTexture();
  const framebuffer = gl.createFramebuffer();
  gl.activeTexture(gl.TEXTURE1);
  gl.bindTexture(gl.TEXTURE_2D, target);
  gl.texImage2D(gl.TEXTURE_2D, 0, internalFormat, width, height, 0, gl.RGBA, type, null);
  gl.activeTexture(gl.TEXTURE0);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);
  draw(gl, width, height);
  gl.readPixels(0, 0, width, height, gl.RGBA, type, pixels);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(target);
  return pixels;
}
