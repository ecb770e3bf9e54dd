// Records gather in one fixed buffer, which lets the compiler treat its address and size as constants.
// What leaves it is a chunk of whole records, so chunks from several threads can be interleaved.
import { later, now } from '../clock.js';
import { encodeInto, encodeRecord, recordWords } from './encode.js';
import { giveUp, sendRecords, spareBuffer } from './link.js';
import { FLOAT32, INT32 } from './values.js';

const STAGE_WORDS = 262144;
const FLUSH_MILLISECONDS = 100;

/** The longest list that `copyFloats` and `copyInts` take. */
export const SHORT_LIST = 256;

export const words = new Int32Array(STAGE_WORDS);
export const floats = new Float32Array(words.buffer);
const bytes = new Uint8Array(words.buffer);

let used = 0;
let lastFlush = 0;
let timerSet = false;
let contextAtStart = 0;

/** The id of the context that the next record belongs to. */
export let stagedContext = 0;

/** @type {() => void} */
let afterTimer = () => {};

/** @param {number} id */
export function setStagedContext(id) {
  stagedContext = id;
}

/**
 * @param {number} size
 * @param {() => ArrayBuffer} makeBuffer
 * @param {boolean} endsFrame
 */
function send(size, makeBuffer, endsFrame) {
  try {
    sendRecords({ buffer: makeBuffer(), size, before: contextAtStart, after: stagedContext, endsFrame });
  } catch {
    giveUp('the page ran out of memory');
  }
  contextAtStart = stagedContext;
  lastFlush = now();
}

/** @param {number} size */
function copyOut(size) {
  const buffer = spareBuffer(size);
  new Uint8Array(buffer).set(bytes.subarray(0, size));
  return buffer;
}

export function flush(endsFrame = false) {
  const size = used * 4;
  used = 0;
  if (size) {
    send(size, () => copyOut(size), endsFrame);
  }
}

/** For slow calls: timers do not fire while a page loads a level in one long task. */
export function flushIfLate() {
  if (now() - lastFlush > FLUSH_MILLISECONDS) {
    flush();
  }
}

/** Makes sure that what is written in this task leaves soon, even if no frame ends. */
export function flushLater() {
  if (!timerSet) {
    timerSet = true;
    later(() => {
      timerSet = false;
      flush();
      afterTimer();
    }, FLUSH_MILLISECONDS);
  }
}

/** @param {() => void} callback Runs after each flush that `flushLater` causes. */
export function onFlushTimer(callback) {
  afterTimer = callback;
}

/** @param {number} count */
function reserve(count) {
  if (used + count > STAGE_WORDS) {
    flush();
  }
  const at = used;
  used = at + count;
  return at;
}

/**
 * Starts a short record and returns the index of its body.
 * @param {number} opcode
 * @param {number} bodyWords
 */
export function begin(opcode, bodyWords) {
  const at = reserve(bodyWords + 1);
  words[at] = opcode | (bodyWords << 16);
  return at + 1;
}

// The next two are separate functions so that each sees one kind of array.

/**
 * @param {number} at
 * @param {Float32Array} list
 */
export function copyFloats(at, list) {
  const count = list.length;
  words[at] = FLOAT32;
  words[at + 1] = count * 4;
  for (let index = 0; index < count; index++) {
    floats[at + 2 + index] = list[index];
  }
}

/**
 * @param {number} at
 * @param {Int32Array} list
 */
export function copyInts(at, list) {
  words[at] = INT32;
  words[at + 1] = list.length * 4;
  list.forEach((value, index) => {
    words[at + 2 + index] = value;
  });
}

/**
 * Writes a record of any size.
 * @param {number} opcode
 * @param {import('./encode.js').Field[]} fields
 */
export function writeRecord(opcode, fields) {
  const count = recordWords(fields);
  if (count <= STAGE_WORDS) {
    encodeInto(words, bytes, reserve(count), opcode, fields);
  } else {
    flush();
    send(count * 4, () => encodeRecord(opcode, fields), false);
  }
}
