// Frames. One opens with the first draw, and ends at the last moment before the browser composites. An
// OffscreenCanvas is composited apart from any window, so its frame ends with the callback that drew.
// First, to put it early in the bundle: see `enterCall`.
import { current, enter, enterCall, resetActive } from './current.js';
import * as write from 'generated/writers.js';
import { getStartTime, now, soon, takeTimes } from '../clock.js';
import { readFramebuffer } from '../readback/framebuffers.js';
import { settings } from '../settings.js';
import { forgetSource } from '../stream/append.js';
import { endIsNear, hangUp, onStopRequest, recording } from '../stream/link.js';
import { STAGE_WORDS, flush, flushIfLate, flushLater, onFlushTimer, used } from '../stream/stage.js';
import { endFramePace } from './pace.js';
import { sendKeptPictures, takePictures } from './pictures.js';
import {
  awaitCompositing, compositedWindow, insideResizeObserver, stopAwaitingCompositing,
} from './rendering.js';

/** @typedef {import('./context.js').Context} Context */

/** After this many flush timers a frame ends although the browser has not rendered, as in a hidden tab. */
const PATIENCE_TICKS = 2;

/** @type {WebGLRenderingContext | null} The object whose draws can be written with no more ado. */
let drawing = null;

/** @type {Map<Context, boolean>} Contexts that drew in this frame, and whether to their drawing buffer. */
const drawn = new Map();
let frame = 0;
let frameTicks = 0;
let stopping = false;
let hasFailed = false;

export function frameCount() {
  return frame;
}

/** Whether a frame is open. */
export function hasDrawn() {
  return drawn.size > 0;
}

/** Makes the next draw find out where it goes. */
export function recheckDrawTarget() {
  drawing = null;
}

/** Marks a page that meets an error before it has drawn, and so may never draw. */
export function notePageFailure() {
  if (recording && frame === 0 && !hasFailed) {
    hasFailed = true;
    write.pageFailed();
    flushLater();
  }
}

/**
 * @param {boolean} isLastFrame
 * @param {boolean} beforeCompositing
 * @returns {import('../stream/frame.js').FrameEnd | null} Null when no context that is still there has drawn.
 */
function presentContexts(isLastFrame, beforeCompositing) {
  for (const [context, painted] of drawn) {
    if (!enter(context.page) || context.lost) {
      drawn.delete(context);
    } else if (painted) {
      context.buffer.settle(false);
    }
  }
  if (!drawn.size) {
    return null;
  }
  const pictures = takePictures(drawn, frame++, isLastFrame || endIsNear);
  drawn.forEach((painted, context) => painted && context.buffer.markPresented(beforeCompositing));
  endFramePace();
  const time = Math.round((now() - getStartTime()) * 1000);
  return { ...pictures, times: takeTimes(), time };
}

/** @param {boolean} [beforeCompositing] */
export function endFrame(beforeCompositing = false) {
  stopAwaitingCompositing();
  const isLastFrame = stopping || frame + 1 === settings.frames;
  const ending = presentContexts(isLastFrame, beforeCompositing);
  drawn.clear();
  resetActive();
  flush(ending);
  if (stopping || (ending && isLastFrame)) {
    sendKeptPictures();
    hangUp({ type: 'done' });
  }
}

export function endFrameIfDrawn() {
  if (drawn.size) {
    endFrame();
  }
}

function endFrameBeforeCompositing() {
  endFrame(true);
}

/** @param {Context} context It is drawing for the first time in this frame. */
function scheduleFrameEnd({ gl, buffer }) {
  // Observing from within a resize callback would give the page a "ResizeObserver loop" error.
  const canWait = !buffer.isOffscreen && !insideResizeObserver;
  const scope = canWait && compositedWindow(/** @type {HTMLCanvasElement} */ (gl.canvas));
  if (!scope) {
    soon(endFrameIfDrawn);
  } else if (!drawn.size) {
    awaitCompositing(scope, endFrameBeforeCompositing);
  }
  frameTicks = 0;
}

/** @param {Context} context */
function usesDrawingBuffer({ gl, lost }) {
  return !lost && !gl.getParameter(gl.FRAMEBUFFER_BINDING);
}

/**
 * @param {WebGLRenderingContext} receiver
 * @param {number} [clearMask]
 * @returns {boolean} Whether the draw is recorded.
 */
function prepareToDraw(receiver, clearMask) {
  if (!receiver || !enterCall(receiver)) {
    return false;
  }
  const context = current();
  if (!context.lost && !drawn.get(context)) {
    const paints = usesDrawingBuffer(context);
    if (!drawn.has(context)) {
      scheduleFrameEnd(context);
    }
    drawn.set(context, paints);
  }
  if (context.buffer.inDoubt && usesDrawingBuffer(context)) {
    context.buffer.settle(true, clearMask, insideResizeObserver);
  }
  drawing = receiver;
  return true;
}

/**
 * @param {WebGLRenderingContext} receiver
 * @param {number} [clearMask]
 */
export function enterDraw(receiver, clearMask) {
  return (receiver === drawing && used < STAGE_WORDS) || prepareToDraw(receiver, clearMask) === true;
}

/** @param {WebGLRenderingContext} receiver */
export function enterRead(receiver) {
  if (!enter(receiver)) {
    return false;
  }
  const context = current();
  if (!context.lost && !readFramebuffer(context.gl)) {
    context.buffer.settle(false, 0, insideResizeObserver);
  }
  flushIfLate();
  return true;
}

export function watchFrames() {
  onFlushTimer(() => {
    forgetSource();
    resetActive();
    if (drawn.size && recording && frameTicks++ < PATIENCE_TICKS) {
      flushLater();
    } else if (drawn.size) {
      endFrame();
    }
  });
  onStopRequest(() => {
    stopping = true;
    if (!drawn.size) {
      endFrame();
    }
  });
}
