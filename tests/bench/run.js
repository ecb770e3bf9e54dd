// Runs the benchmarks beside their peers, and prints a table. Exits with 1 if a target is missed.
// Usage: node tests/bench/run.js [PART...]
import path from 'node:path';
import { measureAddedTime, measurePage } from './page/measure.js';
import { runRows } from './page/run-command.js';
import { measure } from './support/process.js';
import { callMix, info, ingest, length, scene, webgl2Mix } from './traces.js';

async function page() {
  const { glreel, spector, scene: engine, stored_bytes_per_call: storedBytes } = await measurePage();
  const timePerCall = (name, figure) => ({
    name,
    value: glreel[figure].over_bare,
    most: 1.5,
    peer: ['Spector.js', spector[figure].over_bare],
  });
  return [
    timePerCall("The page's time per call, over bare, by the quickest round", 'least_round'),
    timePerCall('The same, by the median frame', 'median'),
    timePerCall('The same, by the quickest frame', 'least'),
    { name: 'Stored bytes per call, from the browser', value: storedBytes, most: 4 },
    { name: 'three.js scene: frame rate while recorded, over bare', value: engine.over_bare, least: 0.9 },
  ];
}

async function webgl2Page() {
  const [webgl1, webgl2] = await measureAddedTime();
  const row = (name, figure) => ({
    name,
    value: webgl2[figure],
    most: 1.1 * webgl1[figure],
    peer: ['WebGL 1', webgl1[figure]],
  });
  return [
    row("WebGL 2: the page's added time per call, by the median frame, ns", 'median'),
    row('The same, by the quickest frame', 'least'),
  ];
}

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
  page,
  mix: callMix,
  'webgl2-page': webgl2Page,
  'webgl2-mix': webgl2Mix,
  scene,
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

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!chosen.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`usage: bench [${Object.keys(PARTS).join('|')}]...`);
  process.exit(2);
}
console.log('| Figure | glreel | Target | Beside it |\n|---|---:|---|---|');
for (const name of chosen) {
  for (const row of await PARTS[name]()) {
    if (!report(row)) {
      process.exitCode = 1;
    }
  }
}
