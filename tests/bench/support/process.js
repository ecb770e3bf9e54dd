// Measures whole programs.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { BUILD } from '../../browser/support/program.js';

/** What the build makes of tests/bench/NAME.c. */
export const benchProgram = (name) => path.join(BUILD, `bench_${name}`);

/**
 * Runs a command to its end. Gives its `output` (unless `quiet`), its `cpu` and `wall` time in seconds, and
 * its peak memory in `megabytes`. Node cannot ask for a child's usage; bash and GNU time can.
 */
export function measure(command, { env, cwd, statuses = [0], quiet = false } = {}) {
  const script = 'TIMEFORMAT="%3U %3S %3R"; time command time -q -f "\\n%M" "$@"';
  const { status, stdout, stderr } = spawnSync('bash', ['-c', script, 'bash', ...command.map(String)], {
    cwd,
    stdio: ['ignore', quiet ? 'ignore' : 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
    env: { ...process.env, LC_ALL: 'C', ...env },
  });
  if (!statuses.includes(status)) {
    throw new Error(`${command.slice(0, 3).join(' ')} exited with ${status}:\n${stderr}`);
  }
  const [kibibytes, user, system, wall] = stderr.trim().split(/\s+/).slice(-4).map(Number);
  return { output: stdout, cpu: user + system, wall, megabytes: (kibibytes * 1024) / 1e6 };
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
