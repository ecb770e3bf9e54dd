import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { glreelJson, scratchFolder, scratchPath } from '../browser/support/program.js';
import { expectRun } from '../support/expect.js';

const SOURCES = {
  'lit.vert': `attribute vec4 position;
attribute vec2 uv;
uniform mat4 mvp;
varying vec2 place;
varying vec4 unread;
void main() { place = uv; unread = sin(position); gl_Position = mvp * position; }
`,
  'lit.frag': `precision mediump float;
uniform sampler2D image;
uniform vec4 tint;
varying vec2 place;
void main() {
#ifdef PLAIN
  gl_FragColor = vec4(PLAIN);
#else
  gl_FragColor = texture2D(image, place) * tint;
#endif
}
`,
  'edges.frag': `#extension GL_OES_standard_derivatives : enable
precision mediump float;
varying vec2 place;
void main() {
  float width = fwidth(place.x);
  gl_FragColor = vec4(gl_FrontFacing ? width : place.y);
}
`,
  'long.frag': `precision mediump float;
varying vec4 v;
void main() { vec4 r = v; for (int i = 0; i < 50; i++) r = r * r + v; gl_FragColor = r; }
`,
  'broken.frag': 'void main() {\n  gl_FragColor = missing;\n}\n',
  'stray.frag': 'varying lowp vec4 other;\nvoid main() { gl_FragColor = other; }\n',
  'empty.glsl': 'void main() {}\n',
};

const folder = scratchFolder(SOURCES);
const file = (name) => path.join(folder, name);
const arb = (status, ...args) => expectRun(['arb', ...args], status);

test('one shader goes to standard output, with bindings and counts', async () => {
  const { stdout, stderr } = await arb(0, file('lit.frag'));
  assert.equal(stderr, '');
  assert.equal(stdout, `!!ARBfp1.0
#profile arbfp1
#program main
#var sampler2D image :  : texunit 0 : -1 : 1
#var float4 tint :  : c[0] : -1 : 1
#var float2 place : $vin.TEX0 : TEX0 : -1 : 1
PARAM c[1] = { program.local[0] };
TEMP R0;
TEX R0, fragment.texcoord[0], texture[0], 2D;
MUL result.color, R0, c[0];
END
# 2 instructions, 1 R-regs
`);
});

test("cgc's spellings work", async () => {
  const output = scratchPath('out');
  const common = ['-ogles', '-quiet', '-entry', 'main', '-profile'];
  const limits = ['-po', 'NumTemps=0,MaxLocalParams=0'];
  await arb(0, ...common, 'arbfp1', ...limits, '-DPLAIN=0.25', '-o', output, file('lit.frag'));
  assert.match(readFileSync(output, 'utf8'), /\{ 0\.25 \}.*# 1 instructions, 0 R-regs\n$/s);
  assert.match((await arb(0, ...common, 'arbvp1', file('empty.glsl'))).stdout, /^!!ARBvp1\.0/);
  assert.match((await arb(0, ...common, 'arbfp1', file('empty.glsl'))).stdout, /^!!ARBfp1\.0/);
  assert.match((await arb(2, ...common, 'arbvp1', file('lit.frag'))).stderr, /needs a vertex shader/);
});

test('a pair of files is linked, and JSON has the bindings and counts', async () => {
  const output = scratchPath('out');
  const { programs, summary } = await glreelJson('arb', file('lit.vert'), file('lit.frag'), '-o', output);
  const [{ status, vertex, fragment }] = programs;
  assert.equal(status, 'fits');
  assert.deepEqual(vertex.bindings, [
    { kind: 'attribute', name: 'position', type: 'vec4', index: 0, element: 0, count: 1 },
    { kind: 'attribute', name: 'uv', type: 'vec2', index: 1, element: 0, count: 1 },
    { kind: 'uniform', name: 'mvp', type: 'mat4', index: 0, element: 0, count: 1, by_rows: false },
    { kind: 'varying', name: 'place', type: 'vec2', index: 0, element: 0, count: 1, lanes: 'xy' },
  ]);
  const { alu, texture, indirections, temporaries, parameters } = fragment.counts;
  assert.deepEqual([alu, texture, indirections, temporaries, parameters], [1, 1, 1, 1, 1]);
  assert.deepEqual(summary.vertex.opcodes, { MAD: 3, MOV: 1, MUL: 1 });
  assert.deepEqual(readdirSync(output).sort(), ['lit.arbfp', 'lit.arbvp']);
  assert.equal(readFileSync(path.join(output, vertex.file), 'utf8'), vertex.assembly);
});

test('what ARB lacks is refused line by line, or substituted on request', async () => {
  const output = scratchPath('edges.fp');
  const refused = await arb(1, file('edges.frag'), '-o', output);
  assert.match(refused.stderr, /edges\.frag:5:17: error: fwidth: ARB has no derivatives/);
  assert.match(refused.stderr, /edges\.frag:6:23: error: gl_FrontFacing.*--approximate/s);
  assert.equal(existsSync(output), false);

  const { stdout, stderr } = await arb(0, file('edges.frag'), '--approximate');
  assert.match(stderr, /:5:17: approximated: fwidth: taken as 0.*:6:23: approximated: gl_FrontFacing/s);
  assert.match(stdout, /#approximated line 5: fwidth.*# 1 instructions/s);
  assert.match((await arb(1, file('long.frag'), '--max-unroll', 49)).stderr, /:3:27: error: loop: .* 49 /);
});

test('a limit is a note until the user asks for it', async () => {
  const figures = /past the minimum limits: 50 ALU instructions \(limit 48\)/;
  assert.match((await arb(0, file('long.frag'))).stderr, figures);
  const failed = await arb(1, file('long.frag'), '--limits', 'minimum');
  assert.match(failed.stderr, figures);
  assert.equal(failed.stdout, '');
  await arb(0, file('long.frag'), '--limits', 'minimum', '-po', 'alu=50');
  await arb(0, file('long.frag'), '-po', 'NumTemps=1');
  await arb(1, file('long.frag'), '-po', 'NumMathInstructionSlots=49');

  const { limits, programs, summary } = await glreelJson('arb', file('long.frag'), '--limits', 'driver');
  assert.deepEqual([limits, programs[0].status, programs[0].fragment.exceeded], ['driver', 'compiled', []]);
  assert.ok(summary.fragment.limits.alu > 50);
});

test('a folder gives a table', async () => {
  const { stdout } = await arb(1, folder, '-profile', 'arbfp1');
  assert.match(stdout, /blocked .*edges\.frag\n +\S+edges\.frag:5:17: fwidth/);
  assert.match(stdout, /invalid .*broken\.frag\n +\S+broken\.frag:2: /);
  assert.match(stdout, /Compile +4\nFit the specifications' minimums +3\nBlocked +1\nInvalid +1\n/);
  assert.match(stdout, /ALU instructions +50 +48 +1\n.*MAD 50/s);
});

test('bad input gets its place and cause', async () => {
  assert.match((await arb(1, file('broken.frag'))).stderr, /broken\.frag:2:18: error: .*missing/);
  assert.match((await arb(1, file('lit.vert'), file('stray.frag'))).stderr, /do not link: .*other/);
  assert.match((await arb(2, file('absent.frag'))).stderr, /absent\.frag/);
  assert.match((await arb(2, file('lit.frag'), '-o', file('lit.frag'))).stderr, /names the input/);
  assert.equal(readFileSync(file('lit.frag'), 'utf8'), SOURCES['lit.frag']);
  const wrong = [['-po', 'alu'], ['-po', 'alu=-1'], ['-po', 'x=1'], ['--limits', 'x'], ['-profile', 'fp40']];
  for (const options of [...wrong, ['-D', '1x'], ['-D', 'GL_ES=0']]) {
    assert.match((await arb(2, file('lit.frag'), ...options)).stderr, new RegExp(`${options[0]} takes`));
  }
});
