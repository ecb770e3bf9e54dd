// Calls that wait for the back end.
import { used, writeRecord } from '../../src/stream/stage.js';
import { exchange, writtenBytes } from '../channel/channel.js';
import { Signal } from '../channel/wire.js';
import { errorsOf, isLasting, placeRows } from './answers.js';

/** @typedef {import('../contexts/context.js').Context} Context */

const INVALID_ENUM = 0x0500;

/** The scope of what is remembered of queries and fences, until the task ends or one of them changes. */
export const TASK = -2;

/** @type {number | null} What the last answer said of its context's errors. */
let errors = null;
/** That holds until the stream is longer than this. */
let errorsKnownAt = 0;

function streamLength() {
  return writtenBytes + used * 4;
}

/**
 * @param {() => void} write Writes the call's record.
 * @param {number} [room] The bytes of the array that the call fills.
 */
export function ask(write, room = 0) {
  const answer = exchange(() => {
    writeRecord(Signal.ASK, [room]);
    write();
  });
  errors = answer && errorsOf(answer);
  errorsKnownAt = streamLength();
  return answer;
}

/**
 * What getError gives, if no call has come since the last answer. The back end gives the lowest first too.
 * @param {(error: number) => void} write Writes the call's record, so that the back end drops that error.
 * @returns {number | null}
 */
export function takeKnownError(write) {
  if (errors === null || errorsKnownAt !== streamLength()) {
    return null;
  }
  if (errors === 0) {
    return 0;
  }
  const lowest = errors & -errors;
  const error = INVALID_ENUM + Math.log2(lowest);
  errors ^= lowest;
  write(error);
  errorsKnownAt = streamLength();
  return error;
}

/**
 * @param {Context} context
 * @param {number} scope A program, which is remembered until its next link; `TASK`; or 0 for the context.
 */
export function memoryOf({ memories }, scope) {
  const memory = memories.get(scope) ?? new Map();
  memories.set(scope, memory);
  return memory;
}

/**
 * Asks only if the answer is not remembered.
 * @param {Context} context
 * @param {number} scope
 * @param {string} key The call and its arguments.
 * @param {() => void} write
 * @returns {import('./answers.js').Answer | null}
 */
export function recall(context, scope, key, write) {
  const remembered = context.memories.get(scope)?.get(key);
  const answer = remembered ?? ask(write);
  if (answer && !remembered && isLasting(answer)) {
    memoryOf(context, scope).set(key, answer);
  }
  return answer;
}

/**
 * For a call whose last argument is an array that it fills.
 * @param {number} opcode
 * @param {import('../../src/stream/encode.js').Field[]} fields Its other arguments.
 * @param {import('../../src/stream/values.js').Tagged} array The part that it may fill.
 */
export function fill(opcode, fields, { type, size, parts: [part] }) {
  const answer = ask(() => writeRecord(opcode, [...fields, { type, size: 0, parts: [] }]), size);
  if (answer && part) {
    placeRows(answer, new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  }
}
