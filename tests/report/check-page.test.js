// The page of a failed check, beyond the pictures that page.test.js looks at.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { checkTrace } from '../cli/check/support.js';
import { BLUE, RED, frame, opening, picture } from '../support/frames.js';
import { traceOf } from '../support/traces.js';
import { reportBrowser } from './support.js';

const open = reportBrowser();

test('it lists every difference with its writers, has a legend, and its panes line up', async (t) => {
  const trace = await traceOf([opening(), Array(8).fill(frame(RED, picture(RED, BLUE)))]);
  const { report: text } = await checkTrace(trace, ['--precision', 'highp']);
  const shown = await open(t, path.join(path.dirname(trace), JSON.parse(text).report));
  await shown.locator('figure:last-child canvas').waitFor();
  assert.equal((await shown.texts('.difference')).length, 8);
  assert.match(await shown.text('.difference-legend'), /1 level of 255.*32 or more/);
  assert.deepEqual(await shown.texts('.writers td'), ['1', 'clear(COLOR_BUFFER_BIT)', '', '1']);
  assert.match(await shown.text('footer code'), /report \S+ --precision highp --frames 0 .*bisect \S+ --precision/);
  for (const width of [900, 781]) {
    await shown.setViewportSize({ width, height: 600 });
    await shown.screenshot(); // The viewers are laid out again before the next picture.
    const boxes = await shown.evaluate(() => [...document.querySelectorAll('.comparison canvas')]
      .map((canvas) => canvas.getBoundingClientRect()).map(({ top, height }) => [top, height]));
    assert.deepEqual(boxes, Array(3).fill(boxes[0]));
  }
});
