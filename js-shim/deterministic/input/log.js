// Writes input into the trace, with the page's time. docs/format.md describes the entries.
import { shim } from '../shim.js';
import { STEP, moment, turn } from '../time/clock.js';
import { keepsSecret } from './secrets.js';

/**
 * @typedef {object} Place When something happened, in terms that another build shares.
 * @property {number} time Since the step of the first frame, or since the start if `early`.
 * @property {boolean} [early] It was before the first frame.
 * @property {number} [turn] The tasks that had run at that time. Absent just before the animation callbacks.
 */

/** @typedef {Place & { type: string } & Record<string, any>} Entry */

/** @type {Entry[]} Since the last task. */
let recent = [];
/** @type {Entry[]} A page that never draws gets no trace, so nothing is written before its first frame. */
const unwritten = [];
/** @type {number | null} */
let firstFrameTime = null;
let isAwaitingFrame = false;

/** @param {boolean} isAwaiting */
export function setAwaitingFrame(isAwaiting) {
  isAwaitingFrame = isAwaiting;
}

/** Call before the clock moves. */
export function noteFrames() {
  if (shim.frameCount() > 0) {
    firstFrameTime ??= moment - (moment % STEP);
  }
}

/** @returns {Place} */
export function place() {
  noteFrames();
  return {
    time: moment - (firstFrameTime ?? 0),
    early: firstFrameTime === null || undefined,
    turn: isAwaitingFrame ? undefined : turn,
  };
}

/** @param {{ type: string } & Record<string, any>} fields */
export function logEntry(fields) {
  if (shim.isRecording()) {
    recent.push({ ...fields, ...place() });
  }
}

export function writeEntries() {
  unwritten.push(...recent.filter((entry) => !keepsSecret(entry)));
  recent = [];
  if (shim.frameCount() > 0 || shim.hasDrawn()) {
    unwritten.splice(0).forEach(shim.writeInput);
  }
}
