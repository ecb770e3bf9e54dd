// Engine scenes, recorded in Chromium on llvmpipe, replay natively with identical bytes, also trimmed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedChromium } from './support/chromium.js';
import { assertLayersMatchFragments, assertTrimsAlike } from './support/inspection.js';
import { assertReplaysAsRead } from './support/pages.js';
import { countColours, pagePicture } from './support/pictures.js';
import { recordPage } from './support/recording.js';
import { SCENES, sceneSite } from './support/site.js';
import { tryArb } from './tools/arb.js';
import { tryEs2 } from './tools/es2.js';
import { tryPageOfScene } from './tools/page.js';
import { tryProgram } from './tools/program.js';

const openPage = sharedChromium();
const site = sceneSite();

for (const scene of SCENES) {
  test(`the ${scene} scene`, async (t) => {
    const address = `?scene=${scene}&frames=4&width=240&height=135&read`;
    const { trace, result } = await recordPage(openPage, site, address);
    assert.ok(countColours(pagePicture(result[0])) > 1000, 'the scene is drawn');
    assert.notEqual(result[0].base64, result[3].base64, 'the scene moves');
    await assertReplaysAsRead(trace, result);
    await assertTrimsAlike(trace, result.map(pagePicture));
    await assertLayersMatchFragments(trace);
    await t.test('as a web page', (subtest) => tryPageOfScene(subtest, trace, scene, openPage));
    await t.test('on ARB programs', (subtest) => tryArb(subtest, trace, scene));
    await t.test('on OpenGL ES 2.0', () => tryEs2(trace));
    await t.test('as a C program', (subtest) => tryProgram(subtest, trace, scene));
  });
}
