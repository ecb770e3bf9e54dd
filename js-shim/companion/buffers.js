// WebGL 1 cannot read a buffer back, so a copy of each is kept for as long as the buffer lives.
import { Stored, copyOf } from './capture.js';

/** @typedef {import('./capture.js').Capture} Capture */

/** @type {WeakMap<WebGLBuffer, { target: number, bytes: Uint8Array, usage: number }>} */
const copies = new WeakMap();

/**
 * @param {WebGLRenderingContext} gl
 * @param {number} target
 * @returns {WebGLBuffer | null}
 */
function boundBuffer(gl, target) {
  const name = target === gl.ARRAY_BUFFER ? gl.ARRAY_BUFFER_BINDING : gl.ELEMENT_ARRAY_BUFFER_BINDING;
  return gl.getParameter(name);
}

/**
 * @param {Capture} capture
 * @param {WebGLBuffer} buffer
 */
function addContents(capture, buffer) {
  const copy = copies.get(buffer);
  if (copy) {
    const object = capture.reference(buffer);
    capture.add('bufferData', [copy.target, new Stored(copy.bytes), copy.usage], { object });
  }
}

/**
 * Gives the capture what a buffer holds, unless it has that already.
 * @param {Capture} capture
 * @param {WebGLBuffer | null} buffer
 */
export function defineBuffer(capture, buffer) {
  if (buffer && capture.isFirstUse(buffer)) {
    addContents(capture, buffer);
  }
}

/**
 * @param {import('./main.js').Watch} watch
 * @param {any[]} args
 */
export function afterBufferData({ gl, capture }, [target, data, usage]) {
  const buffer = boundBuffer(gl, target);
  if (buffer && data !== null && !(typeof data === 'number' && data < 0)) {
    const hasBytes = data?.byteLength !== undefined;
    copies.set(buffer, { target, bytes: hasBytes ? copyOf(data) : new Uint8Array(Number(data) || 0), usage });
    if (capture) {
      capture.isFirstUse(buffer);
      addContents(capture, buffer);
    }
  }
}

/**
 * @param {import('./main.js').Watch} watch
 * @param {any[]} args
 */
export function afterBufferSubData({ gl, capture }, [target, offset, data]) {
  const buffer = boundBuffer(gl, target);
  const copy = buffer && copies.get(buffer);
  if (buffer && copy && offset >= 0 && offset + data.byteLength <= copy.bytes.length) {
    const part = new Stored(ArrayBuffer.isView(data) ? data : new Uint8Array(data));
    copy.bytes.set(part.bytes, offset);
    if (capture?.isFirstUse(buffer)) {
      addContents(capture, buffer);
    } else {
      capture?.add('bufferSubData', [target, offset, part], { object: capture.reference(buffer) });
    }
  }
}
