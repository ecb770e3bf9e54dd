// Calls that wait for the back end.
import { writeRecord } from '../../src/stream/stage.js';
import { exchange } from '../channel/channel.js';
import { Signal } from '../channel/wire.js';
import { isLasting, placeRows } from './answers.js';

/** @typedef {import('../contexts/context.js').Context} Context */

/** The scope of what is remembered of queries and fences, until the task ends or one of them changes. */
export const TASK = -2;

/**
 * @param {() => void} write Writes the call's record.
 * @param {number} [room] The bytes of the array that the call fills.
 */
export function ask(write, room = 0) {
  return exchange(() => {
    writeRecord(Signal.ASK, [room]);
    write();
  });
}

/**
 * @param {Context} context
 * @param {number} scope A program, whose next link ends what is remembered of it; `TASK`; or 0 for the context.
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
