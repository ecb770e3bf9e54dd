// The messages between a page and its back end: docs/protocol.md, and capture-format/codec/dialogue.h.
import { copyInto, subarray } from '../../src/builtins/methods.js';

/** Records that only the back end's process reads. */
export const Signal = { ASK: 0xff00, PING: 0xff01, PICTURE: 0xff02, NEW_TASK: 0xff03 };

export const Reply = { ANSWER: 1, BAND: 2, FRAME: 3, PROGRESS: 4, END: 5 };

/** What the response to a request waits for. */
export const Wait = { NOTHING: 0, ANSWER: 1, ANSWER_SENT: 2 };

const REQUEST_HEADER_WORDS = 6;
const REPLY_HEADER_BYTES = 16;
const MESSAGE_BYTES = 2 ** 20;

/** @typedef {{ offset: number, bytes: Uint8Array }} Chunk Whole records, and their place in the stream. */

/**
 * @param {Uint32Array} page Its id, in two words.
 * @param {Chunk} piece
 * @param {number} [wait]
 * @param {number} [answers] How many to wait for, counted from the start.
 */
export function encodeRequest(page, { offset, bytes }, wait = Wait.NOTHING, answers = 0) {
  const words = new Uint32Array(REQUEST_HEADER_WORDS + bytes.length / 4);
  copyInto(words, [page[0], page[1], offset % 2 ** 32, offset / 2 ** 32, wait, answers]);
  copyInto(new Uint8Array(words.buffer), bytes, REQUEST_HEADER_WORDS * 4);
  return words;
}

/**
 * @param {Chunk} chunk
 * @returns {Generator<Chunk>} Each fits one message.
 */
export function* piecesOf({ offset, bytes }) {
  for (let start = 0; start < bytes.length; start += MESSAGE_BYTES) {
    yield { offset: offset + start, bytes: subarray(bytes, start, start + MESSAGE_BYTES) };
  }
}

/**
 * @param {ArrayBuffer} reply
 * @returns {{ kind: number, done: number, words: Uint32Array<ArrayBuffer>, size: number }} `done` is how much
 * of the stream has been run. `words` hold the `size` bytes of the body.
 */
export function decodeReply(reply) {
  const [kind, size, low, high] = new Uint32Array(reply, 0, REPLY_HEADER_BYTES / 4);
  return { kind, done: low + high * 2 ** 32, words: new Uint32Array(reply, REPLY_HEADER_BYTES), size };
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const decode = decoder.decode.bind(decoder);

/**
 * @param {Uint32Array} words
 * @param {number} first The index of a word.
 * @param {number} size In bytes.
 */
export function bytesAt(words, first, size) {
  return new Uint8Array(words.buffer, words.byteOffset + first * 4, size);
}

/** @param {Uint8Array} bytes */
export function textOf(bytes) {
  return decode(bytes);
}
