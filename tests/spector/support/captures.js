// Real captures by Spector.js, of the scenes that tests/spector/page/spector-page.js runs.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { assertSamePicture, pagePicture, readPng } from '../../browser/support/pictures.js';
import { ROOT, glreel, scratchFolder } from '../../browser/support/program.js';
import { buildSite, sceneSite, webgl2SceneSite } from '../../browser/support/site.js';

export const SPECTOR_BUNDLE = path.join(ROOT, 'tests/node_modules/spectorjs/dist/spector.bundle.js');

const scratch = scratchFolder();
let fileCount = 0;

export function scratchFile(extension) {
  return path.join(scratch, `${fileCount++}.${extension}`);
}

export function spectorSite() {
  return buildSite({ '.': 'tests/spector/page' }, webgl2SceneSite(sceneSite()));
}

/** Saves a capture as the viewer does. */
export function saveCapture(capture) {
  const file = scratchFile('json');
  writeFileSync(file, JSON.stringify(capture, null, 4));
  return file;
}

export function readCapture(file) {
  return JSON.parse(readFileSync(file, 'utf8'));
}

/** For `openPage`: loads Spector, after the companion if it is wanted, before the page's own scripts. */
export function withSpector(hasCompanion) {
  return async (page) => {
    if (hasCompanion) {
      await page.addInitScript((await glreel('companion')).stdout);
    }
    // The bundle needs a document element for its styles.
    await page.route('**/spector-page.js', async (route) => {
      await page.addScriptTag({ path: SPECTOR_BUNDLE });
      await route.continue();
    });
  };
}

/** Resolves to `{ capture, picture }`: what Spector made of the last frame, and that frame. */
export async function captureScene(openPage, server, query, { companion = false } = {}) {
  const page = await openPage(`http://127.0.0.1:${server.address().port}/?${query}`, withSpector(companion));
  const { picture } = await page.evaluate(() => window.result);
  const capture = JSON.parse(await page.evaluate(() => JSON.stringify(window.capture)));
  assert.deepEqual([...page.failures, ...page.messages.filter((text) => text.startsWith('glreel'))], []);
  await page.close();
  return { capture, picture: pagePicture(picture) };
}

/** Resolves to `{ status, summary, trace }`. */
export async function importCapture(file) {
  const trace = scratchFile('reel');
  const { status, stdout, stderr } = await glreel('import', file, '-o', trace, '--json');
  assert.ok(status === 0 || status === 3, stderr);
  return { status, summary: JSON.parse(stdout), trace };
}

/** Resolves to `{ status, picture }`, for the last frame of a trace or a capture. */
export async function replayLast(file) {
  const folder = scratchFolder();
  const { status, stderr } = await glreel('replay', file, '--frames', 'last', '--png', folder);
  assert.ok(status === 0 || status === 3, stderr);
  return { status, picture: readPng(path.join(folder, readdirSync(folder)[0])) };
}

/** Resolves to the trace. */
export async function assertWholeImport(file, picture) {
  const { status, summary, trace } = await importCapture(file);
  assert.deepEqual([status, summary.missing, summary.replayed_draws], [0, {}, summary.draws]);
  assertSamePicture((await replayLast(trace)).picture, picture, 'the import');
  return trace;
}

export function decodePicture(url) {
  return PNG.sync.read(Buffer.from(url.slice(url.indexOf(',') + 1), 'base64'));
}

/**
 * The mean difference of the channels, from 0 to 255, after a 2D canvas has premultiplied them. Squares of
 * `side` pixels are compared by their averages.
 */
export function meanDifference(first, second, side = 1) {
  assert.deepEqual([first.width, first.height], [second.width, second.height]);
  const weighed = ({ data }, at) => (at % 4 === 3 ? data[at] : (data[at] * data[at | 3]) / 255);
  const { width, height } = first;
  const differences = new Float64Array(width * height * 4);
  for (let at = 0; at < differences.length; at++) {
    const [x, y] = [(at >> 2) % width, Math.floor((at >> 2) / width)];
    const corner = (y - (y % side)) * width + x - (x % side);
    differences[corner * 4 + (at % 4)] += weighed(first, at) - weighed(second, at);
  }
  return differences.reduce((sum, each) => sum + Math.abs(each), 0) / differences.length;
}
