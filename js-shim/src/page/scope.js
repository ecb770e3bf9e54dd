// What the shim watches in every window and worker.
import { rememberBuiltins } from '../builtins/methods.js';
import { wrapContextPrototype } from '../calls/methods.js';
import { watchCanvases } from './canvases.js';
import { hideSources } from './patch.js';
import { watchSizes } from './sizes.js';
import { watchWorkers } from './workers.js';

/** The event with which a newly loaded shim asks whether one that is already running will take its scope. */
export const ADOPTION = 'glreel-adopt';

/** @param {typeof globalThis} scope */
export function watchScope(scope) {
  rememberBuiltins(scope);
  hideSources(scope);
  watchWorkers(scope);
  if (scope.WebGLRenderingContext) {
    wrapContextPrototype(scope.WebGLRenderingContext.prototype, 1);
    if (scope.WebGL2RenderingContext) {
      wrapContextPrototype(scope.WebGL2RenderingContext.prototype, 2);
    }
    watchCanvases(scope);
    watchSizes(scope);
  }
}
