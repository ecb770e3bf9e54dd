// The two commands share their recordings. tests/browser/scenes.test.js trims the engines' scenes.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { useNewProgram } from '../browser/support/inspection.js';
import { readPng } from '../browser/support/pictures.js';
import { glreelJson, scratchFolder, scratchPath } from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';
import { expectRun } from '../support/expect.js';
import { cutShort, storedCapture } from '../support/traces.js';

const MARKUP = '</script><b>"\u001b[2J';

const openPage = sharedChromium();
const site = scratchFolder();
const recordings = new Map();

function record(address) {
  if (!recordings.has(address)) {
    const options = ['--reference-every', 1];
    recordings.set(address, recordPage(openPage, site, address, { options }).then(({ trace }) => trace));
  }
  return recordings.get(address);
}

/** Runs in the page. The query's `red` goes into a uniform, and its `comment` into a shader. */
async function drawPoint(query) {
  const gl = document.querySelector('canvas').getContext('webgl', { antialias: false });
  const comment = `// ${query.get('comment')}`;
  const program = useNewProgram(
    gl,
    'void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 64.0; }',
    `uniform lowp vec4 c;\n${comment}\nvoid main() { gl_FragColor = c; }`,
  );
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, 1, 1, 0, gl.RGB, gl.UNSIGNED_BYTE, Uint8Array.of(10, 20, 30));
  gl.enable(gl.DEPTH_TEST);
  gl.uniform4fv(gl.getUniformLocation(program, 'c'), [Number(query.get('red')), 0.5, 0, 1]);
  gl.drawArrays(gl.POINTS, 0, 1);
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}

writeFileSync(
  path.join(site, 'point.html'),
  `<canvas width=8 height=8></canvas>
   <script>${useNewProgram}</script>
   <script>window.result = (${drawPoint})(new URLSearchParams(location.search));</script>`,
);

const recordPoint = (red, comment = MARKUP) => record(`/point.html?${new URLSearchParams({ red, comment })}`);

test('trim: the new trace keeps what check compares', async () => {
  const part = scratchPath('part.reel');
  const { calls } = await glreelJson('trim', await recordPoint(1), '--frames', 0, '-o', part);
  assert.equal(calls, (await glreelJson('info', part)).calls);
  const { traces } = await glreelJson('check', part);
  assert.equal(traces[0].compared.pictures, 1);
});

test('trim: a chosen draw gets a picture of its own', async () => {
  const trace = await recordPoint(1);
  const part = scratchPath('draw.reel');
  const { records } = await glreelJson('dump', trace, '--function', 'drawArrays');
  await expectRun(['trim', trace, '--draws', records[0].call, '-o', part], 0, /1 chosen draw,[^]*1 picture/);
  await expectRun(['check', part, '--tolerance', 'exact'], 0, /PASS/);
  await expectRun(['trim', trace, '--draws', 0, '-o', part, '--force'], 2, /none of the chosen calls is a draw/);
  await expectRun(['trim', trace, '--frames', 0, '--drop-inputs', '-o', part], 2, /needs --draws/);
});

test('trim: bad input gets a reason, and no file is made or lost', async () => {
  const trace = await recordPoint(1);
  const before = readFileSync(trace);
  const output = scratchPath('out.reel');
  await expectRun(['trim', trace, '--frames', 9, '-o', output], 2, /no frame 9; the trace has .*frames? 0/);
  await expectRun(['trim', trace, '-o', output], 2, /--frames SET/);
  await expectRun(['trim', trace, '--frames', 0], 2, /-o FILE/);
  await expectRun(['trim', import.meta.filename, '--frames', 0, '-o', output], 2, /not a/);
  await expectRun(['trim', trace, '--frames', 0, '-o', trace, '--force'], 2, /another file/);
  assert.ok(!existsSync(output));
  assert.deepEqual(readFileSync(trace), before);

  writeFileSync(output, 'precious');
  await expectRun(['trim', trace, '--frames', 0, '-o', output], 2, /--force/);
  assert.equal(readFileSync(output, 'utf8'), 'precious');
  await expectRun(['trim', trace, '--frames', 0, '-o', output, '--force'], 0, /1 frame,/);
});

test('trim: the good frames of a cut trace make a whole one', async () => {
  const cut = cutShort(await recordPoint(1), 100);
  const whole = scratchPath('whole.reel');
  await expectRun(['trim', cut, '--frames', 0, '-o', whole], 0, /1 frame,/);
  assert.equal((await glreelJson('info', whole)).complete, true);
  await expectRun(['trim', cut, '--drop-redundant', '-o', whole, '--force'], 3, /cut\.reel/);
  assert.equal((await glreelJson('info', whole)).complete, false);
});

test('trim: a Spector.js capture is imported first', async () => {
  const capture = storedCapture('companion.json');
  const names = ['imported.reel', 'a.reel', 'b.reel'];
  const [imported, fromTrace, fromCapture] = names.map((name) => scratchPath(name));
  await glreelJson('import', capture, '-o', imported);
  await glreelJson('trim', imported, '--drop-redundant', '-o', fromTrace);
  const result = await glreelJson('trim', capture, '--drop-redundant', '-o', fromCapture);
  assert.equal(result.original_bytes, statSync(capture).size);
  assert.deepEqual(readFileSync(fromCapture), readFileSync(fromTrace));
});

test('state: it is the state just after the call', async () => {
  const trace = await recordPoint(1);
  const { records } = await glreelJson('dump', trace, '--function', 'uniform4fv');
  const [{ call }] = records;
  const before = await glreelJson('state', trace, '--call', call - 1);
  const after = await glreelJson('state', trace, '--call', call);
  const unset = { name: 'c', type: 'FLOAT_VEC4', size: 1, value: [0, 0, 0, 0] };
  assert.deepEqual(before.programs[0].uniforms, [unset]);
  assert.deepEqual(after.programs[0].uniforms[0].value, [1, 0.5, 0, 1]);
  assert.equal(after.call, call);
  const { DEPTH_TEST, DEPTH_FUNC, BLEND_DST_RGB, VIEWPORT, CURRENT_PROGRAM } = after.parameters;
  assert.deepEqual(
    [DEPTH_TEST, DEPTH_FUNC, BLEND_DST_RGB, VIEWPORT, CURRENT_PROGRAM],
    [true, 'LESS', 'ZERO', [0, 0, 8, 8], after.programs[0].id],
  );
  assert.deepEqual(after.texture_units, [{ unit: 0, texture_2d: after.textures[0].id, texture_cube: null }]);
  assert.ok(after.shaders[1].source.includes(MARKUP));

  const bound = await glreelJson('state', trace, '--call', call, '--bound');
  assert.deepEqual([bound.programs.length, bound.textures.length], [1, 0]);
});

test('state: --png writes the targets and textures', async () => {
  const state = await glreelJson('state', await recordPoint(1), '--frame', 0, '--png', scratchPath('new'));
  const firstPixel = (file) => [...readPng(file).data.subarray(0, 4)];
  assert.deepEqual(firstPixel(state.drawing_buffer.picture), [255, 128, 0, 255]);
  assert.deepEqual(firstPixel(state.drawing_buffer.depth_picture), [0, 0, 0, 255]);
  assert.ok(Math.abs(state.drawing_buffer.depth_range[0] - 0.5) < 1e-4);
  assert.deepEqual(firstPixel(state.textures[0].images[0].picture), [10, 20, 30, 255]);
});

test('state: bad input gets a reason', async () => {
  const trace = await recordPoint(1);
  const { calls } = await glreelJson('info', trace);
  await expectRun(['state', trace, '--call', calls], 2, new RegExp(`calls 0-${calls - 1}`));
  await expectRun(['state', trace], 2, /--call N/);
  await expectRun(['state', trace, '--call', '1-2'], 2, /one number/);
  await expectRun(['state', trace, '--call', 1, '--context', 99], 2, /no context 99/);
  await expectRun(['state', trace, '--call', 1, '--png', trace], 2, /page\.reel/);
  await expectRun(['state', cutShort(trace, 100), '--call', 1], 3, /incomplete/);
});
