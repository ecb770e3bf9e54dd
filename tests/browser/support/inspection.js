// What the tests of trimming and analysis share.
import assert from 'node:assert/strict';
import { assertSamePicture, replayPictures } from './pictures.js';
import { glreelJson, scratchPath } from './program.js';

/** For the text of a page's script. */
export function useNewProgram(gl, vertexSource, fragmentSource) {
  const program = gl.createProgram();
  [vertexSource, fragmentSource].forEach((source, stage) => {
    const shader = gl.createShader(stage ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  gl.useProgram(program);
  return program;
}

/** `pictures` has one for each frame of the trace. */
export async function assertTrimsAlike(trace, pictures) {
  const part = scratchPath('part.reel');
  const lean = scratchPath('lean.reel');
  const counts = await glreelJson('trim', trace, '--frames', '1,last', '-o', part);
  assert.ok(counts.bytes < counts.original_bytes);
  await glreelJson('trim', trace, '--drop-redundant', '-o', lean);
  assert.equal((await glreelJson('analyze', lean, '--measure', 0)).redundant_calls, 0);

  for (const [file, expected] of [[part, [pictures[1], pictures.at(-1)]], [lean, pictures]]) {
    const replayed = await replayPictures(file);
    assert.equal(replayed.length, expected.length);
    replayed.forEach((picture, index) => assertSamePicture(picture, expected[index], `${file}, ${index}`));
  }
}

/** Heat maps and fragment counts are measured in different ways, so each tests the other. */
export async function assertLayersMatchFragments(trace) {
  const [frame] = (await glreelJson('analyze', trace, '--frames', 'last')).measurements;
  assert.ok(frame.figures.written > 0);
  frame.targets.forEach(({ width, height, samples, overdraw, histogram }, index) => {
    const draws = frame.measured_draws.filter(({ target }) => target === index);
    const fragments = draws.reduce((sum, { figures }) => sum + figures.passed_depth, 0);
    const layers = Math.round(overdraw * (width * height - histogram[0]));
    // A pixel's layers are the mean of its samples', rounded.
    const tolerance = samples > 1 ? fragments * 0.03 : 0;
    assert.ok(Math.abs(layers - fragments) <= tolerance, `target ${index}: ${layers} and ${fragments}`);
  });
}
