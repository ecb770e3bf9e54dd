// Finding one's way through a report: links, Back, sorting, badges and the film.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { BLUE, RED, frame, opening, picture } from '../support/frames.js';
import { NULL, byteArray, call, string } from '../support/records.js';
import { traceOf } from '../support/traces.js';
import { WHOLE, clear, frameEnd, page, painter, rectangle } from './scenes.js';
import { report, reportBrowser } from './support.js';

const open = reportBrowser();
const SELECTED = '[aria-selected=true]';
const DERIVATIVES = `#extension GL_OES_standard_derivatives : enable
  uniform highp vec4 color;${'\n'.repeat(200)}
  void main() { gl_FragColor = color + dFdx(color); }`;

// Frames 1 and 3 are detailed. Frame 1 has calls 19 to 28, with draws at 22, 25 and 28.
let file;
before(async () => {
  const draws = [clear, rectangle([0, 0, 1, 1], RED), rectangle(WHOLE, BLUE), rectangle([0, 0, 2, 2], RED)];
  const trace = await traceOf([
    page({ side: 256 }), call('getExtension', string('OES_standard_derivatives'), 1), painter(DERIVATIVES),
    frameEnd(), Array(3).fill([draws, frameEnd()]),
  ]);
  file = (await report(trace, '--frames', '1,3')).path;
});

test('a link to a frame or a call without detail says so, and opens no other', async (t) => {
  const shown = await open(t, file, '#view=calls&frame=2');
  assert.match(await shown.text('.notice'), /^Frame 2 is not detailed .* glreel report game\.reel --frames 2 /);
  assert.match(await shown.text('.tabs .facts'), /^Frame 2 ?not detailed$/);
  await shown.keys(']');
  assert.match(await shown.text(SELECTED), /^39 clear/);
  for (const [fragment, selector, expected] of [
    ['frame=4', '.notice', /^There is no frame 4 The trace has frames 0 to 3/],
    ['call=30', '.notice', /^Call 30 is not in frame 1 No detailed frame has it/],
    ['frame=1&call=42', '.notice', /^Call 42 is not in frame 1 Frame 3 has call 42/],
    ['call=42', SELECTED, /^42 drawArrays/],
  ]) {
    await shown.goto(shown.url().replace(/#.*/, `#${fragment}`));
    await shown.settle();
    assert.match(await shown.text(selector), expected);
  }
});

test('Back keeps the filter of Calls, and a link to a call drops it', async (t) => {
  const shown = await open(t, file, '#view=calls&frame=1');
  await shown.getByRole('button', { name: 'Uniforms' }).click();
  await shown.getByRole('searchbox').fill('#&= color');
  await shown.keys('Enter', '5');
  await shown.goBack();
  assert.equal(await shown.getByRole('searchbox').inputValue(), '#&= color');
  await shown.getByRole('searchbox').fill('color');
  await shown.keys('Enter', 'j', 'Enter');
  assert.match(await shown.text(SELECTED), /^25 drawArrays/);
  await shown.goBack();
  await shown.locator('.call').first().waitFor();
  assert.deepEqual(await shown.texts('.call .number'), ['21', '24', '27']);
  assert.match(await shown.text(SELECTED), /^24 /);
  await shown.keys('Enter', 'Enter');
  assert.equal(await shown.locator('.call').count(), 10);
});

test('draws sort by their time, in the Geometry view too', async (t) => {
  const shown = await open(t, file, '#frame=1');
  const shares = () => shown.locator('.cost .meter i')
    .evaluateAll((bars) => bars.map(({ style }) => Number(/([\d.e-]+)%/.exec(style.width)?.[1] ?? 0)));
  const inOrder = await shares();
  await shown.getByRole('button', { name: 'By time' }).click();
  assert.deepEqual(await shares(), inOrder.toSorted((a, b) => b - a));
  const calls = await shown.texts('.step .number');
  assert.deepEqual(calls.slice(3), ['19']);
  assert.equal(await shown.text(`${SELECTED} .number`), calls[0]);
  await shown.keys('g');
  assert.deepEqual(await shown.texts('.step .number'), calls.slice(0, 3));
  await shown.keys('d');
  assert.deepEqual(await shown.texts('.step .number'), ['22', '25', '28']);
});

test("a requirement's badge leads to its line, in its stage", async (t) => {
  const shown = await open(t, file, '#view=shaders');
  for (const [keys, pane] of [[[], '.inspector'], [['v'], 'footer']]) {
    await shown.keys(...keys);
    assert.equal(await shown.locator('.line.current').count(), 0);
    await shown.locator(pane).getByRole('button', { name: 'derivatives' }).first().click();
    assert.match(await shown.text('.line.current[data-line="203"]'), /dFdx/);
    const line = await shown.locator('.line.current').boundingBox();
    const source = await shown.locator('.source').boundingBox();
    assert.ok(line.y > source.y && line.y < source.y + source.height);
  }
});

test("the recording plays from the trace's pictures, or from its digests, thinned out evenly", async (t) => {
  const frames = Array.from({ length: 2500 }, (_, index) => [
    frame(index === 2499 ? BLUE : RED, index % 100 === 0 ? picture(RED) : NULL).slice(0, 3),
    index % 100 === 0 ? [] : call('digest', 4, 4, 0, byteArray([0, index > 1250 ? 64 : 0, 0, 64])),
    frameEnd(1000 * index)[1],
  ]);
  const { path } = await report(await traceOf([opening(), frames]), '--frames', 2300);
  const shown = await open(t, path, '#view=watch');
  const color = async () => [...(await shown.pixels('.screen canvas')).subarray(0, 4)];
  // Only the last frame, and the one beside the detailed frame, have no picture of their own nearby.
  assert.match(await shown.text('.watch footer'), /^27 of 2,500 .* 25 reference pictures and 2 replayed/);
  assert.deepEqual([await shown.text('.caption'), await color()], ['Frame 2300 · 2.30 s', RED]);
  await shown.keys('Space');
  await shown.getByText('Frame 2499').waitFor();
  await shown.settle();
  assert.deepEqual([await shown.text('.play'), await color()], ['Play', BLUE]);

  await shown.getByRole('button', { name: 'Smooth' }).click();
  await shown.settle();
  assert.match(await shown.text('.watch footer'), /^619 of 2,500 frames.* 619 of the trace's 2,475 digests/);
  assert.deepEqual(await color(), [0, 255, 0, 255]);
  await shown.locator('.still').first().click();
  await shown.keys('j');
  assert.deepEqual([await shown.text('.caption'), await color()], ['Frame 5 · 0.01 s', [0, 0, 0, 255]]);
  await shown.getByRole('button', { name: 'Open frame' }).click();
  assert.match(await shown.text('dialog code'), /--frames 5 /);
});
