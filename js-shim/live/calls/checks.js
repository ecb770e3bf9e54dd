// The exceptions of Web IDL, for arguments of the wrong kind.
import { isBufferData } from '../../src/calls/overloads.js';
import { typedArrayName } from '../../src/stream/values.js';

const { TypeError } = globalThis;

/**
 * @param {string} message
 * @returns {never}
 */
export function refuse(message) {
  throw new TypeError(message);
}

/**
 * @param {string} method
 * @param {number} count
 * @returns {never}
 */
export function refuseCount(method, count) {
  refuse(`${method} takes ${count} argument${count === 1 ? '' : 's'}`);
}

/**
 * @param {unknown} value
 * @param {boolean} nullable
 */
export function view(value, nullable) {
  if (!ArrayBuffer.isView(value) && !(nullable && value == null)) {
    refuse('the argument is not an ArrayBufferView');
  }
}

/**
 * @param {unknown} value
 * @param {boolean} nullable
 */
export function data(value, nullable) {
  if (value == null ? !nullable : !isBufferData(value)) {
    refuse('the argument is not an ArrayBuffer or an ArrayBufferView');
  }
}

/** @param {unknown} value After its conversion, which leaves alone what is no sequence. */
export function list(value) {
  if (!(value instanceof Float32Array || typedArrayName(value) || Array.isArray(value))) {
    refuse('the argument is not a sequence');
  }
}
