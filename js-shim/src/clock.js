// Taken before the page runs: test tools and deterministic games replace the timers and the clock.

export const later = setTimeout.bind(globalThis);
export const soon = queueMicrotask.bind(globalThis);

const sinceOrigin = performance.now.bind(performance);
const origin = performance.timeOrigin;

/** Milliseconds on a clock that the page and its workers share. */
export function now() {
  return origin + sinceOrigin();
}

/** What a frame's time goes to: `recorderTime`, and then the fields of `pageTime`. */
const RECORDER = 0;
export const COMPILING = 1;
export const UPLOADING = 2;
export const READING = 3;
export const BUSY = 4;
export const WAITING = 5;

let microseconds = new Uint32Array(WAITING + 1);
let isTiming = false;
let hasLinked = false;

/**
 * @param {number} use
 * @param {number} milliseconds
 */
export function addTime(use, milliseconds) {
  microseconds[use] += milliseconds * 1000;
}

/**
 * Work inside other timed work is a part of that.
 * @template Result
 * @param {number} use
 * @param {() => Result} work
 */
export function timeAs(use, work) {
  if (isTiming) {
    return work();
  }
  const start = sinceOrigin();
  isTiming = true;
  try {
    return work();
  } finally {
    isTiming = false;
    addTime(use, sinceOrigin() - start);
  }
}

/**
 * @param {number} use
 * @param {(...args: any[]) => any} call
 * @returns {(...args: any[]) => any}
 */
export function timed(use, call) {
  return (...args) => timeAs(use, () => call(...args));
}

export function noteLink() {
  hasLinked = true;
}

/**
 * `useProgram` waits for its program's link. It is frequent, so it is timed only in a frame that links.
 * @param {(...args: any[]) => void} useProgram
 * @returns {(...args: any[]) => any}
 */
export function timedAfterLink(useProgram) {
  const timedUse = timed(COMPILING, useProgram);
  return (...args) => (hasLinked ? timedUse(...args) : useProgram(...args));
}

/**
 * Runs something that the page waits for only because it is being recorded.
 * @template Result
 * @param {() => Result} work
 */
export function asRecorder(work) {
  return timeAs(RECORDER, work);
}

/** The microseconds of each use since this was last asked. */
export function takeTimes() {
  const taken = microseconds;
  microseconds = new Uint32Array(WAITING + 1);
  hasLinked = false;
  return taken;
}

let startTime = now();

/** @param {number} time When the recording began, by `now`. */
export function setStartTime(time) {
  startTime = time;
}

export function getStartTime() {
  return startTime;
}
