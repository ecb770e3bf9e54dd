// Ends the record that the stage began at `at` with a part of an array. Short parts are frequent, so they are
// copied in ways that allocate nothing.
import { copyInto } from '../builtins/methods.js';
import { appendValue, extend, floatField, wordField } from './stage.js';
import { FLOAT32, INT32, UINT32, range, rangeLength, viewType } from './values.js';

/** The commonest list, for which a loop would cost more than the copying. */
const MATRIX_LENGTH = 16;
/** A list of more words is copied as a block. */
const SHORT_LIST = 256;

const words = wordField(0);
const [xs, ys, zs, ws] = [0, 1, 2, 3].map(floatField);

/** @type {{ view: ArrayBufferView, type: number, words: Int32Array } | null} Often a program's whole heap. */
let lastSource = null;

/** Lets the page's array be collected. */
export function forgetSource() {
  lastSource = null;
}

/**
 * @param {number} at
 * @param {Float32Array} matrix
 * @param {number} index Where the column starts in the matrix.
 */
function copyColumn(at, matrix, index) {
  xs[at] = matrix[index];
  ys[at] = matrix[index + 1];
  zs[at] = matrix[index + 2];
  ws[at] = matrix[index + 3];
}

/**
 * @param {number} at
 * @param {Float32Array} list
 * @param {number} start
 * @param {number} count
 */
export function floatList(at, list, start, count) {
  if (count > SHORT_LIST) {
    appendValue(at, range(list, start, count));
    return;
  }
  const first = extend(at, FLOAT32, count);
  if (count === MATRIX_LENGTH) {
    copyColumn(first, list, start);
    copyColumn(first + 4, list, start + 4);
    copyColumn(first + 8, list, start + 8);
    copyColumn(first + 12, list, start + 12);
  } else {
    for (let index = 0; index < count; index++) {
      xs[first + index] = list[start + index];
    }
  }
}

/**
 * Apart from `floatList`, so that each sees few kinds of array.
 * @param {number} at
 * @param {Int32Array | Uint32Array} list
 * @param {number} start
 * @param {number} count
 * @param {number} [type] Of the value.
 */
export function intList(at, list, start, count, type = INT32) {
  if (count > SHORT_LIST) {
    appendValue(at, range(list, start, count));
    return;
  }
  const first = extend(at, type, count);
  for (let index = 0; index < count; index++) {
    words[first + index] = list[start + index];
  }
}

/**
 * @param {number} at
 * @param {Uint32Array} list
 * @param {number} start
 * @param {number} count
 */
export function uintList(at, list, start, count) {
  intList(at, list, start, count, UINT32);
}

/**
 * @param {number} at
 * @param {any} view
 * @param {number} offset In elements.
 * @param {number} length 0 for all the rest.
 */
export function dataRange(at, view, offset, length) {
  const start = offset * view.BYTES_PER_ELEMENT;
  const size = rangeLength(view.length, offset, length) * view.BYTES_PER_ELEMENT;
  if (!(size > 0 && size <= SHORT_LIST * 4) || (view.byteOffset | start | size) & 3) {
    appendValue(at, range(view, offset, length));
    return;
  }
  if (!lastSource || lastSource.view !== view || lastSource.words.byteLength < start + size) {
    const viewWords = new Int32Array(view.buffer, view.byteOffset, Math.floor(view.byteLength / 4));
    lastSource = { view, type: viewType(view), words: viewWords };
  }
  intList(at, lastSource.words, start / 4, size / 4, lastSource.type);
}

/**
 * Floats are copied as bits, since pages pack other data into them, and reading a NaN may change it.
 * @param {number} at
 * @param {ArrayBufferView | ArrayBufferLike} source
 */
export function data(at, source) {
  const count = source instanceof Float32Array ? source.length : 0;
  if (count > 0 && count <= SHORT_LIST) {
    copyInto(xs, source, extend(at, FLOAT32, count));
  } else {
    dataRange(at, source, 0, 0);
  }
}
