// What `glreel report` writes and refuses. page.test.js looks at the pages.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import { scratchFolder } from '../browser/support/program.js';
import { expectRefusal } from '../support/expect.js';
import { RED } from '../support/frames.js';
import { call } from '../support/records.js';
import { storedCapture, traceOf } from '../support/traces.js';
import { WHOLE, clear, frameEnd, page, painter, rectangle } from './scenes.js';
import { report } from './support.js';

let trace;
before(async () => {
  const frames = Array.from({ length: 100 }, (_, frame) => [
    clear,
    Array(frame === 20 ? 3 : 1).fill(rectangle(WHOLE, RED)),
    frame >= 70 ? call('enable', 1234) : [],
    frameEnd(frame * 16_000 + (frame >= 33 ? 50_000 : 0)),
  ]);
  trace = await traceOf([page(), painter(), frames]);
});

test('by default it details the first, busiest, slowest, middle, first faulty and last frames', async () => {
  const result = await report(trace);
  assert.deepEqual(result.detailed_frames, [0, 20, 33, 50, 70, 99]);
  assert.deepEqual([result.frames, result.complete], [100, true]);
  assert.equal(result.bytes, fs.statSync(result.path).size);
  assert.deepEqual((await report(trace, '--frames', '5-6,last')).detailed_frames, [5, 6, 99]);
});

test('a refusal names its cause, and leaves an earlier report as it was', async () => {
  const folder = scratchFolder();
  const output = path.join(folder, 'report.html');
  fs.writeFileSync(output, 'earlier');
  for (const [args, message] of [
    [[trace], /with -o FILE\.html/],
    [[trace, '-o', output, '--frames', 100], /there is no frame 100; the trace has frames 0-99/],
    [[trace, '-o', output, '--frames', '0-64'], /at most 64 frames, not 65/],
    [[trace, '-o', output, '--egl', path.join(folder, 'absent.so')], /absent\.so/],
    [[trace, '-o', path.join(output, 'inner.html')], /report\.html\/inner\.html: cannot write/],
    [[trace, '-o', folder], /cannot write: Is a directory/],
    [[import.meta.filename, '-o', output], /command\.test\.js: /],
  ]) {
    await expectRefusal(['report', ...args], message);
  }
  assert.deepEqual(fs.readdirSync(folder), ['report.html']);
  assert.equal(fs.readFileSync(output, 'utf8'), 'earlier');
});

test('it never writes over its input, by any name, nor over another trace', async () => {
  const folder = scratchFolder();
  const [link, copy, capture] = ['link', 'copy', 'capture'].map((name) => path.join(folder, name));
  fs.symlinkSync(trace, link);
  fs.copyFileSync(trace, copy);
  fs.copyFileSync(storedCapture('buffers.json'), capture);
  for (const [input, output] of [[trace, trace], [trace, link], [trace, copy], [capture, capture]]) {
    const contents = fs.readFileSync(output);
    await expectRefusal(['report', input, '-o', output], /is a recording; write the report to another file/);
    assert.deepEqual(fs.readFileSync(output), contents);
  }
});
