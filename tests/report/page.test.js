// Reports in Chromium. Each test also fails on an exception, a console warning or a request.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import { readPng } from '../browser/support/pictures.js';
import { glreel, glreelJson, scratchFolder, scratchPath } from '../browser/support/program.js';
import { check } from '../cli/check/support.js';
import { BLUE, RED, frame, opening, picture, shader } from '../support/frames.js';
import { GL, call, string } from '../support/records.js';
import { STORED_TRACE, cutShort, storedCapture, traceOf } from '../support/traces.js';
import { SIDE, WHOLE, clear, frameEnd, offscreen, page, painter, rectangle } from './scenes.js';
import { report, reportBrowser } from './support.js';

const open = reportBrowser();
const GREEN = [0, 255, 0, 255];
const BLACK = [0, 0, 0, 255];
const SELECTED = '[aria-selected=true]';

/** x and y count from the bottom left. */
function colorAt(pixels, x, y, side = SIDE) {
  const start = 4 * ((side - 1 - y) * side + x);
  return [...pixels.subarray(start, start + 4)];
}

async function visitEveryView(shown, visit = () => {}) {
  for (const key of '234567891') {
    await shown.keys(key);
    await visit();
  }
}

// Frame 1 has calls 18 to 29: a clear, draws at 21, 24 and 29, a redundant call at 25 and an error at 26.
let layers;
before(async () => {
  const nested = [
    clear,
    rectangle(WHOLE, RED),
    rectangle([0, 0, 4, 8], GREEN),
    call('useProgram', 10),
    call('enable', 1234),
    rectangle([0, 0, 4, 2], BLUE),
  ];
  const trace = await traceOf([page(), painter(), frameEnd(), nested, frameEnd(), clear, frameEnd()]);
  layers = (await report(trace)).path;
});

test('the keyboard steps through the draws, with their pictures, figures and state', async (t) => {
  const shown = await open(t, layers);
  const corners = async () => {
    const pixels = await shown.pixels();
    return [colorAt(pixels, 0, 0), colorAt(pixels, 0, 7), colorAt(pixels, 7, 7)];
  };
  assert.match(await shown.text(SELECTED), /^29 drawArrays 2 triangles · program#10/);
  assert.deepEqual(await corners(), [BLUE, GREEN, RED]);
  await shown.keys('k');
  assert.deepEqual(await corners(), [GREEN, GREEN, RED]);
  assert.equal(await shown.text('.caption'), '3 of 4 · 32 pixels changed');
  assert.match(await shown.text('.pipeline'), /Assembled 2 .* Rasterised 32 /);
  assert.deepEqual(await shown.texts('.inspector section .changed'), ['area 0 0 0.5 1', 'color 0 1 0 1']);

  await shown.keys('c');
  const [changed, , [red, green, blue]] = await corners();
  assert.deepEqual([changed, red, red], [GREEN, green, blue], 'what the draw left alone is grey');
  await shown.keys('c', 'Home');
  assert.deepEqual(await corners(), [BLACK, BLACK, BLACK]);
  await shown.keys('ArrowDown');
  assert.deepEqual(await corners(), [RED, RED, RED]);

  await shown.keys('p', 'ArrowLeft', 'ArrowDown', 'ArrowDown', 'ArrowDown');
  await shown.getByText('History of pixel 3, 1').waitFor();
  assert.deepEqual(await shown.texts('.history .color'),
    ['0 0 0 0', '255 0 0 255', '0 255 0 255', '0 0 255 255']);

  await shown.keys(']');
  assert.match(await shown.text('.tabs .facts'), /^Frame 2/);
  await shown.goBack();
  await shown.locator(SELECTED, { hasText: /^21/ }).waitFor();
  await shown.keys('[');
  assert.equal(await shown.text('.notice'), 'This frame has no draw or clear');
});

test('calls, overdraw, findings and bindings give the known answers', async (t) => {
  const shown = await open(t, layers, '#view=calls&frame=1&call=23');
  assert.equal(await shown.text(SELECTED), '23 uniform4f(color, 0, 1, 0, 1)');
  await shown.keys('Enter');
  assert.match(await shown.text(SELECTED), /^24 drawArrays/);
  await shown.keys('Enter', '/', 'e', 'n', 'a', 'Enter');
  assert.deepEqual(await shown.texts('.call'), ['26 enable(0x04D2) INVALID_ENUM']);
  await shown.getByRole('searchbox').fill('');
  await shown.getByRole('button', { name: 'Redundant' }).click();
  assert.deepEqual(await shown.texts('.call'), ['25 useProgram(program#10) redundant']);

  await shown.keys('3');
  assert.deepEqual((await shown.texts('.level')).slice(0, 5),
    ['0 0%', '1 50%', '2 37.5%', '3 12.5%', '4 0%']);
  await shown.locator('.viewer canvas').click({ position: { x: 5, y: 5 } });
  assert.equal(await shown.text('main .readout'), '0, 7: 2 deep');

  await shown.keys('4');
  assert.match(await shown.text('.errors tbody'), /^enable INVALID_ENUM .* 1 1 26$/);
  const batchable = shown.locator('.finding', { hasText: 'batched' });
  await batchable.getByRole('button', { name: '29' }).click();
  await shown.settle();
  assert.match(await shown.text('.inspector .callout'), /batched/);

  await shown.keys('6');
  assert.match(await shown.text('.waste tbody'), /^useProgram 2 1 0 25$/);
});

test('both themes follow the system and the T key, and their text has enough contrast', async (t) => {
  const shown = await open(t, layers);
  const luminances = () => shown.evaluate(() => {
    const probe = document.body.appendChild(document.createElement('i'));
    const linear = (level) => ((level / 255 + 0.055) / 1.055) ** 2.4;
    return ['panel', 'text', 'muted', 'accent', 'good', 'info', 'warn', 'bad', 'pink'].map((name) => {
      // A colour that the theme lacks must not inherit the text's, which has enough contrast.
      probe.style.color = `var(--${name}, var(--panel))`;
      const [red, green, blue] = getComputedStyle(probe).color.match(/\d+/g).map(linear);
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    });
  });
  for (const [change, isLight] of [
    [() => shown.emulateMedia({ colorScheme: 'light' }), true],
    [() => shown.emulateMedia({ colorScheme: 'dark' }), false],
    [() => shown.keys('t'), true],
  ]) {
    await change();
    const [panel, ...inks] = await luminances();
    inks.forEach((ink) => assert.ok((isLight ? panel / ink : ink / panel) >= 4.5, `${ink} on ${panel}`));
  }
  await shown.keys('?');
  assert.match(await shown.text('dialog'), /Light or dark/);
});

test('marks are on their lines, and markup in a shader, a name or a file name stays text', async (t) => {
  const markup = '</script><img src=x onerror=alert(1)><!--';
  const source = [
    '#extension GL_OES_standard_derivatives : enable',
    `#define SHADER_NAME ${markup}`,
    `/* ${markup}`,
    '*/ precision highp float; uniform vec4 color; uniform sampler2D image;',
    'void main() {',
    '  gl_FragColor = vec4(dFdx(gl_FragCoord.x));',
    '  if (color.a > 0.5) { gl_FragColor += texture2D(image, color.xy); }',
    '}',
  ];
  const name = '<img src=x onerror=alert(1)>\'$(x)';
  const trace = await traceOf([
    page({ title: markup }),
    call('getExtension', string('OES_standard_derivatives'), 1),
    painter(source.join('\r\n')),
    shader(20, GL.VERTEX_SHADER, `\n${markup}`),
    call('getUniformLocation', 10, string(markup), 0),
    [1, 2].map(() => [rectangle(WHOLE, RED), frameEnd()]),
  ], name);
  const shown = await open(t, (await report(trace, '--frames', 0)).path);
  assert.equal(await shown.text('h1'), `${name}.reel`);
  assert.equal(await shown.title(), `${name}.reel · glreel`);
  assert.equal((await shown.texts('.top .facts span'))[0], markup);
  assert.match(await shown.text('.texture'), /image .* incomplete: samples black/);

  await shown.keys('s');
  assert.deepEqual(await shown.texts('.line code'), source.map((line) => line.trim()));
  assert.match(await shown.text('[data-line="6"]'), /requires derivatives requires fragcoord .*ARB: .*dFdx/);
  assert.equal(await shown.text('[data-line="7"] .badge.info'), 'uniform if, guards 1 fetch');
  assert.match(await shown.text(SELECTED), /^<\/script><img .* blocks ARB$/);
  await shown.keys('v');
  assert.match(await shown.text('.inspector'), /instructions \d+ \/ 128/);
  await shown.keys('j');
  assert.equal(await shown.text('.line.bad code'), markup);

  await visitEveryView(shown, async () => assert.equal(await shown.locator('img').count(), 0));
  await shown.getByRole('button', { name: 'Frame 1, not detailed' }).click();
  assert.equal(await shown.text('dialog code'),
    String.raw`glreel report '<img src=x onerror=alert(1)>'\''$(x).reel' --frames 1 -o frame-1.html`);
});

test('what earlier frames drew is there, though they are not in the report', async (t) => {
  const sampler = 'uniform highp vec4 color; uniform sampler2D image; void main() {' +
    ' gl_FragColor = color + color.a * texture2D(image, vec2(0.5)); }';
  const trace = await traceOf([
    page({ preserveDrawingBuffer: true }), painter(sampler), frameEnd(),
    offscreen(30), call('bindTexture', GL.TEXTURE_2D, 0), rectangle(WHOLE, [0, 200, 0, 0]), frameEnd(),
    call('bindFramebuffer', GL.FRAMEBUFFER, 0), call('bindTexture', GL.TEXTURE_2D, 30),
    call('enable', GL.BLEND), call('blendFunc', GL.ONE, GL.ONE),
    Array(100).fill([rectangle(WHOLE, [1, 0, 0, 0]), frameEnd()]),
    rectangle([0, 0, 1, 1], BLACK), frameEnd(),
  ]);
  const shown = await open(t, (await report(trace, '--frames', 'last')).path);
  const pixels = await shown.pixels();
  assert.deepEqual([colorAt(pixels, 0, 0), colorAt(pixels, 1, 0)], [[100, 200, 0, 255], [100, 0, 0, 255]]);
  assert.equal(await shown.text('.caption'), '1 of 1 · 1 pixel changed');
  assert.match(await shown.text('.texture'), /^image unit 0, texture#30 8 × 8 RGBA/);
});

test('each picture of a real recording is the one that replay writes', async (t) => {
  const folder = scratchFolder();
  await glreelJson('replay', STORED_TRACE, '--frames', 'last', '--draws', '--png', folder);
  const shown = await open(t, (await report(STORED_TRACE, '--frames', 'last')).path);
  const files = fs.readdirSync(folder).filter((name) => name.includes('-call-'));
  assert.ok(files.length > 1);
  for (const file of files.reverse()) {
    const opaque = readPng(path.join(folder, file)).data.map((level, at) => (at % 4 === 3 ? 255 : level));
    assert.ok((await shown.pixels()).equals(opaque), file);
    await shown.keys('k');
  }
});

test('100,000 frames need a few dozen draws, and the timeline still shows the one slow frame', async (t) => {
  const draws = Buffer.concat([clear, ...rectangle(WHOLE, RED)]);
  const frames = Array.from({ length: 100_000 }, (_, index) =>
    [draws, frameEnd(index * 16_000 + (index >= 76_543 ? 234_000 : 0))]);
  const result = await report(await traceOf([page(), painter(), frames]));
  assert.deepEqual(result.detailed_frames, [0, 50_000, 76_543, 99_999]);
  assert.ok(result.replayed_draws < 30 && result.bytes < 300_000, JSON.stringify(result));
  const shown = await open(t, result.path);
  assert.match(await shown.text('.chart .readout'), /Peak 250 ms in frame 76543/);
  assert.deepEqual(colorAt(await shown.pixels(), 0, 0), RED);
  await shown.locator('.plot').click({ position: { x: 100, y: 10 } });
  assert.match(await shown.text('dialog code'), /^glreel report game\.reel --frames \d{5} /);
});

test('a frame of 60,000 calls is cut to its limits, and only the rows in sight are made', async (t) => {
  const idle = Array(17).fill(call('useProgram', 10));
  const draws = Array.from({ length: 3000 }, (_, index) =>
    [idle, rectangle(WHOLE, [index % 256, 9, 0, 255])]);
  const trace = await traceOf([page(), painter(), frameEnd(), draws, frameEnd()]);
  const result = await report(trace, '--frames', 1);
  assert.ok(result.bytes < 600_000, JSON.stringify(result));
  const shown = await open(t, result.path, '#call=37');
  await shown.keys('j', 'j');
  assert.deepEqual(colorAt(await shown.pixels(), 0, 0), [2, 9, 0, 255]);
  await shown.keys('j');
  assert.equal(await shown.text('.caption'), '4 of 2,500 · 64 pixels changed');
  await shown.keys('p');
  await shown.getByText('The last 50 of 2,500 changes').waitFor();
  assert.deepEqual((await shown.texts('.history li')).slice(-2),
    ['49997 program#10 194 9 0 255', '50017 program#10 195 9 0 255']);
  await shown.keys('Escape');
  await shown.keys('2', 'End');
  assert.match(await shown.text(SELECTED), /^50017 drawArrays/);
  assert.match(await shown.text('footer'), /the first 50,000 calls/);
  assert.ok((await shown.locator('.call').count()) < 60);
});

test('a trace that is cut short, one without frames, and a Spector capture say what they lack', async (t) => {
  const cut = cutShort(await traceOf([page(), painter(), frameEnd(), rectangle(WHOLE, GREEN)]), 10);
  const output = scratchPath('cut.html');
  assert.equal((await glreel('report', cut, '-o', output)).status, 3);
  const shown = await open(t, output);
  assert.match(await shown.text('.warning'), /^This trace is incomplete: /);
  assert.deepEqual(colorAt(await shown.pixels(), 0, 0), GREEN);

  const empty = await open(t, (await report(await traceOf([page(), call('flush')]))).path);
  await visitEveryView(empty);
  assert.equal(await empty.text('.notice'), 'This trace has no frames');

  const capture = storedCapture('targets.json');
  const imported = await open(t, (await report(capture)).path);
  assert.match(await imported.text('.warning'), /^0 of 1 draw really replayed/);
  await visitEveryView(imported);
});

test('a failed check writes a page with the expected, actual and difference pictures', async (t) => {
  const name = '<img src=x onerror=alert(1)>';
  const wrongAnswer = call('isEnabled', GL.BLEND, 1);
  const trace = await traceOf([opening(), wrongAnswer, frame(RED), frame(RED, picture(RED, BLUE))], name);
  const folder = path.dirname(trace);
  const { status, traces } = await check(folder, [`${name}.reel`, '--json']);
  assert.deepEqual([status, traces[0].report], [1, `glreel-check/${name}/report.html`]);

  const shown = await open(t, path.join(folder, traces[0].report));
  await shown.locator('figure:last-child canvas').waitFor();
  assert.equal(await shown.text('h1'), `${name}.reel`);
  assert.deepEqual(await shown.texts('figcaption'),
    ['Expected 0 0 255 255', 'Actual 255 0 0 255', 'Difference at 1, 2']);
  for (const [index, kind] of ['expected', 'actual', 'difference'].entries()) {
    const written = readPng(path.join(folder, traces[0].differences[1].pictures[kind])).data;
    assert.deepEqual(await shown.pixels(`figure:nth-child(${index + 1}) canvas`), written);
  }
  await shown.keys('3');
  assert.match(await shown.locator('figcaption:visible').innerText(), /^Actual/);
  await shown.keys('k');
  assert.match(await shown.text('.message'), /gives false; the browser gave true/);
});
