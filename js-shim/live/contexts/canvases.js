// Gives canvases their contexts.
import * as write from 'generated/writers.js';
import { builtin } from '../../src/builtins/methods.js';
import { isContext } from '../../src/contexts/natives.js';
import { pageInfo } from '../../src/page/info.js';
import { intercept, interceptConstructor } from '../../src/page/patch.js';
import { watchSizeAttributes, watchSizes } from '../../src/page/sizes.js';
import { settings } from '../../src/settings.js';
import { post, warnUser } from '../../src/stream/link.js';
import { setStagedContext } from '../../src/stream/stage.js';
import { hasEnded, openChannel } from '../channel/channel.js';
import { Context } from './context.js';
import { adoptContext, allContexts, contextOf, enter, resetActive } from './current.js';
import { loneCanvases } from './frames.js';

/** The attributes that decide how the back end draws, with their defaults. */
const ATTRIBUTES = {
  alpha: true,
  antialias: true,
  depth: true,
  premultipliedAlpha: true,
  preserveDrawingBuffer: false,
  stencil: false,
};
/** What the screen has no use for. A slow browser is no reason to refuse, since it does not draw. */
const UNUSED = new Set(['antialias', 'depth', 'stencil', 'failIfMajorPerformanceCaveat']);

let hasDescribedPage = false;

/** @param {any} given */
function attributesOf(given) {
  const entries = builtin(Object.entries(ATTRIBUTES)).map(([name, usual]) => {
    const value = given[name];
    return [name, value === undefined ? usual : Boolean(value)];
  });
  return Object.fromEntries(entries);
}

/** @param {Context} context */
function noticeScreen(context) {
  resetActive();
  enter(context.page);
}

/**
 * @param {WebGLRenderingContext} page
 * @param {number} version
 * @param {typeof ATTRIBUTES} attributes
 */
function start(page, version, attributes) {
  // The browser may have taken an older screen away to make room.
  builtin(allContexts()).forEach((older) => older.lost || !older.gl.isContextLost() || noticeScreen(older));
  const context = new Context(page, version, attributes.preserveDrawingBuffer);
  const { canvas } = context.gl;
  if (!hasDescribedPage) {
    hasDescribedPage = true;
    write.page({ source: 'run', ...pageInfo() });
  }
  adoptContext(context);
  write.createContext(context.id, context.width, context.height, { version, attributes });
  setStagedContext(context.id);
  noticeScreen(context);
  // Listeners for the capture phase run before the page's, whenever those were added.
  builtin(canvas).addEventListener('webglcontextlost', (event) => {
    noticeScreen(context);
    context.lossEvent = event.isTrusted ? event : context.lossEvent;
  }, true);
  builtin(canvas).addEventListener('webglcontextrestored', () => noticeScreen(context), true);
  if ('isConnected' in canvas) {
    watchSizeAttributes(canvas);
  }
}

/**
 * A page falls back in silence when it gets no context, and its player would blame the back end.
 * @param {HTMLCanvasElement | OffscreenCanvas} canvas
 * @param {() => any} create
 */
function makeScreen(canvas, create) {
  const warn = (/** @type {any} */ event) => {
    warnUser(`the browser gave no context to show the frames in: ${event.statusMessage}`);
  };
  builtin(canvas).addEventListener('webglcontextcreationerror', warn, true);
  try {
    return create();
  } finally {
    builtin(canvas).removeEventListener('webglcontextcreationerror', warn, true);
  }
}

/** @type {import('../../src/page/patch.js').Around} */
function getContext(canvas, args, proceed) {
  const type = args.length ? (args[0] = `${args[0]}`) : '';
  if (!builtin(type).includes('webgl') || contextOf(canvas)) {
    return proceed();
  }
  const version = type === 'webgl2' ? 2 : 1;
  openChannel();
  if (version === 2) {
    post({ type: 'say', message: { type: 'webgl2' } });
  }
  if (hasEnded || version > Number(settings.backEnd?.webgl)) {
    return null;
  }
  const given = Object(args[1]);
  const attributes = attributesOf(given);
  args[1] = new Proxy({}, {
    get: (_, key) => !UNUSED.has(/** @type {string} */ (key)) && (attributes[key] ?? given[key]),
  });
  const page = makeScreen(canvas, proceed);
  if (isContext(page)) {
    start(page, version, attributes);
  }
  return page;
}

/** @param {unknown} holder A canvas or a context. */
function noticeReset(holder) {
  const context = contextOf(holder);
  if (context && !enter(context.page).lost) {
    context.followReset();
  }
}

/** @param {typeof globalThis} scope A window, or a worker's global object. */
export function watchCanvases(scope) {
  for (const prototype of [scope.HTMLCanvasElement?.prototype, scope.OffscreenCanvas?.prototype]) {
    intercept(prototype, 'getContext', 'value', getContext);
  }
  interceptConstructor(scope, 'OffscreenCanvas', (args, construct) => {
    const canvas = construct(args);
    loneCanvases.add(canvas);
    return canvas;
  });
  watchSizes(scope, noticeReset);
}
