// `glreel bisect` on traces that are written by hand. tests/browser/tools/bisect.js tries it on an engine.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { readPng } from '../browser/support/pictures.js';
import { glreel, scratchPath } from '../browser/support/program.js';
import { expectRefusal } from '../support/expect.js';
import { NULL, byteArray, call, json } from '../support/records.js';
import { cutShort, traceOf } from '../support/traces.js';
import { GL, attach, buffer, cover, framebuffer, program, texture, webgl2Page } from '../support/webgl2.js';
import { SOFTPIPE, checkTrace, faultyDriver, runBisect } from './check/support.js';

const SIDE = 16;
const faulty = ['--gles', faultyDriver()];
const local = ['--tolerance', 'local'];
const frameEnd = [call('present', NULL), call('endFrame', 0, 0)];
const paint = (id, colour) =>
  program(id, `uniform sampler2D image; out vec4 o; void main() { o = ${colour}; }`);
const toCanvas = call('bindFramebuffer', GL.FRAMEBUFFER, 0);
const instanced = call('drawArraysInstanced', GL.TRIANGLES, 0, 3, 2);

async function firstCall(trace, name) {
  const { stdout } = await glreel('dump', trace);
  return Number(new RegExp(`(\\d+) {2}${name}\\(`).exec(stdout)[1]);
}

test('mipmaps that are wrong are named, although they show two frames later', async () => {
  const texels = byteArray(Buffer.alloc(4 * 4 * 4, 200));
  const trace = await traceOf([
    webgl2Page(SIDE),
    call('createTexture', 5),
    call('bindTexture', GL.TEXTURE_2D, 5),
    call('texStorage2D', GL.TEXTURE_2D, 3, GL.RGBA8, 4, 4),
    call('texSubImage2D', GL.TEXTURE_2D, 0, 0, 0, 4, 4, GL.RGBA, GL.UNSIGNED_BYTE, texels),
    call('generateMipmap', GL.TEXTURE_2D),
    paint(10, 'vec4(0, 0, 1, 1)'), cover, frameEnd, cover, frameEnd,
    paint(20, 'textureLod(image, vec2(0.5), 1.0)'), cover, frameEnd,
  ]);
  const small = scratchPath('small.reel');
  const found = await runBisect(trace, [...faulty, ...local, '-o', small], { FAULT: 'mipmaps' });
  assert.deepEqual([found.status, found.frame, found.call, found.subject],
    [1, 0, await firstCall(trace, 'generateMipmap'), 'level 1 of texture#5'], found.report);
  assert.deepEqual(found.consequences.map(({ frame, subject }) => [frame, subject]), [[2, 'the canvas']]);
  const red = (kind) => readPng(path.join(path.dirname(trace), found.pictures[kind])).data[0];
  assert.deepEqual([red('expected'), red('actual')], [200, 0]);
  assert.deepEqual([found.output.draws, found.output.visible], [1, true]);
  assert.equal((await checkTrace(small, faulty)).verdict, 'passed');
  assert.equal((await checkTrace(small, faulty, { FAULT: 'mipmaps' })).verdict, 'failed');
});

test('wrong stencil is blamed on the draw that wrote it, with its shaders', async () => {
  const info = { version: 2, attributes: { antialias: false, stencil: true } };
  const trace = await traceOf([
    call('createContext', 1, SIDE, SIDE, json(info)),
    paint(10, 'vec4(1)'),
    call('enable', GL.STENCIL_TEST),
    call('stencilOp', GL.KEEP, GL.KEEP, GL.INCR),
    cover,
    call('stencilFunc', GL.EQUAL, 1, 255),
    paint(20, 'vec4(1, 0, 0, 1)'), instanced, frameEnd,
  ]);
  const found = await runBisect(trace, faulty, { FAULT: 'stencil' });
  assert.deepEqual([found.call, found.subject, found.program],
    [await firstCall(trace, 'drawArrays'), 'the stencil of the canvas', 10], found.report);
  assert.match(found.message, /is 0 instead of 1$/);
  const shader = path.join(path.dirname(trace), found.shaders.fragment.path);
  assert.match(fs.readFileSync(shader, 'utf8'), /vec4\(1\)/);
});

test('a wrong clear of depth and a wrong buffer are found behind the draw that shows them', async () => {
  const vertex = 'in vec2 corner; void main() { gl_Position = vec4(corner, 0.9, 1); }';
  const trace = await traceOf([
    call('createContext', 1, SIDE, SIDE, json({ version: 2, attributes: { antialias: false } })),
    buffer(5, GL.ARRAY_BUFFER, [-1, -1, 3, -1, -1, 3, ...Array(1000).fill(0)]),
    call('vertexAttribPointer', 0, 2, GL.FLOAT, 0, 0, 0, 0),
    call('enableVertexAttribArray', 0),
    call('enable', GL.DEPTH_TEST),
    call('clear', GL.DEPTH_BUFFER_BIT),
    program(10, 'out vec4 o; void main() { o = vec4(1); }', vertex), cover, frameEnd,
  ]);
  const depth = await runBisect(trace, faulty, { FAULT: 'clear-depth' });
  assert.deepEqual([depth.function, depth.subject], ['clear', 'the depth of the canvas'], depth.report);
  assert.match(depth.message, /is 0.9 instead of 1$/);
  const upload = await runBisect(trace, faulty, { FAULT: 'buffers' });
  assert.deepEqual([upload.function, upload.subject], ['bufferData', 'buffer#5'], upload.report);
});

test('noise that two drivers round differently is no fault, and is not blamed for one', async () => {
  const noise = 'vec4(0.5, fract(sin(gl_FragCoord.xyx * 1e3 + gl_FragCoord.yxy * 77.7) * 4e7))';
  const trace = await traceOf([
    webgl2Page(SIDE),
    texture(5, GL.RGBA8, SIDE), framebuffer(6), attach(5), paint(10, noise), cover, toCanvas,
    call('enable', GL.BLEND),
    call('clearColor', 0x3f000000, 0, 0, 0),
    call('clear', GL.COLOR_BUFFER_BIT),
    call('blendFunc', GL.ONE, GL.SRC_COLOR),
    paint(20, 'vec4(texelFetch(image, ivec2(gl_FragCoord), 0).r / 2.0, 0, 0, 1)'), instanced, frameEnd,
  ]);
  const exact = await runBisect(trace, ['--tolerance', 'exact'], SOFTPIPE);
  assert.deepEqual([exact.subject, exact.renderer], ['texture#5', 'softpipe'], exact.report);
  assert.ok(exact.pixels.largest > 100 && exact.reference_renderer.startsWith('llvmpipe'), exact.report);
  const sound = await runBisect(trace, [], SOFTPIPE);
  assert.deepEqual([sound.status, sound.verdict, sound.call, sound.tolerance], [0, 'same', null, 'local']);
  const found = await runBisect(trace, faulty, { ...SOFTPIPE, FAULT: 'blend' });
  assert.deepEqual([found.call, found.subject],
    [await firstCall(trace, 'drawArraysInstanced'), 'the canvas']);
});

test('a driver that crashes later, or hangs, is stopped at the draw at fault', async () => {
  const points = call('drawArrays', GL.POINTS, 0, 1);
  const indexed = [
    call('createBuffer', 7),
    call('bindBuffer', GL.ELEMENT_ARRAY_BUFFER, 7),
    call('bufferData', GL.ELEMENT_ARRAY_BUFFER, byteArray([0, 1, 2]), GL.STATIC_DRAW),
    call('drawElementsInstanced', GL.TRIANGLES, 3, GL.UNSIGNED_BYTE, 0, 0, 2),
  ];
  const trace = await traceOf([
    webgl2Page(SIDE), paint(10, 'vec4(1)'), cover, indexed, cover, points, frameEnd,
  ]);
  const small = scratchPath('small.reel');
  const crashed = await runBisect(trace, [...faulty, '-o', small], { FAULT: 'late-crash' });
  assert.deepEqual([crashed.status, crashed.verdict, crashed.function, crashed.log, crashed.output.draws],
    [1, 'crashed', 'drawElementsInstanced', 'the queue is corrupt\n', 1], crashed.report);
  const hung = await runBisect(trace, [...faulty, '--timeout', 3], { FAULT: 'hang' });
  assert.deepEqual([hung.status, hung.verdict, hung.call_text], [1, 'timeout', 'drawArrays(POINTS, 0, 1)']);
});

test('a fault that needs earlier draws keeps them, and a readPixels gets llvmpipe\'s pixels', async () => {
  const draw = call('drawElements', GL.TRIANGLES, 3, GL.UNSIGNED_BYTE, 0, 0);
  const trace = await traceOf([
    webgl2Page(SIDE),
    texture(5, GL.RGBA8, SIDE), framebuffer(6), attach(5), call('bindTexture', GL.TEXTURE_2D, 0),
    call('createBuffer', 7),
    call('bindBuffer', GL.ELEMENT_ARRAY_BUFFER, 7),
    call('bufferData', GL.ELEMENT_ARRAY_BUFFER, byteArray([0, 1, 2]), GL.STATIC_DRAW),
    paint(10, 'vec4(0, 1, 0, 1)'), draw, cover, paint(20, 'vec4(1)'), draw,
    call('readPixels', 0, 0, 1, 1, GL.RGBA, GL.UNSIGNED_BYTE, byteArray([9, 9, 9, 9])), frameEnd,
  ]);
  const small = scratchPath('small.reel');
  const found = await runBisect(trace, [...faulty, '-o', small], { FAULT: 'second' });
  assert.deepEqual([found.program, found.output?.draws], [20, 2], found.report);
  const { verdict, compared } = await checkTrace(small);
  assert.deepEqual([verdict, compared.pixel_reads], ['passed', 1]);
});

test('wrong usage exits 2 before the search, and a trace that is cut short exits 3', async () => {
  const trace = await traceOf([webgl2Page(SIDE), frameEnd]);
  await expectRefusal(['bisect', trace, '-o', trace, '--force'], /is the input itself/);
  await expectRefusal(['bisect', trace, '-o', scratchPath('old.reel', '')], /exists; .*--force/);
  await expectRefusal(['bisect', trace, '-o', '/dev/null'], /exists; .*--force/);
  await expectRefusal(['bisect', trace, '--egl', '/no/libEGL.so'], /cannot load EGL/);
  assert.equal((await runBisect(cutShort(trace, 5))).status, 3);
});
