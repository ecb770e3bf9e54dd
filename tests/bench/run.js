// Runs the benchmarks beside their peers, and prints a table. Exits with 1 if a target is missed.
// Usage: node tests/bench/run.js [--build DIR] [PART...]
import path from 'node:path';
import { parseArgs } from 'node:util';
import { callRows } from './page/calls.js';
import { playingRows } from './page/playing.js';
import { runRows } from './page/run-command.js';
import { seekingRows, snapshotRows } from './seeking.js';
import { sizeRows } from './sizes.js';
import { measure } from './support/process.js';
import { callMix, info, ingest, length } from './traces.js';

function runScript(name, ...args) {
  return JSON.parse(measure([process.execPath, path.join(import.meta.dirname, name), ...args]).output);
}

function shaders() {
  const { ratio, target_ratio: least } = runScript('shaders.js');
  return [{ name: '`shaders`: speed over glslangValidator', value: ratio, least }];
}

function spector() {
  const run = runScript('spector.js', '--large');
  const peak = (reading) => Math.max(reading.shaders.megabytes, reading.import.megabytes);
  return [
    {
      name: "`export`: speed over Spector's capture",
      value: run.export_ratio,
      least: run.target_export_ratio,
    },
    {
      name: "`shaders` on Spector's file: speed over `JSON.parse`",
      value: run.shaders_ratio,
      least: run.target_shaders_ratio,
    },
    ...[run, run.large].map((reading) => ({
      name: `\`import\` and \`shaders\` on ${reading.file_megabytes} MB: peak memory, MB`,
      value: peak(reading),
      most: run.target_megabytes,
    })),
  ];
}

const PARTS = {
  playing: playingRows,
  calls: callRows,
  sizes: sizeRows,
  mix: callMix,
  seeking: seekingRows,
  snapshot: snapshotRows,
  run: runRows,
  ingest,
  info,
  length,
  shaders,
  spector,
};

const format = (number) => String(Number(number.toPrecision(3)));

/** Prints a row, and says whether it meets its target. */
function report({ name, value, least = 0, most = Infinity, peer }) {
  const isMet = value >= least && value <= most;
  const lower = least > 0 ? `at least ${format(least)}` : '';
  const upper = most < Infinity ? `at most ${format(most)}` : '';
  const cells = [
    name,
    format(value),
    lower + upper + (isMet ? '' : ': MISSED'),
    peer ? `${peer[0]} ${format(peer[1])}` : '',
  ];
  console.log(`| ${cells.join(' | ')} |`);
  return isMet;
}

const { values, positionals } = parseArgs({ options: { build: { type: 'string' } }, allowPositionals: true });
const chosen = positionals.length ? positionals : Object.keys(PARTS);
if (!chosen.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`usage: bench [--build DIR] [${Object.keys(PARTS).join('|')}]...`);
  process.exit(2);
}
console.log('| Figure | glreel | Target | Beside it |\n|---|---:|---|---|');
for (const name of chosen) {
  for (const row of await PARTS[name](values)) {
    if (!report(row)) {
      process.exitCode = 1;
    }
  }
}
