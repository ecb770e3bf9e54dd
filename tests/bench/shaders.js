// Compares the CPU time of `glreel shaders` with that of one glslangValidator process over the same files.
// Usage: node tests/bench/shaders.js [FOLDER], for a folder of .vert and .frag files; without one, it uses
// the gl-transitions package. Prints JSON.
import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { GLREEL, ROOT, scratchFolder } from '../browser/support/program.js';

const RUNS = 5;
const TARGET_RATIO = 10;
const COPIES = 8;

// Enough copies that starting a process is not what is measured. A comment keeps glreel from merging them.
function writeTransitions() {
  const folder = scratchFolder();
  const list = path.join(ROOT, 'tests/node_modules/gl-transitions/gl-transitions.json');
  for (const { name, glsl } of JSON.parse(readFileSync(list, 'utf8'))) {
    for (let copy = 0; copy < COPIES; copy++) {
      const lines = [
        '#version 100',
        'precision highp float;',
        'varying vec2 position;',
        'uniform sampler2D from, to;',
        'uniform float progress, ratio;',
        'vec4 getFromColor(vec2 at) { return texture2D(from, at); }',
        'vec4 getToColor(vec2 at) { return texture2D(to, at); }',
        glsl,
        `void main() { gl_FragColor = transition(position); } // copy ${copy}`,
      ];
      writeFileSync(path.join(folder, `${name}-${copy}.frag`), `${lines.join('\n')}\n`);
    }
  }
  return folder;
}

/** User and system time together. Node cannot ask for a child's, but bash can. */
function cpuSeconds(folder, command) {
  const script = 'TIMEFORMAT="%3U %3S"; time "$@" >/dev/null 2>&1; [ $? -le 2 ]';
  const options = { cwd: folder, encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } };
  const { status, stderr } = spawnSync('bash', ['-c', script, 'bash', ...command], options);
  if (status !== 0) {
    throw new Error(`${command[0]} is missing or crashed`);
  }
  const [user, system] = stderr.trim().split(' ').map(Number);
  return user + system;
}

function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

const folder = process.argv[2] ?? writeTransitions();
const files = readdirSync(folder)
  .filter((name) => /\.(vert|frag)$/.test(name))
  .map((name) => `./${name}`);
const classify = [GLREEL, 'shaders', '--json', ...files];
const { stdout, stderr } = spawnSync(GLREEL, classify.slice(1), { cwd: folder, maxBuffer: Infinity });
if (stdout.length === 0) {
  throw new Error(stderr.toString());
}
const { game } = JSON.parse(stdout);

const runs = Array.from({ length: RUNS }, () => ({
  ours: cpuSeconds(folder, classify),
  theirs: cpuSeconds(folder, ['glslangValidator', ...files]),
}));
const ours = median(runs.map((run) => run.ours));
const theirs = median(runs.map((run) => run.theirs));
const ratio = theirs / ours;
console.log(
  JSON.stringify({
    files: files.length,
    bytes: files.reduce((sum, name) => sum + statSync(path.join(folder, name)).size, 0),
    classified: game.classified,
    glreel_shaders_per_second: Math.round(files.length / ours),
    glslang_shaders_per_second: Math.round(files.length / theirs),
    ratio: Number(ratio.toFixed(1)),
    target_ratio: TARGET_RATIO,
  }),
);
