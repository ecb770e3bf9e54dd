// `trim` on the recording of a scene.
import assert from 'node:assert/strict';
import { glreelJson, scratchFolder, scratchPath } from '../support/program.js';

/** A trim of each frame has the browser's own pixels and answers. */
export async function tryTrim(t, trace) {
  const { frames, references } = await glreelJson('info', trace);
  const parts = [];
  for (let frame = 0; frame < frames; frame++) {
    parts.push(scratchPath(`frame-${frame}.reel`));
    const counts = await glreelJson('trim', trace, '--frames', frame, '-o', parts.at(-1));
    assert.equal(counts.added_pictures, 0);
    assert.ok(counts.bytes < counts.original_bytes);
  }
  const { traces } = await glreelJson('check', ...parts, '--tolerance', 'exact', '--out', scratchFolder());
  const withPictures = traces.filter(({ compared }) => compared.pictures > 0);
  assert.equal(withPictures.length, references);
  assert.deepEqual(withPictures.filter(({ verdict }) => verdict !== 'passed'), []);
}
