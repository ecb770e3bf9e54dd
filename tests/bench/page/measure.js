// Measures what recording costs a page.
import { startRecorder } from '../../browser/support/program.js';
import { median } from '../support/process.js';
import { startBench } from './browser.js';

const SPECTOR_FRAMES = 3;
/** A reference picture waits for the GPU, which is no cost of a call. The scene's frame rate has them. */
const NO_REFERENCES = ['--reference-every', 0];

const rounded = (number) => Number(number.toPrecision(3));
const least = (numbers) => Math.min(...numbers);
const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;

async function wholeTrace(finished, frames) {
  const { traces, stderr } = await finished;
  if (!traces[0]?.complete || traces[0].frames < frames) {
    throw new Error(`the run was not recorded in full:\n${stderr}`);
  }
  return traces[0];
}

/** Each run with the shim has a proxy of its own. */
async function runRecorded(bench, host, query, options = []) {
  const origin = `http://localhost:${bench.port}`;
  const recorder = await startRecorder(null, ['--allow-origin', origin, ...options]);
  const value = await bench.run(host, { ...query, script: recorder.script });
  await wholeTrace(recorder.stop(), query.frames);
  return value;
}

async function repeat(rounds, run) {
  const values = [];
  for (let round = 0; round < rounds; round++) {
    values.push(await run());
  }
  return values;
}

/** Compares one figure of the numbers of all rounds, and beside it that of each round. */
function compare(rounds, figure) {
  const [bare, tool] = ['bare', 'tool'].map((name) => figure(rounds.flatMap((round) => round[name])));
  return {
    bare: rounded(bare),
    tool: rounded(tool),
    over_bare: rounded(tool / bare),
    rounds: rounds.map((round) => rounded(figure(round.tool) / figure(round.bare))),
  };
}

async function callMix(rounds, run) {
  const times = await repeat(rounds, run);
  const means = times.map(({ bare, tool }) => ({ bare: [mean(bare)], tool: [mean(tool)] }));
  return { least_round: compare(means, least), median: compare(times, median), least: compare(times, least) };
}

async function frameRate(bench, rounds, query) {
  const rates = await repeat(rounds, async () => ({
    bare: [await bench.run('127.0.0.1', query)],
    tool: [await runRecorded(bench, 'localhost', query)],
  }));
  return compare(rates, median);
}

/** Of the call mix, drawn as fast as the browser can. */
async function storedBytesPerCall(frames) {
  const options = ['--headless', '--frames', frames, ...NO_REFERENCES];
  const recorder = await startRecorder(import.meta.dirname, options);
  const trace = await wholeTrace(recorder.finished, frames);
  return rounded(trace.file_size / trace.calls);
}

/** Times are nanoseconds per call, and the scene's figures frames per second. No frames leave a part out. */
export async function measurePage(options = {}) {
  const { rounds = 5, frames = 90, sceneFrames = 90, scene = 'three', peers = true } = options;
  const results = {};
  const bench = await startBench();
  try {
    if (frames) {
      const query = { part: 'mix-turns', frames };
      results.glreel = await callMix(rounds, () => runRecorded(bench, '127.0.0.1', query, NO_REFERENCES));
    }
    if (frames && peers) {
      const query = { part: 'mix-turns', frames: SPECTOR_FRAMES, script: 'vendor/spector.js' };
      results.spector = await callMix(rounds, () => bench.run('127.0.0.1', query));
    }
    if (sceneFrames) {
      results.scene = await frameRate(bench, rounds, { part: 'scene', scene, frames: sceneFrames });
    }
  } finally {
    await bench.close();
  }
  if (frames) {
    results.stored_bytes_per_call = await storedBytesPerCall(frames);
  }
  return results;
}

/**
 * For WebGL 1 and 2, which take turns: the nanoseconds per call that the shim adds to the `median` frame, and
 * to the `least`.
 */
export async function measureAddedTime({ rounds = 5, frames = 90 } = {}) {
  const bench = await startBench();
  const run = (webgl) => runRecorded(bench, '127.0.0.1', { part: 'mix-turns', frames, webgl }, NO_REFERENCES);
  try {
    const pairs = await repeat(rounds, async () => [await run(1), await run(2)]);
    const added = (times, figure) => {
      const { bare, tool } = compare(times, figure);
      return tool - bare;
    };
    return [pairs.map((pair) => pair[0]), pairs.map((pair) => pair[1])].map((times) => {
      return { median: added(times, median), least: added(times, least) };
    });
  } finally {
    await bench.close();
  }
}
