// What the tests of `glreel check` share.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { runGlreel, scratchPath } from '../../browser/support/program.js';

export const SOFTPIPE = { LIBGL_ALWAYS_SOFTWARE: '1', GALLIUM_DRIVER: 'softpipe' };

/** Runs `glreel check` in a folder. With --json, what it prints is merged into the result. */
export async function check(cwd, args, env = {}) {
  const result = await runGlreel(['check', ...args], { cwd, env });
  return args.includes('--json') ? { ...result, ...JSON.parse(result.stdout) } : result;
}

/** Builds faulty_driver.c, and gives the library's path. */
export function faultyDriver() {
  const library = scratchPath('libfaulty.so');
  const source = path.join(import.meta.dirname, 'faulty_driver.c');
  const links = ['-Wl,--no-as-needed,-Bsymbolic', '-lEGL', '-ldl'];
  execFileSync(process.env.CC ?? 'cc', ['-shared', '-fPIC', '-o', library, source, ...links]);
  return library;
}

/** Checks one trace, and resolves to its JSON with the exit `status`, and with all of it as a `report`. */
export async function checkTrace(trace, args = [], env = {}) {
  const { status, traces } = await check(path.dirname(trace), [trace, '--json', ...args], env);
  return { status, ...traces[0], report: JSON.stringify(traces[0]) };
}

/** The same for `glreel bisect`, whose files go beside the trace. */
export async function runBisect(trace, args = [], env = {}) {
  const run = await runGlreel(['bisect', trace, '--json', ...args], { cwd: path.dirname(trace), env });
  return { status: run.status, ...JSON.parse(run.stdout || '{}'), report: run.stdout + run.stderr };
}
