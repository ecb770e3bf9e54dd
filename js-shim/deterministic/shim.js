// What this script has of the shim that started it: its running parts, and the helpers that hold no state.
/* global GLREEL_HOOKS */
export { later, now as realTime } from '../src/clock.js';
export { hideSources, intercept, interceptConstructor, replaceMethods } from '../src/page/patch.js';

export const shim = GLREEL_HOOKS;

/** @type {import('./input/log.js').Entry[]} The input to play. The first entry describes the window. */
export const playedEntries = JSON.parse(shim.settings.input ?? '[]');
