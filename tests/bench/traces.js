// The benchmarks of storing, reading and replaying traces. Each gives rows for run.js.
import { rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { GLREEL, scratchFolder } from '../browser/support/program.js';
import { HEADLESS, traceProgram } from './support/apitrace.js';
import { benchProgram, cpuSecondsTogether, interleave, measure, median } from './support/process.js';

const ROUNDS = 7;
const FRAMES = 100;
const LONG_FRAMES = 5001; // 100 million calls.
// What glreel asks of malloc for itself. Without it, llvmpipe faults its memory in again in every frame.
const SAME_MALLOC = { MALLOC_TRIM_THRESHOLD_: 256 << 20, MALLOC_MMAP_THRESHOLD_: 32 << 20 };

const work = scratchFolder();
const json = (...command) => JSON.parse(measure(command).output);
const cpuSeconds = (...command) => measure(command, { env: { ...HEADLESS, ...SAME_MALLOC } }).cpu;

function writeMix(...version) {
  const trace = path.join(work, `mix${version}.reel`);
  measure([benchProgram('trace'), trace, FRAMES, ...version]);
  const { calls, gl_errors: errors } = json(GLREEL, 'replay', trace, '--json');
  if (errors !== 0) {
    throw new Error(`a call of ${trace} failed`);
  }
  return { trace, calls, native: [benchProgram('native'), FRAMES, ...version] };
}

async function overNative({ native }, ...command) {
  const ratios = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [replayed, own] = await cpuSecondsTogether([command, native], { ...HEADLESS, ...SAME_MALLOC });
    ratios.push(replayed / own);
  }
  return median(ratios);
}

export async function callMix() {
  const [mix, webgl2] = [writeMix(), writeMix('webgl2')];
  const theirs = traceProgram(mix.native, path.join(work, 'mix.trace'));
  const replay = {
    glreel: await overNative(mix, GLREEL, 'replay', mix.trace),
    webgl2: await overNative(webgl2, GLREEL, 'replay', webgl2.trace),
    eglretrace: await overNative(mix, 'eglretrace', '--headless', '-b', theirs),
    again: await overNative(mix, ...mix.native),
  };
  // Both decode every call, and print none.
  const decoding = interleave(ROUNDS, {
    glreel: () => cpuSeconds(GLREEL, 'dump', '--function', 'finish', mix.trace),
    apitrace: () => cpuSeconds('apitrace', 'info', theirs),
  });
  return [
    {
      name: 'Replay CPU time with validation, over the native program',
      value: replay.glreel,
      most: 1.1,
      peer: ['eglretrace', replay.eglretrace],
    },
    { name: 'The same for WebGL 2', value: replay.webgl2, most: 1.1 * replay.glreel },
    { name: 'The native program over itself, which shows the noise', value: replay.again },
    { name: 'Decoding speed, over `apitrace info`', value: decoding.apitrace / decoding.glreel, least: 20 },
    {
      name: 'Millions of calls decoded a second',
      value: mix.calls / decoding.glreel / 1e6,
      peer: ['apitrace', mix.calls / decoding.apitrace / 1e6],
    },
    {
      name: 'Stored bytes per call, from the native mix',
      value: statSync(mix.trace).size / mix.calls,
      most: 4,
      peer: ['apitrace', statSync(theirs).size / mix.calls],
    },
  ];
}

export function ingest() {
  const trace = path.join(work, 'ingest.reel');
  const runs = Array.from({ length: 5 }, () => json(benchProgram('ingest'), trace, 500));
  const run = runs.sort((a, b) => a.megabytes_per_cpu_second - b.megabytes_per_cpu_second)[2];
  return [
    {
      name: 'Proxy ingest on one core, MB/s',
      value: run.megabytes_per_cpu_second,
      least: 250,
      peer: ['zstd -3 alone', run.zstd_megabytes_per_cpu_second],
    },
  ];
}

/** Measures a command on both traces. The short runs surround the long one, for the machine's drift. */
function measureBothLengths(command, short, long) {
  const shortRuns = () => Array.from({ length: 3 }, () => measure([...command, short]));
  const before = shortRuns();
  const longRun = measure([...command, long]);
  const runs = [...before, ...shortRuns()];
  return {
    cpuRatio: longRun.cpu / median(runs.map((run) => run.cpu)),
    megabytes: longRun.megabytes,
    shortMegabytes: median(runs.map((run) => run.megabytes)),
  };
}

function flatMemory(name, megabytes, shortMegabytes) {
  return { name, value: megabytes, most: shortMegabytes * 1.1, peer: ['at a tenth', shortMegabytes] };
}

export function length() {
  const traces = ['short.reel', 'long.reel'].map((name) => path.join(work, name));
  const short = json(benchProgram('ingest'), traces[0], Math.round(LONG_FRAMES / 10));
  const long = json(benchProgram('ingest'), traces[1], LONG_FRAMES);
  const alone = measureBothLengths([benchProgram('validate')], ...traces);
  const driven = measureBothLengths([GLREEL, 'replay'], ...traces);
  const native = measure([benchProgram('native'), LONG_FRAMES], { env: SAME_MALLOC });
  traces.forEach((trace) => rmSync(trace));
  return [
    { name: 'Millions of calls in the long run', value: long.calls / 1e6 },
    flatMemory("Its proxy's peak memory, MB", long.peak_megabytes, short.peak_megabytes),
    flatMemory("Its replay's peak memory without a driver, MB", alone.megabytes, alone.shortMegabytes),
    {
      name: "The same with the driver's memory",
      value: driven.megabytes,
      peer: ['the native program', native.megabytes],
    },
    { name: "Its replay's CPU time without a driver, over a tenth's", value: alone.cpuRatio, most: 11 },
    { name: 'The same with the driver', value: driven.cpuRatio, most: 11 },
  ];
}

export function info() {
  const trace = path.join(work, 'large.reel');
  measure([benchProgram('large'), trace, 1000]);
  const command = [GLREEL, 'info', '--no-verify', trace];
  const { seconds } = interleave(ROUNDS, { seconds: () => measure(command).wall });
  rmSync(trace);
  return [{ name: '`info --no-verify` on a 1 GB trace, ms', value: seconds * 1000, most: 100 }];
}
