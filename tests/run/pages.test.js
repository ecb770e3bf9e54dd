// Each kind of page reads the same pixels under `run` as in the bare browser on the same llvmpipe.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { pagesSite } from '../browser/support/pages.js';
import { assertSamePicture, countColours, pagePicture } from '../browser/support/pictures.js';
import { startServing } from '../browser/support/program.js';
import { bareAddress } from './support.js';

// RUN_CASES=a,b tries other pages of tests/browser/pages/cases.
const CASES = process.env.RUN_CASES?.split(',') ?? [
  'resized',
  'lostAndRestored',
  'severalCanvases',
  'offscreenBitmaps',
  'viewsOfAHeap',
  'everyFormat',
  'refusedUploads',
  'nestedWorker',
  'bothVersions',
];

const openPage = sharedChromium();
const site = pagesSite();
const bare = await bareAddress(site);
const run = await startServing(['run', site]);
after(() => run.stop());

async function picturesOf(address) {
  const page = await openPage(address);
  const frames = await page.evaluate(() => window.result);
  await page.close();
  assert.deepEqual(page.failures, []);
  assert.deepEqual(page.messages.filter((text) => text.startsWith('glreel:')), []);
  return frames.flat().filter(Boolean).map(pagePicture);
}

for (const name of CASES) {
  test(name, async () => {
    const expected = await picturesOf(`${bare}?case=${name}`);
    const actual = await picturesOf(`${run.address}?case=${name}`);
    assert.ok(expected.some((picture) => countColours(picture) > 1), 'the page draws');
    assert.equal(actual.length, expected.length);
    expected.forEach((picture, index) => assertSamePicture(actual[index], picture, `picture ${index}`));
  });
}

// A busy browser skips some of its own clears of such a canvas, so it cannot be the judge.
test('an OffscreenCanvas that is shown is cleared after each frame', async () => {
  const pictures = await picturesOf(`${run.address}?case=offscreenWithPlaceholder`);
  assert.deepEqual(pictures.map(countColours), [2, 2, 2, 2, 2]);
});
