// What the scripts that part.html runs share.
import { loadScript } from '../support/art.js';
/* global SPECTOR */

export const query = new URLSearchParams(location.search);
export const frames = Number(query.get('frames'));

export async function loadTool() {
  if (query.has('script')) {
    await loadScript(query.get('script'));
  }
  if (globalThis.SPECTOR) {
    new SPECTOR.Spector().spyCanvases();
  }
}

/** Resolves to the function's `{ value }` or `{ error }`. */
export function outcomeOf(measure) {
  return measure().then(
    (value) => ({ value }),
    (error) => ({ error: String(error.stack ?? error) }),
  );
}

/** Sends the outcome to browser.js, and goes where its reply says. */
export async function report(measure) {
  const reply = await fetch('/report', { method: 'POST', body: JSON.stringify(await outcomeOf(measure)) });
  location.replace(await reply.text());
}
