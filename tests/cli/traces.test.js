// info, dump and replay on the stored trace of each format version, and on bad input.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { countColours, readPng } from '../browser/support/pictures.js';
import { glreel, glreelJson, scratchFolder, scratchPath } from '../browser/support/program.js';
import { expectRefusal } from '../support/expect.js';
import { STORED_TRACE as TRACE, STORED_WEBGL2_TRACE, cutShort } from '../support/traces.js';

const work = scratchFolder();

for (const [version, trace, pictures] of [[1, TRACE, 3], [2, STORED_WEBGL2_TRACE, 6]]) {
  test(`a trace of format version ${version} opens whole, and replays as the browser drew it`, async () => {
    const info = await glreelJson('info', trace);
    const expected = [version, true, 3, pictures];
    assert.deepEqual([info.format_version, info.complete, info.frames, info.references], expected);
    const { records } = await glreelJson('dump', trace, '--full');
    assert.equal(records.filter((record) => !record.event).length, info.calls);
    execFileSync('zstd', ['-tq', trace]);
    // The stored pictures come from one processor's llvmpipe, and this may be another's.
    const { status, stdout } = await glreel('check', trace, '--tolerance', '30dB');
    assert.equal(status, 0, stdout);
  });
}

test('dump names enums, and filters by frame, call and function', async () => {
  const { stdout } = await glreel('dump', TRACE, '--frames', 'last', '--function', 'clear');
  assert.match(stdout, /^ +2 +\d+ {2}clear\(COLOR_BUFFER_BIT \| DEPTH_BUFFER_BIT\)$/m);
  assert.doesNotMatch(stdout, /^ +[01] /m);
  const { records } = await glreelJson('dump', TRACE, '--calls', '5,7-8');
  assert.deepEqual(
    records.map((record) => record.call),
    [5, 7, 8],
  );
  await expectRefusal(['dump', TRACE, '--frames', '3'], /no frame 3; the trace has frames 0-2/);
  await expectRefusal(['dump', TRACE, '--frames', '2-1'], /is not a set of frames/);
  await expectRefusal(['dump', TRACE, '--function', 'drawTeapot'], /no WebGL function matches/);
});

test('replay writes the chosen frames, and a picture after each draw', async () => {
  const folder = path.join(work, 'frames');
  await glreelJson('replay', TRACE, '--png', folder, '--frames', '1', '--draws');
  const names = readdirSync(folder);
  assert.ok(
    names.every((name) => /^frame-000001(-call-\d+)?\.png$/.test(name)),
    String(names),
  );
  const { records } = await glreelJson('dump', TRACE, '--frames', '1', '--function', 'draw*');
  const frame = readPng(path.join(folder, 'frame-000001.png'));
  assert.ok(countColours(frame) > 50);
  assert.deepEqual(readPng(path.join(folder, `frame-000001-call-${records.at(-1).call}.png`)), frame);
});

test('in WebGL 2 that is also after a clearBuffer and a blit, and of a multisampled target', async () => {
  const folder = scratchFolder();
  await glreelJson('replay', STORED_WEBGL2_TRACE, '--png', folder, '--frames', '1', '--draws');
  const names = 'clearBufferfv,drawArraysInstanced,blitFramebuffer';
  const { records } = await glreelJson('dump', STORED_WEBGL2_TRACE, '--frames', '1', '--function', names);
  const [cleared, drawn, blitted] = records.map(({ call }) => {
    return readPng(path.join(folder, `frame-000001-call-${call}.png`));
  });
  const frame = readPng(path.join(folder, 'frame-000001.png'));
  assert.deepEqual([countColours(cleared), ...cleared.data.subarray(0, 4)], [1, 51, 51, 102, 255]);
  assert.ok(countColours(frame) > 50);
  assert.deepEqual([drawn, blitted], [frame, frame]);
});

test('replay --benchmark loops frames in place when they allow it, and else from the start', async () => {
  const last = await glreelJson('replay', TRACE, '--benchmark', '--frames', '1-2', '--loops', '4');
  assert.deepEqual([last.loops, last.timed_frames, last.restarts], [4, 8, false]);
  const { min, p50, p90, p99, max } = last.frame_ms;
  assert.ok(min > 0 && min <= p50 && p50 <= p90 && p90 <= p99 && p99 <= max);
  const all = await glreelJson('replay', TRACE, '--benchmark', '--loops', '2');
  assert.deepEqual([all.loops, all.timed_frames, all.restarts], [2, 6, true]);
  await expectRefusal(['replay', TRACE, '--loops', '2'], /--loops needs --benchmark/);
});

test('a truncated trace replays as far as it goes, and every command exits 3', async () => {
  const cut = cutShort(TRACE, 70);
  for (const command of ['info', 'dump', 'replay']) {
    const { status, stdout, stderr } = await glreel(command, cut);
    assert.equal(status, 3, command);
    assert.match(stdout + stderr, /cut short/);
  }
  assert.equal((await glreelJson('replay', cut)).frames, 3);
  assert.equal((await glreel('replay', cut, '--frames', '0')).status, 3);
});

test('bad input gets a message that says what to do', async () => {
  await expectRefusal(
    ['replay', scratchPath('text.reel', 'hello')],
    /text\.reel: not a glreel trace.*glreel record/,
  );
  await expectRefusal(['info', path.join(work, 'absent.reel')], /absent\.reel: cannot open/);
  await expectRefusal(['replay', TRACE, '--egl', path.join(work, 'libEGL.so')], /cannot load EGL.*install/);
  await expectRefusal(['replay', TRACE, '--device', '99'], /no EGL device "99"; this driver has/);
  await expectRefusal(['replay', TRACE, '--pngs'], /unknown option --pngs\nSee 'glreel replay --help'/);
  const newer = Buffer.from(readFileSync(TRACE));
  newer.writeInt32LE(3, 16);
  newer.writeInt32LE(~3, 20);
  await expectRefusal(['info', scratchPath('newer.reel', newer)], /format version 3.*update glreel/);
});

test('every command has help with examples', async () => {
  const commands = [...(await glreel('--help')).stdout.matchAll(/^ {2}([a-z]+) {2,}[A-Z]/gm)].map(
    (match) => match[1],
  );
  assert.ok(commands.includes('record') && commands.includes('check'));
  for (const command of commands) {
    const { status, stdout } = await glreel(command, '--help');
    assert.equal(status, 0);
    assert.match(stdout, new RegExp(`^Usage: glreel ${command} [^]*Examples:`));
  }
});
