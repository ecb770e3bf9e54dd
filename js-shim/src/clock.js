// Taken before the page runs: test tools and deterministic games replace the timers and the clock.

export const later = setTimeout.bind(globalThis);
export const soon = queueMicrotask.bind(globalThis);

const sinceOrigin = performance.now.bind(performance);
const origin = performance.timeOrigin;

/** Milliseconds on a clock that the page and its workers share. */
export function now() {
  return origin + sinceOrigin();
}
