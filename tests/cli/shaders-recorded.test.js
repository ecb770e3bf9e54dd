import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { ROOT, glreel, glreelJson, scratchFolder } from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';
import { cutShort } from '../support/traces.js';

// Chromium does not offer EXT_shader_texture_lod on llvmpipe.
const openPage = sharedChromium({ renderer: 'swiftshader' });
const sample = (name) => readFileSync(path.join(ROOT, 'tests/tools/shaders/samples', name), 'utf8');

const SOURCES = {
  vertex: 'varying vec3 vs_TEXCOORD0;\r\nvoid main() { gl_Position = vec4(0); } // größer\r\n',
  lod: sample('hlslcc_lod.frag'),
  invalid: sample('invalid_index.vert'),
};

// Runs in the page.
function drawOnce(sources) {
  const gl = document.createElement('canvas').getContext('webgl');
  const compile = (type, source) => {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.getShaderParameter(shader, gl.COMPILE_STATUS);
    return shader;
  };
  const link = () => {
    const program = gl.createProgram();
    const shaders = [compile(gl.VERTEX_SHADER, sources.vertex), compile(gl.FRAGMENT_SHADER, sources.lod)];
    shaders.forEach((shader) => gl.attachShader(program, shader));
    gl.linkProgram(program);
    for (const shader of shaders) {
      gl.detachShader(program, shader);
      gl.deleteShader(shader);
    }
    return program;
  };
  gl.useProgram(link());
  gl.getExtension('EXT_shader_texture_lod');
  link();
  compile(gl.VERTEX_SHADER, sources.invalid);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  gl.getExtension('ANGLE_instanced_arrays').drawArraysInstancedANGLE(gl.TRIANGLES, 0, 3, 2);
  return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
}

test('a recording gives its shaders as the browser compiled them', async () => {
  const script = `window.result = (${drawOnce})(${JSON.stringify(SOURCES)});`;
  const site = scratchFolder({ 'index.html': `<meta charset="utf-8"><script>${script}</script>` });
  const { trace } = await recordPage(openPage, site, 'index.html');

  const out = scratchFolder();
  const { shaders, programs, game } = await glreelJson('shaders', trace, '-o', out);
  assert.deepEqual(
    shaders.map(({ file }) => readFileSync(path.join(out, file), 'utf8')),
    [SOURCES.vertex, SOURCES.lod, SOURCES.lod, SOURCES.invalid],
  );
  assert.deepEqual(
    shaders.map((shader) => [shader.valid, shader.browser_accepted, shader.require, shader.warnings.length]),
    [
      [true, true, [], 0],
      [true, true, [], 1],
      [true, true, ['samplelod'], 0],
      [false, false, [], 0],
    ],
  );
  assert.deepEqual(
    programs.map((program) => [program.draws, program.instanced_draws, program.features.instanced_draws]),
    [
      [2, 1, true],
      [0, 0, false],
    ],
  );
  assert.deepEqual([game.require, game.drawn_require], [['samplelod'], []]);

  const passed = await glreel('shaders', trace, '--max-target', '3.0');
  assert.equal(passed.status, 0);
  assert.match(passed.stdout, /the programs that drew need only target 2\.0\n/);
  assert.equal((await glreel('shaders', trace, '--max-target', '2.5')).status, 1);

  const cut = await glreel('shaders', cutShort(trace, 10), '--max-target', '3.0');
  assert.equal(cut.status, 3);
  assert.match(cut.stdout, /In all: 4 shaders[^]*Check incomplete/);
});
