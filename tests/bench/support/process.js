// Measures whole programs.
import { execFile, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { BUILD } from '../../browser/support/program.js';

/** What the build makes of tests/bench/NAME.c. */
export const benchProgram = (name) => path.join(BUILD, `bench_${name}`);

/** The arguments for bash. Node cannot ask for a child's usage; bash and GNU time can. */
function timed(command) {
  const script = 'TIMEFORMAT="%3U %3S %3R"; time command time -q -f "\\n%M" "$@"';
  return ['-c', script, 'bash', ...command.map(String)];
}

function usageIn(stderr) {
  const [kibibytes, user, system, wall] = stderr.trim().split(/\s+/).slice(-4).map(Number);
  return { cpu: user + system, wall, megabytes: (kibibytes * 1024) / 1e6 };
}

const environmentWith = (env) => ({ ...process.env, LC_ALL: 'C', ...env });

/**
 * Runs a command to its end. Gives its `output` (unless `quiet`), its `cpu` and `wall` time in seconds, and
 * its peak memory in `megabytes`.
 */
export function measure(command, { env, cwd, statuses = [0], quiet = false } = {}) {
  const { status, stdout, stderr } = spawnSync('bash', timed(command), {
    cwd,
    stdio: ['ignore', quiet ? 'ignore' : 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
    env: environmentWith(env),
  });
  if (!statuses.includes(status)) {
    throw new Error(`${command.slice(0, 3).join(' ')} exited with ${status}:\n${stderr}`);
  }
  return { output: stdout, ...usageIn(stderr) };
}

/**
 * Resolves to the CPU seconds of commands that share one core. They take turns every few milliseconds, so a
 * machine whose speed drifts from second to second is the same for all.
 */
export function cpuSecondsTogether(commands, env) {
  const [, core] = readFileSync('/proc/self/status', 'utf8').match(/^Cpus_allowed_list:\s*(\d+)/m);
  return Promise.all(commands.map(async (command) => {
    const pinned = timed(['taskset', '--cpu-list', core, ...command]);
    const { stderr } = await promisify(execFile)('bash', pinned, { env: environmentWith(env) });
    return usageIn(stderr).cpu;
  }));
}

export function percentile(numbers, percent) {
  return numbers.toSorted((a, b) => a - b)[Math.floor((numbers.length * percent) / 100)];
}

export const median = (numbers) => percentile(numbers, 50);

/** Runs the named functions in turns, and gives the median of each one's numbers. */
export function interleave(rounds, contestants) {
  const names = Object.keys(contestants);
  const runs = Array.from({ length: rounds }, () => names.map((name) => contestants[name]()));
  return Object.fromEntries(names.map((name, index) => [name, median(runs.map((run) => run[index]))]));
}
