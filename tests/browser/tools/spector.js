// `export` and `import` on the recording of a scene.
import assert from 'node:assert/strict';
import { assertWholeImport, readCapture, replayLast, scratchFile } from '../../spector/support/captures.js';
import { viewCapture } from '../../spector/support/viewer.js';
import { glreelJson } from '../support/program.js';

/** The export of the last frame opens in Spector's viewer, and comes back with the same pixels. */
export async function tryExport(trace, openPage) {
  const file = scratchFile('json');
  const { captures: [{ commands, draws }] } = await glreelJson('export', trace, '-o', file);
  await assertWholeImport(file, (await replayLast(trace)).picture);
  assert.equal(readCapture(file).context.version, 2);
  const seen = await viewCapture(openPage, file);
  assert.deepEqual([seen.failures, seen.lines.length], [[], commands]);
  assert.ok(seen.pictures >= draws / 2, `${seen.pictures} pictures of ${draws} draws`);
}
