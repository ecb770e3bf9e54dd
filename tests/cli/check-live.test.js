// `glreel record --live`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { scratchFolder, scratchPath, until } from '../browser/support/program.js';
import { connectPage, info, startRecord } from '../proxy/support.js';
import { expectRefusal } from '../support/expect.js';
import { BLUE, RED, drawPoint, frame, opening, picture } from '../support/frames.js';
import { joined } from '../support/records.js';
import { faultyDriver } from './check/support.js';

async function playLive(t, options, records, env) {
  const out = scratchFolder();
  const recorder = await startRecord(t, ['--live', '--out', out, ...options], { env });
  const page = await connectPage(recorder);
  page.send(joined(opening(), records));
  await page.taken();
  return { recorder, page, out };
}

function childrenOf({ child: { pid } }) {
  return fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
}

test('each difference is printed while the page still plays', async (t) => {
  const { recorder, page, out } = await playLive(t, [], [frame(RED), frame(RED, picture(BLUE))]);
  await until(() => /game\.reel: frame 1, the picture after call 3/.test(recorder.stdout), 'a difference');
  assert.deepEqual(childrenOf(recorder).map(os.getPriority), [19]);
  page.send(joined(frame(BLUE, picture(RED))));
  await until(() => /game\.reel: frame 2, /.test(recorder.stdout), 'the next difference');

  assert.equal(await recorder.interrupt(), 1);
  assert.match(recorder.stdout, /^FAIL .* 2 of 3 pictures differ/m);
  assert.ok(fs.existsSync(path.join(out, 'game/frame-000001-difference.png')));
  assert.equal((await info(recorder.trace)).complete, true);
});

test('each page load gets its verdict, and --json keeps its stream', async (t) => {
  const { recorder, page } = await playLive(t, ['--json'], frame(RED));
  await page.end();
  const second = await connectPage(recorder);
  second.send(joined(opening(), frame(BLUE)));
  await second.end();
  assert.equal(await recorder.interrupt(), 0, recorder.stderr);
  assert.match(recorder.stderr, /^PASS .*game\.reel/m);
  assert.match(recorder.stderr, /^PASS .*game-2\.reel/m);
  assert.equal(recorder.stdout.trim().split('\n').map((line) => JSON.parse(line)).length, 2);
});

test('a driver that crashes or hangs does not harm the recording', async (t) => {
  const options = ['--gles', faultyDriver()];
  const crashing = await playLive(t, options, [drawPoint(), frame(RED)], { FAULT: 'crash' });
  await until(() => /^CRASH .*drawArrays/m.test(crashing.recorder.stdout), 'the crash');
  crashing.page.send(joined(frame(RED)));
  assert.equal(await crashing.recorder.interrupt(), 1);

  const hanging = await playLive(t, options, [drawPoint(), frame(RED), frame(RED)], { FAULT: 'hang' });
  hanging.recorder.interrupt();
  await hanging.recorder.says(/catching up/);
  assert.equal(await hanging.recorder.interrupt(), 0);
  assert.match(hanging.recorder.stderr, /live check did not finish/);

  for (const { recorder } of [crashing, hanging]) {
    const { complete, frames } = await info(recorder.trace);
    assert.deepEqual([complete, frames], [true, 3]);
  }
});

test('bad options for the check are refused before anyone plays', async () => {
  const record = ['record', '-o', scratchPath('game.reel')];
  await expectRefusal([...record, '--tolerance', '2'], /--tolerance needs --live/);
  await expectRefusal([...record, '--live', '--tolerance', 'some'], /--tolerance takes/);
});
