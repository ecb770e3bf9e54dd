// A capture gets a buffer's contents when a draw first uses it, and each later change. WebGL 1 cannot read a
// buffer back, so there a copy of each is kept for as long as the buffer lives.
import { Stored, bytesOf } from './capture.js';
import { CONSTANTS, GL, withoutFeedback } from './context.js';

/** @typedef {import('./capture.js').Capture} Capture */
/** @typedef {import('./main.js').Hook} Hook */
/** @typedef {import('./main.js').Watch} Watch */

/** @type {WeakMap<WebGLBuffer, { bytes: Uint8Array, usage: number }>} */
const copies = new WeakMap();

/** What a read that the browser refuses leaves in place. */
const UNREAD = [0xfb, 0x03, 0xc5, 0x7f, 0x9d, 0x5e, 0xa1, 0x47];

/** For each target, the name of what is bound to it. */
const BINDINGS = new Map(Object.keys(CONSTANTS).filter((name) => name.endsWith('_BUFFER')).map((name) => {
  return [CONSTANTS[name], CONSTANTS[`${name}_BINDING`]];
}));

/**
 * @param {WebGLRenderingContext} gl
 * @param {number} target
 * @returns {WebGLBuffer | null}
 */
export function boundBuffer(gl, target) {
  return gl.getParameter(BINDINGS.get(target) ?? 0);
}

/**
 * Reads as much of the range as the buffer has.
 * @param {WebGL2RenderingContext} gl
 * @param {WebGLBuffer} buffer
 * @returns Nothing for a buffer that is deleted, or that transform feedback has begun to write to.
 */
export function readBuffer(gl, buffer, offset = 0, length = Infinity) {
  if (!gl.isBuffer(buffer)) {
    return undefined;
  }
  return withoutFeedback(gl, () => {
    const target = gl.COPY_READ_BUFFER;
    const bound = boundBuffer(gl, target);
    gl.bindBuffer(target, buffer);
    const rest = gl.getBufferParameter(target, gl.BUFFER_SIZE) - offset;
    const bytes = new Uint8Array(Math.max(Math.min(length, rest), 0));
    const usage = gl.getBufferParameter(target, gl.BUFFER_USAGE);
    const start = bytes.subarray(0, UNREAD.length);
    start.set(UNREAD.slice(0, start.length));
    if (bytes.length) {
      gl.getBufferSubData(target, offset, bytes);
    }
    gl.bindBuffer(target, bound);
    const isRefused = bytes.length > 0 && start.every((byte, index) => byte === UNREAD[index]);
    return isRefused ? undefined : { bytes, usage };
  });
}

/**
 * Gives the capture what a buffer holds, unless it has that already.
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {WebGLBuffer | null} buffer
 * @param {number} [target] ELEMENT_ARRAY_BUFFER for indices.
 * @returns How a command names it.
 */
export function defineBuffer({ gl2 }, capture, buffer, target = GL.ARRAY_BUFFER) {
  const object = buffer && capture.reference(buffer);
  if (buffer && object && capture.isFirstUse(buffer)) {
    const contents = gl2 ? readBuffer(gl2, buffer) : copies.get(buffer);
    if (contents) {
      capture.add('bufferData', [target, new Stored(contents.bytes), contents.usage], { object });
    }
  }
  return object;
}

/**
 * @param {Capture | undefined} capture
 * @param {WebGLBuffer | null} buffer
 * @param {number} offset
 * @param {(buffer: WebGLBuffer) => Uint8Array | undefined} getBytes
 */
function addPart(capture, buffer, offset, getBytes) {
  const bytes = buffer && capture?.hasUsed(buffer) && getBytes(buffer);
  if (capture && bytes) {
    const object = capture.reference(buffer);
    capture.add('bufferSubData', [GL.ARRAY_BUFFER, offset, new Stored(bytes)], { object });
  }
}

/** @type {Record<string, Hook>} What follows each call that writes to a buffer. */
export const BUFFER_HOOKS = {
  bufferData({ gl, gl2, capture }, [target, data, usage]) {
    const buffer = boundBuffer(gl, target);
    if (buffer && !gl2 && data !== null && !(typeof data === 'number' && data < 0)) {
      const hasBytes = data?.byteLength !== undefined;
      const bytes = hasBytes ? bytesOf(data).slice() : new Uint8Array(Number(data) || 0);
      copies.set(buffer, { bytes, usage });
    }
    capture?.forget(buffer);
  },

  bufferSubData({ gl, gl2, capture }, [target, offset, data, ...range]) {
    const buffer = boundBuffer(gl, target);
    const bytes = bytesOf(data, ...(gl2 ? range : []));
    const copy = buffer && copies.get(buffer);
    if (copy && offset >= 0 && offset + bytes.length <= copy.bytes.length) {
      copy.bytes.set(bytes, offset);
    }
    addPart(capture, buffer, offset, () => bytes);
  },

  copyBufferSubData({ gl, gl2, capture }, [, target, , offset, size]) {
    if (gl2) {
      const written = boundBuffer(gl, target);
      addPart(capture, written, offset, (buffer) => readBuffer(gl2, buffer, offset, size)?.bytes);
    }
  },
};

/** @type {Hook} */
export function afterReadPixels({ gl2, capture }) {
  capture?.forget(gl2 && boundBuffer(gl2, gl2.PIXEL_PACK_BUFFER));
}
