// Shader files as people keep them: includes, macros, preludes, and the files of Shadertoy and ISF.
import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { glreel, glreelJson, scratchFolder } from '../browser/support/program.js';
import { expectRun } from '../support/expect.js';

const PRECISION = 'precision mediump float;\n';
const MAIN = 'void main() { gl_FragColor = vec4(VALUE); }\n';
const EDGE = '// An edge.\nfloat edge(float x) {\n  return fwidth(x);\n}\n';
const USES_EDGE = `#extension GL_OES_standard_derivatives : enable
${PRECISION}#include "lib/all.glsl"
void main() { gl_FragColor = vec4(edge(gl_FragCoord.x)); }
`;

/** Writes the files, and gives a function from their names to their paths. */
function project(files) {
  const folder = scratchFolder(files);
  return (name = '') => path.join(folder, name);
}

const report = async (...args) => JSON.parse((await glreel('shaders', ...args, '--json')).stdout);
const onlyShader = async (...args) => (await report(...args)).shaders[0];
const assemblyOf = async (...args) => (await expectRun(['arb', ...args], 0)).stdout;

/** The constant that a shader like MAIN writes. */
const valueOf = async (...args) => Number(/\{ ([\d.]+)/.exec(await assemblyOf(...args))[1]);

test('evidence, the gate and obstacles name the included file and its line', async () => {
  const file = project({
    'a.frag': USES_EDGE,
    'lib/all.glsl': '\n#include "../lib/./math/edge.glsl"',
    'lib/math/edge.glsl': EDGE,
  });
  const edge = file('lib/math/edge.glsl');
  assert.deepEqual((await onlyShader(file('a.frag'))).require_lines, [
    { name: 'derivatives', path: edge, line: 3, column: 10, what: 'fwidth' },
    { name: 'fragcoord', line: 4, column: 40, what: 'gl_FragCoord' },
  ]);
  const { stdout } = await expectRun(['shaders', file('a.frag'), '--allow', 'fragcoord'], 1);
  assert.match(stdout, /derivatives +\S+edge\.glsl:3 \(fwidth\)\n +fragcoord +line 4 /);
  assert.match(stdout, /edge\.glsl:3:10: error: fwidth needs derivatives.*\n +as part of \S+a\.frag\n/);

  const refused = await expectRun(['arb', file('a.frag'), '--json'], 1);
  assert.match(refused.stderr, /edge\.glsl:3:10: error: fwidth.*\n +return fwidth\(x\);\n +\^\n/);
  assert.match(refused.stderr, /included from \S+all\.glsl:2\n +included from \S+a\.frag:3\n/);
  const [obstacle] = JSON.parse(refused.stdout).programs[0].fragment.obstacles;
  assert.deepEqual([obstacle.path, obstacle.line], [edge, 3]);
  await expectRun(['arb', file()], 1, /\n +\S+edge\.glsl:3:10: fwidth/);
  assert.match(await assemblyOf(file('a.frag'), '--approximate'), /#approximated line 3 of \S+edge\.glsl: /);
});

test('quotes look beside the includer first, and angles in -I first', async () => {
  const file = project({
    'quoted.frag': `#include "value.glsl"\n${MAIN}`,
    'angled.frag': `#include <value.glsl>\n${MAIN}`,
    'chunk.frag': `#include <deep\\chunk>;\n${MAIN}`,
    'value.glsl': '#define VALUE 0.25',
    'one/value.glsl': '#define VALUE 0.5',
    'two/value.glsl': '#define VALUE 0.75',
    'two/deep/chunk.glsl': '#include "../value.glsl"',
  });
  const folders = ['-I', file('one'), `-I${file('two')}`];
  assert.equal(await valueOf(file('quoted.frag'), ...folders), 0.25);
  assert.equal(await valueOf(file('angled.frag'), ...folders), 0.5);
  assert.equal(await valueOf(file('angled.frag')), 0.25);
  assert.equal(await valueOf(file('chunk.frag'), ...folders), 0.75);
  await expectRun(['arb', file('chunk.frag')], 1, /chunk\.frag:1:10: error: cannot find 'deep\\chunk'.* -I/);
});

test('-D chooses an include, the last one counts, and other includes are not opened', async () => {
  const file = project({
    'a.frag': `#version 100
/* #include "absent" */
#if LEVEL == 1
  #include "low.glsl"
#elif LEVEL == 2
  #define VALUE HALF(0.25)
#else
  #include "absent"
#endif
${MAIN}`,
    'low.glsl': '#define VALUE 0.25\n',
  });
  assert.equal(await valueOf(file('a.frag'), '-DLEVEL'), 0.25);
  assert.equal(await valueOf(file('a.frag'), '-DLEVEL', '-D', 'LEVEL=2', '-DHALF(x)=x/2.0'), 0.125);
  assert.equal((await onlyShader(file('a.frag'), '-DLEVEL=3')).error.line, 8);
  await expectRun(['shaders', file('a.frag'), '-D', '1x'], 2, /-D takes NAME/);
});

test('guards and #pragma once hold under any name, and end cycles', async () => {
  const file = project({
    'a.frag': `${PRECISION}#include "once.glsl"\n#include "link.glsl"\n#include "guarded.glsl"
#define VALUE once() + guarded() + float(__LINE__)\n${MAIN}`,
    'once.glsl': '#pragma once\n#include "guarded.glsl"\nfloat once() { return 0.25; }\n',
    'guarded.glsl': `#ifndef GUARDED\n#define GUARDED\n#include "once.glsl"\n#include "guarded.glsl"
float guarded() { return float(__LINE__) * 10.0; }\n#endif\n`,
  });
  symlinkSync('once.glsl', file('link.glsl'));
  assert.equal(await valueOf(file('a.frag')), 56.25);

  const { file: name } = await onlyShader(file('a.frag'), '-o', file('out'));
  assert.equal(await valueOf(file(`out/${name}`)), 56.25);
  assert.equal(readFileSync(file(`out/${name}`), 'utf8').match(/float guarded/g).length, 1);
});

test('a mistake in or about an include is named with its place', async () => {
  const chain = (name, count, text) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, i) => [`${name}${i}`, text(`#include "${name}${i + 1}"\n`)]),
    );
  const file = project({
    self: '\n#include "self"\n',
    ...chain('deep', 70, (line) => line),
    ...chain('wide', 30, (line) => line + line),
    wide30: '',
    large: `${'float a;'.padEnd(1 << 20)}\n`,
    blank: `//${' '.repeat(1 << 22)}\n`,
    open: '\n#if 1\n',
    close: '#endif\n',
    comment: '/* never closed',
    binary: Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0xff]),
    twice: '\n\nvoid f() {}\n',
    ...Object.fromEntries(
      Object.entries({
        self: '#include "self"',
        deep: '#include "deep0"',
        wide: '#include "wide0"',
        large: '#include "large"\n'.repeat(17),
        blank: '#include "blank"\n'.repeat(17),
        open: '#include "open"\n#endif',
        close: '#if 1\n#include "close"',
        comment: '#include "comment"\n/* */',
        binary: '#include "binary"',
        twice: '#include "twice"\nvoid f() {}',
        folder: '#include "."',
        bare: '#include twice',
        unclosed: '#include <twice',
      }).map(([name, text]) => [`${name}.frag`, `${text}\nvoid main() {}\n`]),
    ),
  });
  const errors = new Map(
    (await report(file())).shaders.map(({ name, error }) => [
      path.basename(name, '.frag'),
      `${path.basename(error.path ?? name)}:${error.line}: ${error.message}`,
    ]),
  );
  const expected = {
    self: /^self:2: \S+self includes itself without end/,
    deep: /^deep63:1: includes nest deeper than the limit of 64/,
    wide: /^wide\d+:\d: there are more includes than the limit of 100000/,
    large: /^large\.frag:16: .* larger than the limit of 16 MiB/,
    blank: /^blank\.frag:16: includes read more than the limit of 64 MiB/,
    open: /^open:2: this conditional has no #endif/,
    close: /^close:1: #endif without #if/,
    comment: /^comment:1: this comment has no closing/,
    binary: /^binary\.frag:1: \S+binary: not text/,
    twice: /^twice\.frag:2: 'f' is already defined on line 3 of \S+twice$/,
    folder: /^folder\.frag:1: cannot find '\.'/,
    bare: /^bare\.frag:1: #include takes "FILE" or <FILE>/,
    unclosed: /^unclosed\.frag:1: .* a closing >/,
  };
  for (const [name, pattern] of Object.entries(expected)) {
    assert.match(errors.get(name), pattern);
  }
});

test('preludes go after #version, in order, and to the stage that their name gives', async () => {
  const file = project({
    'a.frag': '// Tinted.\n#version 100\nvoid main() { gl_FragColor = tint * gl_FragCoord; }\n',
    'a.vert': 'void main() { gl_Position = position * tint; }\n',
    'host/precision.glsl': `#version 100\n${PRECISION}`,
    'host/uniforms.glsl': 'uniform vec4 tint;',
    'host/inputs.vert': 'attribute vec4 position;\n',
  });
  const names = ['precision.glsl', 'uniforms.glsl', 'inputs.vert'];
  const preludes = names.flatMap((name) => ['--prelude', file(`host/${name}`)]);
  const { shaders, passed_over: passedOver } = await glreelJson('shaders', file(), ...preludes);
  assert.deepEqual(shaders.map(({ valid }) => valid), [true, true]);
  assert.deepEqual(shaders[0].require_lines, [
    { name: 'fragcoord', line: 3, column: 37, what: 'gl_FragCoord' },
  ]);
  assert.equal(passedOver.by_reason.prelude, 3);
  assert.equal((await glreelJson('arb', file(), ...preludes)).programs[0].status, 'fits');

  const { error } = await onlyShader(file('a.frag'), '--prelude', file('host/uniforms.glsl'));
  assert.deepEqual([error.path, error.line], [file('host/uniforms.glsl'), 1]);
  await expectRun(['shaders', file(), '--prelude', file('absent')], 2, /the prelude \S+absent: cannot open/);
});

test('main and the stage may come from a prelude or an include', async () => {
  const file = project({
    'effects/fade.glsl': 'vec4 effect() { return vec4(0.25); }\n',
    'host.glsl': `${PRECISION}vec4 effect();\nvoid main() { gl_FragColor = effect(); }\n`,
    'variants/half.glsl': '#define VALUE 0.5\n#include "../body"\n',
    body: MAIN,
  });
  assert.equal((await onlyShader(file('effects'), '--prelude', file('host.glsl'))).valid, true);
  assert.equal((await onlyShader(file('variants'))).stage, 'fragment');
});

test('includes and preludes that were saved in other ways read like clean ones', async () => {
  const ways = {
    clean: (text) => text,
    bom: (text) => `\uFEFF${text}`,
    crlf: (text) => text.replaceAll('\n', '\r\n'),
    cr: (text) => text.replaceAll('\n', '\r'),
    utf16: (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    utf16be: (text) => Buffer.from(text, 'utf16le').swap16(),
  };
  for (const [name, save] of Object.entries(ways)) {
    const file = project({
      'a.frag': save(USES_EDGE.replace('gl_FragCoord.x', 'place')),
      'lib/all.glsl': save(EDGE),
      'host.glsl': save('#define TYPE \\\n  lowp float\nvarying TYPE place;\n'),
    });
    const { require_lines: lines } = await onlyShader(file('a.frag'), '--prelude', file('host.glsl'));
    assert.deepEqual(lines.map(({ line, column }) => [line, column]), [[3, 10]], name);
  }
});

test('files that are passed over are counted by reason', async () => {
  const file = project({
    'a.frag': 'void main() {}\n',
    'lib/header.frag': '// Not for main.\nfloat f();\n',
    'lib/header.glsl': '#include "absent"\n',
    'lib/port.hlsl': '#define A\nfloat4 main() { discard; }\n',
    'lib/lines.geom.glsl': 'void main() {}\n',
    'notes.md': 'Notes\n',
    'package.json': '{"name": "shaders"}',
  });
  const counts = { no_main: 2, prelude: 0, other_stage: 1, other_language: 1, too_large: 0, not_glsl: 2 };
  for (const command of ['shaders', 'arb']) {
    const { passed_over: passedOver } = await glreelJson(command, file());
    assert.equal(passedOver.count, 6);
    assert.deepEqual(passedOver.by_reason, counts);
    assert.deepEqual(passedOver.files[0], { path: file('lib/header.frag'), reason: 'no_main' });
    await expectRun([command, file()], 0, /over 6 of 7 files:\n +2 GLSL with no main \(\S+header\.frag, /);
  }
  await expectRun(['shaders', file('lib')], 2, /holds no shader .*passed over: 2 GLSL with no main, 1 of a/);
});

const toy = (body, head = '') => `${head}void mainImage(out vec4 color, in vec2 place) {\n  ${body}\n}\n`;

test("Shadertoy's mainImage gets its uniforms, its fetches and the kinds of its channels", async () => {
  const file = project({
    'toy.glsl': toy(`vec2 uv = round(place) / iResolution.xy;
  color = texture(iChannel1, vec3(uv, iTime)) + texture(iChannel0, uv) + texture(iChannel2, iMouse.xyz);`),
    'lod.txt': toy('color = textureLod(iChannel0, place, dFdx(place.x));'),
  });
  const { fragment } = (await glreelJson('arb', file('toy.glsl'))).programs[0];
  assert.deepEqual(fragment.bindings.map(({ type, name }) => `${type} ${name}`).sort(), [
    'float iTime',
    'sampler2D iChannel0',
    'samplerCube iChannel1',
    'samplerCube iChannel2',
    'vec3 iResolution',
    'vec4 iMouse',
  ]);
  const shader = await onlyShader(file('lod.txt'));
  assert.equal(shader.host, 'shadertoy');
  assert.deepEqual(shader.require_lines.map(({ name, path: where, line }) => [name, where ?? line]), [
    ['derivatives', 2],
    ['samplelod', 2],
    ['fragcoord', '<shadertoy main>'],
  ]);
});

test('the functions that stand in for those of GLSL ES 3.00 give its values', async () => {
  const cases = {
    'round(1.6)': 2,
    '-trunc(-1.6)': 1,
    'sinh(0.5)': Math.sinh(0.5),
    'cosh(0.5)': Math.cosh(0.5),
    'tanh(0.5)': Math.tanh(0.5),
  };
  for (const [call, value] of Object.entries(cases)) {
    const file = project({ 'toy.frag': toy(`color = vec4(${call});`) });
    assert.ok(Math.abs((await valueOf(file('toy.frag'))) - value) < 1e-5, call);
  }
});

test('Shadertoy supplies only what the file, its Common tab and the preludes lack', async () => {
  const own = `#if HW_PERFORMANCE == 1
uniform float a, iTime;
float round(float x) { return x; }
#endif
#define texture(s, p) vec4(0.5)
`;
  const file = project({
    'own.frag': toy('color = texture(iChannel0, place) * round(iTime);', own),
    'whole.frag': `${PRECISION}${toy('')}void main() { mainImage(gl_FragColor, vec2(0)); }\n`,
    'tabs/Common.glsl': '#define ON 1\nfloat pulse() { return sin(iTime); }\n',
    'tabs/Buffer A.glsl': toy('color = vec4(pulse());', '#if ON\n#endif\n'),
    'tabs/Image.glsl': toy('color = vec4(pulse(), place, 1.0);', '#include "Common.glsl"\n'),
  });
  const { shaders } = await glreelJson('shaders', file());
  const hosts = shaders.map(({ valid, host }) => valid && host);
  assert.deepEqual(hosts, ['shadertoy', 'shadertoy', 'shadertoy', null]);
});

test('a Shadertoy shader that needs GLSL ES 3.00 is classified, and told from an invalid one', async () => {
  const file = project({
    'new.frag': toy('color = vec4(0);\n  color.x = float(iFrame % 2) + texture(iChannel0, place).x;'),
    'wrong.frag': toy('color.x = float(iFrame % 2);\n  color.y = missing;'),
  });
  const newer = await onlyShader(file('new.frag'));
  assert.deepEqual([newer.version, newer.valid, newer.error], [300, true, null]);
  await expectRun(['shaders', file('new.frag')], 0, /integers +line 3 \(%\)/);
  await expectRun(['shaders', file('wrong.frag')], 1, /wrong\.frag:3:13: error: 'missing' is not declared/);
});

test('an ISF pair gets the uniforms that its header lists', async () => {
  const header = {
    INPUTS: [
      { NAME: 'picture', TYPE: 'image' },
      { NAME: 'shift', TYPE: 'point2D' },
      { NAME: 'mode', TYPE: 'long' },
    ],
    PASSES: [{ TARGET: 'last' }, { TARGET: 'last' }, {}],
  };
  const file = project({
    'echo.fs': `/*${JSON.stringify(header)}*/\nvarying vec2 moved;
void main() { gl_FragColor = mode == PASSINDEX ? IMG_PIXEL(picture, moved) : IMG_THIS_PIXEL(last); }\n`,
    'echo.vs': 'varying vec2 moved;\nvoid main() { isf_vertShaderInit(); moved = shift * RENDERSIZE; }\n',
    'bad/broken.fs': '/*{ "INPUTS": [ }*/\nvoid main() {}\n',
  });
  const [{ vertex, fragment }] = (await glreelJson('arb', file('echo.vs'), file('echo.fs'))).programs;
  const uniforms = ({ bindings }) =>
    bindings
      .filter(({ kind }) => ['uniform', 'sampler'].includes(kind))
      .map(({ type, name }) => `${type} ${name}`)
      .sort();
  assert.deepEqual(uniforms(vertex), ['vec2 RENDERSIZE', 'vec2 shift']);
  assert.deepEqual(uniforms(fragment), [
    'int PASSINDEX',
    'int mode',
    'sampler2D last',
    'sampler2D picture',
    'vec2 _picture_imgSize',
  ]);
  await expectRun(['shaders', file('bad')], 1, /broken\.fs:1:1: error: the ISF header is not valid JSON/);
});
