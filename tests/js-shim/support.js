// Runs a function in a page, with the shim and without it.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { pagesSite } from '../browser/support/pages.js';
import { glreelJson } from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';
import { serveFolder } from '../browser/support/site.js';

export const site = pagesSite();
export const openPage = sharedChromium({ flags: ['--js-flags=--expose-gc'] });

const server = await serveFolder(site);
after(() => server.close());

export async function runBare(probe, argument) {
  const page = await openPage(`http://127.0.0.1:${server.address().port}/blank.html`);
  return page.evaluate(probe, argument).finally(() => page.close());
}

/** Resolves to the probe's result and the records of its trace. */
export async function runRecorded(probe, options, argument) {
  let result;
  const act = async (page) => (result = await page.evaluate(probe, argument));
  const { trace } = await recordPage(openPage, site, 'blank.html', { act, options });
  const { records } = await glreelJson('dump', trace, '--full');
  return { result, trace, records, named: (name) => records.filter((record) => record.name === name) };
}

export async function assertUnchanged(probe, options, argument) {
  const expected = await runBare(probe, argument);
  const recorded = await runRecorded(probe, options, argument);
  assert.deepEqual(recorded.result, expected);
  return recorded;
}
