// What a frame's pixels are checked against later, and how that is taken without holding up a player.
//
// Now and then a context gives a reference picture. While someone plays it goes to the hub as a bitmap, which
// the hub reads. Nobody can tell which frame will be the last, so every other frame is kept until the next:
// if the page rests or the recording stops, the kept one is read, and follows its frame to the hub.
import { builtin } from '../builtins/methods.js';
import { asRecorder, later, now } from '../clock.js';
import { digestOf } from '../readback/digest.js';
import { settings } from '../settings.js';
import { hubReadsBitmaps, post, proxyIsBehind, recording, warnUser } from '../stream/link.js';
import { privateReader } from './private.js';

/** @typedef {import('./context.js').Context} Context */
/** @typedef {import('../readback/texels.js').Picture} Picture */
/** @typedef {import('../stream/frame.js').Presented} Presented */

const FIRST_PICTURES = 3;
const PICTURE_MILLISECONDS = 1000;
/** A page rests when it has drawn nothing for two of its frames, within these bounds. */
const REST_MILLISECONDS = { least: 250, most: 1000 };

/** @type {WeakMap<Context, { count: number, time: number }>} */
const taken = new WeakMap();
/** @type {{ context: Context, read: () => Picture | null }[]} Of the frame that ended last. */
let kept = [];
let lastFrameTime = 0;
let restTime = 0;
let timerTime = Infinity;
let warnedOfSkipping = false;

/** @param {Context} context */
function markTaken(context) {
  taken.set(context, { count: (taken.get(context)?.count ?? 0) + 1, time: now() });
}

/**
 * @param {Context} context
 * @param {number} frame
 * @param {boolean} isLast
 * @returns {'now' | 'soon' | null} How urgently this frame needs a picture.
 */
function urgencyOf(context, frame, isLast) {
  const { count, time } = taken.get(context) ?? { count: 0, time: 0 };
  const isChosen = settings.referenceEvery === undefined
    ? isLast || count < FIRST_PICTURES
    : frame % settings.referenceEvery === 0;
  const isDue = settings.referenceEvery === undefined && now() - time >= PICTURE_MILLISECONDS;
  if ((isChosen || isDue) && proxyIsBehind && !isLast) {
    if (!warnedOfSkipping) {
      warnedOfSkipping = true;
      warnUser('data comes faster than it is stored, so some reference pictures are left out');
    }
    return null;
  }
  if (isChosen || (isDue && (settings.digests || context.buffer.isSrgb))) {
    return 'now';
  }
  return isDue ? 'soon' : null;
}

/** @param {Context} context */
function bitmapOf({ gl, version, attributes, buffer, width, height }) {
  const { canvas, drawingBufferColorSpace = 'srgb' } = gl;
  const hasCanvasSize = canvas.width === width && canvas.height === height;
  const isSimple = !buffer.isFloat && drawingBufferColorSpace === 'srgb' && hasCanvasSize;
  try {
    const reader = hubReadsBitmaps && isSimple ? privateReader({ version, attributes }) : null;
    return reader?.toBitmap(canvas, attributes.premultipliedAlpha !== false);
  } catch {
    return null; // The private context was lost.
  }
}

/**
 * @param {Context} context
 * @param {() => Picture | null} read
 */
function keep(context, read) {
  if (settings.referenceEvery === undefined) {
    builtin(kept).push({ context, read });
  }
}

/**
 * @param {Context} context
 * @param {'now' | 'soon' | null} urgency
 * @returns {Omit<Presented, 'context'>}
 */
function take(context, urgency) {
  const picture = urgency === 'now' ? context.buffer.read() : urgency && bitmapOf(context);
  if (picture) {
    markTaken(context);
    return { picture };
  }
  const pixels = settings.digests && context.buffer.read();
  if (pixels) {
    keep(context, () => pixels);
    return { digest: digestOf(pixels) };
  }
  if (settings.referenceEvery === undefined) {
    keep(context, context.copy.update());
    // Without a bitmap, the next best time to read is as soon as the frame has been shown.
    restTime = urgency ? 0 : restTime;
  }
  return {};
}

/** Reads what was kept of the frame that ended last, which the hub has held back for this. */
export function sendKeptPictures() {
  if (kept.length && recording) {
    const pictures = asRecorder(() => builtin(kept).map(({ context, read }) => {
      markTaken(context);
      return { context: context.id, picture: read() };
    }));
    const buffers = builtin(pictures).flatMap(({ picture }) => picture?.data.buffer ?? []);
    post({ type: 'pictures', pictures }, buffers);
  }
  kept = [];
}

/** One timer serves many frames: it is set again if they have moved the time on. */
function awaitRest() {
  if (kept.length && restTime < timerTime) {
    timerTime = restTime;
    later(() => {
      timerTime = Infinity;
      (now() >= restTime ? sendKeptPictures : awaitRest)();
    }, restTime - now());
  }
}

/**
 * @param {Map<Context, boolean>} drawn The contexts of a frame that is ending, and whether each was painted.
 * @param {number} frame
 * @param {boolean} isLast
 * @returns {{ presented: Presented[], isKept: boolean }}
 */
export function takePictures(drawn, frame, isLast) {
  const time = now();
  const { least, most } = REST_MILLISECONDS;
  restTime = time + Math.min(Math.max(2 * (time - lastFrameTime), least), most);
  lastFrameTime = time;
  kept = [];
  const presented = builtin([...drawn]).map(([context, painted]) => {
    const urgency = painted ? urgencyOf(context, frame, isLast) : null;
    if (urgency === 'now') {
      context.buffer.forgetAnswer();
    }
    return { context: context.id, ...(painted && asRecorder(() => take(context, urgency))) };
  });
  awaitRest();
  return { presented, isKept: kept.length > 0 };
}
