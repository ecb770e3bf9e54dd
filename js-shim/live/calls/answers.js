// The back end's answers as JavaScript values.
import { builtin, copyInto } from '../../src/builtins/methods.js';
import { bytesAt, textOf } from '../channel/wire.js';
import { objectOf } from './objects.js';

/** @typedef {Uint32Array<ArrayBuffer>} Answer These words, and then the value's bytes. */
const Word = {
  IS_LASTING: 0, TYPE: 1, SIZE: 2, OFFSET: 3, ROW_SIZE: 4, STRIDE: 5, KNOWS_ERRORS: 6, ERRORS: 7, VALUE: 8,
};

/** @param {Answer} answer */
export function isLasting(answer) {
  return answer[Word.IS_LASTING] !== 0;
}

/**
 * @param {Answer} answer
 * @returns {number | null} The context's errors after the call, a bit for each. Null if it is lost.
 */
export function errorsOf(answer) {
  return answer[Word.KNOWS_ERRORS] ? answer[Word.ERRORS] : null;
}

/** @param {Answer} answer */
export function numberOf(answer) {
  return new Float64Array(answer.buffer, answer.byteOffset + Word.VALUE * 4, 1)[0];
}

/** @param {Answer} answer */
export function bytesOf(answer) {
  return bytesAt(answer, Word.VALUE, answer[Word.SIZE]);
}

/** @param {Answer} answer It may be remembered, so the page gets a copy. */
function copyOf(answer) {
  return /** @type {ArrayBuffer} */ (builtin(bytesOf(answer)).slice().buffer);
}

/** @type {Record<number, (answer: Answer) => any>} By the value's type: docs/format.md. */
const READERS = {
  0: () => null,
  2: (answer) => numberOf(answer) !== 0,
  3: numberOf,
  4: (answer) => objectOf(numberOf(answer)),
  5: numberOf,
  6: (answer) => textOf(bytesOf(answer)),
  7: (answer) => JSON.parse(textOf(bytesOf(answer))),
  8: (answer) => Array.from(bytesOf(answer), Boolean),
  9: (answer) => Array.from(new Uint32Array(copyOf(answer)), objectOf),
  18: (answer) => new Int32Array(copyOf(answer)),
  19: (answer) => new Uint32Array(copyOf(answer)),
  20: (answer) => new Float32Array(copyOf(answer)),
};

/**
 * @param {Answer | null} answer
 * @param {unknown} whenLost What to give when there is none.
 * @param {import('../contexts/context.js').Context} context
 * @param {string | null} [className] Of the browser's class for a dictionary.
 */
export function valueOf(answer, whenLost, context, className) {
  const value = answer ? READERS[answer[Word.TYPE]](answer) : whenLost;
  if (!className || !value) {
    return value;
  }
  const object = Object.create(context.scope[className].prototype);
  for (const [name, member] of Object.entries(value)) {
    Object.defineProperty(object, name, { value: member, enumerable: true });
  }
  return object;
}

/**
 * What lies between the rows keeps its value.
 * @param {Answer} answer
 * @param {Uint8Array} target
 */
export function placeRows(answer, target) {
  const rowSize = answer[Word.ROW_SIZE];
  const { buffer, byteOffset, length } = bytesOf(answer);
  for (let row = 0; row * rowSize < length; row++) {
    const place = answer[Word.OFFSET] + row * answer[Word.STRIDE];
    copyInto(target, new Uint8Array(buffer, byteOffset + row * rowSize, rowSize), place);
  }
}
