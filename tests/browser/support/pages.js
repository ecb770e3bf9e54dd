// The kinds of page in tests/browser/pages, for any browser.
import assert from 'node:assert/strict';
import { assertSamePicture, countColours, pagePicture, replayPictures } from './pictures.js';
import { assertCheckPasses } from './recording.js';
import { buildSite } from './site.js';

export function pagesSite() {
  return buildSite({ '.': 'tests/browser/pages', support: 'tests/scenes/support' });
}

/**
 * Holds a trace against what its page read: for each frame a picture, a list of them when several
 * contexts drew, or null when the page read nothing.
 */
export async function assertReplaysAsRead(trace, frames) {
  assert.ok(Array.isArray(frames), frames.error);
  const [replayed] = await Promise.all([replayPictures(trace), assertCheckPasses(trace)]);
  const expected = frames.flat().map((picture) => picture && pagePicture(picture));
  assert.equal(replayed.length, expected.length, 'the number of pictures');
  if (frames.some((frame) => frame?.inWorker)) {
    // Frames of different threads have no order among them. The canvases' widths tell the threads apart.
    [replayed, expected].forEach((pictures) => pictures.sort((a, b) => a.width - b.width));
  }
  expected.forEach((picture, index) => {
    if (picture) {
      assert.ok(countColours(picture) > 1, `picture ${index} is blank`);
      assertSamePicture(replayed[index], picture, `picture ${index}`);
    }
  });
}
