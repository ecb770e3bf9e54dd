// Records gather in one fixed buffer, which lets the compiler treat its address and size as constants.
// What leaves it is a chunk of whole records, so chunks from several threads can be interleaved.
import { copyInto, subarray } from '../builtins/methods.js';
import { asRecorder, later, now } from '../clock.js';
import { encodeInto, encodeRecords, recordWords } from './encode.js';
import { REUSED_BYTES, giveUp, sendRecords, spareBuffer } from './link.js';

/** @typedef {import('./frame.js').FrameEnd} FrameEnd */

const BUFFER_WORDS = REUSED_BYTES.most / 4;
/**
 * Room for the short records that `begin` starts without a check. One would do, but another tool's wrapper
 * beneath the shim can make calls between a call's check and its record.
 */
const SPARE_WORDS = 4096;
/** The buffer is full from here on. */
export const STAGE_WORDS = BUFFER_WORDS - SPARE_WORDS;
/** More than any call has. */
const MAX_FIELDS = 16;
/** A write past a view's end is dropped in silence, so the views take in the spare room. */
const VIEW_WORDS = BUFFER_WORDS - MAX_FIELDS;
const FLUSH_MILLISECONDS = 100;

const words = new Int32Array(BUFFER_WORDS);
const floats = new Float32Array(words.buffer);
const bytes = new Uint8Array(words.buffer);

/** The words that wait in the buffer. */
export let used = 0;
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
 * @param {FrameEnd | null} ending
 */
function send(size, makeBuffer, ending) {
  try {
    sendRecords({ buffer: makeBuffer(), size, before: contextAtStart, after: stagedContext, ending });
  } catch {
    giveUp('the page ran out of memory');
  }
  contextAtStart = stagedContext;
  lastFlush = now();
}

/** @param {number} size */
function copyOut(size) {
  const buffer = spareBuffer(size);
  copyInto(new Uint8Array(buffer), subarray(bytes, 0, size));
  return buffer;
}

/** @param {FrameEnd | null} [ending] Of a frame that ends after these records. */
export function flush(ending = null) {
  const size = used * 4;
  used = 0;
  if (size || ending) {
    send(size, () => copyOut(size), ending);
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

/**
 * A view in which `[at]` is field `index` of the record at `at`. All have one length, so that one bounds
 * check serves a whole record.
 * @param {number} index The header is field 0.
 */
export function wordField(index) {
  return subarray(words, index, index + VIEW_WORDS);
}

/** @param {number} index */
export function floatField(index) {
  return subarray(floats, index, index + VIEW_WORDS);
}

/**
 * Starts a short record and returns its index. There is room for one whenever `used < STAGE_WORDS`.
 * @param {number} header The opcode, and in the upper half the number of words that follow.
 */
export function begin(header) {
  const at = used;
  used = at + (header >> 16) + 1;
  words[at] = header;
  return at;
}

export function makeRoom() {
  if (used >= STAGE_WORDS) {
    flush();
  }
}

/**
 * Lengthens the last record by a short list, and returns the index of the list's first word.
 * @param {number} at The record's index.
 * @param {number} type
 * @param {number} count In words.
 */
export function extend(at, type, count) {
  const end = used;
  words[at] += (count + 2) << 16;
  words[end] = type;
  words[end + 1] = count * 4;
  used = end + 2 + count;
  return end + 2;
}

/**
 * Takes the last record back, and writes it again with a value of any size at its end.
 * @param {number} at
 * @param {import('./values.js').Tagged} value
 */
export function appendValue(at, value) {
  const [header, ...fields] = subarray(words, at, used);
  used = at;
  writeRecord(header & 0xffff, [...fields, value]);
}

/**
 * Writes a record of any size.
 * @param {number} opcode
 * @param {import('./encode.js').Field[]} fields
 */
export function writeRecord(opcode, fields) {
  const count = recordWords(fields);
  if (used + count >= STAGE_WORDS) {
    flush();
  }
  if (count >= STAGE_WORDS) {
    asRecorder(() => send(count * 4, () => encodeRecords([opcode, fields]), null));
  } else {
    encodeInto(words, bytes, used, opcode, fields);
    used += count;
  }
}
