// `glreel diff` on traces that are written by hand. tests/browser/regressions.test.js has a real game.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { sharedChromium } from '../browser/support/chromium.js';
import { runGlreel, scratchPath } from '../browser/support/program.js';
import { expectRefusal, expectRun } from '../support/expect.js';
import { opening, shader } from '../support/frames.js';
import { GL, NULL, call, floats, string, tagged } from '../support/records.js';
import { STORED_TRACE, STORED_WEBGL2_TRACE, cutShort, writeTraces } from '../support/traces.js';
import { faultyDriver } from './check/support.js';

const MARKUP = '</script><b>"\u001b[2J';
const FRAMES = 6;

/** Each frame's point fills the canvas. `red` gives a frame's uniform, and `comment` is in a shader. */
function game({ red = () => 1, comment = MARKUP, frames = FRAMES } = {}) {
  return [
    opening(),
    call('createProgram', 10),
    shader(11, GL.VERTEX_SHADER, 'void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 64.0; }'),
    shader(12, GL.FRAGMENT_SHADER, `uniform lowp vec4 c;\n// ${comment}\nvoid main() { gl_FragColor = c; }`),
    call('attachShader', 10, 11),
    call('attachShader', 10, 12),
    call('linkProgram', 10),
    call('useProgram', 10),
    call('getUniformLocation', 10, string('c'), 13),
    Array.from({ length: frames }, (_, frame) => [
      call('clear', GL.COLOR_BUFFER_BIT),
      call('uniform4fv', 13, tagged(20, floats(red(frame), 0.5, 0, 1))),
      call('drawArrays', GL.POINTS, 0, 1),
      call('present', NULL),
      call('endFrame', 0, 0),
    ]),
  ];
}

const openPage = sharedChromium();
const builds = {
  good: game(),
  again: game(),
  dim: game({ red: () => 0.25 }),
  commented: game({ comment: 'plain' }),
  blinking: game({ red: (frame) => (frame === 2 || frame === 3 ? 0.99 : 1), comment: `x${MARKUP}` }),
  short: game({ frames: 4 }),
  empty: game({ frames: 0 }),
  otherEmpty: game({ frames: 0, comment: 'plain' }),
};
const folder = await writeTraces(builds);
const traces = Object.fromEntries(
  Object.keys(builds).map((name) => [name, path.join(folder, `${name}.reel`)]));

test('names the call, the argument and the place in it', async () => {
  await expectRun(['diff', traces.good, traces.again], 0, /^no difference in \d+ calls and 6 frames\n$/);

  const { stdout } = await expectRun(['diff', traces.good, traces.dim, '--json'], 1, /uniform4fv/);
  const found = JSON.parse(stdout);
  assert.deepEqual([found.same, found.difference, found.argument, found.frame], [false, 'argument', 'v', 0]);
  assert.deepEqual([found.call, found.b.args.v[0]], [found.a.call, 0.25]);
  await expectRun(['diff', traces.good, traces.dim], 1, /element 0 is 1\n[^]*element 0 is 0\.25\n/);

  const edited = await expectRun(['diff', traces.good, traces.commented], 1, /line 2: \/\/ plain\n/);
  assert.ok(!edited.stdout.includes('\u001b'));
});

test('a cut trace is compared as far as it goes, and another file is refused', async () => {
  await expectRun(['diff', traces.good, cutShort(traces.good, 100)], 3, /no difference in the first/);
  await expectRun(['diff', traces.good, import.meta.filename], 2, /test\.js/);
});

test('takes traces of either version', async () => {
  await expectRun(['diff', STORED_WEBGL2_TRACE, STORED_WEBGL2_TRACE], 0, /^no difference/);
  await expectRun(['diff', STORED_WEBGL2_TRACE, STORED_TRACE], 1, /^first difference/);
});

test('context attributes are compared in any order, however deep they are', async () => {
  const deep = Array.from({ length: 100 }).reduce((inner) => ({ inner }), true);
  const cwd = await writeTraces({
    first: opening({ attributes: { alpha: true, depth: false, deep } }),
    reordered: opening({ attributes: { deep, depth: false, alpha: true } }),
    swapped: opening({ attributes: { alpha: false, depth: true, deep } }),
  });
  for (const [other, expected] of [['reordered.reel', 0], ['swapped.reel', 1]]) {
    const { status } = await runGlreel(['diff', 'first.reel', other], { cwd, timeout: 120_000 });
    assert.equal(status, expected, other);
  }
});

async function diffJson(status, ...args) {
  return JSON.parse((await expectRun(['diff', ...args, '--json'], status)).stdout);
}

test('lists the frames that differ, with their changes', async () => {
  const found = await diffJson(1, traces.good, traces.blinking);
  assert.deepEqual([found.frames, found.compared_frames], [[2, 3], FRAMES]);
  const { frame, pixels, draws, changes: [change] } = found.frame_details[1];
  assert.deepEqual([frame, pixels.differing, pixels.largest, draws], [3, 16, 3, { old: 1, new: 1 }]);
  assert.deepEqual([change.change, change.program, change.new], ['changed', '#10', { call: 23, draw: 0 }]);
  assert.deepEqual(change.differences, [
    { kind: 'shader', name: 'fragment shader line 2', old: `\`// ${MARKUP}\``, new: `\`// x${MARKUP}\`` },
    { kind: 'uniform', name: 'c', old: '(1, 0.5, 0, 1)', new: '(0.99, 0.5, 0, 1)' },
  ]);
  const { stdout } = await expectRun(['diff', traces.good, traces.blinking], 1);
  assert.match(stdout, /^pictures differ in 2 of 6 frames: 2-3$/m);
  assert.doesNotMatch(stdout, /(?!\n)\p{Cc}/u);
  assert.deepEqual((await diffJson(0, traces.good, traces.again)).frames, []);
  assert.equal((await diffJson(1, traces.good, traces.blinking, '--no-gl')).frames, null);
});

test('--pictures-only passes when no chosen picture differs beyond the tolerance', async () => {
  const cases = [
    [0, 'commented'],
    [1, 'blinking'],
    [0, 'blinking', '--frames', '0-1,last'],
    [1, 'blinking', '--frames', '3'],
    [0, 'blinking', '--tolerance', '3'],
    [1, 'blinking', '--tolerance', '2'],
    [0, 'blinking', '--tolerance', 'local'],
    [1, 'dim', '--tolerance', 'local'],
    [1, 'short'],
    [1, 'empty'],
    [0, 'short', '--frames', '0-3'],
  ];
  for (const [status, name, ...options] of cases) {
    await expectRun(['diff', traces.good, traces[name], '--pictures-only', ...options], status);
  }
  await expectRun(['diff', traces.good, cutShort(traces.commented, 100), '--pictures-only'], 3, /incomplete/);
  await expectRun(['diff', traces.empty, traces.otherEmpty, '--pictures-only'], 3, /no frame to compare/);
  await expectRun(['diff', traces.good, traces.short, '--frames', '0-3'], 0, /^no difference in .* 4 frames/);
  await expectRefusal(['diff', traces.good, traces.short, '--frames', '6'], /good\.reel/);
  await expectRefusal(['diff', traces.good, traces.dim, '--pictures-only', '--no-gl'], /--no-gl/);
});

/** Runs with --junit and -o. Gives the marks of the cases as a browser parses them, and the page's text. */
async function diffToFiles(args, env) {
  const [junit, html] = [scratchPath('diff.xml'), scratchPath('diff.html')];
  const run = await runGlreel(['diff', ...args, '--junit', junit, '-o', html], { env });
  const page = await openPage(pathToFileURL(html).href);
  await page.waitForSelector('.change, .notice');
  const shown = await page.evaluate((xml) => {
    const cases = new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('testcase');
    const marks = [...cases].map((each) => each.querySelector('failure, error, skipped'));
    return {
      marks: marks.map((mark) => mark?.tagName ?? 'pass'),
      message: marks[1]?.getAttribute('message'),
      details: marks[1]?.textContent,
      text: document.querySelector('.page').textContent,
    };
  }, readFileSync(junit, 'utf8'));
  assert.deepEqual(page.failures, []);
  await page.close();
  return { ...run, ...shown };
}

test('writes JUnit and a page, in which the text of a trace stays text', async () => {
  const failed = await diffToFiles([traces.good, traces.blinking]);
  assert.deepEqual([failed.status, failed.marks], [1, ['failure', 'failure']]);
  assert.equal(failed.message, 'pictures differ in 2 of 6 frames: 2-3');
  assert.match(failed.details, /frame 2, draw 0 of program #10: fragment shader line 2 was `\/\/ <\/script><b>/);
  assert.ok(failed.text.includes(`// x${MARKUP}`));

  const passed = await diffToFiles([traces.good, traces.commented, '--pictures-only']);
  assert.deepEqual([passed.status, passed.marks], [0, ['pass', 'pass']]);
  assert.match(passed.text, /passed.*no picture differs in 6 frames/);
});

test('no output replaces a trace or the other output', async () => {
  const file = scratchPath('both');
  await expectRefusal(['diff', traces.good, traces.dim, '-o', traces.dim], /is a recording/);
  await expectRefusal(['diff', traces.good, traces.dim, '--junit', traces.good], /is a recording/);
  await expectRefusal(['diff', traces.good, traces.dim, '--junit', file, '-o', file], /same file/);
  assert.ok(!existsSync(file));
});

test('a driver that crashes, hangs or is absent is named in every output', async () => {
  const library = faultyDriver();
  const args = [traces.good, traces.dim, '--pictures-only', '--egl', library, '--gles', library];
  const crashed = await diffToFiles([...args, '--json'], { FAULT: 'crash' });
  const place = /good\.reel: the replay was ended by signal 11 .* in frame 0, call \d+ \(drawArrays\)/;
  assert.deepEqual([crashed.status, crashed.marks], [1, ['pass', 'error']]);
  assert.match(crashed.stdout, /"frames": null,\n {2}"obstacle": ".*signal 11.*"\n}\n$/);
  [crashed.stderr, crashed.message, crashed.text].forEach((text) => assert.match(text, place));

  const hung = await runGlreel(['diff', ...args, '--timeout', 1], { env: { FAULT: 'hang' } });
  assert.equal(hung.status, 1);
  assert.match(hung.stderr, /the time limit of 1 s ran out/);

  const absent = ['--egl', scratchPath('none.so')];
  await expectRun(['diff', traces.good, traces.dim, ...absent], 1, /^first difference[^]*pictures were not compared/);
  await expectRun(['diff', traces.good, traces.dim, '--pictures-only', ...absent], 2, /cannot load EGL/);
  await expectRun(['diff', traces.good, traces.again, ...absent], 0);
});
