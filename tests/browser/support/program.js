// Runs the glreel program under test.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';

export const ROOT = path.resolve(import.meta.dirname, '../../..');
export const GLREEL = path.resolve(process.env.GLREEL ?? path.join(ROOT, 'build/glreel'));
export const BUILD = path.dirname(GLREEL);
export const SHIM = path.join(BUILD, 'js-shim/glreel.js');

/** A new folder, which is removed when this process exits. */
export function scratchFolder() {
  const folder = mkdtempSync(path.join(tmpdir(), 'glreel-test-'));
  atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

const exitActions = [];
process.on('exit', () => exitActions.reverse().forEach((action) => action()));

export function atExit(action) {
  exitActions.push(action);
}

function start(args) {
  const child = spawn(GLREEL, args.map(String), { stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  }
  atExit(() => child.kill('SIGKILL'));
  return { child, output, finished: once(child, 'close').then(([status]) => ({ status, ...output })) };
}

/** Resolves to `{ status, stdout, stderr }`. */
export function glreel(...args) {
  return start(args).finished;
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
export async function startRecorder(target, options = [], trace = path.join(scratchFolder(), 'page.reel')) {
  const run = start(['record', ...(target ? [target] : []), '-o', trace, '--port', 0, '--json', ...options]);
  const firstLine = once(createInterface({ input: run.child.stdout }), 'line');
  const early = await Promise.race([firstLine, run.finished]);
  if (!Array.isArray(early)) {
    throw new Error(`glreel record exited with ${early.status}:\n${early.stderr}`);
  }
  const finished = run.finished.then(({ status, stdout, stderr }) => {
    const { traces = [] } = JSON.parse(stdout.trim().split('\n').at(-1));
    return { status, stderr, traces };
  });
  const stop = () => {
    run.child.kill('SIGINT');
    return finished;
  };
  const says = async (pattern) => {
    const signal = AbortSignal.timeout(60_000);
    while (!pattern.test(run.output.stderr)) {
      await once(run.child.stderr, 'data', { signal }).catch(() => {
        throw new Error(`glreel record did not say ${pattern}:\n${run.output.stderr}`);
      });
    }
  };
  return { ...JSON.parse(early[0]), trace, child: run.child, finished, says, stop };
}
