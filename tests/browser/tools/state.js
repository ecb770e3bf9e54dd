// `state` on the recording of a scene.
import assert from 'node:assert/strict';
import { glreelJson } from '../support/program.js';

/** Each block of the last draw has the values of its members. */
export async function tryState(t, trace) {
  const { records } = await glreelJson('dump', trace, '--frames', 'last', '--function', 'drawElements*');
  const state = await glreelJson('state', trace, '--call', records.at(-1).call, '--bound');
  assert.deepEqual([state.version, state.framebuffer_status], [2, 'FRAMEBUFFER_COMPLETE']);
  const [{ uniforms, uniform_blocks: blocks }] = state.programs;
  const variables = [...uniforms, ...blocks.flatMap(({ members }) => members)];
  assert.deepEqual(variables.filter(({ value }) => value === null), []);
  assert.ok(variables.some(({ type, value }) => type.startsWith('FLOAT') && value.some(Boolean)));
}
