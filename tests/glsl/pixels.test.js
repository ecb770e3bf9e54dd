// Translated shaders give Chromium's bytes on the same llvmpipe, which computes mediump in 16 bits.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { assertCheckPasses, recordPage } from '../browser/support/recording.js';
import { buildSite } from '../browser/support/site.js';
import { randomShader } from './random_shader.js';
import { randomShader300 } from './random_shader_300.js';
import { transitionShaders } from './sources.js';

// The driver compiles each shader twice, so by default only a sample is drawn.
const DRAWS_ALL = Boolean(process.env.GLREEL_ALL_SHADERS);

const openPage = sharedChromium();

async function assertSamePixels(sources, address = '/') {
  const site = buildSite({ '.': 'tests/glsl/page' });
  writeFileSync(path.join(site, 'shaders.json'), JSON.stringify(sources));
  const { trace, result } = await recordPage(openPage, site, address);
  const telling = result.filter(Boolean).length;
  assert.ok(telling > sources.length / 2, `only ${telling} pictures could show a difference`);
  await assertCheckPasses(trace);
}

test('random shaders of mixed precision', () =>
  assertSamePixels(Array.from({ length: DRAWS_ALL ? 500 : 24 }, (_, index) => randomShader(index + 1))));

test('random shaders in GLSL ES 3.00', () => {
  const sources = Array.from({ length: DRAWS_ALL ? 500 : 16 }, (_, index) => randomShader300(index + 1));
  return assertSamePixels(sources, '/?300');
});

test('a constant index on a swizzle, in mediump', () => {
  const values = ['(tint * uv.xyyx).zwzz[2]', 'sin(uv.xyxy * 3.0).wzy[1]', 'tint.wzyx.yx[0] * uv.x'];
  return assertSamePixels(values.map((value) => `precision mediump float; uniform vec4 tint; varying vec2 uv;
    void main() { gl_FragColor = vec4(fract(${value} * 77.7 + uv.y), tint.yz, 1); }`));
});

test('gl-transitions in mediump', () =>
  assertSamePixels(transitionShaders('mediump').filter((_, index) => DRAWS_ALL || index % 12 === 0)));
