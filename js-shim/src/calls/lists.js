// List arguments, converted once as Web IDL does, so that the browser and the trace get the same numbers.
import { subarray } from '../builtins/methods.js';
import { rangeLength, typedArrayName } from '../stream/values.js';

const SCRATCH_LENGTHS = 17;
const scratch = Array.from({ length: SCRATCH_LENGTHS }, (_, length) => new Float32Array(length));

/** @param {any} value */
function isSequence(value) {
  return Object(value) === value && Symbol.iterator in value;
}

/**
 * @param {Float32ArrayConstructor | Int32ArrayConstructor | Uint32ArrayConstructor} List
 * @param {any} value What is no sequence is returned as it is, for the browser to refuse.
 */
function convert(List, value) {
  if (typedArrayName(value) === List.name || !isSequence(value)) {
    return value;
  }
  return new List(Array.from(value, (item) => +item));
}

/**
 * Many engines pass vectors and matrices as plain arrays, which need no allocation this way.
 * @param {unknown[]} array
 */
function copyNumbers(array) {
  const copy = scratch[array.length];
  for (let index = 0; index < copy.length; index++) {
    const item = array[index];
    if (typeof item !== 'number') {
      return convert(Float32Array, array);
    }
    copy[index] = item;
  }
  return copy;
}

/** @param {unknown} value */
function convertToFloats(value) {
  const isShortArray = Array.isArray(value) && value.length < SCRATCH_LENGTHS;
  return isShortArray ? copyNumbers(value) : convert(Float32Array, value);
}

/** @param {unknown} value */
export function toFloats(value) {
  return value instanceof Float32Array ? value : convertToFloats(value);
}

/** @param {unknown} value */
export function toInts(value) {
  return value instanceof Int32Array ? value : convert(Int32Array, value);
}

/** @param {unknown} value */
export function toUints(value) {
  return value instanceof Uint32Array ? value : convert(Uint32Array, value);
}

/** @param {any} value */
export function toStrings(value) {
  return isSequence(value) ? Array.from(value, (item) => `${item}`) : value;
}

/** @param {number} number */
function wholePart(number) {
  return Math.abs(number) < Infinity ? Math.trunc(number) : 0;
}

/** @param {any} value An `unsigned long long`. One that stays negative here lies outside every array. */
export function toOffset(value) {
  const number = +value;
  return (number | 0) === number ? number : wholePart(number);
}

/**
 * A range that reaches outside its list gives an empty one, so the call raises the same error when replayed.
 * @param {ArrayLike<number>} list
 * @param {number} offset
 * @param {number} length
 */
export function usedLength(list, offset, length) {
  const count = rangeLength(list.length, offset, length);
  return count < 0 ? 0 : count;
}

/**
 * @param {ArrayLike<number>} list
 * @param {number} offset
 */
export function clearValueLength(list, offset) {
  return Math.min(usedLength(list, offset, 0), 4);
}

/**
 * The part of a multi-draw list that a call reads. A range that does not fit gives a list that is too
 * short, so the call raises the same error when replayed. Even an empty range must start inside the list.
 * @param {Int32Array} list
 * @param {number} offset
 * @param {number} count
 */
export function usedRange(list, offset, count) {
  const start = Math.trunc(offset) || 0;
  if (start < 0 || start >= list.length) {
    return new Int32Array();
  }
  return subarray(list, start, start + Math.max(count, 1));
}
