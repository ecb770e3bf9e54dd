// The shim's own context. Browsers limit live contexts and take one away when there are too many, so
// this one exists only while there is room for it.
import { TexelReader } from '../readback/reader.js';
import { inWorker } from '../settings.js';
import { unwrapped } from './natives.js';

const MOBILE_OR_DESKTOP_LIMIT = /Android/.test(navigator.userAgent) ? 8 : 16;
const CONTEXT_LIMIT = inWorker ? 4 : MOBILE_OR_DESKTOP_LIMIT;

const Canvas = globalThis.OffscreenCanvas ?? HTMLCanvasElement;
const nativeGetContext = /** @type {Function} */ (Canvas.prototype.getContext);
const nativeIsContextLost = globalThis.WebGLRenderingContext?.prototype.isContextLost;

/** @type {WeakRef<WebGLRenderingContext>[]} */
let pageContexts = [];
/** @type {{ gl: WebGLRenderingContext, reader?: TexelReader, lose?: () => void } | null} */
let held = null;

/** @param {WebGLRenderingContext} context Of WebGL 1 or 2. */
function isLive(context) {
  return 'texImage3D' in context ? !context.isContextLost() : !nativeIsContextLost.call(context);
}

function liveCount() {
  pageContexts = pageContexts.filter((reference) => reference.deref());
  return pageContexts.filter((reference) => isLive(/** @type {any} */ (reference.deref()))).length;
}

/** @param {WebGLRenderingContext} context One of the page's, recorded or not. */
export function countContext(context) {
  if (!pageContexts.some((reference) => reference.deref() === context)) {
    pageContexts.push(new WeakRef(context));
  }
}

/** Call before the page makes or restores a context. */
export function makeRoom() {
  if (held && liveCount() + 1 >= CONTEXT_LIMIT) {
    held.lose?.();
    held = null;
  }
}

/**
 * @param {WebGLRenderingContext} like A context on the GPU that is wanted.
 * @returns {WebGLRenderingContext | null} Null when there is no room.
 */
export function privateContext(like) {
  if (!held || held.gl.isContextLost()) {
    held = null;
    if (liveCount() < CONTEXT_LIMIT) {
      const { powerPreference } = unwrapped(like).getContextAttributes() ?? {};
      const canvas = globalThis.OffscreenCanvas ? new Canvas(1, 1) : document.createElement('canvas');
      const context = nativeGetContext.call(canvas, 'webgl', { antialias: false, powerPreference });
      if (context) {
        const gl = unwrapped(context);
        const loser = gl.getExtension('WEBGL_lose_context');
        held = { gl, lose: loser?.loseContext.bind(loser) };
      }
    }
  }
  return held?.gl ?? null;
}

/** @param {WebGLRenderingContext} like */
export function privateReader(like) {
  const gl = privateContext(like);
  return gl && held && (held.reader ??= new TexelReader(gl));
}
