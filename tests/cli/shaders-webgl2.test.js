// `shaders` on GLSL ES 3.00: in files, in what Unity saves, and in recordings.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT, glreelJson, scratchPath } from '../browser/support/program.js';
import { expectRun } from '../support/expect.js';
import { GL, call, json, string } from '../support/records.js';
import { writeTraces } from '../support/traces.js';

const LISTING = path.join(ROOT, 'tests/tools/shaders/samples/compiled_gles3.shader');
const listingText = readFileSync(LISTING, 'utf8');

const requirements = ({ shaders }) =>
  shaders.flatMap((shader) => shader.require_lines.map(({ name, line }) => `${name} ${line}`));

test("Unity's listing of compiled programs gives those for OpenGL ES, at the file's own lines", async () => {
  const expected = ['integers 39', 'instancing 39', '2darray 68', 'fragcoord 99', 'mrt4 99'];
  const windows = scratchPath('Compiled-Grass.shader', `\uFEFF${listingText.replaceAll('\n', '\r\n')}`);
  for (const args of [[LISTING], [windows], [LISTING, '-DUNUSED']]) {
    const result = await glreelJson('shaders', ...args);
    assert.deepEqual(requirements(result), expected);
    assert.deepEqual(result.programs.map(({ linked }) => linked), [true, true]);
    const [loop] = result.shaders[1].branches;
    assert.deepEqual([loop.line, loop.construct, loop.kind, loop.iterations], [65, 'while', 'uniform', null]);
  }
  await expectRun(['shaders', LISTING, '--max-target', '3.0'], 1, /shader:68:\d+: error: texture needs 2darray/);
});

test('one program is read by itself, or in quotes as a built asset has it', async () => {
  const program = listingText.split('Shader Disassembly:\n')[2].split('\n\n-- ')[0];
  const asset = (text) => `Shader "A" {\nSubProgram "gles3 " {\n"${text}"\n}\n}\n`;
  const unversioned = program.replaceAll('#version 300 es', '');
  const forms = [
    [`// Saved by hand.\n${program}`, 19],
    [asset(program), 20],
    [asset(`!!GLES3\n${program}`.replaceAll('\n', '\n\t\t')), 21],
    [asset(`!!GLES3#version 300 es\n${unversioned}`), 21],
    [asset(`#version 300 es\nconst int ONE = 1;\n${unversioned.replace('<< 1', '<< ONE')}`), 22],
  ];
  for (const [text, line] of forms) {
    const result = await glreelJson('shaders', scratchPath('grass.txt', text));
    const expected = [`integers ${line}`, `instancing ${line}`, `2darray ${line + 29}`];
    assert.deepEqual(requirements(result), expected);
  }
});

test('what is extracted from a listing is valid by itself', async () => {
  const out = scratchPath('extracted');
  await expectRun(['shaders', LISTING, '-o', out], 0, /wrote 4 shaders/);
  assert.equal((await glreelJson('shaders', out)).game.classified, 4);
});

test('a listing that is cut short, or has nothing for OpenGL ES, says so', async () => {
  const cut = scratchPath('cut.shader', listingText.slice(0, listingText.indexOf('SV_Target1 =')));
  await expectRun(['shaders', cut], 3, /cut\.shader:83: the file ends inside this program/);
  const broken = scratchPath('zero.shader', listingText.replace('<none>', '\0'));
  await expectRun(['shaders', broken], 3, /zero\.shader:80: a zero byte/);
  const desktop = scratchPath('desktop.shader', listingText.replaceAll('"gles3"', '"glcore"'));
  await expectRun(['shaders', desktop], 2, /no program compiled for OpenGL ES/);
});

test('a file in GLSL ES 3.00 has the extensions of WebGL 2, unless they are turned off', async () => {
  const source = `#version 300 es
    #extension GL_ANGLE_clip_cull_distance : require
    void main() { gl_ClipDistance[0] = 1.0; }`;
  const file = scratchPath('clip.vert', source);
  await expectRun(['shaders', file], 0, /clip_distances +line 3/);
  await expectRun(['shaders', file, '--without', 'WEBGL_clip_cull_distance'], 1, /clip\.vert:2:\d+: error/);
});

test("a recording's shader is compiled with the version and the limits of its context", async () => {
  const source = '#version 300 es\nlayout(location = 5) out lowp vec4 c;\nvoid main() { c = vec4(1); }';
  const compiledIn = (info) => [
    call('page', json({ source: 'shim' })),
    call('createContext', 1, 4, 4, json(info)),
    call('createShader', GL.FRAGMENT_SHADER, 2),
    call('shaderSource', 2, string(source)),
    call('compileShader', 2),
  ];
  const folder = await writeTraces({
    first: compiledIn({}),
    second: compiledIn({ version: 2, parameters: { MAX_DRAW_BUFFERS: 8 } }),
    small: compiledIn({ version: 2, parameters: { MAX_DRAW_BUFFERS: 4 } }),
  });
  const shaderOf = async (name) =>
    (await glreelJson('shaders', path.join(folder, `${name}.reel`))).shaders[0];
  assert.match((await shaderOf('first')).error.message, /WebGL 1 takes only GLSL ES 1\.00/);
  assert.deepEqual((await shaderOf('second')).require, ['mrt8']);
  assert.equal((await shaderOf('small')).valid, false);
});
