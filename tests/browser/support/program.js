// Runs the glreel program under test.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

export const ROOT = path.resolve(import.meta.dirname, '../../..');
export const GLREEL = path.resolve(process.env.GLREEL ?? path.join(ROOT, 'build/glreel'));
export const BUILD = path.dirname(GLREEL);
export const SHIM = path.join(BUILD, 'js-shim/glreel.js');

/** A new folder, which is removed when this process exits. `files` maps paths in it to their contents. */
export function scratchFolder(files = {}) {
  const folder = mkdtempSync(path.join(tmpdir(), 'glreel-test-'));
  atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

/** A path in a new scratch folder. Without `contents`, nothing is there yet. */
export function scratchPath(name, contents) {
  return path.join(scratchFolder(contents === undefined ? {} : { [name]: contents }), name);
}

const exitActions = [];
process.on('exit', () => exitActions.reverse().forEach((action) => action()));

export function atExit(action) {
  exitActions.push(action);
}

export async function until(condition, what) {
  const deadline = Date.now() + 120_000;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
    await sleep(25);
  }
}

/**
 * Starts the program. `env` adds to the environment, `prefix` is a command to run it under, and the other
 * options are those of `spawn`. Gives:
 *   child           The process.
 *   stdout, stderr  What it has printed so far.
 *   finished        Resolves when it exits, to `{ status, stdout, stderr }`.
 *   says(pattern)   Resolves once its messages match.
 */
export function startGlreel(args, { env, prefix = [], ...options } = {}) {
  const [command, ...words] = [...prefix, GLREEL, ...args.map(String)];
  const stdio = ['ignore', 'pipe', 'pipe'];
  const child = spawn(command, words, { stdio, env: { ...process.env, ...env }, ...options });
  atExit(() => child.kill('SIGKILL'));
  const run = { child, stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => (run[stream] += text));
  }
  run.finished = once(child, 'close').then(([status]) => {
    return { status, stdout: run.stdout, stderr: run.stderr };
  });
  run.says = (pattern) => until(() => pattern.test(run.stderr), pattern).catch(() => {
    throw new Error(`glreel ${args[0]} did not say ${pattern}:\n${run.stderr}`);
  });
  return run;
}

/** Resolves to `{ status, stdout, stderr }`. The options are those of `startGlreel`. */
export function runGlreel(args, options) {
  return startGlreel(args, options).finished;
}

export function glreel(...args) {
  return runGlreel(args);
}

/** Runs a command with `--json` and parses its output. It must exit with 0, or 3 for incomplete data. */
export async function glreelJson(...args) {
  const { status, stdout, stderr } = await glreel(...args, '--json');
  if (status !== 0 && status !== 3) {
    throw new Error(`glreel ${args.join(' ')} exited with ${status}:\n${stdout}${stderr}`);
  }
  return JSON.parse(stdout);
}

/**
 * Starts `glreel record` on a free port, for a folder, a URL, or null for neither. Resolves to:
 *   address, script  What it prints.
 *   trace            The path of the first page load's trace.
 *   child            The process.
 *   finished         Resolves when it exits, to `{ status, stderr, traces }`, with `traces` as in its JSON.
 *   says(pattern)    Resolves once its messages match. The shim connects a little after its page loads.
 *   stop()           Presses Ctrl-C, and returns `finished`.
 */
export async function startRecorder(target, options = [], trace = scratchPath('page.reel')) {
  return { ...await startServing(['record', ...(target ? [target] : []), '-o', trace, ...options]), trace };
}

/** The same for any command that serves pages, without `trace`. `settings` are those of `startGlreel`. */
export async function startServing([command, ...args], settings) {
  const run = startGlreel([command, '--port', 0, '--json', ...args], settings);
  const firstLine = once(createInterface({ input: run.child.stdout }), 'line');
  const early = await Promise.race([firstLine, run.finished]);
  if (!Array.isArray(early)) {
    throw new Error(`glreel ${command} exited with ${early.status}:\n${early.stderr}`);
  }
  const finished = run.finished.then(({ status, stdout, stderr }) => {
    const { traces = [] } = JSON.parse(stdout.trim().split('\n').at(-1));
    return { status, stderr, traces };
  });
  const stop = () => {
    run.child.kill('SIGINT');
    return finished;
  };
  return { ...JSON.parse(early[0]), child: run.child, finished, says: run.says, stop };
}
