// The little state that the shim follows itself, because asking the browser would wait for the GPU process.
// Each function runs after the recorded call of the same name; generate.py lists them.
import { LocationStamp } from 'generated/stamps.js';
import { noteLink } from '../clock.js';
import { current } from '../contexts/current.js';
import { recheckDrawTarget } from '../contexts/frames.js';
import { notePixelStore } from '../readback/pixel-store.js';
import { flushIfLate } from '../stream/stage.js';
import { newId } from './ids.js';

/** @typedef {{ id: number }} SharedId The id of all location objects for one name in one linked program. */

/** @type {WeakMap<WebGLProgram, Map<string, SharedId>>} */
const locationIds = new WeakMap();
/** @type {WeakMap<WebGLUniformLocation, SharedId>} Keeps an id from being released while it is in use. */
const locationHolds = new WeakMap();

export const bindFramebuffer = recheckDrawTarget;
export const deleteFramebuffer = recheckDrawTarget;
export const compileShader = flushIfLate;
export const finish = flushIfLate;
export const drawBuffersWEBGL = drawBuffers;

/**
 * @param {unknown} red
 * @param {unknown} green
 * @param {unknown} blue
 * @param {unknown} alpha
 */
export function colorMask(red, green, blue, alpha) {
  current().writes.color = Boolean(red && green && blue && alpha);
}

/**
 * @param {number} drawBuffer
 * @param {[unknown, unknown, unknown, unknown]} channels
 */
export function colorMaskiOES(drawBuffer, ...channels) {
  if (drawBuffer === 0) {
    colorMask(...channels);
  }
}

/** @param {unknown} flag */
export function depthMask(flag) {
  current().writes.depth = Boolean(flag);
}

/** @param {number} mask */
export function stencilMask(mask) {
  current().writes.stencil = (mask & 0xff) === 0xff;
}

/**
 * @param {number} face
 * @param {number} mask
 */
export function stencilMaskSeparate(face, mask) {
  const { gl } = current();
  if (face === gl.FRONT || face === gl.FRONT_AND_BACK) {
    stencilMask(mask);
  }
}

/** @param {Uint32Array} buffers */
export function drawBuffers(buffers) {
  const { gl, writes } = current();
  if (!gl.getParameter(gl.FRAMEBUFFER_BINDING)) {
    writes.drawBuffer = buffers.length === 1 && buffers[0] === gl.BACK;
  }
}

/**
 * @param {number} name
 * @param {number} value
 */
export function pixelStorei(name, value) {
  notePixelStore(current().gl, name, value);
}

/** A resize that was noticed only later would clear what the page has drawn by then. */
export function drawingBufferStorage() {
  current().noticeChanges();
}

export function loseContext() {
  current().markLost();
}

/** @param {WebGLProgram} program */
export function linkProgram(program) {
  locationIds.delete(program);
  noteLink();
  flushIfLate();
}

/**
 * Some pages look up their locations in every frame. Giving the same id each time keeps frames alike.
 * @param {WebGLProgram} program
 * @param {string} name
 * @param {WebGLUniformLocation | null} location
 */
export function getUniformLocation(program, name, location) {
  if (!location || locationHolds.has(location)) {
    return;
  }
  const byName = locationIds.get(program) ?? new Map();
  let shared = byName.get(name);
  if (!shared) {
    shared = {};
    shared.id = newId(shared);
    locationIds.set(program, byName.set(name, shared));
  }
  locationHolds.set(location, shared);
  new LocationStamp(location, shared.id);
}
