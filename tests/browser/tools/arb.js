// `replay --shaders arb` and `arb` on the recording of a WebGL 1 scene.
import assert from 'node:assert/strict';
import { lowestPsnr, replayOnArb } from '../support/arb.js';
import { countColours, replayPictures } from '../support/pictures.js';
import { glreelJson } from '../support/program.js';

// Programs on ARB, all programs, and the share of draws on ARB. The rest use derivatives.
const EXPECTED = {
  raw: [6, 6, '100.0'],
  three: [12, 18, '67.7'],
  pixi: [4, 4, '100.0'],
  regl: [2, 3, '80.0'],
};

/** The scene replays on ARB within 40 dB of GLSL. */
export async function tryArb(t, trace, scene) {
  const expected = await replayPictures(trace, '--precision', 'highp');
  const onArb = await replayOnArb(trace, '--precision', 'highp');
  const { programs, draws, arb_draws: arbDraws, pictures } = onArb;
  const onGlsl = programs.filter(({ shaders }) => shaders === 'glsl');
  const share = ((100 * arbDraws) / draws).toFixed(1);
  const lowest = lowestPsnr(expected, pictures);
  t.diagnostic(`${scene}: ${share}% of draws on ARB, ${lowest.toFixed(1)} dB`);
  assert.ok(countColours(expected.at(-1)) > 100);
  assert.ok(lowest >= 40, `${lowest} dB`);
  assert.deepEqual([programs.length - onGlsl.length, programs.length, share], EXPECTED[scene]);
  assert.deepEqual(programs.filter((program) => program.draws === 0), []);
  onGlsl.forEach(({ reason }) => assert.match(reason, /^fragment shader, line \d+: .* no derivatives$/));

  const { summary } = await glreelJson('arb', trace);
  assert.deepEqual([summary.draws, summary.by_status.blocked.draws], [draws, draws - arbDraws]);
}
