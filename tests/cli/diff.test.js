// `glreel diff` on traces that are written by hand. tests/browser/regressions.test.js has a real game.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { runGlreel } from '../browser/support/program.js';
import { expectRun } from '../support/expect.js';
import { opening, shader } from '../support/frames.js';
import { GL, NULL, call, floats, string, tagged } from '../support/records.js';
import { STORED_TRACE, STORED_WEBGL2_TRACE, cutShort, writeTraces } from '../support/traces.js';

const MARKUP = '</script><b>"\u001b[2J';
const FRAMES = 6;

/** Each frame has a point that fills the canvas. `red` gives a frame's uniform, and `comment` is in a shader. */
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

const builds = {
  good: game(),
  again: game(),
  dim: game({ red: () => 0.25 }),
  commented: game({ comment: 'plain' }),
};
const folder = await writeTraces(builds);
const traces = Object.fromEntries(Object.keys(builds).map((name) => [name, path.join(folder, `${name}.reel`)]));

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
