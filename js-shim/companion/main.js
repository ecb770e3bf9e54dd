// The companion to Spector.js. It watches WebGL 1 from beneath Spector, and adds one key, "glreel", to each
// capture: the buffers, textures and bindings that Spector leaves out. See docs/spector.md.
import { contextInfo } from '../src/contexts/info.js';
import { rememberNatives, unwrapped } from '../src/contexts/natives.js';
import { readUnnoticed } from '../src/readback/texels.js';
import { addDraw, addTarget } from './bindings.js';
import { afterBufferData, afterBufferSubData } from './buffers.js';
import { Capture, Stored, spellUniforms } from './capture.js';
import { afterGenerateMipmap, afterTextureUpload, beforeTextureChange, textureOf } from './textures.js';

/**
 * @typedef {object} Watch One context.
 * @property {WebGLRenderingContext} page
 * @property {WebGLRenderingContext} gl The same, with methods that nobody sees.
 * @property {Set<string>} extensions Those that are on, in lower case.
 * @property {Capture} [capture] While Spector makes one.
 */

/** @typedef {(watch: Watch, args: any[], name: string) => void} Hook */

const VERSION = 1;
const TEXTURE_UPLOADS = ['texImage2D', 'texSubImage2D', 'compressedTexImage2D', 'compressedTexSubImage2D',
  'copyTexImage2D', 'copyTexSubImage2D'];

/** @type {WeakMap<WebGLRenderingContext, Watch>} */
const watches = new WeakMap();
const attached = new WeakSet();

/** @param {WebGLRenderingContext} page */
function watchOf(page) {
  const watch = watches.get(page) ?? { page, gl: unwrapped(page), extensions: new Set() };
  watches.set(page, watch);
  return watch;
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
 * @param {any} holder The context's prototype, or an extension.
 * @param {string} name
 * @param {{ before?: Hook, after?: Hook }} hooks
 * @param {Watch} [owner] Of an extension.
 */
function wrap(holder, name, { before, after }, owner) {
  const native = holder[name];
  holder[name] = function (/** @type {any[]} */ ...args) {
    const watch = owner ?? watchOf(this);
    run(before, watch, args, name);
    native.apply(this, args);
    run(after, watch, args, name);
    watch.capture?.endCall(name);
  };
}

/** @type {Hook} */
function beforeDraw(watch, _, name) {
  if (watch.capture) {
    addDraw(watch, watch.capture, name);
  }
}

/** @param {any} prototype */
function watchExtensions(prototype) {
  const { getExtension } = prototype;
  const wrapped = new WeakSet();
  prototype.getExtension = function (/** @type {any[]} */ ...args) {
    const extension = getExtension.apply(this, args);
    if (extension && !wrapped.has(extension)) {
      wrapped.add(extension);
      watchOf(this).extensions.add(String(args[0]).toLowerCase());
      for (const name in extension) {
        if (/draw(Arrays|Elements)/i.test(name)) {
          wrap(extension, name, { before: beforeDraw }, watchOf(this));
        }
      }
    }
    return extension;
  };
}

/** @param {any} prototype */
function watchContexts(prototype) {
  rememberNatives(prototype);
  watchExtensions(prototype);
  wrap(prototype, 'drawArrays', { before: beforeDraw });
  wrap(prototype, 'drawElements', { before: beforeDraw });
  wrap(prototype, 'clear', {
    before: (watch, [mask]) => watch.capture && addTarget(watch, watch.capture, mask),
  });
  wrap(prototype, 'bufferData', { after: afterBufferData });
  wrap(prototype, 'bufferSubData', { after: afterBufferSubData });
  wrap(prototype, 'generateMipmap', {
    before: (watch, args, name) => beforeTextureChange(watch, name, args),
    after: (watch, [target]) => afterGenerateMipmap(watch, target),
  });
  for (const upload of TEXTURE_UPLOADS) {
    wrap(prototype, upload, {
      before(watch, args, name) {
        if (watch.capture && name.startsWith('copy')) {
          addTarget(watch, watch.capture);
        }
        beforeTextureChange(watch, name, args);
      },
      after: (watch, args, name) => afterTextureUpload(watch, name, args),
    });
  }
  const { framebufferTexture2D } = prototype;
  prototype.framebufferTexture2D = function (/** @type {any[]} */ ...args) {
    framebufferTexture2D.apply(this, args);
    if (args[3]) {
      textureOf(args[3], args[2]).wasAttached = true;
    }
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
    const page = spector.capturingContext?.context;
    if (page instanceof WebGLRenderingContext) {
      watch = Object.assign(watchOf(page), { capture: new Capture() });
      const isPreserved = watch.gl.getContextAttributes()?.preserveDrawingBuffer;
      firstPicture = isPreserved ? readCanvas(watch.gl) : undefined;
    } else if (page) {
      console.warn('glreel: this canvas uses WebGL 2, and the companion completes only captures of WebGL 1. '
        + "Record the page with 'glreel record' instead.");
    }
  });
  // This comes before every listener, because some save the capture at once.
  const trigger = spector.onCapture.trigger.bind(spector.onCapture);
  spector.onCapture.trigger = (/** @type {any} */ result) => {
    if (watch?.capture) {
      const { gl, capture } = watch;
      const attributes = gl.getContextAttributes() ?? {};
      const { renderer, vendor, mediumpBits } = contextInfo({ gl, version: 1, attributes });
      result.glreel = {
        version: VERSION,
        contextInfo: { renderer, vendor, mediumpBits },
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
  Object.assign(globalThis, { glreelCompanion: attach });
}
