// Slow frames in `analyze` and the report. tests/tools/analysis/times_test.c has the rules for their causes.
import assert from 'node:assert/strict';
import path from 'node:path';
import { before, test } from 'node:test';
import { glreel, glreelJson, scratchPath } from '../browser/support/program.js';
import { WHOLE, frameEnd, page, painter, rectangle } from '../report/scenes.js';
import { report, reportBrowser } from '../report/support.js';
import { expectRun } from '../support/expect.js';
import { RED } from '../support/frames.js';
import { GL, call, tagged } from '../support/records.js';
import { traceOf } from '../support/traces.js';

// With more threads, a machine with many cores would make light work of the blur.
process.env.LP_NUM_THREADS = '1';

const UINT8_ARRAY = 14;
const planted = scratchPath('planted.reel');
const open = reportBrowser();

before(async () => {
  const site = path.join(import.meta.dirname, 'slow');
  await expectRun(['record', site, '-o', planted, '--headless', '--port', 0, '--frames', 45], 0);
});

/** Frames of 16 ms. `unusual` has, by frame, more calls and other milliseconds. */
function timedTrace(count, unusual) {
  let time = 0;
  const frames = Array.from({ length: count }, (_, frame) => {
    const { calls = [], recorder = 0, uploading = 0, reading = 0, busy = 0, rest = 0 } = unusual[frame] ?? {};
    const [present, end] = frameEnd(1000 * (time += 16 + busy + rest));
    const times = [0, uploading, reading, busy, 16].map((milliseconds) => 1000 * milliseconds);
    const events = [present, call('recorderTime', 1000 * recorder), call('pageTime', ...times), end];
    return [calls, rectangle(WHOLE, RED), events];
  });
  return traceOf([page(), painter(), frames]);
}

test('a planted blur, compile and stall are the three slowest frames, and are measured', async () => {
  const result = await glreelJson('analyze', planted, '--measure', 6);
  const top = result.slowest_frames.slice(0, 3).sort((a, b) => a.frame - b.frame);
  const [blur, compile, stall] = top;
  assert.deepEqual(top.map(({ cause }) => cause), ['draws', 'compiles', 'script'], JSON.stringify(top));
  assert.deepEqual([blur.first_frame, blur.last_frame, compile.frame, stall.frame], [10, 12, 22, 40]);

  const measured = top.map((slow) => result.measurements.find(({ frame }) => frame === slow.frame));
  assert.deepEqual(measured.map((frame) => frame?.draws), [5, 4, 1]);
  assert.ok(measured[0].measured_draws.slice(1).some((draw) => draw.call === blur.call));
  assert.deepEqual(result.late_loads.map((load) => [load.frame, load.call, load.compiles, load.links]),
    [[22, compile.call, 6, 3]]);
});

test('the report has the same three, details them, and has its peak at the first', async (t) => {
  const result = await report(planted);
  const shown = await open(t, result.path);
  const chips = await shown.texts('.slow-line .chip');
  assert.deepEqual(chips.map((chip) => chip.replace(/ [\d.]+ m?s /, ': ')).sort(),
    ['Frame 22: compiles and links', "Frame 40: the page's script", 'Frames 10–12: draws']);
  const [, time, cause] = chips[0].match(/ ([\d.]+ m?s) (.*)/);
  const peak = await shown.text('.chart .readout');
  const slowest = (await shown.texts('.cell.detailed')).filter((cell) => /^\d+ ?slowest/.test(cell));
  assert.match(peak, new RegExp(`^Peak ${time} in frame \\d+: ${cause}$`));
  assert.deepEqual(slowest.map((cell) => parseInt(cell)), [Number(peak.match(/frame (\d+)/)[1])]);
  assert.ok([22, 40].every((frame) => result.detailed_frames.includes(frame)));

  await shown.getByRole('button', { name: /slow frames, 1 load in mid-play/ }).click();
  assert.match(await shown.text('dialog section td'), /^22 \| 6 compiles, 3 links \| /);
  await shown.locator('dialog tr', { hasText: '10–12' }).locator('td:last-child .link').click();
  await shown.settle();
  assert.equal(await shown.locator('dialog[open]').count(), 0);
  assert.match(await shown.text('.tabs .facts > *'), /^Frame 1[012] \| .* 5 draws/);
});

test("recorded times alone tell the causes, and leave out rests and the recorder's time", async () => {
  const upload = call('bufferData', GL.ARRAY_BUFFER, tagged(UINT8_ARRAY, Buffer.alloc(2e6)), GL.STATIC_DRAW);
  const trace = await timedTrace(40, {
    0: { rest: 900 },
    10: { recorder: 700, busy: 700 },
    15: { rest: 800 },
    20: { busy: 100 },
    25: { calls: [call('finish')], reading: 200, busy: 210 },
    39: { calls: [upload], uploading: 300, busy: 300 },
  });
  const result = await glreelJson('analyze', trace, '--measure', 0);
  assert.deepEqual(result.slowest_frames.map(({ frame, cause, ms }) => [frame, cause, ms]),
    [[39, 'uploads', 316], [25, 'reads', 226], [20, 'script', 116]]);
  const { records } = await glreelJson('dump', trace, '--function', 'finish');
  assert.equal(result.slowest_frames[1].call, records[0].call);
  const unusual = [0, 10, 15, 20].map((frame) => result.timeline[frame]);
  assert.deepEqual(unusual.map(({ ms, loading }) => [ms, loading]),
    [[916, true], [16, false], [16, false], [116, false]]);

  const { stdout } = await glreel('analyze', trace, '--measure', 0, '--frames', '22-39');
  assert.match(stdout, /Slow frames: 2\. A usual frame takes 16\.0 ms/);
  assert.match(stdout, /\n +39 +316\.0 +uploads /);
  assert.match(stdout, /mid-play: 1 frame\n +frame 39, call \d+: 2\.0 MB uploaded/);
});

test('a long trace has only some frames replayed, and its slow one is measured with the spread', async () => {
  const result = await glreelJson('analyze', await timedTrace(1000, { 123: { busy: 5000 } }), '--measure', 3);
  assert.deepEqual(result.measurements.map(({ frame }) => frame), [123, 500, 999]);
  assert.ok(result.times.replayed_frames < 100 && result.slowest_frames[0].replayed_ms > 0);
});

test('the benchmark names the frame of its maximum', async () => {
  const trace = await timedTrace(3, {});
  const options = ['--benchmark', '--loops', 2, '--frames', 1];
  const result = await glreelJson('replay', trace, ...options);
  assert.deepEqual([result.max_frame, result.slowest_frames.map(({ frame }) => frame)], [1, [1]]);
  assert.ok(Math.abs(result.slowest_frames[0].ms / result.frame_ms.max - 1) < 1e-6);
  assert.match((await glreel('replay', trace, ...options)).stdout, /max +[\d.]+ ms in frame 1\n/);
});
