// Watches canvases: new contexts, and pictures that are taken away.
import * as write from 'generated/writers.js';
import { builtin } from '../builtins/methods.js';
import { wrapContextPrototype } from '../calls/methods.js';
import { asRecorder } from '../clock.js';
import { Context } from '../contexts/context.js';
import { adoptContext, contextOf, enter, resetActive } from '../contexts/current.js';
import { endFrame, notePageFailure } from '../contexts/frames.js';
import { contextInfo } from '../contexts/info.js';
import { countContext, makeRoom } from '../contexts/private.js';
import { capAttributes, hasWebgl2 } from '../contexts/profile.js';
import { settings } from '../settings.js';
import { post, recording } from '../stream/link.js';
import { setStagedContext } from '../stream/stage.js';
import { pageInfo } from './info.js';
import { intercept } from './patch.js';
import { mayReset, watchSizeAttributes, watchSizes } from './sizes.js';

let toldOfWebgl2 = false;

/** Tells the hub what the trace's first record should say, should it be written now. */
export function describePage() {
  const { checkErrors, deterministic } = settings;
  const info = { source: 'shim', ...pageInfo(), checkErrors, deterministic: deterministic && true };
  if (!settings.guest) {
    post({ type: 'page', info });
  }
}

/** @param {WebGLRenderingContext} page */
function startRecording(page) {
  const context = new Context(page);
  adoptContext(context);
  countContext(context.gl);
  describePage();
  const info = asRecorder(() => contextInfo(context));
  write.createContext(context.id, context.width, context.height, info);
  setStagedContext(context.id);
  enter(page);
  // Listeners for the capture phase run before the page's, whenever those were added.
  for (const type of ['webglcontextlost', 'webglcontextrestored']) {
    builtin(context.gl.canvas).addEventListener(type, () => enter(page), true);
  }
  const scope = Reflect.get(context.gl.canvas, 'ownerDocument')?.defaultView ?? globalThis;
  for (const type of ['error', 'unhandledrejection']) {
    builtin(scope).addEventListener(type, notePageFailure);
  }
  if (!context.buffer.isOffscreen) {
    watchSizeAttributes(/** @type {HTMLCanvasElement} */ (context.gl.canvas));
  }
}

/** @type {import('./patch.js').Around} */
function getContext(canvas, args, proceed) {
  const type = args.length ? (args[0] = `${args[0]}`) : '';
  if (!builtin(type).includes('webgl') || contextOf(canvas)) {
    return proceed();
  }
  if (type === 'webgl2' && !toldOfWebgl2) {
    toldOfWebgl2 = true;
    post({ type: 'say', message: { type: 'webgl2' } });
  }
  if (type === 'webgl2' && !hasWebgl2) {
    return null;
  }
  capAttributes(args);
  makeRoom();
  const context = proceed();
  if (context) {
    // The browser may have taken an older context away to make room.
    resetActive();
    if (recording && !contextOf(context)) {
      startRecording(context);
    }
  }
  return context;
}

/** @type {import('./patch.js').Around} */
function transferToImageBitmap(canvas, args, proceed) {
  if (contextOf(canvas)) {
    endFrame();
  }
  return mayReset(canvas, args, proceed);
}

/** @param {unknown} receiver A canvas or a context. */
function noticeReset(receiver) {
  contextOf(receiver)?.buffer.markMaybeCleared();
  enter(receiver);
}

/** @param {typeof globalThis} scope A window, or a worker's global object. */
export function recordWebgl(scope) {
  wrapContextPrototype(scope.WebGLRenderingContext.prototype, 1);
  if (scope.WebGL2RenderingContext) {
    wrapContextPrototype(scope.WebGL2RenderingContext.prototype, 2);
  }
  watchSizes(scope, noticeReset);
  for (const prototype of [scope.HTMLCanvasElement?.prototype, scope.OffscreenCanvas?.prototype]) {
    intercept(prototype, 'getContext', 'value', getContext);
    intercept(prototype, 'transferToImageBitmap', 'value', transferToImageBitmap);
  }
}
