// The command. tests/tools/analysis has the scenes for each figure and finding.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import { useNewProgram } from '../browser/support/inspection.js';
import { countColours, readPng } from '../browser/support/pictures.js';
import { GLREEL, ROOT, glreel, glreelJson, scratchFolder } from '../browser/support/program.js';
import { expectRefusal, expectRun } from '../support/expect.js';
import { cutShort, storedCapture } from '../support/traces.js';

const FRAMES = 6;
const PIXELS = 16 * 16;
const work = scratchFolder();
const trace = path.join(work, 'page.reel');

/** Runs in the page. Frame N covers the left half N + 1 times, back to front, with two redundant binds. */
async function drawLayers(frames) {
  const gl = document.querySelector('canvas').getContext('webgl', { antialias: false });
  const program = useNewProgram(
    gl,
    'attribute vec2 p; uniform float z; void main() { gl_Position = vec4(p, z, 1); }',
    'void main() { gl_FragColor = vec4(1); }',
  );
  const depth = gl.getUniformLocation(program, 'z');
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 0, -1, -1, 1, 0, 1), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  gl.enable(gl.DEPTH_TEST);
  for (let frame = 0; frame < frames; frame++) {
    await new Promise(requestAnimationFrame);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.useProgram(program);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    for (let layer = 0; layer <= frame; layer++) {
      gl.uniform1f(depth, 0.9 - 0.1 * layer - 0.01 * frame);
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }
  }
}

before(async () => {
  const script = `${useNewProgram}; (${drawLayers})(${FRAMES});`;
  const page = `<canvas width=16 height=16></canvas><script>${script}</script>`;
  const site = scratchFolder({ 'index.html': page });
  await expectRun(['record', site, '-o', trace, '--headless', '--port', 0, '--frames', FRAMES], 0);
});

test('every frame is counted, and an even spread of them is measured', async () => {
  const result = await glreelJson('analyze', trace, '--measure', 2);
  const { calls } = await glreelJson('info', trace);
  assert.deepEqual([result.calls, result.draws, result.redundant_calls], [calls, 21, 2 * FRAMES]);
  assert.equal(result.bindings.redundant_calls, 2 * FRAMES);
  assert.deepEqual(result.timeline.map(({ draws }) => draws), [1, 2, 3, 4, 5, 6]);
  const layers = result.measurements.map(({ frame, targets }) => [frame, targets[0].overdraw]);
  assert.deepEqual(layers, [[2, 3], [5, 6]]);
  assert.equal(result.figures.written, (9 * PIXELS) / 2);
  const [program] = result.programs;
  assert.deepEqual([program.draws, program.measured_draws, program.figures], [21, 9, result.figures]);
  assert.equal(result.findings.opaque_order, 2 + 5);
});

test('--frames chooses frames, findings name their calls, and --png writes heat maps', async () => {
  const folder = path.join(work, 'heat');
  const result = await glreelJson('analyze', trace, '--frames', 1, '--png', folder);
  const { records } = await glreelJson('dump', trace, '--frames', 1, '--function', 'drawArrays');
  assert.deepEqual([result.frames, result.calls, result.draws, result.bindings.calls], [1, 7, 2, 7]);
  const [{ kind, calls, earlier_calls: earlier, amount }] = result.measurements[0].findings;
  assert.deepEqual([kind, amount], ['opaque_order', PIXELS / 2]);
  assert.deepEqual([...earlier, ...calls], records.map(({ call }) => call));

  assert.deepEqual(readdirSync(folder), ['frame-000001-overdraw-0.png']);
  const heatMap = readPng(path.join(folder, 'frame-000001-overdraw-0.png'));
  assert.equal(countColours(heatMap), 2);
  assert.deepEqual([...heatMap.data.subarray(-4)], [0, 0, 0, 255]);

  const { stdout } = await glreel('analyze', trace, '--frames', 1);
  assert.match(stdout, /Written +256 fragments/);
  assert.match(stdout, /canvas +16x16 +2\.00 layers on 50% of it/);
  assert.match(stdout, new RegExp(`back to front: 1 draw\n[^]*Call ${calls[0]} \\(after ${earlier[0]}\\)`));
  assert.match(stdout, /redundant +2 /);
});

test('--measure 0 needs no driver, and claims no figure or finding', async () => {
  const noDriver = ['--egl', path.join(work, 'libEGL.so')];
  const result = await glreelJson('analyze', trace, '--measure', 0, ...noDriver);
  assert.deepEqual([result.draws, result.figures, result.findings.coplanar], [21, null, null]);
  await expectRefusal(['analyze', trace, '--json', ...noDriver], /--measure 0.*cannot load EGL/);
});

test('a cut trace and a capture that lacks data exit with 3, and bad input with 2', async () => {
  for (const file of [cutShort(trace, 70), storedCapture('textures.json')]) {
    const { status, stdout } = await glreel('analyze', file, '--json');
    assert.deepEqual([status, JSON.parse(stdout).complete], [3, false]);
    assert.ok(JSON.parse(stdout).draws > 0);
  }
  for (const [args, message] of [
    [[trace, '--frames', FRAMES], /the trace has frames 0-5/],
    [[trace, '--measure', -1], /--measure/],
    [[trace, '--png', trace], /page\.reel/],
    [[import.meta.filename], /not a glreel trace/],
  ]) {
    await expectRefusal(['analyze', ...args], message);
  }
});

test('the example times every kind of branch, and its shaders have the kinds that it claims', async () => {
  const script = path.join(ROOT, 'tools/examples/branches/measure.py');
  const recording = path.join(work, 'branches.reel');
  const table = execFileSync(script, [GLREEL, '--frames', 1, '-o', recording], { stdio: 'pipe' }).toString();
  for (const branch of ['static', 'uniform', 'divergent', 'flattened']) {
    assert.match(table, new RegExp(`^\\| ${branch} \\| [\\d.]+ \\| [\\d.]+ \\|`, 'm'));
  }
  const { shaders } = await glreelJson('shaders', recording);
  const branches = shaders.flatMap((shader) => shader.branches).map((each) => `${each.kind} ${each.fetches}`);
  assert.deepEqual(new Set(branches), new Set(['static 20', 'uniform 20', 'divergent 20']));
});
