// Records the titles of page/main.js.
import path from 'node:path';
import { sharedChromium } from '../browser/support/chromium.js';
import { scratchPath } from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';

export const openPage = sharedChromium();

/** Resolves as `recordPage` does. */
export function recordTitle(name, { options = [], trace } = {}) {
  const site = path.join(import.meta.dirname, 'page');
  return recordPage(openPage, site, `index.html?${name}`, { options: ['--check-errors', ...options], trace });
}

export function profileFile(profile) {
  return scratchPath('profile.json', JSON.stringify(profile));
}
