import assert from 'node:assert/strict';
import { test } from 'node:test';
import { replayOnArb } from '../browser/support/arb.js';
import { sharedChromium } from '../browser/support/chromium.js';
import { assertSamePicture, countColours, replayPictures } from '../browser/support/pictures.js';
import { glreel, glreelJson, scratchFolder } from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';

const openPage = sharedChromium();

// Runs in the page.
function attachShaders(gl, program, sources) {
  for (const [type, source] of sources) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
}

async function recordDrawing(draw) {
  const page = `<body><script>${attachShaders}; window.result = (${draw})();</script>`;
  const { trace } = await recordPage(openPage, scratchFolder({ 'index.html': page }), '/');
  return trace;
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
    attachShaders(gl, program, sources);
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
  const trace = await recordDrawing(drawPixels);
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

// Runs in the page, like drawPixels.
function drawWebgl2Pixels() {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  Object.assign(canvas, { width: 7, height: 1 });
  const gl = canvas.getContext('webgl2', { antialias: false });
  const use = (declarations, vertexCode, color, { captured = [], isInvariant = false } = {}) => {
    const program = gl.createProgram();
    const head = `#version 300 es\nprecision highp float; precision highp int; ${declarations}\n`;
    const sources = [
      [gl.VERTEX_SHADER, `${head}layout(location = 0) in vec4 corner; out vec3 v;
        ${isInvariant ? 'invariant gl_Position;' : ''} void main() { gl_Position = corner; ${vertexCode} }`],
      [gl.FRAGMENT_SHADER, `${head}in vec3 v; out vec4 color; void main() { color = vec4(${color}, 1.0); }`],
    ];
    attachShaders(gl, program, sources);
    gl.transformFeedbackVaryings(program, captured, gl.SEPARATE_ATTRIBS);
    gl.linkProgram(program);
    gl.useProgram(program);
    return program;
  };
  let pixel = 0;
  const draw = () => {
    gl.viewport(pixel++, 0, 1, 1);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);

  // No two floats of the buffer are equal, and each block has a part of its own.
  const values = Float32Array.from({ length: 256 }, (_, index) => index / 255);
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
  gl.bufferData(gl.UNIFORM_BUFFER, values, gl.DYNAMIC_DRAW);
  const blocks = `uniform Loose { uint pick; layout(row_major) mat2x3 turn; };
    uniform Named { float first; vec3 tints[3]; } named[2];`;
  const program = use(blocks, 'v = named[1].tints[pick];', 'v.z, turn[1].z, named[0].first');
  ['Named[1]', 'Loose', 'Named[0]'].forEach((name, index) => {
    gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, name), index + 1);
    gl.bindBufferRange(gl.UNIFORM_BUFFER, index + 1, buffer, 256 * index, 256);
  });
  for (const pick of [0, 2]) {
    gl.bufferSubData(gl.UNIFORM_BUFFER, 256, new Uint32Array([pick]));
    draw();
  }

  gl.bindTexture(gl.TEXTURE_3D, gl.createTexture());
  gl.texStorage3D(gl.TEXTURE_3D, 1, gl.RGBA8, 1, 1, 2);
  const texels = new Uint8Array([10, 20, 30, 0, 200, 100, 50, 0]);
  gl.texSubImage3D(gl.TEXTURE_3D, 0, 0, 0, 0, 1, 1, 2, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  use('uniform lowp sampler3D volume;', 'v = vec3(0.75);', 'texture(volume, v).rgb');
  draw();

  use('', 'v = vec3(float(gl_InstanceID), 1, 0);', 'v');
  draw();
  use('', 'v = vec3(1, 0, 1);', 'v', { isInvariant: true });
  draw();
  use('', 'v = vec3(0, 1, 1);', 'v', { captured: ['v'] });
  draw();
  use('uniform int n;', 'v = vec3(1, 1, 0);', 'v + float(n >> 1)');
  draw();
  return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
}

test('in WebGL 2, blocks and volumes reach the programs, and the rest stay on GLSL', async () => {
  const trace = await recordDrawing(drawWebgl2Pixels);
  const [expected] = await replayPictures(trace);
  assert.equal(countColours(expected), 7);
  const { pictures, programs, arb_draws: arbDraws } = await replayOnArb(trace);
  assertSamePicture(pictures[0], expected, 'ARB');
  assert.equal(arbDraws, 3);
  assert.deepEqual(
    programs.map(({ reason }) => reason?.replace(/: ARB.*|, and ARB.*/, '')),
    [
      undefined,
      undefined,
      'vertex shader, line 4: gl_InstanceID',
      'vertex shader, line 4: gl_Position is invariant',
      'vertex shader, line 3: v',
      'fragment shader, line 3: >>',
    ],
  );
  assert.equal((await replayOnArb(trace, '--approximate')).arb_draws, 4);

  const { summary } = await glreelJson('arb', trace);
  assert.deepEqual(Object.keys(summary.by_feature), ['integers', 'vertex_id', 'transform_feedback']);
  assert.deepEqual([summary.draws, summary.by_status.blocked.draws], [7, 3]);
});
