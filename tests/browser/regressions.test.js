// What `glreel diff` says of faults that are put into a PixiJS game. Each build is recorded in Chromium.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { recordHeadless } from '../games/recording.js';
import { ellipsePng, gameSite } from '../games/site.js';
import { expectRun } from '../support/expect.js';
import { sharedChromium } from './support/chromium.js';
import { scratchPath } from './support/program.js';

const FRAMES = 40;
const LAST_LINE_OF_TICK = '  tint.brightness(1 + world.score / 10, false);\n';

const openPage = sharedChromium();
const site = gameSite();
const options = ['--frames', FRAMES, '--window-size', '320x200'];
const record = async () => (await recordHeadless(path.join(site, 'pixi.html'), ...options)).trace;
const good = await record();

/** Records the game with one file changed. */
async function recordWith(name, change) {
  const file = path.join(site, name);
  const original = readFileSync(file);
  writeFileSync(file, change(original));
  return record().finally(() => writeFileSync(file, original));
}

function recordEdited(name, from, to) {
  return recordWith(name, (original) => {
    assert.ok(original.includes(from), `${name} has ${from}`);
    return original.toString().replace(from, () => to);
  });
}

/** Adds a statement to each tick, in which `tick` counts from 0. */
function recordWithStatement(statement) {
  const counted = `  const tick = (window.ticks = (window.ticks ?? -1) + 1);\n  ${statement}\n`;
  return recordEdited('pixi.js', LAST_LINE_OF_TICK, LAST_LINE_OF_TICK + counted);
}

/** The JSON of a comparison that fails, with the text as `text`. */
async function findings(trace) {
  const json = await expectRun(['diff', good, trace, '--pictures-only', '--json'], 1);
  const { stdout: text } = await expectRun(['diff', good, trace, '--pictures-only'], 1);
  return { ...JSON.parse(json.stdout), text };
}

/** The table cells of the page of a comparison, and its pictures. */
async function readPage(trace) {
  const file = scratchPath('diff.html');
  await expectRun(['diff', good, trace, '-o', file], 1);
  const page = await openPage(pathToFileURL(file).href);
  await page.waitForSelector('canvas');
  await page.waitForFunction(() => !document.querySelector('canvas:not([width])'));
  const cells = await page.$$eval('.change td', (all) => all.map((cell) => cell.textContent));
  const pictures = await page.$$eval('canvas', (all) => all.map((canvas) => canvas.toDataURL()));
  assert.deepEqual(page.failures, []);
  await page.close();
  return { cells, pictures };
}

function differencesOf({ differences }) {
  return differences.map((each) => [each.kind, each.name, each.old, each.new]);
}

/** The differences of a frame's one change. */
function onlyChange({ changes }) {
  assert.equal(changes.length, 1, JSON.stringify(changes));
  return differencesOf(changes[0]);
}

const numbers = (first, count) => Array.from({ length: count }, (_, index) => first + index);

test('a wrong uniform', async () => {
  const trace = await recordWithStatement('if (tick === 25) tint.matrix[6] = 0.5;');
  const { frames, frame_details: [details], text, drawn_frames: drawn } = await findings(trace);
  assert.deepEqual([frames, drawn], [[25], 1]);
  assert.deepEqual(onlyChange(details), [['uniform', 'm[6]', '1', '0.5']]);
  assert.match(text, /^ {2}frame 25, draw \d of program pixi-shader-\d: m\[6\] was 1, is 0\.5$/m);

  const { cells, pictures } = await readPage(trace);
  assert.deepEqual([cells, new Set(pictures).size], [['m[6]', '1', '0.5'], 3]);
});

test('a sprite that is missing from a batch for four frames', async () => {
  const trace = await recordWithStatement('if (tick >= 30) scenery.children[1].visible = tick >= 34;');
  const { frames, frame_details: details, text, drawn_frames: drawn } = await findings(trace);
  assert.deepEqual([frames, drawn], [numbers(30, 4), 4]);
  for (const frame of details) {
    assert.deepEqual(onlyChange(frame), [
      ['argument', 'count', '18', '12'],
      ['attribute', 'attribute aVertexPosition of vertex 6 (the first of 6)', '(106, 30)', null],
    ]);
  }
  assert.match(text, /^frames 31-33: the same things differ$/m);
});

test('a sprite that is missing with the draws of its filter', async () => {
  const trace = await recordWithStatement('ball.visible = tick < 20 || tick >= 24;');
  const { frames, frame_details: [{ changes }] } = await findings(trace);
  assert.deepEqual(frames, numbers(20, 4));
  const told = changes.map(({ change, step }) => `${change} ${step}`);
  assert.deepEqual(told, ['lost clear', 'lost draw', 'lost draw']);
});

test('an edited shader', async () => {
  const line = 'vec3 rgb = mix(c.rgb, result.rgb, uAlpha);';
  const edited = line.replace('result.rgb', 'result.bgr');
  const trace = await recordEdited('vendor/pixi.js', line, edited);
  const { frames, frame_details: [details] } = await findings(trace);
  assert.deepEqual(frames, numbers(0, FRAMES));
  const [[kind, name, ...lines], ...others] = onlyChange(details);
  assert.deepEqual([kind, lines, others], ['shader', [`\`${line}\``, `\`${edited}\``], []]);
  assert.match(name, /^fragment shader line \d+$/);
});

test('a swapped texture', async () => {
  const trace = await recordWith('assets/sky.png', () => ellipsePng(48, 20, [255, 90, 90]));
  const { frames, frame_details: [{ changes: [clouds] }] } = await findings(trace);
  assert.deepEqual([frames, clouds.new.draw], [numbers(17, FRAMES - 17), 0]);
  const [[kind, name, before, after], ...others] = differencesOf(clouds);
  assert.deepEqual([kind, name, others], ['texture', 'texture uSamplers[0]', []]);
  assert.match(before, /^48x20 RGBA8 #\w+ \(given in frame 17, call \d+\)$/);
  assert.notEqual(after, before);
  assert.equal(new Set((await readPage(trace)).pictures).size, 5, 'the page shows both textures');
});

test('a changed blend mode', async () => {
  const trace = await recordEdited('pixi.js', 'BLEND_MODES.ADD', 'BLEND_MODES.SCREEN');
  const { frames, frame_details: details } = await findings(trace);
  assert.deepEqual(frames, numbers(14, FRAMES - 14));
  for (const frame of details) {
    assert.deepEqual(onlyChange(frame), [
      ['state', 'BLEND_DST_RGB', 'ONE', 'ONE_MINUS_SRC_COLOR'],
      ['state', 'BLEND_DST_ALPHA', 'ONE', 'ONE_MINUS_SRC_ALPHA'],
    ]);
  }
});

/** Runs in the page: state is set only when a draw or a clear needs it, and in another order. */
function deferState(gl) {
  const waiting = new Map();
  gl.createBuffer();
  for (const name of ['viewport', 'clearColor', 'blendFunc']) {
    const original = gl[name].bind(gl);
    gl[name] = (...args) => waiting.set(name, () => original(...args));
  }
  for (const name of ['clear', 'drawElements', 'drawArrays']) {
    const original = gl[name].bind(gl);
    gl[name] = (...args) => {
      [...waiting.values()].reverse().forEach((setState) => setState());
      waiting.clear();
      original(...args);
    };
  }
}

test('a refactor that only reorders state calls', async () => {
  const start = 'document.body.append(app.view);';
  const trace = await recordEdited('pixi.js', start, `${start}\n(${deferState})(app.renderer.gl);`);
  const verdict = /^first difference[^]*\nno picture differs in 40 frames: their draws get the same state and data\n$/;
  await expectRun(['diff', good, trace], 1, verdict);
  await expectRun(['diff', good, trace, '--pictures-only'], 0, verdict);
});
