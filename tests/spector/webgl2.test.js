// WebGL 2, with the real Spector.js in real Chromium. The engine scenes are exported where they are recorded.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { assertSamePicture, countColours } from '../browser/support/pictures.js';
import { recordPage } from '../browser/support/recording.js';
import { WEBGL2_SCENES, serveFolder } from '../browser/support/site.js';
import {
  assertWholeImport,
  captureScene,
  importCapture,
  readCapture,
  replayLast,
  saveCapture,
  scratchFile,
  spectorSite,
} from './support/captures.js';
import { compareCaptures } from './support/parity.js';
import { viewCapture } from './support/viewer.js';

const openPage = sharedChromium();
const site = spectorSite();
const server = await serveFolder(site);
after(() => server.close());

const capture = (query, options) => captureScene(openPage, server, query, options);

for (const scene of [...WEBGL2_SCENES, 'modern']) {
  test(`the ${scene} scene is replayed with the companion`, async () => {
    const { capture: made, picture } = await capture(`scene=${scene}&mode=quick`, { companion: true });
    assert.equal(made.context.version, 2);
    assert.ok(countColours(picture) > 500);
    await assertWholeImport(saveCapture(made), picture);
  });
}

describe('a scene with blocks, samplers, layers and transform feedback', () => {
  let theirs;
  let picture;
  const exported = scratchFile('json');
  before(async () => {
    ({ capture: theirs, picture } = await capture('scene=modern&plain'));
    await recordPage(openPage, site, '?scene=modern&plain', { options: ['--spector', exported] });
  });

  test('is exported as Spector captures it', () => {
    const { differences, fields, pictures } = compareCaptures(readCapture(exported), theirs);
    assert.deepEqual(differences.slice(0, 10), []);
    assert.ok(fields > 2000 && pictures >= 5, `${fields} fields and ${pictures} pictures`);
  });

  test("is exported with the true values of a block's members", () => {
    const { uniforms } = readCapture(exported).commands.find(({ name }) => name.startsWith('multi')).DrawCall;
    const values = Object.fromEntries(uniforms.map(({ name, value }) => [name, value]));
    assert.deepEqual(values['sizes[0]'], [2, 3]);
    assert.deepEqual(values.tint, [0.7, 0.4, 0.2].map(Math.fround));
    assert.deepEqual(values.turn.toSpliced(2, 1), [0.9, 0.2, -0.3, 0.8, 0].map(Math.fround));
  });

  test('opens in the viewer', async () => {
    const seen = await viewCapture(openPage, exported);
    assert.deepEqual([seen.failures, seen.lines.length], [[], theirs.commands.length]);
  });

  test('comes back from its export with the same pixels', () => assertWholeImport(exported, picture));

  test('has what a stock capture lacks named', async () => {
    const { status, summary } = await importCapture(saveCapture(theirs));
    assert.deepEqual([status, summary.draws, summary.replayed_draws], [3, 7, 0]);
    const lacks = Object.keys(summary.missing);
    assert.deepEqual(lacks, ['vertices', 'textures', 'exact_textures', 'target', 'values']);
  });
});

describe('a stock capture of one frame', () => {
  test('replays a draw that needs no more than its snapshot, and the blit after it', async () => {
    const { capture: made, picture } = await capture('scene=bare&mode=quick');
    assert.ok(countColours(picture) > 500);
    await assertWholeImport(saveCapture(made), picture);
  });

  test('does not trust a value that Spector misreads, nor what is blitted from it', async () => {
    const { capture: made, picture } = await capture('scene=bare&mode=full&padded');
    const { status, summary, trace } = await importCapture(saveCapture(made));
    assert.deepEqual([status, summary.missing], [3, { target: 1, values: 1 }]);
    assertSamePicture((await replayLast(trace)).picture, picture, 'the stand-in');
  });
});
