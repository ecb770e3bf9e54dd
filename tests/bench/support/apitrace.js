// Gives apitrace a trace of the same work, by letting it record glreel's replay.
import { GLREEL } from '../../browser/support/program.js';
import { measure } from './process.js';

export const HEADLESS = { EGL_PLATFORM: 'surfaceless', WAFFLE_PLATFORM: 'surfaceless_egl' };

/** llvmpipe is told to fill no pixels, which saves time and changes no call. */
export function traceProgram(command, output) {
  const env = { ...HEADLESS, LP_NO_RAST: 1 };
  measure(['apitrace', 'trace', '--api', 'egl', '-o', output, ...command], { env });
  return output;
}

export function traceReplay(trace) {
  return traceProgram([GLREEL, 'replay', trace], `${trace}.trace`);
}
