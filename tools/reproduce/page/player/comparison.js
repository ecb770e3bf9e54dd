// Compares a picture with its reference, which is a picture too, or a digest.

/** @typedef {import('./recording.js').Picture} Picture */
/** @typedef {import('./recording.js').Reference} Reference */

/**
 * @typedef {object} Comparison
 * @property {'same' | 'close' | 'different' | 'resized' | 'unknown'} verdict
 * @property {string | null} replayedOn The driver that drew what was compared, unless a browser did.
 * @property {boolean} [isCoarse] Only the mean colours of cells were compared.
 * @property {number} [differing] Pixels or cells, as is the next.
 * @property {number} [total]
 * @property {number} [largest] In levels of 255.
 * @property {number} [psnr]
 */

const CELL_SIDE = 8;
const CELL_STEP = 4;
/** Correct drivers round otherwise, and `glreel check` too counts no pixel within this as an outlier. */
const CLOSE_LEVELS = 8;

/** One pixel for each cell, rounded as a digest does. @param {Picture} picture @returns {Picture} */
function cellsOf(picture) {
  const [across, up] = [Math.min(CELL_SIDE, picture.width), Math.min(CELL_SIDE, picture.height)];
  const [width, height] = [Math.ceil(picture.width / CELL_SIDE), Math.ceil(picture.height / CELL_SIDE)];
  const pixels = new Uint8Array(width * height * 4).map((_, index) => {
    const left = Math.min((index >> 2) % width * CELL_SIDE, picture.width - across);
    const bottom = Math.min(Math.floor((index >> 2) / width) * CELL_SIDE, picture.height - up);
    let sum = 0;
    for (let y = bottom; y < bottom + up; y++) {
      for (let x = left; x < left + across; x++) {
        sum += picture.pixels[(y * picture.width + x) * 4 + (index & 3)];
      }
    }
    return Math.min(Math.round(sum / (across * up * CELL_STEP)) * CELL_STEP, 255);
  });
  return { width, height, pixels };
}

/**
 * A digest gives one pixel for each cell.
 * @param {Reference} reference
 * @param {ArrayBuffer} data
 * @returns {Picture | null}
 */
export function referencePicture({ picture, digest }, data) {
  if (picture) {
    return { ...picture, pixels: new Uint8Array(data, ...picture.pixels) };
  }
  return digest ? {
    width: Math.ceil(digest.width / CELL_SIDE),
    height: Math.ceil(digest.height / CELL_SIDE),
    pixels: new Uint8Array(data, ...digest.cells).map((level) => Math.min(level * CELL_STEP, 255)),
  } : null;
}

/**
 * The two pictures to hold against each other. Null without a reference of the same size.
 * @param {Picture} actual
 * @param {Reference} reference
 * @param {ArrayBuffer} data
 */
function pairOf(actual, reference, data) {
  const size = reference.picture ?? reference.digest;
  const expected = referencePicture(reference, data);
  const fits = expected && size?.width === actual.width && size.height === actual.height;
  return fits ? [reference.picture ? actual : cellsOf(actual), expected] : null;
}

/** For each pixel, the largest difference in a channel. @param {Picture[]} pair */
function distancesOf([{ pixels: actual }, { pixels: expected }]) {
  const distances = new Uint8Array(actual.length / 4);
  let squares = 0;
  for (let at = 0; at < actual.length; at++) {
    const distance = Math.abs(actual[at] - expected[at]);
    squares += distance * distance;
    distances[at >> 2] = Math.max(distances[at >> 2], distance);
  }
  return { distances, psnr: 10 * Math.log10(255 * 255 * actual.length / squares) };
}

/**
 * @param {Picture} actual
 * @param {number} hash Its hash.
 * @param {Reference} reference
 * @param {ArrayBuffer} data
 * @returns {Comparison}
 */
export function compare(actual, hash, reference, data) {
  const { picture, digest, replayedOn } = reference;
  if (digest?.hash === hash && digest.width === actual.width) {
    return { verdict: 'same', replayedOn: picture ? null : replayedOn };
  }
  const pair = pairOf(actual, reference, data);
  if (!pair) {
    return { verdict: picture || digest ? 'resized' : 'unknown', replayedOn };
  }
  const { distances, psnr } = distancesOf(pair);
  const differing = distances.reduce((count, distance) => count + Math.sign(distance), 0);
  const largest = distances.reduce((most, distance) => Math.max(most, distance), 0);
  // Equal cells do not prove that the pixels are even close.
  const verdict = !picture || largest > CLOSE_LEVELS ? 'different' : differing ? 'close' : 'same';
  return { verdict, replayedOn, isCoarse: !picture, differing, total: distances.length, largest, psnr };
}

/** The colours of the differences, each from some number of levels on. */
export const HEAT = [
  { from: 1, color: [70, 110, 255] },
  { from: 4, color: [255, 200, 40] },
  { from: 16, color: [255, 50, 90] },
];

/**
 * The differences in colour, over a dim copy of the picture.
 * @param {Picture} actual
 * @param {Reference} reference
 * @param {ArrayBuffer} data
 * @returns {Picture | null}
 */
export function differencePicture(actual, reference, data) {
  const pair = pairOf(actual, reference, data);
  if (!pair) {
    return null;
  }
  const [{ width, height, pixels: shown }] = pair;
  const colorAt = Array.from({ length: 256 }, (_, level) => {
    return HEAT.filter(({ from }) => level >= from).pop()?.color;
  });
  const pixels = new Uint8Array(shown.length).fill(255);
  distancesOf(pair).distances.forEach((distance, index) => {
    const at = index * 4;
    const grey = (shown[at] + shown[at + 1] + shown[at + 2]) / 12;
    for (let channel = 0; channel < 3; channel++) {
      pixels[at + channel] = colorAt[distance]?.[channel] ?? grey;
    }
  });
  return { width, height, pixels };
}
