// `export --format c`, on stored traces and on ones written by hand. Each program is built and run.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { replayPictures } from '../browser/support/pictures.js';
import { glreel, glreelJson, scratchFolder, scratchPath } from '../browser/support/program.js';
import { assertDraws, buildProgram, runProgram } from '../browser/tools/program.js';
import { RED, drawPoint, frame, opening } from '../support/frames.js';
import { NULL, call, floats, json, string, tagged, words } from '../support/records.js';
import { STORED_TRACE, STORED_WEBGL2_TRACE, cutShort, traceOf } from '../support/traces.js';
import { GL, attach, cover, framebuffer, program, texture, webgl2Page } from '../support/webgl2.js';
import { SOFTPIPE, faultyDriver } from './check/support.js';

const FLOAT32_ARRAY = 20;
const endFrame = [call('present', NULL), call('endFrame', 0, 0)];
const allRed = { width: 4, height: 4, data: Buffer.from(Array(16).fill(RED).flat()) };

const read = (folder, name) => fs.readFileSync(path.join(folder, name), 'latin1');
const contentsOf = (folder) => fs.readdirSync(folder).map((name) => [name, read(folder, name)]);
const exportTo = (trace, folder, ...options) =>
  glreel('export', trace, '--format', 'c', '-o', folder, ...options);

describe('the program', () => {
  test('saves each canvas of the chosen frames, under the name that a replay gives it', async () => {
    const options = ['--frames', '0,2'];
    const folder = await buildProgram(STORED_WEBGL2_TRACE, options);
    const run = runProgram(folder);
    assertDraws(run, await replayPictures(STORED_WEBGL2_TRACE, ...options));
    const frames = ['frame-000000', 'frame-000002'];
    assert.deepEqual(run.names, frames.flatMap((name) => [name, `${name}-context-1`]));
    assert.match(read(folder, 'main.c'), /frame_0\(\);\n( +before_frame_2\(\);\n)? +frame_2\(\);/);

    fs.truncateSync(path.join(folder, 'data.bin'), 1);
    assert.match(runProgram(folder).stderr, /there is no data\.bin of \d+ bytes/);
  });

  test('names its constants and objects, and gives each draw its number in the trace', async () => {
    const folder = await buildProgram(STORED_TRACE, ['--frames', 2]);
    const source = read(folder, 'frames.c');
    const { records } = await glreelJson('dump', STORED_TRACE, '--frames', 2, '--function', 'draw[AE]*');
    const blocks = source.slice(source.indexOf('void frame_2(')).split('\n\n');
    const draws = blocks.filter((block) => /glDraw(Arrays|Elements)/.test(block));
    assert.ok(records.length > 0);
    const numbers = draws.map((block) => Number(/Call (\d+): draw/.exec(block)[1]));
    assert.deepEqual(numbers, records.map((record) => record.call));
    assert.match(source, /glBindTexture\(GL_TEXTURE_2D, texture_\d+\);/);
    assert.match(source, /GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,\s+canvas_depth\);/);
    assert.match(source, /(program_\d+)_\w+ = glGetUniformLocation\(\1, "\w+"\);/);
    assert.doesNotMatch(source, /\b0x[0-9A-F]{4}\b/i);

    const expected = await replayPictures(STORED_TRACE, '--frames', 2);
    assertDraws(runProgram(folder), expected);
    const onFaultyDriver = runProgram(folder, { LD_PRELOAD: faultyDriver(), FAULT: 'no-draw' });
    assert.notDeepEqual(onFaultyDriver.pictures, expected);
    assert.match(runProgram(folder, SOFTPIPE).stderr, /needs a GL_MAX_SAMPLES of 4, and softpipe has 1/);
  });

  test('needs only OpenGL ES 2.0 when it was written on that', async () => {
    const ES2 = { MESA_GLES_VERSION_OVERRIDE: '2.0' };
    const folder = await buildProgram(await traceOf([opening(), drawPoint(), frame(RED)]), [], ES2);
    assertDraws(runProgram(folder, ES2), [allRed]);
    assert.match(read(folder, 'frames.c'), /glBindVertexArrayOES\(/);
  });

  test('keeps the bits of floats, and builds whatever the text in the trace is', async () => {
    const awkward = floats(0.1, -0, 16777215, -Infinity, 3.4028235e38, 1.1754944e-38, 1e10, 1234567.5);
    const withNan = Buffer.concat([words(0x7fc12345), floats(1, 2, 3)]);
    const fragment = `// */ ??/ " \\ \u202e %s
      precision highp int; uniform vec4 plain[2], odd; out vec4 color;
      void main() {
        ivec2 at = ivec2(gl_FragCoord);
        uint bits = floatBitsToUint((at.y < 2 ? plain[at.y] : odd)[at.x]);
        color = vec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u) / 255.0;
      }`;
    const attributes = { antialias: false, premultipliedAlpha: false };
    const trace = await traceOf([
      call('page', json({ source: 'shim' })),
      call('createContext', 1, 4, 4, json({ version: 2, attributes })),
      program(10, fragment),
      call('getUniformLocation', 10, string('plain'), 20),
      call('uniform4fv', 20, tagged(FLOAT32_ARRAY, awkward)),
      call('getUniformLocation', 10, string('odd'), 21),
      call('uniform4fv', 21, tagged(FLOAT32_ARRAY, withNan)),
      cover,
      endFrame,
    ]);
    const renamed = scratchPath('*??\n\\"\u202e%n.reel', fs.readFileSync(trace));
    const rows = [withNan, withNan, awkward.subarray(16), awkward.subarray(0, 16)];
    const expected = { width: 4, height: 4, data: Buffer.concat(rows) };
    assertDraws(runProgram(await buildProgram(renamed)), [expected]);
  });

  test('names an extension that the driver lacks, and cuts a long frame into parts', async () => {
    const trace = await traceOf([
      webgl2Page(4, ['EXT_color_buffer_float', 'OES_draw_buffers_indexed']),
      texture(2, GL.RGBA32F, 4),
      framebuffer(3),
      attach(2),
      Array(700).fill(call('clear', GL.COLOR_BUFFER_BIT)),
      call('bindFramebuffer', GL.FRAMEBUFFER, 0),
      call('colorMaskiOES', 0, 1, 0, 1, 1),
      frame([255, 255, 0, 255], NULL),
    ]);
    const folder = await buildProgram(trace);
    assertDraws(runProgram(folder), [allRed]);
    assert.match(read(folder, 'frames.c'), /frame_0_part_1\(\);\n +frame_0_part_2\(\);\n}/);
    for (const extension of ['GL_EXT_color_buffer_float', 'GL_OES_draw_buffers_indexed']) {
      const { status, stderr, names } = runProgram(folder, { MESA_EXTENSION_OVERRIDE: `-${extension}` });
      assert.deepEqual([status, names], [1, []]);
      assert.match(stderr, new RegExp(`needs the extension ${extension}, which .* lacks`));
    }
  });
});

describe('the folder', () => {
  test('has an earlier export replaced only with --force, and keeps all else', async () => {
    const [folder, fresh] = [scratchFolder({ 'notes.txt': 'mine' }), scratchFolder({ 'notes.txt': 'mine' })];
    assert.equal((await exportTo(STORED_WEBGL2_TRACE, folder, '--frames', '0-2')).status, 0);
    const earlier = contentsOf(folder);
    const refusal = await exportTo(STORED_TRACE, folder);
    assert.equal(refusal.status, 2);
    assert.match(refusal.stderr, /holds an earlier export.*--force/);
    assert.equal((await exportTo(STORED_TRACE, folder, '--force', '--frames', 9)).status, 2);
    assert.deepEqual(contentsOf(folder), earlier);

    assert.equal((await exportTo(STORED_TRACE, folder, '--force')).status, 0);
    assert.equal((await exportTo(STORED_TRACE, fresh)).status, 0);
    assert.deepEqual(contentsOf(folder), contentsOf(fresh));
    assert.equal(read(folder, 'notes.txt'), 'mine');
  });

  test("never loses a file of the user's that has the name of one of its own", async () => {
    for (const name of ['main.c', 'data.bin']) {
      const folder = scratchFolder({ [name]: 'mine' });
      const { status, stderr } = await exportTo(STORED_TRACE, folder, '--force');
      assert.equal(status, 2);
      assert.match(stderr, /is not from an earlier export/);
      assert.deepEqual(contentsOf(folder), [[name, 'mine']]);
    }
  });

  test('is not made when the export fails', async () => {
    const folder = scratchPath('program');
    for (const [options, message] of [
      [['--quick'], /OpenGL ES driver/],
      [['--shaders', 'arb'], /OpenGL ES driver/],
      [['--egl', '/missing/libEGL.so'], /cannot load EGL/],
    ]) {
      const { status, stderr } = await exportTo(STORED_TRACE, folder, ...options);
      assert.deepEqual([status, fs.existsSync(folder)], [2, false]);
      assert.match(stderr, message);
    }
  });

  test('gets the whole frames of a trace that is cut short', async () => {
    const folder = scratchPath('program');
    const { status } = await exportTo(cutShort(STORED_TRACE, 20), folder, '--frames', 0);
    assert.equal(status, 3);
    assert.match(read(folder, 'frames.c'), /save_picture\("frame-000000\.png"/);
  });
});
