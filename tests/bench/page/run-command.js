// Measures `glreel run` beside the bare browser, on the same llvmpipe.
import { startServing } from '../../browser/support/program.js';
import { median } from '../support/process.js';
import { startBench } from './browser.js';

const ROUNDS = 3;
const SCENE_FRAMES = { three: 20, pixi: 40, clears: 90 };

async function playUnderRun(bench, query) {
  const run = await startServing(['run', '--allow-origin', `http://localhost:${bench.port}`]);
  const value = await bench.run('localhost', { ...query, script: run.script });
  const { status, stderr } = await run.stop();
  if (status !== 0 || value.delays.length !== query.frames) {
    throw new Error(`${value.delays.length} of ${query.frames} frames were shown:\n${stderr}`);
  }
  return value;
}

async function measureScene(bench, scene) {
  const query = { part: 'played', scene, frames: SCENE_FRAMES[scene] };
  const [bare, run] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    bare.push(await bench.run('127.0.0.1', query));
    run.push(await playUnderRun(bench, query));
  }
  return { scene, bare, run };
}

export async function runRows() {
  const bench = await startBench(['--window-size=1400,1000']);
  const scenes = [];
  try {
    for (const scene of Object.keys(SCENE_FRAMES)) {
      scenes.push(await measureScene(bench, scene));
    }
  } finally {
    await bench.close();
  }
  const all = (rounds, key) => rounds.flatMap((round) => round[key]);
  const [bare, run] = ['bare', 'run'].map((way) => all(scenes, way));
  return [
    ...scenes.map((each) => ({
      name: `\`run\`, ${each.scene} at 1280x720: frame rate over bare`,
      value: median(all(each.run, 'rate')) / median(all(each.bare, 'rate')),
      least: 0.7,
      peer: ['Bare, frames a second:', median(all(each.bare, 'rate'))],
    })),
    {
      name: '`run`: frames that the page draws before one is shown, at most',
      value: Math.max(...all(run, 'laterFrames')),
      most: 2,
    },
    {
      name: "`run`: from a frame's last call until it is shown, in frames, by the slowest scene's median",
      value: Math.max(...scenes.map((each) => median(all(each.run, 'delays')))),
      most: 2,
    },
    {
      name: '`run`: median `getError`, ms',
      value: median(all(run, 'getError')),
      most: 0.3,
      peer: ['Bare', median(all(bare, 'getError'))],
    },
  ];
}
