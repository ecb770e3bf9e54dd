// Taken before the page runs: test tools and deterministic games replace the timers and the clock.

export const later = setTimeout.bind(globalThis);
export const soon = queueMicrotask.bind(globalThis);

const sinceOrigin = performance.now.bind(performance);
const origin = performance.timeOrigin;

/** Milliseconds on a clock that the page and its workers share. */
export function now() {
  return origin + sinceOrigin();
}

let recorderMilliseconds = 0;

/**
 * Runs something that the page waits for only because it is being recorded.
 * @template Result
 * @param {() => Result} work Never nested.
 */
export function asRecorder(work) {
  const start = sinceOrigin();
  try {
    return work();
  } finally {
    recorderMilliseconds += sinceOrigin() - start;
  }
}

/** The microseconds of such work since this was last asked. */
export function takeRecorderTime() {
  const microseconds = Math.round(recorderMilliseconds * 1000);
  recorderMilliseconds = 0;
  return microseconds;
}

let startTime = now();

/** @param {number} time When the recording began, by `now`. */
export function setStartTime(time) {
  startTime = time;
}

export function getStartTime() {
  return startTime;
}
