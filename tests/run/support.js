// What the tests of `glreel run` share.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after } from 'node:test';
import { PNG } from 'pngjs';
import { BUILD, startServing, until } from '../browser/support/program.js';
import { serveFolder } from '../browser/support/site.js';

export const TINYGPU = path.join(BUILD, 'tinygpu.so');

/** Starts `glreel run` until the test ends. It resolves as `startRecorder` does, without `trace`. */
export async function startRun(t, target, options = [], env = {}) {
  const run = await startServing(['run', target, ...options], { env });
  t.after(() => run.child.kill('SIGKILL'));
  return run;
}

/** Serves a folder without glreel until the file's tests end, and resolves to its address. */
export async function bareAddress(folder, routes) {
  const server = await serveFolder(folder, routes);
  after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Opens a page until the test ends. `openPage` comes from `sharedChromium`. */
export async function visit(t, openPage, address) {
  const page = await openPage(address);
  t.after(() => page.close());
  return page;
}

/** What the player sees of the page's first canvas. */
export async function screenshot(page) {
  const { width, height, data } = PNG.sync.read(await page.locator('canvas').first().screenshot());
  return { width, height, data };
}

/** A frame is shown some time after its calls, so this looks until the screenshot is as `isRight` says. */
export async function untilShown(page, isRight, what) {
  let picture;
  await until(async () => isRight((picture = await screenshot(page))), what);
  assert.deepEqual(page.failures, []);
  return picture;
}

export function pixelAt({ width, data }, x, y) {
  return [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
}
