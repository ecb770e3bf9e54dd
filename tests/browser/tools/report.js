// The report's geometry and textures on the recording of a scene. One scene is enough, since it is slow.
import assert from 'node:assert/strict';
import { report, reportBrowser } from '../../report/support.js';

export async function tryReport(t, trace, scene, openPage) {
  if (scene !== 'webgl2/three') {
    t.skip();
    return;
  }
  const { path, bytes } = await report(trace, '--frames', 'last');
  assert.ok(bytes < 2_000_000, `${bytes} bytes`);
  const shown = await reportBrowser(openPage)(t, path, '#view=geometry&order=time');
  await shown.keys('d', 'Home');
  await shown.locator('.step', { hasText: 'drawElementsInstanced' }).first().click();
  await shown.settle();
  assert.match(await shown.text('.vertex-heading'), /instanceMatrix\[3\] by instance .*gl_Position/);
  assert.match(await shown.text('.geometry .field'), /^Instance of 60$/);
  assert.match(await shown.text('.wireframes .caption'), /^1,440 vertices/);

  await shown.keys('8');
  await shown.locator('.sampled', { hasText: 'boneTexture' }).first().click();
  await shown.settle();
  await shown.keys('p');
  assert.match(await shown.text('.inspector'), /Format RGBA32F/);
  assert.match(await shown.text('footer .readout'), /^\d+, \d+( \S+){4}$/);
  assert.equal(await shown.locator('.limit').isVisible(), false);
}
