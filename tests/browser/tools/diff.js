// `diff` on the recording of a scene.
import assert from 'node:assert/strict';
import { expectRun } from '../../support/expect.js';
import { glreelJson, scratchPath } from '../support/program.js';

/** Without its redundant calls it needs no drawing. Against a later frame, what moved is named. */
export async function tryDiff(t, trace) {
  const lean = scratchPath('lean.reel');
  await glreelJson('trim', trace, '--drop-redundant', '--no-gl', '-o', lean);
  const refactored = await glreelJson('diff', trace, lean, '--pictures-only');
  assert.deepEqual([refactored.same, refactored.frames, refactored.drawn_frames], [false, [], 0]);

  const { frames } = await glreelJson('info', trace);
  const parts = [scratchPath('earlier.reel'), scratchPath('later.reel')];
  for (const [index, part] of parts.entries()) {
    await glreelJson('trim', trace, '--frames', frames - 2 + index, '-o', part);
  }
  const { stdout } = await expectRun(['diff', ...parts, '--json'], 1);
  const [{ changes }] = JSON.parse(stdout).frame_details;
  const kinds = changes.flatMap(({ differences }) => differences.map(({ kind }) => kind));
  assert.ok(kinds.includes('uniform') || kinds.includes('attribute'), stdout);
}
