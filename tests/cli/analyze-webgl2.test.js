// `analyze` on WebGL 2: the findings that depend on later frames, and the bindings.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { glreel, glreelJson } from '../browser/support/program.js';
import { frameEnd } from '../report/scenes.js';
import { RED } from '../support/frames.js';
import { byteArray, call, json } from '../support/records.js';
import { traceOf } from '../support/traces.js';
import {
  GL, attach, blit, buffer, cover, framebuffer, multisampled, program, texture, webgl2Page,
} from '../support/webgl2.js';

const SIDE = 4;
const opening = [
  webgl2Page(SIDE), framebuffer(20), texture(21, GL.RGBA8, SIDE), attach(21), multisampled(30, SIDE),
];
const resolve = blit(30, 20, [0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE]);
const show = [call('bindFramebuffer', GL.FRAMEBUFFER, 0), cover];
const SAMPLING = 'uniform sampler2D image; out vec4 color; void main() { color = texture(image, vec2(0)); }';

// Frames 0 to 4 end with a resolve. Only frame 3 reads the one before it.
let trace;
before(async () => {
  trace = await traceOf([
    opening,
    program(10, SAMPLING),
    [0, 1, 2, 3, 4].map((frame) => [frame === 3 ? show : [], resolve, frameEnd()]),
  ]);
});

const unreadFrames = ({ trace_findings: findings }) => findings.flatMap(({ frames }) => frames);

test('a frame has the same findings whichever frames are chosen, with or without a driver', async () => {
  const whole = await glreelJson('analyze', trace, '--measure', 0);
  assert.deepEqual([unreadFrames(whole), whole.findings.unread_resolve, whole.blits], [[0, 1, 3, 4], 4, 5]);
  assert.deepEqual(unreadFrames(await glreelJson('analyze', trace, '--measure', 0, '--frames', '1-2')), [1]);

  const third = await glreelJson('analyze', trace, '--frames', 3);
  const [{ kind, calls, subjects, amount }] = third.measurements[0].findings;
  assert.deepEqual([kind, calls, subjects, amount],
    ['unread_resolve', [whole.trace_findings[0].calls[2]], ['colour of texture#21'], 4 * SIDE * SIDE]);
  assert.deepEqual([third.frames, third.blits, third.bindings.frames.length], [1, 1, 1]);
  const { stdout } = await glreel('analyze', trace, '--frames', 3);
  assert.match(stdout, new RegExp(`nothing reads: 1 call\n[^]*call ${calls[0]}: colour of texture#21, 64 B`));
});

test('a fault after the chosen frames is not theirs', async () => {
  const huge = call('renderbufferStorageMultisample', GL.RENDERBUFFER, 4, GL.RGBA8, 16384, 16384);
  const faulty = await traceOf([opening, resolve, frameEnd(), huge, frameEnd()]);
  assert.equal((await glreel('analyze', faulty, '--measure', 0)).status, 2);
  assert.equal((await glreel('analyze', faulty, '--measure', 0, '--frames', 0)).status, 0);
});

test('WebGL 1 has no other way to read, so its reads are only counted', async () => {
  const { findings, read_bytes: bytes } = await glreelJson('analyze', await traceOf([
    call('page', json({ source: 'shim' })), call('createContext', 1, SIDE, SIDE, json({})),
    call('clear', GL.COLOR_BUFFER_BIT),
    call('readPixels', 0, 0, 1, 1, GL.RGBA, GL.UNSIGNED_BYTE, byteArray([0, 0, 0, 0])), frameEnd(),
  ]), '--measure', 0);
  assert.deepEqual([findings.stalling_read, bytes], [0, 4]);
});

test('bindings know blocks, samplers, base levels and the samples of a target', async () => {
  const range = (offset) => call('bindBufferRange', GL.UNIFORM_BUFFER, 0, 40, offset, 0, 16, 0);
  const { bindings } = await glreelJson('analyze', await traceOf([
    opening,
    call('createTexture', 22), call('bindTexture', GL.TEXTURE_2D, 22),
    call('texImage2D', GL.TEXTURE_2D, 1, GL.RGBA8, 1, 1, 0, GL.RGBA, GL.UNSIGNED_BYTE, byteArray(RED)),
    call('texParameteri', GL.TEXTURE_2D, GL.TEXTURE_BASE_LEVEL, 1),
    program(10, `uniform Look { vec4 tint; }; ${SAMPLING.replace('= texture', '= tint * texture')}`),
    buffer(40, GL.UNIFORM_BUFFER, Array(128).fill(0)),
    range(256), range(0), cover, cover,
    call('createSampler', 41), call('samplerParameteri', 41, GL.TEXTURE_WRAP_R, GL.CLAMP_TO_EDGE),
    call('bindSampler', 0, 41),
    call('bindFramebuffer', GL.FRAMEBUFFER, 20), range(256), cover, frameEnd(),
  ]), '--measure', 0);
  assert.deepEqual([bindings.block_uses, bindings.block_switches], [3, 2]);
  assert.deepEqual([bindings.pipeline_states, bindings.sampler_states], [2, 2]);
  assert.equal(bindings.stages.fragment.tables, 1);
  assert.equal(bindings.functions.find(({ name }) => name === 'bindBufferRange').unused_calls, 1);
});
