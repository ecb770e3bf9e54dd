// Runs a command that must end in a certain way. Each resolves to `{ status, stdout, stderr }`.
import assert from 'node:assert/strict';
import { runGlreel } from '../browser/support/program.js';

/** `pattern`, if given, must match its standard output followed by its standard error. */
export async function expectRun(args, status, pattern) {
  const run = await runGlreel(args);
  assert.equal(run.status, status, run.stdout + run.stderr);
  if (pattern) {
    assert.match(run.stdout + run.stderr, pattern);
  }
  return run;
}

/** It must exit with 2, print no result, and give the message. The options are those of `runGlreel`. */
export async function expectRefusal(args, message, options) {
  const run = await runGlreel(args, options);
  const said = `glreel ${args.join(' ')}: ${run.stderr}`;
  assert.deepEqual([run.status, run.stdout], [2, ''], said);
  assert.match(run.stderr, message, said);
  return run;
}
