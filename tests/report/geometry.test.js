// The Geometry view in Chromium, and what else rests on a draw's vertices.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { BUILD } from '../browser/support/program.js';
import { BLUE, RED } from '../support/frames.js';
import { call, floats, json, string, tagged, words } from '../support/records.js';
import { GL, buffer, program, webgl2Page } from '../support/webgl2.js';
import { SIDE, WHOLE, clear, page, painter, rectangle } from './scenes.js';
import { openFrameOf, reportBrowser } from './support.js';

const open = reportBrowser();
const openGeometry = (t, records, ...options) => openFrameOf(open, t, records, '#view=geometry', ...options);
const ROWS = '.vertices .rows > *';
const AFTER = 'figure:last-child .wireframe';
const WHITE = 'out vec4 color; void main() { color = vec4(1); }';
const bytesOf = (array) => Buffer.from(array.buffer);

/** Where a place on a square target, from 0 to 1, is in the wireframe after the shader. */
async function spotOf(shown, [x, y]) {
  const { width, height } = await shown.locator(AFTER).boundingBox();
  const side = Math.min(width, height) - 32;
  return { x: width / 2 + (x - 0.5) * side, y: height / 2 - (y - 0.5) * side };
}

/** How strong the strongest line is near each place: 0 for none, 1 for a faint one and 2 for a clear one. */
async function linesAt(shown, ...places) {
  const spots = await Promise.all(places.map((place) => spotOf(shown, place)));
  return shown.locator(`${AFTER} canvas`).last().evaluate((canvas, all) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height)
      .getContext('2d', { willReadFrequently: true });
    copy.drawImage(canvas, 0, 0);
    return all.map(({ x, y }) => copy.getImageData(x - 2, y - 2, 5, 5).data.filter((_, at) => at % 4 === 3))
      .map((alphas) => Number(Math.max(...alphas) > 0) + Number(Math.max(...alphas) > 60));
  }, spots);
}

test('WebGL 1: each mode has its lines, culled ones are faint, and a click finds the vertex', async (t) => {
  const modes = ['TRIANGLE_STRIP', 'TRIANGLE_FAN', 'TRIANGLES', 'LINE_LOOP', 'LINE_STRIP', 'LINES', 'POINTS'];
  const shown = await openGeometry(t, [
    page(), painter(), rectangle([2, 2, 6, 6], RED).slice(0, 2), call('enable', GL.CULL_FACE),
    modes.map((mode) => call('drawArrays', GL[mode], 0, 4)),
  ]);
  await shown.keys('Home');
  assert.equal(await shown.text('.vertex-heading'), '# Vertex corner gl_Position');
  assert.deepEqual(await shown.texts(ROWS),
    ['0 0 0 0 -0.5 -0.5 0 1', '1 1 1 0 0.5 -0.5 0 1', '2 2 0 1 -0.5 0.5 0 1', '3 3 1 1 0.5 0.5 0 1']);
  await shown.locator(AFTER).click({ position: await spotOf(shown, [0.25, 0.75]) });
  assert.match(await shown.text('.vertices [aria-selected=true]'), /^2 2 /);

  const marker = () => shown.locator(`${AFTER} .vertex`).boundingBox();
  const before = await marker();
  await shown.mouse.down();
  await shown.mouse.move(before.x + 60, before.y, { steps: 2 });
  await shown.mouse.up();
  await shown.evaluate(() => new Promise(requestAnimationFrame));
  assert.ok((await marker()).x > before.x + 40, 'a drag moves the view');
  await shown.keys('0');

  // The bottom, top, left and right sides, the falling and the rising diagonal, and the top right corner.
  const places = [[0.5, 0.25], [0.5, 0.75], [0.25, 0.5], [0.75, 0.5], [0.4, 0.6], [0.4, 0.4], [0.75, 0.75]];
  const found = [];
  for (const mode of modes) {
    found.push(`${mode} ${(await linesAt(shown, ...places)).join('')}`);
    await shown.keys('j');
  }
  assert.deepEqual(found, ['TRIANGLE_STRIP 2222202', 'TRIANGLE_FAN 2120211', 'TRIANGLES 2020200',
    'LINE_LOOP 2200222', 'LINE_STRIP 2200202', 'LINES 2200002', 'POINTS 0000002']);
});

test('WebGL 2: indices, restarts, instances, every kind of input, and outputs of any type', async (t) => {
  const input = (location, contents, ...format) => [
    buffer(20 + location, GL.ARRAY_BUFFER, contents), call('enableVertexAttribArray', location),
    format.length > 2
      ? call('vertexAttribPointer', location, ...format, 0, 0, 0)
      : call('vertexAttribIPointer', location, ...format, 0, 0, 0),
  ];
  const far = (first, last) => [...first, ...Array(999 * first.length).fill(0), ...last];
  const shown = await openGeometry(t, [
    webgl2Page(SIDE),
    program(10, WHITE, `layout(location = 0) in vec2 place; layout(location = 1) in vec4 packed;
      layout(location = 2) in uint id; layout(location = 3) in float shift;
      layout(location = 4) in vec2 fixed2; struct Pair { float a; float b; };
      flat out ivec2 which; flat out uint own; out Pair pair; out mat4 many[4];
      void main() {
        gl_Position = vec4(place + shift, 0, 1);
        which = ivec2(gl_VertexID, -gl_InstanceID); own = id + 1u; pair = Pair(packed.x, fixed2.x);
        many[3] = mat4(shift + 1.0);
      }`),
    input(0, bytesOf(new Uint16Array(far([0x3800, 0xbc00], [0x3400, 0x4000]))), 2, GL.HALF_FLOAT, 0),
    input(1, words(...far([0x400801ff], [0xc0000201])), 4, GL.INT_2_10_10_10_REV, 1),
    input(2, words(...far([4000000000], [7])), 1, GL.UNSIGNED_INT),
    input(3, [0, 0.25], 1, GL.FLOAT, 0), call('vertexAttribDivisor', 3, 2),
    call('vertexAttrib2f', 4, floats(1234567.5, 0.1)),
    buffer(30, GL.ELEMENT_ARRAY_BUFFER, bytesOf(new Uint16Array([9, 1000, 0, 0xffff, 0, 1000]))),
    call('drawElementsInstanced', GL.LINE_STRIP, 5, GL.UNSIGNED_SHORT, 2, 0, 3),
  ]);
  assert.equal(await shown.text('.wireframes .caption'), '6 vertices · 3 outside the view');
  await shown.getByLabel('Instance').fill('2');
  await shown.getByRole('button', { name: 'Inputs' }).click();
  const last = '1000 0.25 2 -1 0 0 -1 7 0.25 1234567.5 0.1';
  const first = '0 0.5 -1 1 -1 0 1 4000000000 0.25 1234567.5 0.1';
  assert.deepEqual(await shown.texts(ROWS),
    [`0 ${last}`, `1 ${first}`, '2 restart', `3 ${first}`, `4 ${last}`]);

  await shown.getByRole('button', { name: 'Outputs' }).click();
  assert.equal(await shown.text('.vertex-heading'),
    '# Index gl_Position which own pair.a pair.b many[0] many[1] many[2] many[3]');
  const [row] = await shown.texts(ROWS);
  assert.ok(row.startsWith('0 1000 0.5 2.25 0 1 1000 -2 8 -1 1234567.5 0 0 0'), row);
  assert.ok(row.endsWith(' 0 1.25 0 0 0 0 1.25 0 0 0 0 1.25 0 0 0 0 1.25'), row);
});

test('a multi-draw has its parts, and a draw that is cut, lost or refused says so', async (t) => {
  const extension = 'WEBGL_multi_draw';
  const list = (...values) => [tagged(18, words(...values)), 0, 0];
  const shown = await openGeometry(t, [
    // Such a recording's points are moved away when they lie outside the view, which must not show here.
    call('createContext', 1, SIDE, SIDE, json({ version: 2, clipsPoints: true, extensions: [extension] })),
    call('getExtension', string(extension), 1),
    program(10, WHITE, `#extension GL_ANGLE_multi_draw : require
      out float own;
      void main() {
        own = float(gl_VertexID); gl_PointSize = 1.0;
        gl_Position = vec4(9, gl_DrawID, 0, gl_VertexID == 5 ? -1 : 1);
      }`),
    call('multiDrawArraysWEBGL', GL.POINTS, ...list(0, 5), ...list(1, 2), 2),
    call('drawArraysInstanced', GL.POINTS, 10, 100_000, 3),
    call('drawArrays', 99, 0, 3),
  ]);
  assert.equal(await shown.text(`${AFTER} .hint`), 'This call drew nothing.');
  await shown.keys('k');
  assert.match(await shown.text('.limit'),
    /holds \d of 3 instances, and outputs other than gl_Position for the first [\d,]+ vertices\.$/);
  await shown.keys('p', 'End');
  assert.equal(await shown.text('.vertices [aria-selected=true]'), '99999 100009 9 0 0 1 not kept not kept');

  await shown.locator('.step').first().click();
  await shown.settle();
  assert.equal(await shown.text('.caption'), '3 vertices · 1 behind the eye · 2 outside the view');
  assert.equal(await shown.locator('.limit').isVisible(), false);
  await shown.getByLabel('Draw', { exact: true }).fill('1');
  assert.deepEqual(await shown.texts(ROWS), ['0 5 9 1 0 -1 1 5', '1 6 9 1 0 1 1 6']);
});

test('a vertex past its buffer is zeros, and indices that no probe can reach are left out', async (t) => {
  const shown = await openGeometry(t, [
    webgl2Page(SIDE), program(10, WHITE, 'in float x; void main() { gl_Position = vec4(x, 0, 0, 1); }'),
    buffer(20, GL.ARRAY_BUFFER, [NaN, 0.5]), call('enableVertexAttribArray', 0),
    call('vertexAttribPointer', 0, 1, GL.FLOAT, 0, 0, 0, 0),
    buffer(21, GL.ELEMENT_ARRAY_BUFFER, words(0xffffffff, 0, 1, 1_000_000, 0xfffffffe, 1)),
    call('drawElements', GL.LINES, 1, GL.UNSIGNED_INT, 0, 0),
    call('drawElements', GL.LINES, 5, GL.UNSIGNED_INT, 4, 0),
  ]);
  assert.deepEqual(await shown.texts(ROWS),
    ['0 0 NaN NaN 0 0 1', '1 1 0.5 0.5 0 0 1', '2 1000000 0 0 0 0 1']);
  assert.equal(await shown.text('.caption'), '3 vertices · 1 not finite');
  assert.match(await shown.text('.limit'), /holds the first 3 of 5 indices\.$/);
  await shown.keys('k');
  assert.match(await shown.text(`${AFTER} .hint`), /holds none of the vertices/);
});

test('on a back end that cannot read vertices back, the view says that', async (t) => {
  const shown = await openGeometry(t, [page(), painter(), rectangle(WHOLE, RED)],
    '--backend', path.join(BUILD, 'tinygpu.so'));
  assert.match(await shown.text(`${AFTER} .hint`), /^The back end cannot read vertices back/);
});

test("where steps share a picture, a pixel's history names those that reach it", async (t) => {
  const [middle, corner] = [[3.9, 3.9, 4.1, 4.1], [0, 0, 0.1, 0.1]];
  const shown = await openFrameOf(open, t, [
    page({ side: 1024 }), painter(), clear,
    rectangle(corner, RED), rectangle(middle, RED), rectangle(corner, BLUE),
    rectangle(middle, RED), rectangle(middle, BLUE), Array(260).fill(rectangle(corner, RED)),
  ]);
  await shown.keys('p');
  await shown.getByText('History of pixel 512, 512').waitFor();
  assert.deepEqual(await shown.texts('.history li'),
    ['18 clear 0 0 0 0', '24 program#10 255 0 0 255', 'among 30 33 0 0 255 255']);
});
