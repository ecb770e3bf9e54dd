import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT, glreel, glreelJson, scratchFolder, scratchPath } from '../browser/support/program.js';
import { expectRun } from '../support/expect.js';

const sample = (name) => path.join(ROOT, 'tests/tools/shaders/samples', name);
const LOD = sample('hlslcc_lod.frag');
const DEFERRED = sample('hlslcc_deferred.frag');
const PLAIN_VERTEX = 'attribute vec4 p;\nvoid main() { gl_Position = p; }\n';
const PLAIN_FRAGMENT = 'void main() { gl_FragColor = vec4(1.0); }\n';
const ES3 = '#version 300 es\nout lowp vec4 c;\nvoid main() { c = vec4(1.0); }\n';

const classify = (args, status, pattern) => expectRun(['shaders', ...args], status, pattern);

test('JSON has the requirements, lines, features and branches of each shader and of the game', async () => {
  const { shaders, game, complete } = await glreelJson('shaders', DEFERRED, LOD);
  const [deferred] = shaders;
  assert.equal(complete, true);
  assert.deepEqual([deferred.stage, deferred.valid, deferred.target], ['fragment', true, '3.5']);
  assert.deepEqual(deferred.require, ['fragcoord', 'mrt4']);
  assert.deepEqual(deferred.require_lines.at(-1), {
    name: 'mrt4',
    line: 32,
    column: 5,
    what: 'gl_FragData[3]',
  });
  assert.deepEqual([deferred.features.discard, deferred.features.loops], [true, false]);
  assert.deepEqual(
    deferred.branches.map(({ line, kind, fetches }) => [line, kind, fetches]),
    [
      [25, 'divergent', 0],
      [27, 'uniform', 1],
      [31, 'divergent', 0],
    ],
  );
  assert.deepEqual(game.pragmas, ['#pragma target 3.5', '#pragma require samplelod fragcoord mrt4']);
  assert.equal(game.usage.samplelod.shaders, 1);
});

test('text names the lines and ends with the pragmas', async () => {
  const { stdout } = await classify([LOD], 0, /samplelod +line 19 \(textureCubeLodEXT\)/);
  assert.ok(stdout.endsWith('\n#pragma target 3.0\n#pragma require samplelod\n'));
  assert.doesNotMatch((await classify([LOD, '--summary'], 0, /^In all: 1 shader\n/)).stdout, /line 19/);
});

test('--without compiles as a context that lacks the extension', async () => {
  await classify([LOD, '--without', 'EXT_shader_texture_lod'], 0, /:19:\d+: warning: .*acts as a bias/);
  await classify([LOD, '--without', 'EXT_nothing'], 2, /--without takes/);
});

test('--max-target and --allow name the offending lines', async () => {
  await classify([LOD, '--max-target', '2.5'], 1, /lod\.frag:19:18: error: textureCubeLodEXT needs samplelod/);
  await classify([LOD, '--max-target', '3.0'], 0, /Check passed/);
  await classify([LOD, '--allow', 'derivatives fragcoord'], 1, /Check failed in 1 place/);
  await classify([DEFERRED, '--max-target', '3.0', '--allow', 'mrt8'], 0, /Check passed/);
  await classify([LOD, '--allow', 'lod'], 2, /"lod" is not a `#pragma require` value; Unity has deriv/);
  await classify([LOD, '--max-target', '9'], 2, /Unity has 2\.0 2\.5/);

  const { stdout } = await classify([DEFERRED, '--max-target', '3.0', '--json'], 1, /violations/);
  const { gate } = JSON.parse(stdout);
  assert.deepEqual([gate.passed, gate.forbidden, gate.undeclared], [false, ['mrt4'], []]);
  assert.deepEqual(
    gate.violations.map(({ line, name }) => [line, name]),
    [[32, 'mrt4']],
  );
});

test('--declared reports what is needed and not declared', async () => {
  const declared = scratchPath('Sky.shader', '#pragma require fragcoord\n#pragma require mrt4 : GBUFFER\n');
  await classify([DEFERRED, '--declared', declared], 1, /Sky\.shader: #pragma require mrt4\n/);
  await classify([DEFERRED, '--declared', declared, '--keyword', 'A', '--keyword', 'GBUFFER'], 0, /passed/);
  await classify([DEFERRED, '--keyword', 'GBUFFER'], 2, /--declared FILE, which is missing/);
  await classify([DEFERRED, '--declared', `${declared}.gone`], 2, /cannot open/);
});

test('a check does not pass over what it could not classify or read', async () => {
  const es3 = scratchPath('new.frag', ES3.replace('300', '310'));
  await classify([es3], 0, /GLSL ES 3\.10, not classified/);
  await classify([es3, '--max-target', '5.0'], 3, /Check incomplete/);
  await classify([LOD, `${es3}.gone`, '--max-target', '5.0'], 2, /Check incomplete/);
});

test('invalid shaders are reported with a caret, and the rest go on', async () => {
  const inputs = [sample('invalid_flat.frag'), sample('invalid_index.vert'), LOD];
  await classify(inputs, 1, /flat\.frag:2:1: error: .*\n +flat varying.*\n +\^\n[^]*require samplelod/);
  const { shaders } = JSON.parse((await glreel('shaders', ...inputs, '--json')).stdout);
  assert.deepEqual(
    shaders.map(({ valid, error }) => [valid, error?.line]),
    [
      [false, 2],
      [false, 9],
      [true, undefined],
    ],
  );
});

test('macro blow-up and deep nesting stop at a limit', async () => {
  const macros = Array.from({ length: 60 }, (_, i) => `#define M${i + 1} M${i} + M${i}\n`).join('');
  const folder = scratchFolder({
    'macros.frag': `#define M0 1\n${macros}void main() { M60; }`,
    'nested.frag': `void main() { ${'('.repeat(100000)}`,
  });
  await classify([folder], 1, /2 shaders, 2 invalid/);
});

test('files saved in other ways read like clean ones', async () => {
  const clean = readFileSync(DEFERRED, 'utf8');
  const folder = scratchFolder({
    'a.frag': clean,
    'bom.frag': `\uFEFF${clean}`,
    'crlf.frag': clean.replaceAll('\n', '\r\n'),
    'cr.txt': clean.replaceAll('\n', '\r'),
    'utf16.glsl': Buffer.from(`\uFEFF${clean}`, 'utf16le'),
    'utf16be.FRAG': Buffer.from(clean, 'utf16le').swap16(),
  });
  const { shaders } = await glreelJson('shaders', folder);
  assert.equal(shaders.length, 6);
  for (const shader of shaders) {
    assert.deepEqual(shader.require_lines, shaders[0].require_lines);
    assert.deepEqual(shader.branches, shaders[0].branches);
  }
});

test('the stage comes from the name, else the text, else --stage', async () => {
  const neither = '// gl_Position\nvoid main() {}\n';
  const stageOf = async (name, text, ...options) =>
    (await glreelJson('shaders', scratchPath(name, text), ...options)).shaders[0].stage;
  assert.equal(await stageOf('a.fs.glsl', neither), 'fragment');
  assert.equal(await stageOf('a.vsh', neither, '--stage', 'fragment'), 'vertex');
  assert.equal(await stageOf('a', PLAIN_VERTEX, '--stage', 'fragment'), 'vertex');
  assert.equal(await stageOf('a.glsl', neither, '--stage', 'fragment'), 'fragment');
  await classify([scratchPath('a.glsl', neither)], 2, /a\.glsl: neither its name nor its text .* --stage/);
  await classify([LOD, '--stage', 'compute'], 2, /--stage takes vertex or fragment/);
});

test('a file with both stages is a program, and keeps its line numbers', async () => {
  const fragment = '#version 100\nvoid main() { gl_FragColor = gl_FragCoord; }\n';
  const both = `#ifdef VERTEX\n#version 100\n${PLAIN_VERTEX}#endif\n#ifdef FRAGMENT\n${fragment}#endif\n`;
  const out = scratchFolder();
  const { shaders, programs } = await glreelJson('shaders', scratchPath('both.glsl', both), '-o', out);
  assert.equal(shaders[1].require_lines[0].line, 8);
  assert.deepEqual([programs[0].linked, programs[0].require], [true, ['fragcoord']]);
  assert.equal(readFileSync(path.join(out, programs[0].fragment), 'utf8'), fragment);
});

test('a folder gives its shaders once each, and passes over other files', async () => {
  const folder = scratchFolder({
    'a.vert': PLAIN_VERTEX,
    'deep/copy.vert': PLAIN_VERTEX,
    'deep/no-suffix': PLAIN_FRAGMENT,
    'common.glsl': 'float square(float x) { return x * x; }\n',
    'main.js': `const source = \`${PLAIN_FRAGMENT}\`;`,
    'README.md': `# Shaders\n${PLAIN_FRAGMENT}`,
    'picture.png': Buffer.from([0x89, 0x50, 0, 0, 0xff]),
  });
  const { shaders } = await glreelJson('shaders', folder);
  assert.deepEqual(
    shaders.map(({ origins }) => origins.map((origin) => path.relative(folder, origin.path))),
    [['a.vert', 'deep/copy.vert'], ['deep/no-suffix']],
  );
  await classify([path.join(folder, 'main.js')], 2, /main\.js: not a recording, and it does not begin like/);
  await classify([scratchFolder({ 'notes.txt': 'hello' })], 2, /holds no shader file and no recording/);
});

test('extraction is byte for byte, and replaces nothing of the user without --force', async () => {
  const sources = { 'a.frag': `\uFEFF${PLAIN_FRAGMENT}\r\n`, 'b.frag': ES3 };
  const input = scratchFolder(sources);
  const out = scratchPath('new/shaders');
  await classify([input, '-o', out], 0, /wrote 2 shaders/);
  const { shaders } = JSON.parse(readFileSync(path.join(out, 'manifest.json'), 'utf8'));
  const paths = shaders.map(({ file }) => path.join(out, file));
  assert.deepEqual(
    paths.map((file) => readFileSync(file, 'utf8')),
    Object.values(sources),
  );
  await classify([input, '-o', out], 0, /wrote 2 shaders/);
  assert.equal(readdirSync(out).length, 3);

  writeFileSync(paths[0], 'edited');
  await classify([input, '-o', out], 2, /was changed since it was extracted/);
  assert.equal(readFileSync(paths[0], 'utf8'), 'edited');
  await classify([input, '-o', out, '--force'], 0, /wrote 2 shaders/);
  assert.equal(readFileSync(paths[0], 'utf8'), sources['a.frag']);

  const site = scratchFolder({ 'manifest.json': '{"name": "my game"}' });
  await classify([input, '-o', site], 2, /manifest\.json: exists, and glreel did not write it/);
  assert.ok(!existsSync(path.join(site, shaders[0].file)));
});

test('control characters in names and sources do not reach the terminal', async () => {
  const file = scratchPath('a\x1b[2J.frag', '#define SHADER_NAME \x1b[31m\nvoid main() { \x1b }');
  const { stdout } = await classify([file], 1, /a\\x1b\[2J\.frag/);
  assert.ok(!stdout.includes('\x1b'));
});

test('a named pipe is opened only once, also when nothing comes through it', async () => {
  const pipe = path.join(scratchFolder(), 'piped.frag');
  execFileSync('mkfifo', [pipe]);
  await Promise.all([classify([pipe], 0, /In all: 1 shader/), writeFile(pipe, `\n  ${PLAIN_FRAGMENT}`)]);
  await Promise.all([classify([pipe], 1, /has no "void main\(\)"/), writeFile(pipe, '')]);
});
