// The shim's own context. Browsers limit live contexts and take one away when there are too many, so
// this one exists only while there is room for it.
import { TexelReader } from '../readback/reader.js';
import { inWorker } from '../settings.js';
import { unwrapped } from './natives.js';

const MOBILE_OR_DESKTOP_LIMIT = /Android/.test(navigator.userAgent) ? 8 : 16;
const CONTEXT_LIMIT = inWorker ? 4 : MOBILE_OR_DESKTOP_LIMIT;

const Canvas = globalThis.OffscreenCanvas ?? HTMLCanvasElement;
const nativeGetContext = /** @type {Function} */ (Canvas.prototype.getContext);

/** @type {WeakRef<WebGLRenderingContext>[]} */
let pageContexts = [];
/** @type {{ gl: WebGLRenderingContext, reader?: TexelReader, lose?: () => void } | null} */
let held = null;

function liveCount() {
  pageContexts = pageContexts.filter((reference) => reference.deref());
  return pageContexts.filter((reference) => !reference.deref()?.isContextLost()).length;
}

/** @param {WebGLRenderingContext} gl One of the page's contexts: unwrapped, or one that is not recorded. */
export function countContext(gl) {
  if (!pageContexts.some((reference) => reference.deref() === gl)) {
    pageContexts.push(new WeakRef(gl));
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
 * @param {WebGLContextAttributes} like Those of a context on the GPU that is wanted.
 * @returns {WebGLRenderingContext | null} Null when there is no room.
 */
export function privateContext({ powerPreference }) {
  if (!held || held.gl.isContextLost()) {
    held = null;
    if (liveCount() < CONTEXT_LIMIT) {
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

/** @param {WebGLContextAttributes} like */
export function privateReader(like) {
  const gl = privateContext(like);
  return gl && held && (held.reader ??= new TexelReader(gl));
}
