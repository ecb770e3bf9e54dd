// `export --format html` on a recording.
import assert from 'node:assert/strict';
import path from 'node:path';
import { assertSamePicture, replayPictures } from '../support/pictures.js';
import { glreelJson, scratchPath } from '../support/program.js';
import { recordPage } from '../support/recording.js';

/** Resolves to the path of the page, which is alone in its folder. */
export async function exportPage(trace, frames, ...options) {
  const file = scratchPath('index.html');
  await glreelJson('export', trace, '--format', 'html', '--frames', frames, '-o', file, ...options);
  return file;
}

/** Waits until the player has done what it was asked to. */
export async function settle(page) {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));
  await page.waitForSelector('body:is([data-state="idle"], [data-state="failed"])', { timeout: 120_000 });
}

/** Of the findings, and then of the comparisons of the frame that is shown. */
export function verdicts(page) {
  return page.locator('.callout b').allTextContents();
}

/** The page finds its own pictures identical, and a recording of it has those of the original. */
export async function tryPage(trace, openPage, frames) {
  const file = await exportPage(trace, frames);
  const act = async (page) => {
    await settle(page);
    assert.deepEqual(new Set(await verdicts(page)), new Set(['Identical']));
    assert.equal(await page.locator('.frames button:is(.warn, .info)').count(), 0);
  };
  const { trace: again } = await recordPage(openPage, path.dirname(file), '', { act });
  const actual = await replayPictures(again);
  const expected = await replayPictures(trace, '--frames', frames);
  assert.equal(actual.length, expected.length);
  expected.forEach((picture, index) => assertSamePicture(actual[index], picture, `picture ${index}`));
}

/** One engine for each version of WebGL, since each takes a second recording. */
export async function tryPageOfScene(t, trace, scene, openPage) {
  if (scene !== 'pixi' && scene !== 'webgl2/playcanvas') {
    return t.skip('one scene of each version is enough');
  }
  const { frames } = await glreelJson('info', trace);
  await tryPage(trace, openPage, `${frames - 2}-`);
}
