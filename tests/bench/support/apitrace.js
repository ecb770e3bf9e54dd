// Gives apitrace a trace of the same work, by letting it record glreel's replay.
import { GLREEL } from '../../browser/support/program.js';
import { measure } from './process.js';

export const HEADLESS = { EGL_PLATFORM: 'surfaceless', WAFFLE_PLATFORM: 'surfaceless_egl' };

/**
 * Two settings that change no call: llvmpipe fills no pixels, which saves time, and Mesa raises no errors,
 * since apitrace's own queries about compressed textures would raise some.
 */
export function traceProgram(command, output) {
  const env = { ...HEADLESS, LP_NO_RAST: 1, MESA_NO_ERROR: 1 };
  measure(['apitrace', 'trace', '--api', 'egl', '-o', output, ...command], { env });
  return output;
}

export function traceReplay(trace, ...options) {
  return traceProgram([GLREEL, 'replay', trace, ...options], `${trace}.trace`);
}
