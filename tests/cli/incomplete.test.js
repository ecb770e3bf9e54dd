// Traces that are damaged, cut short or without one of their contexts are never taken for whole ones.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';
import {
  glreelJson, runGlreel, scratchFolder, scratchPath, startRecorder,
} from '../browser/support/program.js';
import { connectPage } from '../proxy/support.js';
import { expectRefusal, expectRun } from '../support/expect.js';
import { RED, drawPoint, frame, opening } from '../support/frames.js';
import { GL, call, joined, string, tagged } from '../support/records.js';
import { STORED_TRACE, cutShort, traceOf } from '../support/traces.js';

const REASON = 'the page has a WebGL 2 context';
const UNRECORDED = call('unrecorded', string(REASON));

function damage(trace, offset) {
  const file = fs.openSync(trace, 'r+');
  fs.writeSync(file, 'damaged!', offset);
  fs.closeSync(file);
}

async function assertIncomplete(commands, reason) {
  for (const command of commands) {
    const { status, stdout, stderr } = await runGlreel(command, { cwd: scratchFolder() });
    assert.equal(status, 3, `${command.join(' ')}: ${stdout}${stderr}`);
    assert.match(stdout + stderr, reason, command.join(' '));
  }
}

test('trim writes nothing when the damage leaves no chosen frame', async () => {
  const damaged = scratchPath('damaged.reel', fs.readFileSync(STORED_TRACE));
  damage(damaged, Math.floor(fs.statSync(damaged).size / 2));
  const good = scratchPath('good.reel', fs.readFileSync(STORED_TRACE));
  const command = ['trim', damaged, '--frames', 'last', '--force', '-o', good];
  await expectRefusal(command, /damaged.*nothing is written/);
  assert.deepEqual(fs.readFileSync(good), fs.readFileSync(STORED_TRACE));
});

test('each command that takes the last frame of a cut trace says that it is cut', async () => {
  const cut = cutShort(await traceOf([opening(), frame(RED), frame(RED)]), 70);
  const last = [cut, '--frames', 'last'];
  await assertIncomplete(
    [
      ['trim', ...last, '-o', 'out'],
      ['trim', cut, '--frames', '1-', '-o', 'out'],
      ['export', ...last, '-o', 'out'],
      ['report', ...last, '-o', 'out'],
      ['replay', ...last],
      ['replay', ...last, '--benchmark', '--loops', 1],
      ['analyze', ...last],
      ['dump', ...last],
      ['dump', cut, '--calls', 'last'],
      ['state', cut, '--frame', 'last'],
      ['check', ...last, '--golden', 'goldens', '--update'],
    ],
    /cut short/,
  );
  await expectRun(['trim', cut, '--frames', 1, '-o', scratchPath('whole.reel')], 0);
});

test('info finds damage in a trace of over 128 MiB', async () => {
  const upload = () => call('bufferData', GL.ARRAY_BUFFER, tagged(14, randomBytes(33 << 20)), GL.STATIC_DRAW);
  const trace = await traceOf([opening(), Array.from({ length: 4 }, upload), frame(RED)]);
  assert.ok(fs.statSync(trace).size > 128 << 20);
  await expectRun(['info', trace], 0);
  damage(trace, 100 << 20);
  await expectRun(['info', trace], 3, /complete +no: .*damaged/);
});

test('record gives the reasons for what it could not record, each once', async () => {
  const recorder = await startRecorder(null);
  const page = await connectPage({ address: new URL(recorder.address) });
  page.send(joined(opening()[0], UNRECORDED, UNRECORDED, call('unrecorded', string('a worker'))));
  await page.end();
  const { status, stderr, traces } = await recorder.stop();
  assert.deepEqual([status, traces[0].complete], [3, false]);
  assert.equal(traces[0].incomplete_reason, `${REASON}; a worker`);
  assert.match(stderr, /incomplete: the page has a WebGL 2 context/);
});

const readers = (trace) => [
  ...['info', 'check', 'dump', 'replay', 'analyze', 'shaders', 'arb', 'needs'].map((name) => [name, trace]),
  ['diff', trace, trace],
  ['report', trace, '-o', 'out'],
  ['trim', trace, '--drop-redundant', '-o', 'out'],
];

test('a trace with nothing but an unrecorded context is incomplete', async () => {
  const trace = await traceOf([opening()[0], UNRECORDED]);
  await assertIncomplete(readers(trace), new RegExp(REASON));
  await expectRefusal(['export', trace, '-o', scratchPath('out')], new RegExp(`no whole frame.*${REASON}`));
});

test('the rest of such a trace replays, and what is made from any frame keeps the mark', async () => {
  const trace = await traceOf([opening(), drawPoint(), frame(RED), frame(RED), UNRECORDED, frame(RED)]);
  const info = await glreelJson('info', trace);
  assert.deepEqual([info.complete, info.incomplete_reason, info.unrecorded], [false, REASON, REASON]);
  assert.equal((await glreelJson('check', trace)).traces[0].compared_frames, 3);
  const [part, capture, imported] = ['part.reel', 'part.json', 'back.reel'].map((name) => scratchPath(name));
  await assertIncomplete(
    [
      ...readers(trace),
      ['state', trace, '--frame', 0],
      ['trim', trace, '--frames', 0, '-o', part],
      ['info', part],
      ['export', trace, '--frames', 0, '-o', capture],
      ['import', capture, '-o', imported],
    ],
    new RegExp(REASON),
  );
  await expectRun(['info', cutShort(trace, 70)], 3, new RegExp(`${REASON}; .*cut short`));
});
