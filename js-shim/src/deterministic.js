// With `record --deterministic` the settings hold a second script, js-shim/deterministic. This starts it.
import * as write from 'generated/writers.js';
import { frameCount, hasDrawn } from './contexts/frames.js';
import { settings } from './settings.js';
import { proxyIsBehind, recording, warnUser } from './stream/link.js';
import { flushLater } from './stream/stage.js';

const hooks = {
  settings,
  frameCount,
  hasDrawn,
  warnUser,
  isRecording: () => recording,
  proxyIsBehind: () => proxyIsBehind,
  /** @param {object} entry */
  writeInput(entry) {
    write.input(entry);
    flushLater();
  },
};

/** @typedef {typeof hooks} Hooks */

/** @type {typeof import('../deterministic/main.js') | undefined} */
let script;

/** Undefined in an ordinary recording. */
export function deterministic() {
  return script ??= settings.deterministic?.(hooks);
}
