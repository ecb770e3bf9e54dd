// Compares the CPU time of `glreel shaders` with that of one glslangValidator process over the same files.
// Usage: node tests/bench/shaders.js [INPUT...], for the valid shaders in traces, files or folders;
// without one, for the gl-transitions package. Prints JSON.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { GLREEL, scratchFolder } from '../browser/support/program.js';
import { transitionShaders } from '../glsl/sources.js';
import { measure, median } from './support/process.js';

const RUNS = 5;
const TARGET_RATIO = 10;
const LEAST_FILES = 4000; // So that starting a process is not what is measured.

function classify(args, folder) {
  const options = { cwd: folder, maxBuffer: Infinity };
  const { stdout, stderr } = spawnSync(GLREEL, ['shaders', '--json', ...args], options);
  if (stdout.length === 0) {
    throw new Error(stderr.toString());
  }
  return JSON.parse(stdout);
}

/** An invalid shader would flatter glreel, which stops at the first error. */
function validShaders(inputs) {
  const folder = scratchFolder();
  const { shaders } = classify([...inputs, '-o', folder]);
  const paths = shaders.filter(({ valid }) => valid).map(({ file }) => path.join(folder, file));
  return paths.map((file) => ({ suffix: path.extname(file), source: readFileSync(file, 'utf8') }));
}

/** Returns the files' names. A comment keeps glreel from merging the copies. */
function writeCopies(shaders, folder) {
  const count = Math.ceil(LEAST_FILES / shaders.length) * shaders.length;
  return Array.from({ length: count }, (_, index) => {
    const { suffix, source } = shaders[index % shaders.length];
    writeFileSync(path.join(folder, index + suffix), `${source}\n// ${index}\n`);
    return index + suffix;
  });
}

const inputs = process.argv.slice(2);
const shaders = inputs.length
  ? validShaders(inputs)
  : transitionShaders('highp').map((source) => ({ suffix: '.frag', source }));
if (shaders.length === 0) {
  throw new Error(`no valid shader in ${inputs.join(', ')}`);
}
const folder = scratchFolder();
const files = writeCopies(shaders, folder);
const { game } = classify(files, folder);

const cpuSeconds = (command) => measure(command, { cwd: folder, statuses: [0, 1, 2], quiet: true }).cpu;
const runs = Array.from({ length: RUNS }, () => ({
  ours: cpuSeconds([GLREEL, 'shaders', '--json', ...files]),
  theirs: cpuSeconds(['glslangValidator', ...files]),
}));
const ours = median(runs.map((run) => run.ours));
const theirs = median(runs.map((run) => run.theirs));
console.log(
  JSON.stringify({
    shaders: shaders.length,
    mean_bytes: Math.round(shaders.reduce((sum, { source }) => sum + source.length, 0) / shaders.length),
    files: files.length,
    classified: game.classified,
    glreel_shaders_per_second: Math.round(files.length / ours),
    glslang_shaders_per_second: Math.round(files.length / theirs),
    ratio: Number(median(runs.map((run) => run.theirs / run.ours)).toFixed(1)),
    target_ratio: TARGET_RATIO,
  }),
);
