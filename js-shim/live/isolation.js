// The header that gives a page shared memory makes the browser ask other origins for scripts, styles and
// images without their cookies. When such a file fails to load, a frame without that header tries it. If it
// loads there, the page is loaded again, and goes without the header from then on.
import { builtin } from '../src/builtins/methods.js';
import { settings } from '../src/settings.js';

/** @type {Record<string, string>} What each element loads. */
const DESTINATIONS = { script: 'script', link: 'style', img: 'image' };

/** @param {Event} event */
function tryWithCookies({ target }) {
  const { localName, crossOrigin, currentSrc, src, href } = /** @type {any} */ (target);
  const as = DESTINATIONS[localName];
  const address = as && crossOrigin === null && (currentSrc || src || href);
  if (!/^https?:/.test(address) || new URL(address).origin === location.origin) {
    return;
  }
  const frame = Object.assign(document.createElement('iframe'), { hidden: true });
  frame.src = `/glreel-probe#${as} ${encodeURIComponent(address)}`;
  addEventListener('message', (event) => {
    if (event.source && event.source === frame.contentWindow) {
      builtin(event).stopImmediatePropagation();
      frame.remove();
      if (event.data === true) {
        location.reload();
      }
    }
  }, true);
  builtin(document.documentElement).append(frame);
}

export function watchForMissingCookies() {
  if (settings.backEnd?.isolates && settings.workerLoader && globalThis.crossOriginIsolated) {
    addEventListener('error', tryWithCookies, true);
  }
}
