// What each command does with a trace that has a WebGL 2 context.
import assert from 'node:assert/strict';
import path from 'node:path';
import { before, test } from 'node:test';
import { glreel, glreelJson } from '../browser/support/program.js';
import { GL, NULL, byteArray, call, enums, json, tagged, words } from '../support/records.js';
import { STORED_TRACE, cutShort, writeTraces } from '../support/traces.js';

const COLOR_ATTACHMENT1 = 0x8ce1;
const SYNC_GPU_COMMANDS_COMPLETE = 0x9117;
const CONTEXTS_IN_A_SUMMARY = 64;

const context = (id, info) => call('createContext', id, 4, 4, json(info));
const frame = [call('present', NULL), call('endFrame', 0, 0)];
const attach = call('framebufferTexture2D', GL.FRAMEBUFFER, COLOR_ATTACHMENT1, GL.TEXTURE_2D, 0, 0);

const MIXED = [
  call('page', json({ source: 'shim' })),
  context(1, {}),
  call('bufferSubData', GL.ARRAY_BUFFER, 0, 0, byteArray([1])),
  context(2, { version: 2 }),
  call('bufferSubData/range', GL.ARRAY_BUFFER, 0, 0, byteArray([1])),
  call('createSampler', 3),
  call('createTransformFeedback', 4),
  call('fenceSync', SYNC_GPU_COMMANDS_COMPLETE, 0, 5),
  call('uniform2uiv', 0, tagged(19, words(0xffffffff, COLOR_ATTACHMENT1))),
  call('transformFeedbackVaryings', 6, json(['a', 'b']), 0x8c8c),
  call('drawBuffers', enums(0, COLOR_ATTACHMENT1)),
  call('drawRangeElements', GL.POINTS, 0, 0, 0, GL.UNSIGNED_BYTE, 0, 0),
  frame,
];

// The uploads fill a block, so that the last frame is in a later one than the creation of its contexts.
const filler = Array(600).fill(call('bufferSubData', GL.ARRAY_BUFFER, 0, 0, byteArray(Buffer.alloc(30_000))));
const withLateFrame = (contextCount) => [
  call('page', json({ source: 'shim' })),
  Array.from({ length: contextCount - 1 }, (_, index) => context(index + 1, {})),
  context(contextCount, { version: 2 }),
  frame,
  filler,
  frame,
  attach,
  call('useContext', 1),
  attach,
  frame,
];

let mixed;
let listed;
let unlisted;

before(async () => {
  const traces = {
    mixed: MIXED,
    listed: withLateFrame(2),
    unlisted: withLateFrame(CONTEXTS_IN_A_SUMMARY + 1),
  };
  const folder = await writeTraces(traces);
  [mixed, listed, unlisted] = Object.keys(traces).map((name) => path.join(folder, `${name}.reel`));
});

test('info gives the version of each context, and counts overloads together', async () => {
  for (const trace of [mixed, cutShort(mixed, 70)]) {
    const info = await glreelJson('info', trace);
    assert.deepEqual(info.contexts.map(({ version }) => version), [1, 2]);
    assert.deepEqual([info.format_version, info.webgl2_context_count, info.calls, info.draws], [2, 1, 9, 1]);
    assert.equal(info.functions.bufferSubData, 2);
  }
  assert.match((await glreel('info', mixed)).stdout, /#1: WebGL 1, 4x4.*\n.*#2: WebGL 2, 4x4/);
  assert.match((await glreel('info', unlisted)).stdout, /contexts +65 in all, 1 of them WebGL 2/);
  assert.equal((await glreelJson('info', cutShort(STORED_TRACE, 70))).format_version, 1);
});

test('dump spells the objects and lists of WebGL 2', async () => {
  const { stdout } = await glreel('dump', mixed, '--calls', '2-7');
  assert.deepEqual(stdout.match(/\w+\(.*/g), [
    'createSampler() = sampler#3',
    'createTransformFeedback() = feedback#4',
    'fenceSync(SYNC_GPU_COMMANDS_COMPLETE, 0) = sync#5',
    'uniform2uiv(null, [4294967295, 36065])',
    'transformFeedbackVaryings(program#6, ["a","b"], INTERLEAVED_ATTRIBS)',
    'drawBuffers([NONE, COLOR_ATTACHMENT1])',
  ]);
});

test('dump names a constant as its context does, also far from where that was created', async () => {
  for (const trace of [listed, unlisted]) {
    const { records } = await glreelJson('dump', trace, '--frames', 'last', '--function', 'framebuffer*');
    const names = records.map(({ args }) => args.attachment);
    assert.deepEqual(names, ['COLOR_ATTACHMENT1', 'COLOR_ATTACHMENT1_WEBGL']);
  }
});
