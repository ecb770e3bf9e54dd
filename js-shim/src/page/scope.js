// What a shim watches in every window and worker.
import { builtin, rememberBuiltins } from '../builtins/methods.js';
import { hideSources } from './patch.js';
import { watchWorkers } from './workers.js';

/** The event with which a newly loaded shim asks whether one that is already running will take its scope. */
export const ADOPTION = 'glreel-adopt';

/** @type {(scope: typeof globalThis) => void} */
let watchWebgl;

/** @param {typeof watchWebgl} watch Runs for each scope that has WebGL. */
export function onWebglScope(watch) {
  watchWebgl = watch;
}

/** @param {typeof globalThis} scope */
export function watchScope(scope) {
  rememberBuiltins(scope);
  hideSources(scope);
  watchWorkers(scope);
  if (scope.WebGLRenderingContext) {
    watchWebgl(scope);
  }
}

/** False when a shim runs in this worker already. */
export function claimWorker() {
  const isFree = dispatchEvent(new Event(ADOPTION, { cancelable: true }));
  addEventListener(ADOPTION, (event) => builtin(event).preventDefault());
  return isFree;
}
