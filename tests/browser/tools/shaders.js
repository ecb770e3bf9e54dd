// `shaders`, `arb` and `replay --shaders arb` on a recorded WebGL 2 scene.
import assert from 'node:assert/strict';
import { lowestPsnr, replayOnArb } from '../support/arb.js';
import { replayPictures } from '../support/pictures.js';
import { glreelJson } from '../support/program.js';

// What the scene's shaders require, and its programs on ARB and in all.
const EXPECTED = {
};

export async function tryShaders(t, trace, scene) {
  const { shaders, game } = await glreelJson('shaders', trace);
  assert.deepEqual([game.classified, game.invalid], [shaders.length, 0]);
  assert.ok(shaders.some(({ version }) => version === 300));
  assert.ok(!shaders.some(({ approximate }) => approximate));
  assert.deepEqual(game.require, EXPECTED[scene].require);

  const expected = await replayPictures(trace, '--precision', 'highp');
  const { programs, draws, arb_draws: arbDraws, pictures } = await replayOnArb(trace, '--precision', 'highp');
  const lowest = lowestPsnr(expected, pictures);
  t.diagnostic(`${scene}: ${arbDraws} of ${draws} draws on ARB, ${lowest.toFixed(1)} dB`);
  assert.ok(lowest >= 40, `${lowest} dB`);
  const onGlsl = programs.filter((program) => program.shaders === 'glsl');
  assert.deepEqual([programs.length - onGlsl.length, programs.length], EXPECTED[scene].onArb);
  onGlsl.forEach(({ reason }) => assert.match(reason, /^(vertex|fragment) shader(, line \d+)?: /));
}
