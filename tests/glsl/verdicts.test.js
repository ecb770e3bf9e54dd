// The front end and Chromium accept and reject the same shaders.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { glreel, scratchFolder } from '../browser/support/program.js';
import { SCENES, sceneSite, serveFolder } from '../browser/support/site.js';
import { randomShader } from './random_shader.js';
import { CASE_EXTENSIONS, readCases, transitionShaders, WEBGL2_CASE_EXTENSIONS } from './sources.js';

const openPage = sharedChromium();
const openSwiftShaderPage = sharedChromium({ renderer: 'swiftshader' });

/** Runs in the page. Each group has one shader to compile, or two to link. */
function judgeGroups({ groups, extensions, kind }) {
  const gl = document.createElement('canvas').getContext(kind);
  const missing = extensions.filter((name) => !gl.getExtension(name));
  if (missing.length) {
    throw new Error(`the browser lacks ${missing}`);
  }
  return groups.map((group) => {
    const shaders = group.shaders.map(({ stage, source }) => {
      const shader = gl.createShader(stage === 'vertex' ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      return shader;
    });
    if (shaders.length === 1) {
      return gl.getShaderParameter(shaders[0], gl.COMPILE_STATUS);
    }
    const program = gl.createProgram();
    shaders.forEach((shader) => gl.attachShader(program, shader));
    if (group.mode) {
      const mode = group.mode === 'separate' ? gl.SEPARATE_ATTRIBS : gl.INTERLEAVED_ATTRIBS;
      gl.transformFeedbackVaryings(program, group.captured, mode);
    }
    gl.linkProgram(program);
    return gl.getProgramParameter(program, gl.LINK_STATUS);
  });
}

async function chromiumVerdicts(groups, context = {}) {
  const { open = openPage, extensions = CASE_EXTENSIONS, kind = 'webgl' } = context;
  const page = await open('about:blank');
  const verdicts = await page.evaluate(judgeGroups, { groups, extensions, kind });
  await page.close();
  return verdicts;
}

/** The shaders must differ from one another, since `glreel shaders` lists identical ones once. */
async function ownVerdicts(shaders) {
  const folder = scratchFolder();
  const files = shaders.map(({ stage, source }, index) => {
    const file = path.join(folder, `${index}.${stage.slice(0, 4)}`);
    writeFileSync(file, source);
    return file;
  });
  const { stdout } = await glreel('shaders', ...files, '--json');
  return JSON.parse(stdout).shaders.map(({ valid }) => valid);
}

async function assertAgreement(shaders, expected) {
  const own = await ownVerdicts(shaders);
  assert.equal(own.length, shaders.length);
  assert.deepEqual(shaders.filter((_, index) => own[index] !== expected[index]), []);
}

/** Resolves to how many Chromium accepts. */
async function compareFragmentShaders(sources) {
  const shaders = sources.map((source) => ({ stage: 'fragment', source }));
  const expected = await chromiumVerdicts(shaders.map((shader) => ({ shaders: [shader] })));
  await assertAgreement(shaders, expected);
  return expected.filter(Boolean).length;
}

/** Runs in the page. */
function collectCompiledShaders() {
  const { compileShader } = WebGLRenderingContext.prototype;
  window.compiled = [];
  WebGLRenderingContext.prototype.compileShader = function (shader) {
    compileShader.call(this, shader);
    window.compiled.push({
      stage: this.getShaderParameter(shader, this.SHADER_TYPE) === this.VERTEX_SHADER ? 'vertex' : 'fragment',
      source: this.getShaderSource(shader),
      valid: this.getShaderParameter(shader, this.COMPILE_STATUS),
    });
  };
  // Drawing would cost far more than the rest, and adds no shader.
  WebGLRenderingContext.prototype.drawArrays = () => {};
  WebGLRenderingContext.prototype.drawElements = () => {};
}

async function assertChromiumFollows(files, context) {
  const cases = files.flatMap(readCases);
  const verdicts = await chromiumVerdicts(cases, context);
  const wrong = cases.filter(({ accepted }, index) => accepted !== verdicts[index]);
  assert.deepEqual(wrong.map(({ line }) => line), []);
}

test('Chromium gives the verdicts in the case files', () =>
  assertChromiumFollows(['compile_cases.txt', 'link_cases.txt']));

test('Chromium gives the verdicts in the case files of WebGL 2', () =>
  assertChromiumFollows(['webgl2_compile_cases.txt', 'webgl2_link_cases.txt'], {
    kind: 'webgl2',
    extensions: WEBGL2_CASE_EXTENSIONS.llvmpipe,
  }));

test('Chromium gives the verdicts for the extensions of SwiftShader', () =>
  assertChromiumFollows(['webgl2_swiftshader_cases.txt'], {
    open: openSwiftShaderPage,
    kind: 'webgl2',
    extensions: WEBGL2_CASE_EXTENSIONS.swiftshader,
  }));

test('agrees on every shader of gl-transitions', async () => {
  assert.ok((await compareFragmentShaders(transitionShaders('highp'))) > 100);
});

test('agrees on random shaders, of which about half have a mistake', async () => {
  const sources = Array.from({ length: 300 }, (_, index) => randomShader(index + 1, 0.004));
  const accepted = await compareFragmentShaders(sources);
  assert.ok(accepted > 100 && accepted < 200, `${accepted} are valid`);
});

test('agrees on every shader of the engine scenes', async (t) => {
  const server = await serveFolder(sceneSite());
  t.after(() => server.close());
  for (const scene of SCENES) {
    const address = `http://127.0.0.1:${server.address().port}/?scene=${scene}&frames=1&width=32&height=32`;
    const page = await openPage(address, (blank) => blank.addInitScript(collectCompiledShaders));
    const compiled = await page.evaluate(() => window.result.then(() => window.compiled));
    await page.close();
    const distinct = [...new Map(compiled.map((shader) => [shader.source, shader])).values()];
    t.diagnostic(`${scene}: ${distinct.length} shaders`);
    assert.ok(distinct.length >= 2);
    await assertAgreement(distinct, distinct.map(({ valid }) => valid));
  }
});
