// `glreel record --profile`: what the page is told, and what its trace is then good for.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { glreelJson, scratchPath } from '../browser/support/program.js';
import { assertCheckPasses, recordPage } from '../browser/support/recording.js';
import { sceneSite } from '../browser/support/site.js';
import { expectRefusal, expectRun } from '../support/expect.js';
import { openPage, profileFile, recordTitle } from './support.js';

const under = (profile) => ({ options: ['--profile', profile] });

test('the minimum profile hides WebGL 2, extensions and antialiasing, and caps limits', async () => {
  const { result, trace } = await recordTitle('asks', under('minimum'));
  assert.deepEqual(result, {
    hasWebgl2: false,
    extensions: [],
    hasFloats: false,
    drawBuffers: null,
    antialias: false,
    stencil: true,
    size: 2048,
    units: 8,
    vertexUnits: 0,
    viewport: [2048, 2048],
    points: 1,
  });
  const [info] = (await glreelJson('info', trace)).contexts;
  assert.deepEqual(info.extensions, []);
  assert.deepEqual([info.parameters.MAX_TEXTURE_SIZE, info.parameters.SAMPLES], [2048, 0]);
  assert.ok(info.uncapped.parameters.MAX_TEXTURE_SIZE > 2048);
  await assertCheckPasses(trace);
});

test('a profile caps only what it names, also below what WebGL asks for', async () => {
  const limits = { MAX_TEXTURE_IMAGE_UNITS: 4, MAX_DRAW_BUFFERS: 2, MAX_TEXTURE_SIZE: 1 << 30 };
  const profile = profileFile({ webgl: 2, limits, extensions: ['WEBGL_draw_buffers'] });
  const free = await recordTitle('asks');
  const { result, trace } = await recordTitle('asks', under(profile));
  assert.deepEqual(result,
    { ...free.result, extensions: ['WEBGL_draw_buffers'], hasFloats: false, drawBuffers: 2, units: 4 });
  await assertCheckPasses(trace);
});

test('a page that ignores the caps passes check, and fails the gate', async () => {
  const { trace } = await recordTitle('large', under('minimum'));
  await assertCheckPasses(trace);
  await expectRun(['needs', trace, '--profile', 'minimum'], 1, /MAX_TEXTURE_SIZE 3000, past 2048/);
});

test('float textures bring no float targets, unless the profile has them', async () => {
  const textures = profileFile({ extensions: ['OES_texture_float'] });
  const { result, trace } = await recordTitle('floatTarget', under(textures));
  assert.deepEqual(result, { isComplete: false, takesBytes: true });
  await assertCheckPasses(trace);
  await expectRun(['needs', trace, '--profile', textures], 1, /Past the profile[^]*WEBGL_color_buffer_float/);
  const targets = profileFile({ extensions: ['OES_texture_float', 'WEBGL_color_buffer_float'] });
  assert.equal((await recordTitle('floatTarget', under(targets))).result.isComplete, true);
});

test('PixiJS sizes its shader to the texture units of the profile', async () => {
  const address = 'index.html?scene=pixi&frames=2';
  const { trace } = await recordPage(openPage, sceneSite(), address, under('minimum'));
  const found = await glreelJson('needs', trace, '--profile', 'minimum');
  assert.equal(found.limits.MAX_TEXTURE_IMAGE_UNITS, 8);
  await assertCheckPasses(trace);
});

test('a wrong profile is refused before anything is served', async () => {
  const record = (...options) => ['record', '-o', scratchPath('page.reel'), '--port', 0, ...options];
  await expectRefusal(record('--profile', profileFile({ extensions: ['OES_float'] })), /"OES_float" is not/);
  await expectRefusal(record('--profile', 'minimum', '--webgl2'), /--webgl2 needs a profile whose/);
});
