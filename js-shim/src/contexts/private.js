// The shim's own contexts, one for each version that the page uses. Browsers limit live contexts and take one
// away when there are too many, so these exist only while there is room for them.
import { builtin, uncurry } from '../builtins/methods.js';
import { TexelReader } from '../readback/reader.js';
import { inWorker } from '../settings.js';
import { unwrapped } from './natives.js';

/** @typedef {{ version: number, attributes: WebGLContextAttributes }} Model A context on the wanted GPU. */

const MOBILE_OR_DESKTOP_LIMIT = /Android/.test(navigator.userAgent) ? 8 : 16;
const CONTEXT_LIMIT = inWorker ? 4 : MOBILE_OR_DESKTOP_LIMIT;

const getOffscreenContext = uncurry(globalThis.OffscreenCanvas?.prototype.getContext);
const getElementContext = uncurry(globalThis.HTMLCanvasElement?.prototype.getContext);

/** @type {WeakRef<WebGLRenderingContext>[]} */
let pageContexts = [];
/** @type {Map<number, { gl: WebGLRenderingContext, reader?: TexelReader, lose?: () => void }>} By version. */
const held = new Map();

function liveCount() {
  pageContexts = builtin(pageContexts).filter((reference) => reference.deref());
  return builtin(pageContexts).filter((reference) => !reference.deref()?.isContextLost()).length;
}

/** @param {WebGLRenderingContext} gl One of the page's contexts, unwrapped. */
export function countContext(gl) {
  builtin(pageContexts).push(new WeakRef(gl));
}

/** Call before the page makes or restores a context. */
export function makeRoom() {
  for (const [version, { lose }] of held) {
    if (liveCount() + held.size >= CONTEXT_LIMIT) {
      lose?.();
      held.delete(version);
    }
  }
}

/**
 * Only an OffscreenCanvas gives bitmaps, but some versions of Safari have none, or no WebGL on it.
 * @param {string} type
 * @param {WebGLContextAttributes} attributes
 * @returns {WebGLRenderingContext | null}
 */
function newContext(type, attributes) {
  const canvas = typeof OffscreenCanvas === 'function' && new OffscreenCanvas(1, 1);
  const context = canvas && getOffscreenContext(canvas, type, attributes);
  if (context || inWorker) {
    return context;
  }
  return getElementContext(builtin(document).createElement('canvas'), type, attributes);
}

/** @param {Model} like */
function hold({ version, attributes: { powerPreference } }) {
  if (held.get(version)?.gl.isContextLost()) {
    held.delete(version);
  }
  if (!held.has(version) && liveCount() + held.size < CONTEXT_LIMIT) {
    const context = newContext(version === 2 ? 'webgl2' : 'webgl', { antialias: false, powerPreference });
    if (context) {
      const gl = unwrapped(context);
      const loser = gl.getExtension('WEBGL_lose_context');
      held.set(version, { gl, lose: loser ? builtin(loser.loseContext).bind(loser) : undefined });
    }
  }
  return held.get(version);
}

/**
 * @param {Model} like
 * @returns {WebGLRenderingContext | undefined} None when there is no room.
 */
export function privateContext(like) {
  return hold(like)?.gl;
}

/** @param {Model} like */
export function privateReader(like) {
  const own = hold(like);
  return own && (own.reader ??= new TexelReader(own.gl));
}
