// More globals as they were before the page ran; see ../src/builtins/globals.js. A library's own `Promise`
// may run on timers, which run on this script.
export const {
  CSS, FocusEvent, Promise, SharedArrayBuffer, dispatchEvent, getComputedStyle, reportError, resizeBy,
} = /** @type {any} */ (self);
