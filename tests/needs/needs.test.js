// `glreel needs`, on titles whose needs are known.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import {
  BUILD, glreel, glreelJson, runGlreel, scratchFolder, scratchPath,
} from '../browser/support/program.js';
import { expectRefusal, expectRun } from '../support/expect.js';
import { call, json } from '../support/records.js';
import { cutShort, writeTraces } from '../support/traces.js';
import { openPage, profileFile, recordTitle } from './support.js';

const TITLES = ['idle', 'extensions', 'large', 'floats', 'floatTarget', 'webgl2'];
const folder = scratchFolder();
const trace = (name) => path.join(folder, `${name}.reel`);
const needs = (...names) => glreelJson('needs', ...names.map(trace));
const rowOf = (rows, name) => rows.find((row) => row.name === name);

async function recordTitles() {
  for (const name of TITLES) {
    await recordTitle(name, { trace: trace(name) });
  }
}

// A `before` would not wait for the one that starts the browser.
let recorded;
beforeEach(() => (recorded ??= recordTitles()));

test('what is only enabled, defined, bound or refused does not count', async () => {
  const found = await needs('idle');
  assert.equal(found.draws, 1);
  assert.deepEqual(found.limits, { MAX_RENDERBUFFER_SIZE: 40, MAX_VIEWPORT_DIMS: 40, MAX_VERTEX_ATTRIBS: 1 });
  assert.deepEqual(found.vertex_formats, ['FLOAT x2']);
  assert.deepEqual(found.target_formats, ['canvas RGBA UNSIGNED_BYTE']);
  for (const key of ['extensions', 'texture_formats', 'blend_modes', 'stencil_modes', 'exceeded', 'next']) {
    assert.deepEqual(found[key], [], key);
  }
});

test('each extension counts for the one draw that uses it', async () => {
  const { rows, draws } = await needs('extensions');
  const used = rows.filter(({ kind }) => kind === 'extensions');
  const inOrderOfCalls = used.toSorted((a, b) => a.titles[0].call - b.titles[0].call);
  assert.deepEqual(inOrderOfCalls.map(({ name }) => name), [
    'ANGLE_instanced_arrays', 'EXT_blend_minmax', 'EXT_frag_depth', 'EXT_texture_filter_anisotropic',
    'OES_element_index_uint', 'OES_standard_derivatives', 'OES_texture_half_float', 'OES_vertex_array_object',
    'WEBGL_draw_buffers', 'WEBGL_multi_draw',
  ]);
  assert.equal(draws, used.length);
  assert.ok(used.every((row) => row.draws === 1 && row.share === 0.1));
  const [first] = rowOf(rows, 'OES_element_index_uint').titles;
  const { stdout } = await glreel('dump', trace('extensions'), '--calls', first.call);
  assert.match(stdout, /drawElements\(TRIANGLES, 3, UNSIGNED_INT/);
});

test('extensions that another brings with it count when they are used', async () => {
  assert.deepEqual((await needs('floats')).extensions, ['OES_texture_float']);
  assert.deepEqual((await needs('floatTarget')).extensions,
    ['EXT_float_blend', 'OES_texture_float', 'WEBGL_color_buffer_float']);
});

test('limits, formats and modes', async () => {
  const found = await needs('large');
  assert.deepEqual(found.limits, {
    MAX_TEXTURE_SIZE: 3000,
    MAX_RENDERBUFFER_SIZE: 40,
    MAX_VIEWPORT_DIMS: 40,
    MAX_VERTEX_ATTRIBS: 3,
    MAX_VERTEX_UNIFORM_VECTORS: 4,
    MAX_FRAGMENT_UNIFORM_VECTORS: 20,
    MAX_VARYING_VECTORS: 9,
    MAX_TEXTURE_IMAGE_UNITS: 1,
    MAX_COMBINED_TEXTURE_IMAGE_UNITS: 6,
    ALIASED_LINE_WIDTH_RANGE: 1,
  });
  assert.deepEqual(found.texture_formats, ['RGBA UNSIGNED_BYTE']);
  assert.deepEqual(found.texture_sizes, ['2D, sides up to 4096', '2D, not a power of two']);
  assert.deepEqual(found.filters, ['magnify LINEAR', 'minify LINEAR']);
  assert.deepEqual(found.wraps, ['CLAMP_TO_EDGE']);
  assert.deepEqual(found.vertex_formats, ['FLOAT x2', 'UNSIGNED_BYTE x4 normalized', 'a constant']);
  assert.deepEqual(found.primitives, ['TRIANGLES', 'LINES']);
  assert.deepEqual(found.blend_modes, ['FUNC_ADD SRC_ALPHA, ONE_MINUS_SRC_ALPHA; alpha FUNC_ADD ZERO, ONE']);
  assert.deepEqual(found.depth_modes, ['LESS, not writing']);
  assert.equal(found.arb_sizes['fragment texture instructions'], 1);
  for (const name of ['MAX_VERTEX_ATTRIBS', 'fragment TEX', 'CLAMP_TO_EDGE']) {
    assert.equal(rowOf(found.rows, name).share, 0.5, name);
  }
});

test('WebGL 2 has its own formats and limits, and needs none of the promoted extensions', async () => {
  const found = await needs('webgl2');
  assert.deepEqual([found.versions, found.extensions], [['WebGL 2'], ['EXT_color_buffer_float']]);
  assert.deepEqual([found.texture_formats, found.target_formats], [['RG8'], ['RGBA16F']]);
  assert.deepEqual([found.arb_obstacles, found.arb_opcodes.toSorted()],
    [[], ['fragment MUL', 'fragment TEX', 'vertex MOV']]);
  const { MAX_3D_TEXTURE_SIZE, MAX_UNIFORM_BLOCK_SIZE, MAX_UNIFORM_BUFFER_BINDINGS } = found.limits;
  assert.deepEqual([MAX_3D_TEXTURE_SIZE, MAX_UNIFORM_BLOCK_SIZE, MAX_UNIFORM_BUFFER_BINDINGS], [300, 48, 3]);
  assert.equal(found.least_profile.webgl, 2);
  assert.equal(found.least_profile.limits.MAX_3D_TEXTURE_SIZE, 512);
  assert.equal(found.least_profile.limits.MAX_VARYING_VECTORS, 15);
});

test('the ranking takes the most titles for each feature first, and WebGL 2 last', async () => {
  const { next, titles, rows } = await glreelJson('needs', folder);
  assert.deepEqual(titles.filter(({ fits }) => fits).map(({ name }) => name), ['idle']);
  assert.deepEqual(next.map((step) => step.titles.join()),
    ['floats', 'floatTarget', 'large', 'extensions', 'webgl2']);
  assert.deepEqual(next.slice(0, 3).map(({ features }) => features), [
    ['OES_texture_float'],
    ['EXT_float_blend', 'WEBGL_color_buffer_float'],
    ['MAX_TEXTURE_SIZE 4096', 'MAX_FRAGMENT_UNIFORM_VECTORS 20', 'MAX_VARYING_VECTORS 9'],
  ]);
  const users = rowOf(rows, 'OES_texture_float').titles;
  assert.deepEqual(users.map(({ name }) => name), ['floatTarget', 'floats']);
});

test('--profile is a gate, which needs no driver and lets antialiasing pass', async () => {
  const noDriver = { env: { __EGL_VENDOR_LIBRARY_FILENAMES: '/nowhere' } };
  const idle = await runGlreel(['needs', trace('idle'), '--profile', 'minimum'], noDriver);
  assert.equal(idle.status, 0, idle.stderr);
  assert.match(idle.stdout, /antialiasing[^]*1 of 1 title fits the profile/);
  const capped = (limits) => ['needs', trace('large'), '--profile', profileFile({ limits })];
  await expectRun(capped({ MAX_TEXTURE_SIZE: 3000 }), 0);
  await expectRun(capped({ MAX_TEXTURE_SIZE: 2999 }), 1, /Past the profile.*\n +MAX_TEXTURE_SIZE 3000, past 2999 +50\.0% +\d+ +large\n/);
  await expectRun(capped({ MAX_VARYING_COMPONENTS: 35 }), 1, /MAX_VARYING_VECTORS 9, past 8/);
  await expectRun(['needs', trace('webgl2'), '--profile', 'minimum'], 1, /Past the profile.*\n +WebGL 2 /);
});

test('the least profile runs the titles when they are recorded again, and none of it is spare', async () => {
  const file = scratchPath('least.json');
  const names = ['large', 'floatTarget'];
  await expectRun(['needs', ...names.map(trace), '-o', file], 0);
  for (const name of names) {
    const again = await recordTitle(name, { options: ['--profile', file] });
    const found = await glreelJson('needs', again.trace, '--profile', file);
    assert.deepEqual(found.limits, (await needs(name)).limits);
  }
  const least = JSON.parse(readFileSync(file, 'utf8'));
  assert.deepEqual([least.limits.MAX_VERTEX_ATTRIBS, least.limits.SAMPLES], [8, 0]);
  const smaller = [
    ...least.extensions.map((name) => ({ extensions: least.extensions.filter((other) => other !== name) })),
    { limits: { MAX_VARYING_VECTORS: least.limits.MAX_VARYING_VECTORS - 1 } },
    { limits: { MAX_TEXTURE_SIZE: least.limits.MAX_TEXTURE_SIZE / 2 } },
  ];
  for (const change of smaller) {
    await expectRun(['needs', ...names.map(trace), '--profile', profileFile({ ...least, ...change })], 1);
  }
});

test('a plug-in gives its own profile, and refuses the draws that needs refuses', async () => {
  const plugin = path.join(BUILD, 'tinygpu.so');
  for (const name of ['idle', 'floatTarget']) {
    await expectRun(['needs', trace(name), '--profile', plugin], 0);
    await expectRun(['replay', trace(name), '--backend', plugin], 0);
  }
  const gated = await expectRun(['needs', trace('extensions'), '--profile', plugin, '--json'], 1);
  const [first] = rowOf(JSON.parse(gated.stdout).exceeded, 'EXT_texture_filter_anisotropic').titles;
  const { stderr } = await glreel('replay', trace('extensions'), '--backend', plugin);
  assert.match(stderr, new RegExp(`call ${first.call}\\b.*lacks EXT_texture_filter_anisotropic`));
  await expectRefusal(['needs', trace('idle'), '--profile', scratchPath('not.so', 'text')], /cannot load/);
});

test('a trace that is cut short exits with 3, unless it fails the gate', async () => {
  const cut = cutShort(trace('large'), 10);
  await expectRun(['needs', cut], 3, /incomplete/);
  await expectRun(['needs', cut, '--profile', 'minimum'], 1);
});

test('a trace without any work does not pass the gate', async () => {
  const traces = await writeTraces({
    empty: [call('page', json({ source: 'shim' })), call('createContext', 1, 4, 4, json({})), call('flush')],
  });
  await expectRun(['needs', traces, '--profile', 'minimum'], 3, /has no valid draw/);
});

test('wrong input is refused, and no input is overwritten', async () => {
  const profile = profileFile({ webgl: 1 });
  const wrong = profileFile({ limits: { max_texture_size: 64 } });
  await expectRefusal(['needs', trace('idle'), '--profile', wrong], /profile\.json: .*write MAX_TEXTURE_SIZE/);
  await expectRefusal(['needs', trace('idle'), profile], /profile\.json/);
  await expectRefusal(['needs', scratchFolder()], /there is no trace in/);
  await expectRefusal(['needs', trace('idle'), '-o', trace('idle')], /idle\.reel/);
  await expectRefusal(['needs', trace('idle'), '--profile', profile, '-o', profile], /a file of their own/);
});

test('a title\'s name stays text, on a terminal and in the page', async () => {
  const name = '<img src=x>\u001b[2J';
  const odd = scratchPath(`${name}.reel`);
  const html = scratchPath('needs.html');
  copyFileSync(trace('floats'), odd);
  const { stdout } = await expectRun(['needs', odd, trace('large'), '--html', html], 0, /<img src=x>\\x1[bB]/);
  assert.ok(!stdout.includes('\u001b'));
  const page = await openPage(pathToFileURL(html).href);
  assert.equal(await page.locator('img').count(), 0);
  const row = await page.locator('section:has(h2:text-is("Extensions")) tr').nth(1).innerText();
  assert.match(row, /^OES_texture_float\s+20\.0%\s+\d+\s+<img src=x>/);
  assert.match(await page.locator('.steps').innerText(), /1\s+OES_texture_float\s+1 of 2/);
  await page.close();
});
