// Drawing buffers that a page gives a format with drawingBufferStorage.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkTrace } from '../cli/check/support.js';
import { sharedChromium } from './support/chromium.js';
import { glreel, scratchFolder } from './support/program.js';
import { framesWithPictures, recordPage } from './support/recording.js';

const FRAMES = 8;
const FORMATS = { RGBA8: 0x8058, SRGB8_ALPHA8: 0x8c43, RGBA16F: 0x881a };

// On llvmpipe, Chromium cannot make a half-float buffer.
const openPage = sharedChromium({ renderer: 'swiftshader' });
const site = scratchFolder({ 'index.html': '<!doctype html><link rel="icon" href="data:,"><body>' });

/** Runs in the page. The canvas is detached, so each frame adds a stripe to the last. */
async function drawStripes({ format, frames, extensions, type = 'webgl' }) {
  const gl = document.createElement('canvas').getContext(type, { antialias: false });
  extensions.forEach((name) => gl.getExtension(name));
  gl.enable(gl.SCISSOR_TEST);
  gl.drawingBufferStorage(format, frames * 8, 24);
  for (let frame = 0; frame < frames; frame++) {
    gl.scissor(frame * 8, 0, 8, 16);
    gl.clearColor(1.5, frame / frames, -0.5, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    await new Promise((done) => setTimeout(done, 50));
  }
  window.result = [gl.getError(), gl.getError(), gl.getError()];
}

const extensions = [
  'EXT_sRGB',
  'OES_texture_half_float',
  'EXT_color_buffer_half_float',
  'EXT_color_buffer_float',
];

for (const [name, format] of Object.entries(FORMATS)) {
  for (const [type, ...options] of [['webgl'], ['webgl', '--digests'], ['webgl2']]) {
    test(`a ${type} buffer in ${name} has its first and last pictures, and replays ${options}`, async () => {
      const act = (page) => page.evaluate(drawStripes, { format, frames: FRAMES, extensions, type });
      const { trace, result: errors } = await recordPage(openPage, site, '', { act, options });
      const { stdout } = await glreel('dump', trace);
      const hasPicture = await framesWithPictures(trace);
      const result = await checkTrace(trace);

      assert.deepEqual(errors, [0, 0, 0]);
      assert.deepEqual([hasPicture[0], hasPicture.at(-1)], [true, true]);
      assert.doesNotMatch(stdout, /discard/);
      assert.equal(result.verdict, 'passed', result.report);
    });
  }
}

test('a half-float buffer that the browser fails to make gives the page no errors but its own', async () => {
  const lacking = { format: FORMATS.RGBA16F, frames: FRAMES, extensions: ['EXT_color_buffer_half_float'] };
  const bare = await openPage('about:blank');
  await bare.evaluate(drawStripes, lacking);
  const expected = await bare.evaluate(() => window.result);
  await bare.close();

  const act = (page) => page.evaluate(drawStripes, lacking);
  const { result } = await recordPage(openPage, site, '', { act });
  assert.deepEqual(result, expected);
});
