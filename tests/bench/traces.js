// The benchmarks of storing, reading and replaying traces. Each gives rows for run.js.
import { rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { launchChromium, openWatchedPage } from '../browser/support/chromium.js';
import { BUILD, GLREEL, scratchFolder } from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';
import { sceneSite } from '../browser/support/site.js';
import { interleave, measure, median, pairedRatio } from './support/process.js';

const ROUNDS = 7;
const CLOSE_ROUNDS = 21; // For a figure whose target is within the noise of one run.
const FRAMES = 100;
const LONG_FRAMES = 5001; // 100 million calls.
const SCENE_FRAMES = 300;
const HEADLESS = { env: { EGL_PLATFORM: 'surfaceless', WAFFLE_PLATFORM: 'surfaceless_egl' } };
// What glreel asks of malloc for itself.
const SAME_MALLOC = { env: { MALLOC_TRIM_THRESHOLD_: 256 << 20, MALLOC_MMAP_THRESHOLD_: 32 << 20 } };

const work = scratchFolder();
const program = (name) => path.join(BUILD, `bench_${name}`);
const json = (...command) => JSON.parse(measure(command).output);

export function callMix() {
  const ours = path.join(work, 'mix.reel');
  const theirs = path.join(work, 'mix.trace');
  const native = [program('native'), FRAMES];
  const { calls, bytes_per_call: bytesPerCall } = json(program('trace'), ours, FRAMES);
  measure(['apitrace', 'trace', '--api', 'egl', '-o', theirs, ...native], HEADLESS);
  const replay = () => measure([GLREEL, 'replay', ours]).cpu;
  const overTuned = pairedRatio(CLOSE_ROUNDS, replay, () => measure(native, SAME_MALLOC).cpu);
  const cpu = interleave(ROUNDS, {
    native: () => measure(native).cpu,
    glreel: replay,
    eglretrace: () => measure(['eglretrace', '--headless', '-b', theirs], HEADLESS).cpu,
  });
  const speed = interleave(3, {
    glreel: () => json(program('trace'), ours, 0).decoded_calls_per_second,
    apitrace: () => calls / measure(['apitrace', 'info', theirs]).cpu,
  });
  return [
    {
      name: 'Stored bytes per call, from the native mix',
      value: bytesPerCall,
      most: 4,
      peer: ['apitrace', statSync(theirs).size / calls],
    },
    {
      name: 'Replay CPU time, over the native program',
      value: cpu.glreel / cpu.native,
      most: 1.15,
      peer: ['eglretrace', cpu.eglretrace / cpu.native],
    },
    { name: "The same, with glreel's malloc settings in both", value: overTuned, most: 1.15 },
    { name: 'Decoding speed, over `apitrace info`', value: speed.glreel / speed.apitrace, least: 20 },
    {
      name: 'Millions of calls decoded a second',
      value: speed.glreel / 1e6,
      peer: ['apitrace', speed.apitrace / 1e6],
    },
  ];
}

/** The driver's own time differs between the two mixes, so each replay is held against its native program. */
export function webgl2Mix() {
  const [webgl1, webgl2] = [[], ['webgl2']].map((version) => {
    const trace = path.join(work, `mix${version}.reel`);
    const { calls } = json(program('trace'), trace, FRAMES, ...version);
    if (json(GLREEL, 'replay', trace, '--json').gl_errors !== 0) {
      throw new Error(`a call of ${trace} failed`);
    }
    const replay = () => measure([GLREEL, 'replay', trace]).cpu;
    const native = () => measure([program('native'), FRAMES, ...version], SAME_MALLOC).cpu;
    return { overNative: () => replay() / native(), perCall: () => (replay() * 1e9) / calls };
  });
  const ratios = interleave(CLOSE_ROUNDS, { webgl1: webgl1.overNative, webgl2: webgl2.overNative });
  const times = interleave(ROUNDS, { webgl1: webgl1.perCall, webgl2: webgl2.perCall });
  return [
    {
      name: 'WebGL 2: replay CPU time, over its native program',
      value: ratios.webgl2,
      most: 1.1 * ratios.webgl1,
      peer: ['WebGL 1', ratios.webgl1],
    },
    {
      name: "WebGL 2: replay CPU time per call, with the driver's, ns",
      value: times.webgl2,
      peer: ['WebGL 1', times.webgl1],
    },
  ];
}

async function recordScene() {
  const browser = await launchChromium();
  const openPage = (address, prepare) => openWatchedPage(browser, address, prepare);
  try {
    const address = `?scene=three&frames=${SCENE_FRAMES}&width=240&height=135`;
    return (await recordPage(openPage, sceneSite(), address, { options: ['--reference-every', 0] })).trace;
  } finally {
    await browser.close();
  }
}

/** apitrace gets the scene by recording glreel's replay of it. */
export async function scene() {
  const ours = await recordScene();
  const theirs = path.join(work, 'scene.trace');
  measure(['apitrace', 'trace', '--api', 'egl', '-o', theirs, GLREEL, 'replay', ours], HEADLESS);
  const { frame_ms: times } = json(GLREEL, 'replay', ours, '--benchmark', '--frames', '10-', '--json');
  const { calls } = json(GLREEL, 'info', ours, '--json');
  return [
    {
      name: 'three.js scene: stored bytes per call',
      value: statSync(ours).size / calls,
      peer: ['apitrace', statSync(theirs).size / calls],
    },
    { name: 'three.js scene: median frame of `replay --benchmark`, ms', value: times.p50 },
  ];
}

export function ingest() {
  const trace = path.join(work, 'ingest.reel');
  const runs = Array.from({ length: 5 }, () => json(program('ingest'), trace, 500));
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
  const short = json(program('ingest'), traces[0], Math.round(LONG_FRAMES / 10));
  const long = json(program('ingest'), traces[1], LONG_FRAMES);
  const alone = measureBothLengths([program('validate')], ...traces);
  const driven = measureBothLengths([GLREEL, 'replay'], ...traces);
  traces.forEach((trace) => rmSync(trace));
  return [
    { name: 'Millions of calls in the long run', value: long.calls / 1e6 },
    flatMemory("Its proxy's peak memory, MB", long.peak_megabytes, short.peak_megabytes),
    flatMemory("Its replay's peak memory without a driver, MB", alone.megabytes, alone.shortMegabytes),
    {
      name: "The same with the driver's memory",
      value: driven.megabytes,
      peer: ['the native program', measure([program('native'), LONG_FRAMES], SAME_MALLOC).megabytes],
    },
    { name: "Its replay's CPU time without a driver, over a tenth's", value: alone.cpuRatio, most: 11 },
    { name: 'The same with the driver', value: driven.cpuRatio, most: 11 },
  ];
}

export function info() {
  const trace = path.join(work, 'large.reel');
  measure([program('large'), trace, 1000]);
  const command = [GLREEL, 'info', '--no-verify', trace];
  const { seconds } = interleave(ROUNDS, { seconds: () => measure(command).wall });
  rmSync(trace);
  return [{ name: '`info --no-verify` on a 1 GB trace, ms', value: seconds * 1000, most: 100 }];
}
