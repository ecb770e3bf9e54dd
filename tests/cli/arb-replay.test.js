import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { assertSamePicture, countColours, readPng, replayPictures } from '../browser/support/pictures.js';
import { glreel, glreelJson, scratchFolder } from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';
import { SCENES, sceneSite } from '../browser/support/site.js';

const openPage = sharedChromium();
const site = sceneSite();

// Programs on ARB, all programs, and the share of draws on ARB. The rest use derivatives.
const EXPECTED = {
  raw: [6, 6, '100.0'],
  three: [12, 18, '67.7'],
  pixi: [4, 4, '100.0'],
  regl: [2, 3, '80.0'],
};

// Over three channels, so that a constant alpha does not flatter the figure.
function psnr(a, b) {
  const squares = a.data.reduce((sum, byte, index) => sum + (byte - b.data[index]) ** 2, 0);
  return 10 * Math.log10((255 ** 2 * a.width * a.height * 3) / squares);
}

async function replayOnArb(trace, ...options) {
  const folder = scratchFolder();
  const { arb } = await glreelJson('replay', trace, '--shaders', 'arb', '--png', folder, ...options);
  return { ...arb, pictures: readdirSync(folder).sort().map((name) => readPng(path.join(folder, name))) };
}

for (const scene of SCENES) {
  test(`the ${scene} scene replays on ARB within 40 dB of GLSL`, async (t) => {
    const { trace } = await recordPage(openPage, site, `/?scene=${scene}&frames=2`);
    const expected = await replayPictures(trace, '--precision', 'highp');
    const onArb = await replayOnArb(trace, '--precision', 'highp');
    const { programs, draws, arb_draws: arbDraws, pictures } = onArb;
    const onGlsl = programs.filter(({ shaders }) => shaders === 'glsl');
    const share = ((100 * arbDraws) / draws).toFixed(1);
    const lowest = Math.min(...expected.map((picture, frame) => psnr(picture, pictures[frame])));
    t.diagnostic(`${scene}: ${share}% of draws on ARB, ${lowest.toFixed(1)} dB`);
    assert.ok(countColours(expected.at(-1)) > 100);
    assert.ok(lowest >= 40, `${lowest} dB`);
    assert.deepEqual([programs.length - onGlsl.length, programs.length, share], EXPECTED[scene]);
    assert.deepEqual(programs.filter((program) => program.draws === 0), []);
    onGlsl.forEach(({ reason }) => assert.match(reason, /^fragment shader, line \d+: .* no derivatives$/));

    const { summary } = await glreelJson('arb', trace);
    assert.deepEqual([summary.draws, summary.by_status.blocked.draws], [draws, draws - arbDraws]);
  });
}

// Runs in the page. Each draw fills one pixel of the canvas.
function drawPixels() {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  Object.assign(canvas, { width: 5, height: 1 });
  const gl = canvas.getContext('webgl', { antialias: false });
  const use = (declarations, vertexCode, color) => {
    const program = gl.createProgram();
    const head = `precision highp float; ${declarations}`;
    const sources = [
      [gl.VERTEX_SHADER, `${head} attribute vec4 corner, tint;
        void main() { gl_Position = corner; ${vertexCode} }`],
      [gl.FRAGMENT_SHADER, `${head} void main() { gl_FragColor = vec4(${color}, 1.0); }`],
    ];
    for (const [type, source] of sources) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.bindAttribLocation(program, 3, 'corner');
    gl.bindAttribLocation(program, 0, 'tint');
    gl.linkProgram(program);
    gl.useProgram(program);
    return (name) => gl.getUniformLocation(program, name);
  };
  let pixel = 0;
  const draw = () => {
    gl.viewport(pixel++, 0, 1, 1);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(3, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(3);
  gl.vertexAttrib3f(0, 0.2, 0.4, 0.6);
  for (const unit of [0, 1, 2]) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    const texel = new Uint8Array(4).fill(50 + 70 * unit);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, texel);
  }

  const fetches = 'texture2D(images[0], vec2(0)).r, texture2D(images[1], vec2(0)).r';
  const locate = use('uniform sampler2D images[2]; varying vec3 v;', 'v = tint.rgb;', `${fetches}, v.b`);
  gl.uniform1iv(locate('images'), [1, 0]);
  draw();
  gl.uniform1iv(locate('images'), [2, 2]);
  draw();
  use('uniform sampler2D image;', '', 'texture2D(image, vec2(0)).rg, gl_FrontFacing');
  draw();
  gl.depthRange(0.2, 0.8);
  use('', '', 'gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff');
  draw();
  const all = Array.from({ length: 9 }, (_, i) => `v[${i}]`);
  use('varying vec4 v[9];', `${all.join(' = ')} = tint;`, `(${all.join(' * ')}).wzy + v[0].xxx`);
  draw();
  return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
}

test('samplers, attributes and built-in uniforms reach the programs, and the rest stay on GLSL', async () => {
  const folder = scratchFolder({ 'index.html': `<body><script>window.result = (${drawPixels})();</script>` });
  const { trace } = await recordPage(openPage, folder, '/');
  const [expected] = await replayPictures(trace);
  assert.equal(countColours(expected), 5);
  for (const [options, onArb] of [[[], 3], [['--approximate'], 4]]) {
    const { pictures, arb_draws: arbDraws } = await replayOnArb(trace, ...options);
    assertSamePicture(pictures[0], expected, `ARB ${options}`);
    assert.equal(arbDraws, onArb);
  }

  const { stdout } = await glreel('replay', trace, '--shaders', 'arb');
  assert.match(stdout, /On ARB: 2 of 4 programs, and 3 of 5 draws \(60\.0%\)/);
  assert.match(stdout, /stayed on GLSL for 1 draw: fragment shader, line 1: gl_FrontFacing/);
  assert.match(stdout, /stayed on GLSL for 1 draw: vertex shader: 9 texture coordinate sets.* allows 8/);

  const table = await glreel('arb', trace);
  assert.equal(table.status, 0);
  assert.match(table.stdout, /Compile +3 +80\.0% of draws/);
  assert.equal((await glreel('arb', trace, '--limits', 'minimum')).status, 1);
  assert.equal((await glreel('replay', trace, '--shaders', 'hlsl')).status, 2);
  assert.equal((await glreel('replay', trace, '--approximate')).status, 2);
});
