// `shaders` and `replay --shaders arb` on a recorded WebGL 2 scene.
import assert from 'node:assert/strict';
import { lowestPsnr, replayOnArb } from '../support/arb.js';
import { replayPictures } from '../support/pictures.js';
import { glreelJson } from '../support/program.js';

// Of the programs that draw: what they require, and how many stay on GLSL.
const EXPECTED = {
  'webgl2/three': { require: ['derivatives', 'samplelod', 'fragcoord', 'integers'], onGlsl: 4 },
  'webgl2/pixi': { require: ['fragcoord'], onGlsl: 0 },
  'webgl2/playcanvas': { require: ['samplelod', 'fragcoord', 'integers'], onGlsl: 5 },
  'webgl2/babylon': { require: ['samplelod', 'integers'], onGlsl: 3 },
};

export async function tryShaders(t, trace, scene) {
  const { shaders, game } = await glreelJson('shaders', trace);
  assert.deepEqual([game.classified, game.invalid], [shaders.length, 0]);
  assert.ok(shaders.some(({ version }) => version === 300));
  assert.ok(!shaders.some(({ approximate }) => approximate));
  assert.deepEqual(game.drawn_require, EXPECTED[scene].require);

  const expected = await replayPictures(trace, '--precision', 'highp');
  const { programs, draws, arb_draws: arbDraws, pictures } = await replayOnArb(trace, '--precision', 'highp');
  const lowest = lowestPsnr(expected, pictures);
  t.diagnostic(`${scene}: ${arbDraws} of ${draws} draws on ARB, ${lowest.toFixed(1)} dB`);
  assert.ok(lowest >= 40, `${lowest} dB`);
  const onGlsl = programs.filter((program) => program.shaders === 'glsl' && program.draws > 0);
  assert.equal(onGlsl.length, EXPECTED[scene].onGlsl);
  assert.ok(arbDraws > draws / 2);
  onGlsl.forEach(({ reason }) => assert.match(reason, /^(vertex|fragment) shader(, line \d+)?: /));
}
