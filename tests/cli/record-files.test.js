// A recording survives what else happens to its file.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import {
  glreelJson, scratchFolder, scratchPath, startGlreel, startRecorder, until,
} from '../browser/support/program.js';
import { connectPage } from '../proxy/support.js';
import { expectRefusal } from '../support/expect.js';
import { RED, frame, opening } from '../support/frames.js';
import { joined } from '../support/records.js';
import { STORED_TRACE, storedCapture } from '../support/traces.js';

/** Connects a page that draws some frames. Resolves, once its trace is open, to a function that ends both. */
async function play(recorder, frames) {
  const page = await connectPage({ address: new URL(recorder.address) });
  page.send(joined(opening(), Array(frames).fill(frame(RED))));
  await recorder.says(/recording to/);
  return async () => {
    await page.end();
    return recorder.stop();
  };
}

async function assertWhole(trace, frames) {
  const info = await glreelJson('info', trace);
  assert.deepEqual([info.complete, info.frames], [true, frames]);
}

for (const isFirstFinished of [false, true]) {
  test(`record --force leaves another's ${isFirstFinished ? 'new' : 'growing'} trace alone`, async () => {
    const trace = scratchPath('game.reel', 'old');
    const first = await startRecorder(null, ['--force'], trace);
    const second = await startRecorder(null, ['--force'], trace);
    const finishFirst = await play(first, 2);
    if (isFirstFinished) {
      await finishFirst();
    }
    const { status, traces } = await (await play(second, 3))();
    if (!isFirstFinished) {
      await finishFirst();
    }
    assert.deepEqual([status, path.basename(traces[0].path)], [0, 'game-2.reel']);
    await assertWhole(trace, 2);
    await assertWhole(traces[0].path, 3);
  });
}

test('no command replaces a trace that is being recorded', async () => {
  const recorder = await startRecorder(null);
  const finish = await play(recorder, 2);
  for (const command of [
    ['record', '--port', 0, '--timeout', 0.1],
    ['trim', STORED_TRACE, '--frames', 0],
    ['export', STORED_TRACE, '--quick'],
    ['import', storedCapture('companion.json')],
  ]) {
    await expectRefusal([...command, '--force', '-o', recorder.trace], /a recording is being written to it/);
  }
  await finish();
  await assertWhole(recorder.trace, 2);
});

test('a folder that is deleted before the page loads is made again', async () => {
  const folder = scratchFolder();
  const recorder = await startRecorder(null, [], path.join(folder, 'game.reel'));
  fs.rmSync(folder, { recursive: true });
  assert.equal((await (await play(recorder, 2))()).status, 0);
  await assertWhole(recorder.trace, 2);
});

for (const [what, disturb, message] of [
  ['deleted with its folder', (trace) => fs.rmSync(path.dirname(trace), { recursive: true }), /written again/],
  ['moved', (trace) => fs.renameSync(trace, `${trace}.moved`), /was moved .* to .*game\.reel\.moved/],
  ['replaced', (trace) => fs.renameSync(scratchPath('other', 'other'), trace), /saved as .*game\.reel-rescued/],
]) {
  test(`a trace that is ${what} during the recording is saved`, async () => {
    const recorder = await startRecorder(null, [], scratchPath('game.reel'));
    const finish = await play(recorder, 2);
    disturb(recorder.trace);
    const { status, stderr, traces } = await finish();
    assert.equal(status, 0);
    assert.match(stderr, message);
    await assertWhole(traces[0].path, 2);
  });
}

/** Records into a folder that becomes a file meanwhile. */
async function recordIntoLostFolder(temporaryFolder) {
  const folder = scratchPath('out');
  const env = { TMPDIR: temporaryFolder };
  const run = startGlreel(['record', '--port', 0, '-o', `${folder}/game.reel`], { env });
  await until(() => run.stdout.includes('\n'), 'the address');
  const stop = () => {
    run.child.kill('SIGINT'); // It may have stopped by itself.
    return run.finished;
  };
  const finish = await play({ address: run.stdout.trim(), says: run.says, stop }, 2);
  fs.rmSync(folder, { recursive: true });
  fs.writeFileSync(folder, '');
  return finish();
}

test('a trace whose folder cannot be made again is saved in TMPDIR', async () => {
  const folder = scratchFolder();
  assert.equal((await recordIntoLostFolder(folder)).status, 0);
  await assertWhole(path.join(folder, fs.readdirSync(folder)[0]), 2);
});

test('a trace that can be saved nowhere is not called written', async () => {
  const { status, stderr } = await recordIntoLostFolder(scratchPath('absent'));
  assert.equal(status, 3);
  assert.match(stderr, /no copy could be written/);
  assert.doesNotMatch(stderr, /wrote/);
});
