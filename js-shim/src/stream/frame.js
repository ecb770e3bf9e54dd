// The records that end a frame. The hub writes them, since its pictures may be read only there, or later.
import * as opcodes from 'generated/writers.js';
import { builtin } from '../builtins/methods.js';
import { readBitmap } from '../readback/bitmap.js';
import { binary, highWord, image } from './values.js';

/**
 * @typedef {object} Presented One context's part in a frame.
 * @property {number} context
 * @property {import('../readback/texels.js').Picture | ImageBitmap | null} [picture]
 * @property {import('../readback/digest.js').Digest} [digest]
 */

/**
 * @typedef {object} FrameEnd
 * @property {Presented[]} presented
 * @property {boolean} isKept Its thread has kept pictures of it, which follow if no other frame does.
 * @property {Uint32Array} times From `takeTimes`.
 * @property {number} time In microseconds.
 */

/**
 * @param {Presented['picture']} picture
 * @param {() => void} onFailure A bitmap could not be read.
 */
function pixelsOf(picture, onFailure) {
  if (!picture || 'data' in picture) {
    return picture ?? null;
  }
  const pixels = readBitmap(picture);
  builtin(picture).close();
  if (!pixels) {
    onFailure();
  }
  return pixels;
}

/**
 * @param {FrameEnd} ending
 * @param {number} current The context that is current before these records.
 * @param {() => void} onBitmapFailure
 * @returns {import('./encode.js').Record[]}
 */
export function frameRecords({ presented, times, time }, current, onBitmapFailure) {
  /** @type {import('./encode.js').Record[]} */
  const records = [];
  const { push: add } = builtin(records);
  for (const { context, picture, digest } of presented) {
    if (context !== current) {
      add([opcodes.OPCODE_useContext, [context]]);
      current = context;
    }
    add([opcodes.OPCODE_present, [image(pixelsOf(picture, onBitmapFailure))]]);
    if (digest && !picture) {
      add([opcodes.OPCODE_digest, [digest.width, digest.height, digest.hash, binary(digest.cells)]]);
    }
  }
  const [recorderTime, ...pageTime] = times;
  add([opcodes.OPCODE_recorderTime, [recorderTime]]);
  add([opcodes.OPCODE_pageTime, pageTime]);
  add([opcodes.OPCODE_endFrame, [time, highWord(time)]]);
  return records;
}
