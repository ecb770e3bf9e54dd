// `export --format c`: building and running what it writes, and that on the recording of a scene.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { assertSamePicture, readPng, replayPictures } from '../support/pictures.js';
import { runGlreel, scratchFolder, scratchPath } from '../support/program.js';

/** One scene of each version of WebGL. Compiling takes too long for all. */
const SCENES = ['pixi', 'webgl2/three'];

/** Exports to a new folder, builds the program there with no warning, and gives the folder. */
export async function buildProgram(trace, options = [], env = {}) {
  const folder = scratchPath('program');
  const args = ['export', trace, '--format', 'c', '-o', folder, ...options];
  const { status, stderr } = await runGlreel(args, { env });
  assert.equal(status, 0, stderr);
  execFileSync('sh', ['-c', '${CC:-cc} -Wall -Wextra -Werror *.c -lEGL -lGLESv2'], { cwd: folder });
  return folder;
}

/** Runs it from another folder. Gives `{ status, stderr, names, pictures }`, in the order of a replay's. */
export function runProgram(folder, env = {}) {
  const cwd = scratchFolder();
  const settings = { cwd, env: { ...process.env, ...env }, encoding: 'utf8' };
  const { status, stderr } = spawnSync(path.join(folder, 'a.out'), settings);
  const names = readdirSync(cwd).map((name) => path.basename(name, '.png')).sort();
  return { status, stderr, names, pictures: names.map((name) => readPng(path.join(cwd, `${name}.png`))) };
}

export function assertDraws({ status, stderr, names, pictures }, expected) {
  assert.deepEqual([status, stderr], [0, '']);
  assert.ok(expected.length > 0);
  assert.equal(pictures.length, expected.length);
  pictures.forEach((picture, index) => assertSamePicture(picture, expected[index], names[index]));
}

/** The program of the last frame draws what a replay of the whole trace does, which is the browser's. */
export async function tryProgram(t, trace, scene) {
  if (!SCENES.includes(scene)) {
    return t.skip('one scene of each version is enough');
  }
  assertDraws(runProgram(await buildProgram(trace)), await replayPictures(trace, '--frames', 'last'));
}
