// Frames. One opens with the first draw and ends just before the browser composites, as in a recording. Its
// pictures come back some time later, and the page goes on meanwhile.
import * as write from 'generated/writers.js';
import { builtin, subarray } from '../../src/builtins/methods.js';
import { getStartTime, later, now } from '../../src/clock.js';
import {
  awaitCompositing, compositedWindow, insideResizeObserver, stopAwaitingCompositing,
} from '../../src/contexts/rendering.js';
import { forgetSource } from '../../src/stream/append.js';
import { flush, flushLater, onFlushTimer } from '../../src/stream/stage.js';
import { beginFrame, keepOnly } from '../calls/objects.js';
import { catchUp, listen } from '../channel/channel.js';
import { bytesAt } from '../channel/wire.js';
import { allContexts, contextById, enter, resetActive } from './current.js';
import { setBehind } from './pacing.js';

/** @typedef {import('./context.js').Context} Context */

/** Animation frames are held while this many have ended and are not shown. */
const FRAMES_AHEAD = 2;
/** A page that draws from timers is made to wait at this many. */
const MOST_FRAMES_AHEAD = 4;
/** After this many flush timers a frame ends although the browser has not rendered, as in a hidden tab. */
const PATIENCE_TICKS = 2;

/** @type {WeakSet<OffscreenCanvas>} Those that no element shows. */
export const loneCanvases = new WeakSet();

/** @type {Context[]} */
let drawn = [];
/** @type {Set<Context>} Those for which rows of the next frame have come. */
const arriving = new Set();
let frameTicks = 0;
let shownFrames = 0;
/** The last frame that no window's compositing would end. */
let looseFrame = -1;

/** Also the number of the frame that is open. */
export let endedFrames = 0;

/**
 * The browser clears only a canvas that it composites.
 * @param {Context} context
 * @param {boolean} isRendering
 */
function isComposited({ gl: { canvas } }, isRendering) {
  if (!('isConnected' in canvas)) {
    return !loneCanvases.has(canvas);
  }
  const options = { opacityProperty: true, visibilityProperty: true };
  const isVisible = isRendering && (builtin(canvas).checkVisibility?.(options) ?? canvas.isConnected);
  return isVisible && canvas.clientWidth > 0 && canvas.clientHeight > 0;
}

/** @param {boolean} [isRendering] The browser is about to composite. */
export function endFrame(isRendering = false) {
  stopAwaitingCompositing();
  const contexts = builtin(drawn).filter((context) => {
    context.isInFrame = false;
    return !enter(context.page).lost;
  });
  drawn = [];
  if (!contexts.length) {
    return;
  }
  for (const context of contexts) {
    enter(context.page).screen.coverClearing();
    write.present(null);
  }
  write.endFrame(Math.round((now() - getStartTime()) * 1000));
  for (const context of contexts) {
    if (!context.isPreserved && isComposited(context, isRendering)) {
      enter(context.page).content = 'blank';
      write.discard();
    }
  }
  beginFrame(++endedFrames);
  flush();
  setBehind(endedFrames - shownFrames >= FRAMES_AHEAD);
  if (endedFrames - shownFrames >= MOST_FRAMES_AHEAD) {
    catchUp();
  }
}

function endFrameBeforeCompositing() {
  endFrame(true);
}

/** A busy browser runs the next animation callback before the timer that would end such a frame. */
export function endLooseFrame() {
  if (drawn.length && looseFrame === endedFrames) {
    endFrame();
  }
}

/** @param {Context} context It is drawing for the first time in this frame. */
function addToFrame(context) {
  const { canvas } = context.gl;
  // Observing from within a resize callback would give the page a "ResizeObserver loop" error.
  const scope = 'isConnected' in canvas && !insideResizeObserver && compositedWindow(canvas);
  if (scope && !drawn.length) {
    awaitCompositing(scope, endFrameBeforeCompositing);
  } else if (!drawn.length) {
    const frame = (looseFrame = endedFrames);
    later(() => frame === endedFrames && endFrame());
  }
  context.isInFrame = true;
  builtin(drawn).push(context);
  frameTicks = 0;
}

/** @param {unknown} receiver */
export function enterDraw(receiver) {
  const context = enter(receiver);
  if (!context.isInFrame) {
    addToFrame(context);
  }
  context.content = 'drawn';
  return context;
}

/** @param {Uint32Array} band */
function onBand(band) {
  const [id, width, height, y, rows] = band;
  const context = contextById(id);
  if (context && !context.lost) {
    context.screen.addRows({ width, height, y, pixels: bytesAt(band, 5, width * rows * 4) });
    arriving.add(context);
  }
}

/** @param {Uint32Array} words Now and then a list of the objects in use follows the first. */
function onFrame(words) {
  arriving.forEach((context) => context.screen.showFrame(shownFrames));
  arriving.clear();
  if (words[0]) {
    keepOnly(shownFrames, subarray(words, 1));
  }
  setBehind(endedFrames - ++shownFrames >= FRAMES_AHEAD);
}

function onEnd() {
  builtin(allContexts()).forEach((context) => context.lose());
  setBehind(false);
}

export function watchFrames() {
  listen({ onBand, onFrame, onEnd });
  onFlushTimer(() => {
    forgetSource();
    resetActive();
    if (drawn.length && frameTicks++ < PATIENCE_TICKS) {
      flushLater();
    } else if (drawn.length) {
      endFrame();
    }
  });
}
