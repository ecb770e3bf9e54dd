// How long it takes to get at a late frame of a long recording. Times are by the clock, of whole commands.
import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { launchChromium, openWatchedPage } from '../browser/support/chromium.js';
import { GLREEL, scratchFolder } from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';
import { webgl2SceneSite } from '../browser/support/site.js';
import { HEADLESS, traceReplay } from './support/apitrace.js';
import { benchProgram, interleave, measure } from './support/process.js';

const ROUNDS = 3;
const SCENE = '?scene=webgl2/three&frames=120&width=240&height=135';

const work = scratchFolder();
const output = path.join(work, 'output');

/** The further arguments of each command. */
const COMMANDS = {
  export: ['--frames', 'last', '-o', path.join(output, 'capture.json')],
  'state --png': [output, '--frame', 'last'],
  'replay --png': [output, '--frames', 'last'],
  report: ['--frames', 'last', '-o', path.join(output, 'report.html')],
};

async function recordScene() {
  const browser = await launchChromium();
  try {
    const openPage = (address) => openWatchedPage(browser, address);
    return (await recordPage(openPage, webgl2SceneSite(), SCENE)).trace;
  } finally {
    await browser.close();
  }
}

function lengthen(trace, frames) {
  const long = path.join(work, `${frames}.reel`);
  measure([benchProgram('repeat'), trace, long, frames]);
  return long;
}

function secondsOf(...args) {
  rmSync(output, { recursive: true, force: true });
  return measure([GLREEL, ...args], { quiet: true }).wall;
}

const secondsOfCommand = (name, trace) => secondsOf(...name.split(' '), ...COMMANDS[name], trace);

function overTrimming(name, trace) {
  const trimmed = path.join(work, 'trimmed.reel');
  const { direct, trim, after } = interleave(ROUNDS, {
    direct: () => secondsOfCommand(name, trace),
    trim: () => secondsOf('trim', trace, '--frames', 'last', '-o', trimmed, '--force'),
    after: () => secondsOfCommand(name, trimmed),
  });
  return {
    name: `\`${name}\` of the last of 10,000 frames, over \`trim\` and then the same`,
    value: direct / (trim + after),
    most: 1.5,
    peer: ['Its seconds:', direct],
  };
}

function overEglretrace(trace) {
  const theirs = traceReplay(trace, '--png', output, '--frames', 'last', '--draw-all');
  const reads = measure(['apitrace', 'dump', '--grep=^glReadPixels', theirs]).output;
  const [lastRead] = reads.trimEnd().split('\n').at(-1).split(' ');
  const before = secondsOfCommand('replay --png', trace);
  const snapshot = ['eglretrace', '--headless', '-S', lastRead, '-s', `${work}/snapshot`, '-b', theirs];
  const { wall } = measure(snapshot, { env: HEADLESS });
  if (!readdirSync(work).some((name) => name.startsWith('snapshot'))) {
    throw new Error('eglretrace wrote no picture');
  }
  const ours = (before + secondsOfCommand('replay --png', trace)) / 2;
  return {
    name: "The picture of the last of 10,000 frames: speed over eglretrace's snapshot",
    value: wall / ours,
    least: 20,
    peer: ["eglretrace's seconds:", wall],
  };
}

/** With a pass for each frame the ratio would be 10. Each capture also takes a time of its own to write. */
function manyExports(trace) {
  const exportLast = (count) => () => {
    return secondsOf('export', trace, '--frames', `${30000 - count}-`, '-o', `${output}/capture.json`);
  };
  const seconds = interleave(3, { one: exportLast(1), ten: exportLast(10), hundred: exportLast(100) });
  return [
    { name: '`export` of 100 frames of 30,000, over 10', value: seconds.hundred / seconds.ten },
    {
      name: 'The time of each further frame, over that of the first',
      value: (seconds.hundred - seconds.ten) / 90 / seconds.one,
      peer: ["The first one's seconds:", seconds.one],
    },
  ];
}

export async function seekingRows() {
  const scene = await recordScene();
  const trace = lengthen(scene, 10000);
  return [
    ...Object.keys(COMMANDS).map((name) => overTrimming(name, trace)),
    ...manyExports(lengthen(scene, 30000)),
  ];
}

export async function snapshotRows() {
  return [overEglretrace(lengthen(await recordScene(), 10000))];
}
