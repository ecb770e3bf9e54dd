// What a page sees of time, chance and loading under `record --deterministic`.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { assertSameCalls, recordHeadless } from '../../games/recording.js';
import { serveSlowly } from '../../games/site.js';
import { assertCheckPasses } from '../support/recording.js';
import { notesOf, pageSite } from './support.js';

const site = pageSite();

test('clocks, timers, observers and the GPU keep to fixed steps, and chance is seeded', async () => {
  const record = () => recordHeadless(path.join(site, 'clock.html'), '--frames', 10);
  const { trace } = await record();
  await assertSameCalls(trace, (await record()).trace);
  await assertCheckPasses(trace);

  const notes = (await notesOf(trace)).map(({ frame, text }) => `${frame}: ${text}`);
  assert.match(notes[1], /^0: chance 0\.\d+ \d+,\d+ [\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab]/);
  assert.deepEqual(notes.filter((text) => !/chance|gpu/.test(text)), [
    '0: date 2024-01-01T12:00:00.016Z 16',
    '0: timer queries false',
    '0: idle 16.667',
    '0: frame 33.334',
    '1: size 16',
    '1: interval 25.000',
    '1: frame 50.001',
    '2: size 50',
    '2: timeout 40.000 56.667',
    '2: interval 50.000',
    '2: frame 66.668',
    '5: waited',
  ]);
  const answers = notes.filter((text) => text.includes('gpu'));
  assert.deepEqual(answers, Array.from({ length: 9 }, (_, index) => `${index + 1}: gpu true true 0`));
});

test('loading takes no page time, and finishes in an order that the network has no part in', async (t) => {
  const quick = await recordHeadless(path.join(site, 'loading.html'), '--frames', 4);
  const slow = await recordHeadless(`${await serveSlowly(t, site)}/loading.html`, '--frames', 4);
  assert.doesNotMatch(quick.stderr + slow.stderr, /not repeatable/);
  const notes = await notesOf(quick.trace);
  assert.deepEqual(await notesOf(slow.trace), notes);
  assert.deepEqual(notes.map(({ text }) => text).sort(), [
    'bitmap 0 48',
    'channel 0 sent',
    'database 0 saved',
    'decode 0 ',
    'fetch 0 3',
    'file 0 read',
    'font 0 NetworkError',
    'image 0 18',
    'missing 0 404',
    'module 0 imported',
    'moduleWorker 0 3',
    'request 0 2,3,3000000,4',
    'scripts 0 1,2',
    'sound 0 800',
    'soundElement 0 [object Event]',
    'stream 0 3000000 /assets/large.bin',
    'streamedWasm 0 [object WebAssembly.Instance]',
    'style 0 [object Event]',
    'wasm 0 [object WebAssembly.Instance]',
    'window 0 posted',
    'worker 0 3',
  ]);
});

test('what cannot be repeated is named, and the page goes on', async () => {
  const { stderr } = await recordHeadless(path.join(site, 'live.html'), '--seconds', 1, '--isolate');
  const uses = ['a live socket', 'the audio clock', 'the clock of an audio or video', 'a thread that shares'];
  for (const what of uses) {
    assert.equal(stderr.split(`not repeatable: ${what}`).length, 2, `${what}, once, in:\n${stderr}`);
  }
});
