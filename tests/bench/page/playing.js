// Measures what a player feels of a recording with the default settings: the frame rate, and the slow frames.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { webgl2SceneSite } from '../../browser/support/site.js';
import { percentile } from '../support/process.js';
import { startBench, wholeTrace } from './browser.js';

const TURNS = 30;

/** Writes a copy of the title's page that runs these scripts first, and gives its address in the site. */
function addScripts(bench, { folder, query }, name, scripts) {
  const tags = scripts.map((script) => `<script src="${script}"></script>`).join('');
  const page = readFileSync(path.join(bench.site, folder, 'index.html'), 'utf8');
  writeFileSync(path.join(bench.site, folder, `${name}.html`), page.replace(/<html[^>]*>/i, `$&${tags}`));
  return `${folder}/${name}.html?${query ?? ''}`;
}

async function titleRows(bench, title) {
  const recorder = await bench.startRecorderFor('glreel');
  const turns = await bench.takeTurns(TURNS, {
    bare: addScripts(bench, title, 'bare', ['/bench/play-turn.js']),
    glreel: addScripts(bench, title, 'glreel', [recorder.script, '/bench/play-turn.js']),
  });
  const [bare, recorded] = [turns.bare.flat(), turns.glreel.flat()];
  await wholeTrace(recorder.stop(), recorded.length);
  const rate = (times) => (1000 * times.length) / times.reduce((sum, time) => sum + time);
  return [
    {
      name: `${title.name}: frame rate while recorded, over bare`,
      value: rate(recorded) / rate(bare),
      least: 0.95,
      peer: ['Bare, frames a second:', rate(bare)],
    },
    {
      name: 'Its 99th-percentile frame time, over bare',
      value: percentile(recorded, 99) / percentile(bare, 99),
      most: 1.25,
      peer: ['Bare, ms:', percentile(bare, 99)],
    },
  ];
}

/** `build` is the folder of a further game, with an index.html. */
export async function playingRows({ build }) {
  const bench = await startBench(['--window-size=1100,850']);
  webgl2SceneSite(path.join(bench.site, 'scene'));
  const titles = [{ name: 'three.js on WebGL 2', folder: 'scene', query: 'scene=webgl2/three' }];
  if (build) {
    cpSync(build, path.join(bench.site, 'build'), { recursive: true });
    titles.push({ name: path.basename(build), folder: 'build' });
  }
  const rows = [];
  try {
    for (const title of titles) {
      rows.push(...await titleRows(bench, title));
    }
  } finally {
    await bench.close();
  }
  return rows;
}
