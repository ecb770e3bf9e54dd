// The companion to Spector.js. It watches WebGL from beneath Spector, and adds one key, "glreel", to each
// capture: the buffers, textures and bindings that Spector leaves out. See docs/spector.md.
import { contextInfo } from '../src/contexts/info.js';
import { isContext, rememberNatives, unwrapped } from '../src/contexts/natives.js';
import { asWebgl2 } from '../src/readback/framebuffers.js';
import { readUnnoticed } from '../src/readback/texels.js';
import { addDraw, addFeedbackBuffers, afterLink } from './bindings.js';
import { BUFFER_HOOKS, afterReadPixels } from './buffers.js';
import { Capture, Stored, spellUniforms } from './capture.js';
import { addIndexedSettings, followBlending } from './settings.js';
import { addSource, addTarget } from './targets.js';
import { attachedTextures } from './textures.js';
import { afterGenerateMipmap, afterStorage, afterUpload, beforeTextureChange } from './uploads.js';

/**
 * @typedef {object} Watch One context.
 * @property {WebGLRenderingContext} gl With methods that nobody sees.
 * @property {WebGL2RenderingContext | null} gl2 The same, if it is one of WebGL 2.
 * @property {Set<string>} extensions Those that are on, in lower case.
 * @property {boolean[]} blending For each draw buffer.
 * @property {boolean} [hasIndexedSettings] The page has used OES_draw_buffers_indexed.
 * @property {Capture} [capture] While Spector makes one.
 * @property {() => boolean} [isPagesTurn] False while Spector makes calls of its own.
 */

/** @typedef {(watch: Watch, args: any[], name: string) => void} Hook */
/** @typedef {{ before?: Hook, after?: Hook }} Hooks */

const VERSION = 1;
const MAX_DRAW_BUFFERS = 16;

/** @type {Record<string, any>} */
const CLEAR_LISTS = { clearBufferfv: Float32Array, clearBufferiv: Int32Array, clearBufferuiv: Uint32Array };

/** @type {WeakMap<WebGLRenderingContext, Watch>} */
const watches = new WeakMap();
const attached = new WeakSet();

/** @param {WebGLRenderingContext} page */
function watchOf(page) {
  if (!watches.has(page)) {
    const gl = unwrapped(page);
    const blending = Array(MAX_DRAW_BUFFERS).fill(false);
    watches.set(page, { gl, gl2: asWebgl2(gl), extensions: new Set(), blending });
  }
  return /** @type {Watch} */ (watches.get(page));
}

/**
 * A hook that fails leaves a gap in the capture, but must not break the page.
 * @param {Hook | undefined} hook
 * @param {Watch} watch
 * @param {any[]} args
 * @param {string} name
 */
function run(hook, watch, args, name) {
  try {
    hook?.(watch, args, name);
  } catch (error) {
    console.warn(`glreel: the companion could not follow ${name}:`, error);
  }
}

/**
 * @param {(watch: Watch, capture: Capture, args: any[], name: string) => void} hook
 * @returns {Hook}
 */
function whileCapturing(hook) {
  return (watch, args, name) => watch.capture && hook(watch, watch.capture, args, name);
}

const beforeClear = whileCapturing((watch, capture, [mask, , values, first = 0], name) => {
  addTarget(watch, capture, name === 'clear' ? mask : 0);
  addIndexedSettings(watch, capture);
  if (name in CLEAR_LISTS) {
    capture.addLists([CLEAR_LISTS[name].from(values.slice(first, first + 4))]);
  }
});

const addBothSides = whileCapturing((watch, capture) => {
  addSource(watch, capture);
  addTarget(watch, capture);
});

/** @type {Hook} */
function beforeCopy(watch, args, name) {
  whileCapturing(addSource)(watch, args, name);
  beforeTextureChange(watch, args, name);
}

/** @type {Hook} */
function noteAttached(_, args) {
  args.filter((each) => each instanceof WebGLTexture).forEach((texture) => attachedTextures.add(texture));
}

/** @type {[RegExp, Hooks][]} The calls that a capture gets additions for. */
const ADDED_TO = [
  [/^(multiD|d)raw(Arrays|(Range)?Elements)/, { before: whileCapturing(addDraw) }],
  [/^beginTransformFeedback$/, { before: whileCapturing(addFeedbackBuffers) }],
  [/^clear($|Buffer)/, { before: beforeClear }],
  [/^(blit|invalidate(Sub)?)Framebuffer$/, { before: addBothSides }],
  [/^(copyB|b)uffer(Sub)?Data$/, { after: (watch, args, name) => BUFFER_HOOKS[name](watch, args, name) }],
  [/^(compressedT|t)ex(Sub)?Image/, { before: beforeTextureChange, after: afterUpload }],
  [/^copyTex/, { before: beforeCopy, after: afterUpload }],
  [/^texStorage/, { before: beforeTextureChange, after: afterStorage }],
  [/^generateMipmap$/, { before: beforeTextureChange, after: afterGenerateMipmap }],
];

/** @type {[RegExp, Hook][]} The calls that are only noted. */
const NOTED = [
  [/^framebufferTexture/, noteAttached],
  [/^(en|dis)able$|iOES$/, followBlending],
  [/^linkProgram$/, afterLink],
  [/^readPixels$/, afterReadPixels],
];

/**
 * @param {any} holder A context's prototype, or an extension.
 * @param {Watch} [owner] Of an extension.
 */
function wrapMethods(holder, owner) {
  for (const name in holder) {
    const hooks = ADDED_TO.find(([pattern]) => pattern.test(name))?.[1];
    const note = NOTED.find(([pattern]) => pattern.test(name))?.[1];
    const native = (hooks || note) && holder[name];
    if (!native) {
      continue;
    }
    holder[name] = function (/** @type {any[]} */ ...args) {
      const watch = owner ?? watchOf(this);
      // Spector resolves a multisampled target to picture it.
      const active = name === 'blitFramebuffer' && !watch.isPagesTurn?.() ? undefined : hooks;
      run(active?.before, watch, args, name);
      native.apply(this, args);
      run(active?.after ?? note, watch, args, name);
      if (active) {
        watch.capture?.endCall(name);
      }
    };
  }
}

/** @param {any} prototype */
function watchContexts(prototype) {
  rememberNatives(prototype);
  wrapMethods(prototype);
  const { getExtension } = prototype;
  const wrapped = new WeakSet();
  prototype.getExtension = function (/** @type {any[]} */ ...args) {
    const extension = getExtension.apply(this, args);
    if (extension && !wrapped.has(extension)) {
      wrapped.add(extension);
      watchOf(this).extensions.add(String(args[0]).toLowerCase());
      wrapMethods(extension, watchOf(this));
    }
    return extension;
  };
}

/** @param {WebGLRenderingContext} gl */
function readCanvas(gl) {
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  const pixels = readUnnoticed(gl, null, [0, 0, width, height], false);
  // A canvas is blank once the browser has shown it, and then says nothing about the frame.
  const hasColour = pixels?.some((byte, index) => byte && index % 4 !== 3);
  return pixels && hasColour ? new Stored(pixels, { width, height }).encode() : undefined;
}

/**
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {any[]} commands
 */
function listAdditions({ extensions }, capture, commands) {
  const enabling = [...extensions].map((name) => ({
    before: 0,
    name: 'getExtension',
    commandArguments: [name],
    result: {},
  }));
  const additions = [...enabling, ...capture.finish(commands), ...spellUniforms(commands)];
  return additions.sort((a, b) => a.before - b.before);
}

/**
 * Makes the captures of a `SPECTOR.Spector` complete.
 * @param {any} spector
 */
function attach(spector) {
  if (attached.has(spector)) {
    return spector;
  }
  attached.add(spector);
  /** @type {Watch | undefined} */
  let watch;
  /** @type {object | undefined} */
  let firstPicture;
  const stop = () => {
    delete watch?.capture;
    watch = undefined;
  };
  spector.onError.add(stop);
  spector.onCaptureStarted.add(() => {
    stop();
    const spy = spector.capturingContext;
    if (isContext(spy?.context)) {
      const isPagesTurn = () => spy.isCapturing();
      watch = Object.assign(watchOf(spy.context), { capture: new Capture(), isPagesTurn });
      const isPreserved = watch.gl.getContextAttributes()?.preserveDrawingBuffer;
      firstPicture = isPreserved ? readCanvas(watch.gl) : undefined;
    }
  });
  // This comes before every listener, because some save the capture at once.
  const trigger = spector.onCapture.trigger.bind(spector.onCapture);
  spector.onCapture.trigger = (/** @type {any} */ result) => {
    if (watch?.capture) {
      const { gl, gl2, capture } = watch;
      const attributes = gl.getContextAttributes() ?? {};
      const info = contextInfo({ gl, version: gl2 ? 2 : 1, attributes });
      result.glreel = {
        version: VERSION,
        contextInfo: { ...info, version: undefined, attributes: undefined, extensions: undefined },
        firstPicture,
        lastPicture: readCanvas(gl),
        additions: listAdditions(watch, capture, result.commands),
      };
    }
    stop();
    trigger(result);
  };
  return spector;
}

if (!('glreelCompanion' in globalThis) && globalThis.WebGLRenderingContext) {
  watchContexts(WebGLRenderingContext.prototype);
  if (globalThis.WebGL2RenderingContext) {
    watchContexts(WebGL2RenderingContext.prototype);
  }
  Object.assign(globalThis, { glreelCompanion: attach });
}
