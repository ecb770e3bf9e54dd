// `glreel check` on what real Chromium drew.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { recordPage } from '../browser/support/recording.js';
import { SCENES, buildSite, sceneSite } from '../browser/support/site.js';
import { SOFTPIPE, checkTrace, faultyDriver } from './check/support.js';

const options = ['--reference-every', 1];

/** Runs before the shim, so from frame 2 on the trace holds other matrices than the browser drew with. */
function changeUniforms() {
  const { readPixels, uniformMatrix4fv } = WebGLRenderingContext.prototype;
  let framesRead = 0;
  Object.assign(WebGLRenderingContext.prototype, {
    readPixels(...args) {
      framesRead += this.canvas.isConnected && args[2] === this.drawingBufferWidth ? 1 : 0;
      readPixels.apply(this, args);
    },
    uniformMatrix4fv(location, transpose, matrix) {
      const moved = Array.from(matrix);
      moved[12] += framesRead >= 2 ? 0.05 : 0;
      uniformMatrix4fv.call(this, location, transpose, moved);
    },
  });
}

describe('recorded on llvmpipe', () => {
  const openPage = sharedChromium();
  const site = sceneSite();
  const address = '?scene=raw&frames=4&width=160&height=90';

  test('a scene passes exactly, and fails from the frame in which a uniform is changed', async () => {
    const faithful = await checkTrace((await recordPage(openPage, site, address, { options })).trace);
    assert.deepEqual([faithful.status, faithful.tolerance], [0, 'exact'], faithful.report);
    assert.equal(faithful.compared.pictures, 4);

    const openChanged = (url) => openPage(url, (page) => page.addInitScript(changeUniforms));
    const changed = await checkTrace((await recordPage(openChanged, site, address, { options })).trace);
    assert.equal(changed.status, 1);
    assert.deepEqual(changed.differences.map(({ frame }) => frame), [2, 3]);
  });
});

describe('recorded on SwiftShader', () => {
  const openPage = sharedChromium({ renderer: 'swiftshader' });

  const scenes = sceneSite();

  for (const scene of SCENES) {
    test(`the ${scene} scene passes on llvmpipe, by its pictures and by its digests`, async () => {
      const both = { options: ['--digests', '--reference-every', 2] };
      const address = `?scene=${scene}&frames=8&width=320&height=180`;
      const { trace } = await recordPage(openPage, scenes, address, both);
      const result = await checkTrace(trace);
      assert.deepEqual([result.status, result.tolerance], [0, 'local'], result.report);
      assert.ok(result.digests >= 4 && result.compared_frames >= 8, result.report);
    });
  }

  test('texture2DLodEXT is within tolerance on two drivers, and fails when the LOD is ignored', async () => {
    const site = buildSite({ 'index.html': 'tests/cli/check/lod.html' });
    const { trace, result: linked } = await recordPage(openPage, site, '', { options });
    assert.equal(linked, true);
    for (const [env, renderer] of [[{}, /llvmpipe/], [SOFTPIPE, /softpipe/]]) {
      const result = await checkTrace(trace, [], { LIBGL_ALWAYS_SOFTWARE: '1', ...env });
      assert.equal(result.status, 0, result.report);
      assert.deepEqual([result.tolerance, result.compared.pictures], ['local', 1]);
      assert.match(result.renderer, renderer);
    }
    const ignoring = await checkTrace(trace, ['--gles', faultyDriver()], { FAULT: 'no-lod' });
    assert.deepEqual(ignoring.differences.map(({ kind }) => kind), ['picture'], ignoring.report);
    assert.equal(ignoring.status, 1);
  });
});
