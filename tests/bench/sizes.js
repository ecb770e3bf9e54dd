// The size of a minute of each engine scene, recorded with the default settings, beside apitrace's.
import { statSync } from 'node:fs';
import { scratchPath, startRecorder } from '../browser/support/program.js';
import { SCENES, WEBGL2_SCENES, sceneSite, webgl2SceneSite } from '../browser/support/site.js';
import { openBrowser, wholeTrace } from './page/browser.js';
import { traceReplay } from './support/apitrace.js';
import { benchProgram, measure } from './support/process.js';

const SECONDS = 60;

async function record(scene) {
  const site = WEBGL2_SCENES.includes(scene) ? webgl2SceneSite() : sceneSite();
  const recorder = await startRecorder(site, ['--seconds', SECONDS]);
  const closeBrowser = openBrowser(`${recorder.address}?scene=${scene}`);
  const { frames } = await wholeTrace(recorder.finished, 1).finally(closeBrowser);
  return { trace: recorder.trace, frames };
}

/** apitrace stores no pictures. */
function sizeWithoutPictures(trace, frames) {
  const copy = scratchPath('copy.reel');
  measure([benchProgram('repeat'), trace, copy, frames, 'no-pictures']);
  return statSync(copy).size;
}

export async function sizeRows() {
  const rows = [];
  for (const scene of [...SCENES.filter((name) => name !== 'raw'), ...WEBGL2_SCENES]) {
    const { trace, frames } = await record(scene);
    const theirs = statSync(traceReplay(trace)).size;
    rows.push({
      name: `A minute of ${scene}, ${frames} frames: bytes over apitrace's`,
      value: statSync(trace).size / theirs,
      most: 1,
      peer: ['Without the pictures', sizeWithoutPictures(trace, frames) / theirs],
    });
  }
  return rows;
}
