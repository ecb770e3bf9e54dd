// The WebGL 2 scenes, recorded in Chromium on llvmpipe, use their features and replay with identical bytes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CUBES } from '../scenes/support/stage.js';
import { sharedChromium } from './support/chromium.js';
import { lastFrameDraws } from './support/draws.js';
import { assertSamePicture, countColours, pagePicture, replayPictures } from './support/pictures.js';
import { glreelJson, scratchFolder } from './support/program.js';
import { recordPage } from './support/recording.js';
import { WEBGL2_SCENES, webgl2SceneSite } from './support/site.js';
import { tryExport } from './tools/spector.js';
import { tryAnalysis } from './tools/analysis.js';
import { tryBisect } from './tools/bisect.js';
import { tryShaders } from './tools/shaders.js';
import { tryDiff } from './tools/diff.js';
import { tryPageOfScene } from './tools/page.js';
import { tryProgram } from './tools/program.js';
import { tryReport } from './tools/report.js';
import { tryState } from './tools/state.js';
import { tryTrim } from './tools/trim.js';

const FRAMES = 3;

/** For each feature, what tells a draw that uses it. */
const FEATURES = {
  shadows: ({ uniforms }) => uniforms.some(({ name, isRendered }) => /shadow/i.test(name) && isRendered),
  'post-processing': ({ uniforms, isToCanvas }) => isToCanvas && uniforms.some((each) => each.isRendered),
  instancing: ({ instances }) => instances === CUBES,
  skinning: ({ uniforms }) => uniforms.some(({ name }) => /bone|pose/i.test(name)),
  'a compressed texture': ({ uniforms }) => uniforms.some((each) => each.isCompressed),
  multisampling: (draw) => draw.isMultisampled,
};
const FURTHER_FEATURES = { 'webgl2/pixi': { 'a mask': (draw) => draw.hasStencil } };

/** Each takes (t, trace, scene), and tries one tool on the scene's recording, which it must not change. */
const TOOLS = {
  export: (_, trace) => tryExport(trace, openPage),
  analysis: tryAnalysis,
  bisect: tryBisect,
  shaders: tryShaders,
  diff: tryDiff,
  page: (t, trace, scene) => tryPageOfScene(t, trace, scene, openPage),
  program: tryProgram,
  report: (t, trace, scene) => tryReport(t, trace, scene, openPage),
  state: tryState,
  trim: tryTrim,
};

const openPage = sharedChromium();
const site = webgl2SceneSite();

async function assertUsesFeatures(trace, features) {
  const draws = await lastFrameDraws(trace);
  for (const [name, isUsedBy] of Object.entries(features)) {
    assert.ok(draws.some(isUsedBy), `no draw has ${name}`);
    assert.ok(!draws.every(isUsedBy), `every draw seems to have ${name}`);
  }
}

for (const scene of WEBGL2_SCENES) {
  test(`the ${scene} scene`, async (t) => {
    const address = `?scene=${scene}&frames=${FRAMES}&width=240&height=135&read`;
    const options = ['--reference-every', 1, '--check-errors'];
    const { trace, result } = await recordPage(openPage, site, address, { options });
    const read = result.map(pagePicture);
    assert.ok(countColours(read[0]) > 1000, 'the scene is drawn');
    assert.notDeepEqual(read[0], read.at(-1), 'the scene moves');
    const { contexts, references } = await glreelJson('info', trace);
    assert.deepEqual(contexts.filter(({ frames }) => frames > 0).map(({ version }) => version), [2]);
    await assertUsesFeatures(trace, { ...FEATURES, ...FURTHER_FEATURES[scene] });

    const [replayed, { traces: [check] }] = await Promise.all([
      replayPictures(trace),
      glreelJson('check', trace, '--tolerance', 'exact', '--out', scratchFolder()),
    ]);
    // An engine may draw while it loads, so only `check` sees the earliest frames.
    assert.equal(check.verdict, 'passed');
    assert.deepEqual([check.compared.pictures, references], [replayed.length, replayed.length]);
    const last = replayed.slice(-FRAMES);
    read.forEach((picture, index) => assertSamePicture(last[index], picture, `picture ${index}`));

    for (const [name, tryTool] of Object.entries(TOOLS)) {
      await t.test(name, (subtest) => tryTool(subtest, trace, scene));
    }
  });
}
