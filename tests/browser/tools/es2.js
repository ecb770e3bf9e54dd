// `check` on the recording of a WebGL 1 scene, with a driver that has only OpenGL ES 2.0.
import assert from 'node:assert/strict';
import { checkTrace } from '../../cli/check/support.js';

export async function tryEs2(trace) {
  const result = await checkTrace(trace, [], { MESA_GLES_VERSION_OVERRIDE: '2.0' });
  assert.deepEqual([result.status, result.tolerance], [0, 'local'], result.report);
  assert.ok(result.compared.pictures >= 3, result.report);
}
