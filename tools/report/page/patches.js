// Pictures, which are stored as patches: ../patch.h has the layout.
import { readBytes } from './blocks.js';

const HEADER_WORDS = 6;
const CACHE_BYTES = 192 << 20;

/**
 * @typedef {object} Patch
 * @property {number} width
 * @property {number} height
 * @property {Uint32Array} runs For each run of changed pixels: its first pixel, and that pixel's place in
 *   `colors`. One more pair ends the last run.
 * @property {Uint8Array} colors RGBA.
 */

/** @param {Uint8Array} planes */
function decodeColors(planes) {
  const count = planes.length / 4;
  const colors = new Uint8Array(planes.length);
  let [green, red, blue, alpha] = [0, 0, 0, 0];
  for (let at = 0; at < count; at++) {
    green = (green + planes[at]) & 255;
    red = (red + planes[count + at]) & 255;
    blue = (blue + planes[2 * count + at]) & 255;
    alpha = (alpha + planes[3 * count + at]) & 255;
    colors[4 * at] = red + green;
    colors[4 * at + 1] = green;
    colors[4 * at + 2] = blue + green;
    colors[4 * at + 3] = alpha;
  }
  return colors;
}

/** @param {ArrayBuffer} buffer @returns {Patch} */
function decode(buffer) {
  const [width, height, left, bottom, boxWidth, boxHeight] = new Uint32Array(buffer, 0, HEADER_WORDS);
  const mask = new Uint8Array(buffer, 4 * HEADER_WORDS, boxWidth * boxHeight);
  const runs = [];
  let changed = 0;
  for (let y = 0; y < boxHeight; y++) {
    const row = mask.subarray(y * boxWidth, (y + 1) * boxWidth);
    for (let start = row.indexOf(1); start >= 0;) {
      const gap = row.indexOf(0, start);
      const end = gap < 0 ? boxWidth : gap;
      runs.push((bottom + y) * width + left + start, changed);
      changed += end - start;
      start = row.indexOf(1, end);
    }
  }
  runs.push(width * height, changed);
  const planes = new Uint8Array(buffer, mask.byteOffset + mask.length);
  return { width, height, runs: Uint32Array.from(runs), colors: decodeColors(planes) };
}

/** @type {Map<number, Patch>} The oldest first. */
const cache = new Map();
let cachedBytes = 0;

/** @param {Patch} patch */
const bytesOf = (patch) => patch.runs.byteLength + patch.colors.byteLength;

/** @param {number} number */
export async function loadPatch(number) {
  const patch = cache.get(number) ?? decode(await readBytes(`content-${number}`));
  if (!cache.has(number)) {
    cache.set(number, patch);
    cachedBytes += bytesOf(patch);
  }
  for (const [oldest, old] of cache) {
    if (cachedBytes <= CACHE_BYTES) {
      break;
    }
    cache.delete(oldest);
    cachedBytes -= bytesOf(old);
  }
  return patch;
}

/**
 * @param {Patch} patch
 * @param {(pixel: number, colors: Uint8Array) => void} visit Gets each run's first pixel and its colours.
 */
export function forEachRun({ runs, colors }, visit) {
  for (let at = 0; at + 2 < runs.length; at += 2) {
    visit(runs[at], colors.subarray(4 * runs[at + 1], 4 * runs[at + 3]));
  }
}

/**
 * Changes a picture in place, or makes one.
 * @param {Patch} patch
 * @param {Pixels} [pixels]
 */
export function applyPatch(patch, pixels) {
  const { width, height } = patch;
  const data = pixels?.data ?? new Uint8Array(4 * width * height);
  forEachRun(patch, (pixel, colors) => data.set(colors, 4 * pixel));
  return { width, height, data };
}

/**
 * The colour that a patch gives a pixel, if it changes it.
 * @param {Patch} patch
 * @param {number} pixel
 */
export function colorIn({ runs, colors }, pixel) {
  for (let at = 0; runs[at] <= pixel; at += 2) {
    const place = runs[at + 1] + pixel - runs[at];
    if (place < runs[at + 3]) {
      return colors.subarray(4 * place, 4 * place + 4);
    }
  }
  return undefined;
}

/** @param {number} number */
export async function loadPicture(number) {
  return applyPatch(await loadPatch(number));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Pixels} pixels
 * @param {'color' | 'alpha' | 'both'} channels A target's alpha is often left over, so colour ignores it.
 */
export function paint(canvas, { width, height, data }, channels = 'color') {
  const image = new ImageData(width, height);
  const shown = image.data;
  for (let y = 0; y < height; y++) {
    shown.set(data.subarray(4 * y * width, 4 * (y + 1) * width), 4 * (height - 1 - y) * width);
  }
  for (let at = 0; channels !== 'both' && at < shown.length; at += 4) {
    if (channels === 'alpha') {
      shown[at] = shown[at + 1] = shown[at + 2] = shown[at + 3];
    }
    shown[at + 3] = 255;
  }
  Object.assign(canvas, { width, height });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
}

/**
 * A canvas that soon shows a picture.
 * @param {number} number
 * @param {'color' | 'both'} [channels]
 */
export function thumbnail(number, channels) {
  const canvas = document.createElement('canvas');
  canvas.className = 'thumbnail';
  if (number) {
    loadPicture(number).then((pixels) => paint(canvas, pixels, channels));
  }
  return canvas;
}
