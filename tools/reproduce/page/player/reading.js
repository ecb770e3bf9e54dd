// Reads pictures back from a canvas, or from the framebuffer that is being drawn to.
import { borrow } from './borrow.js';

/** @typedef {import('./borrow.js').Gl} Gl */
/** @typedef {import('./borrow.js').Borrowed} Borrowed */
/** @typedef {import('./recording.js').Picture} Picture */

const RGBA16F = 0x881a;

/**
 * @param {Borrowed} state
 * @param {{ width: number, height: number }} size
 * @param {boolean} isFloat
 * @returns {Picture}
 */
function readPixels(state, { width, height }, isFloat) {
  const { gl } = state;
  const values = new (isFloat ? Float32Array : Uint8Array)(width * height * 4);
  state.packPlainly();
  gl.readPixels(0, 0, width, height, gl.RGBA, isFloat ? gl.FLOAT : gl.UNSIGNED_BYTE, values);
  const levels = isFloat ? new Uint8ClampedArray(values.map((value) => value * 255)) : values;
  return { width, height, pixels: new Uint8Array(levels.buffer) };
}

/** @param {Gl} gl */
export function readCanvas(gl, size = { width: gl.drawingBufferWidth, height: gl.drawingBufferHeight }) {
  return borrow(gl, (state) => {
    state.readFrom(null);
    return readPixels(state, size, Reflect.get(gl, 'drawingBufferFormat') === RGBA16F);
  });
}

/**
 * Returns when the GPU has done all calls so far, which `finish` does not wait for in every browser.
 * @param {Gl} gl
 */
export function waitForGpu(gl) {
  readCanvas(gl, { width: 1, height: 1 });
}

/**
 * Samples cannot be read, so this blits them into a framebuffer of its own, and reads from that.
 * @param {Borrowed} state
 * @param {WebGL2RenderingContext} gl
 * @param {{ width: number, height: number }} size
 * @param {number} format
 */
function resolveSamples(state, gl, { width, height }, format) {
  const renderbuffer = gl.createRenderbuffer();
  const framebuffer = gl.createFramebuffer();
  state.afterwards(() => {
    gl.deleteFramebuffer(framebuffer);
    gl.deleteRenderbuffer(renderbuffer);
  });
  state.change(gl.RENDERBUFFER_BINDING, renderbuffer, (each) => gl.bindRenderbuffer(gl.RENDERBUFFER, each));
  gl.renderbufferStorage(gl.RENDERBUFFER, format, width, height);
  state.drawTo(framebuffer);
  gl.framebufferRenderbuffer(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, renderbuffer);
  state.disable(gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD);
  gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  state.readFrom(framebuffer);
}

/**
 * The context must have no pending error. Null when the browser cannot read the target.
 * @param {Gl} gl
 * @param {import('./recording.js').Target} target
 */
export function readTarget(gl, target) {
  if (!target.readAs) {
    return null;
  }
  const picture = borrow(gl, (state) => {
    state.readFrom(gl.getParameter(gl.FRAMEBUFFER_BINDING));
    if (state.gl2 && target.multisampledFormat) {
      resolveSamples(state, state.gl2, target, target.multisampledFormat);
    }
    return readPixels(state, target, target.readAs === 'floats');
  });
  return takeErrors(gl).length ? null : picture;
}

/** @param {Gl} gl */
export function takeErrors(gl) {
  /** @type {number[]} */
  const errors = [];
  for (let error = gl.getError(); error && !errors.includes(error); error = gl.getError()) {
    errors.push(error);
  }
  return errors;
}
