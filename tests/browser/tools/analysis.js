// `analyze`, `needs` and `report` on the recording of a scene.
import assert from 'node:assert/strict';
import { report, reportBrowser } from '../../report/support.js';
import { expectRun } from '../../support/expect.js';
import { replayPictures } from '../support/pictures.js';
import { glreelJson, scratchPath } from '../support/program.js';

/** A report takes two replays and a page, so one scene stands for all. This one has uniform blocks. */
const REPORTED = 'webgl2/babylon';

/** What each engine is known to leave unread. */
const UNREAD_RESOLVES = {
  'webgl2/three': ['depth of renderbuffer'],
  'webgl2/pixi': ['colour of texture'],
};

const open = reportBrowser();
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

async function tryAnalyze(trace, scene) {
  const { measurements: [frame], figures, findings } = await glreelJson('analyze', trace, '--frames', 'last');
  assert.deepEqual(Object.keys(figures).filter((key) => figures[key] === null), []);
  assert.equal(frame.measured_draws.length, frame.draws);
  assert.ok(frame.blits > 0 && frame.targets.some(({ image, samples }) => image && samples === 4));

  // Layers and fragments are counted in different ways. With samples, each is rounded.
  for (const [index, { histogram, overdraw, samples }] of frame.targets.entries()) {
    const layers = sum(histogram.slice(1)) * overdraw;
    const draws = frame.measured_draws.filter(({ target }) => target === index);
    const passed = sum(draws.map((draw) => draw.figures.passed_depth));
    assert.ok(Math.abs(layers - passed) < (samples > 1 ? passed / 20 : 1), `${layers} of ${passed}`);
  }
  const unread = frame.findings.find(({ kind }) => kind === 'unread_resolve')?.subjects ?? [];
  const kinds = new Set(unread.map((subject) => subject.replace(/#\d+$/, '')));
  assert.deepEqual([...kinds], UNREAD_RESOLVES[scene] ?? []);
  assert.ok(findings.could_invalidate > 0);
}

async function tryNeeds(trace) {
  const profile = scratchPath('least.json');
  const { transfers, limits } = await glreelJson('needs', trace, '-o', profile);
  assert.ok(transfers.includes('a resolve of colour'));
  assert.equal(limits.MAX_SAMPLES, 4);
  await expectRun(['needs', trace, '--profile', profile], 0);
}

async function tryReport(t, trace) {
  const shown = await open(t, (await report(trace, '--frames', 'last')).path);
  const { data } = (await replayPictures(trace, '--frames', 'last')).at(-1);
  assert.ok((await shown.pixels()).equals(data.map((level, at) => (at % 4 === 3 ? 255 : level))));
  await shown.keys('Home', 'n');
  assert.match(await shown.text('.block'), /Scene binding \d+, buffer#\d+.* viewProjection( -?[\d.e-]+){16}/);
  await shown.keys('5');
  assert.doesNotMatch(await shown.text('.program .badge'), /invalid/);
}

export async function tryAnalysis(t, trace, scene) {
  await tryAnalyze(trace, scene);
  await tryNeeds(trace);
  if (scene === REPORTED) {
    await tryReport(t, trace);
  }
}
