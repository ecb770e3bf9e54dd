// From sampled RGBA values back to the texels that gave them. Nothing is lost: the values came from texels.
import { builtin } from '../builtins/methods.js';
import { keepChannels } from './texels.js';

/** That of OES_texture_half_float. */
export const HALF_FLOAT = 0x8d61;
const WEBGL2_HALF_FLOAT = 0x140b;
const FLOAT = 0x1406;
const UNSIGNED_INT_2_10_10_10_REV = 0x8368;
const UNSIGNED_INT_10F_11F_11F_REV = 0x8c3b;
const UNSIGNED_INT_5_9_9_9_REV = 0x8c3e;

/** @type {Record<number, number[]>} */
const INTEGER_CHANNELS = {
  0x8d94: [0], // RED_INTEGER
  0x8228: [0, 1], // RG_INTEGER
  0x8d98: [0, 1, 2], // RGB_INTEGER
  0x8d99: [0, 1, 2, 3], // RGBA_INTEGER
};

/** @type {Record<number, number[]>} The sampled channels that each format stores. */
const CHANNELS = {
  0x1903: [0], // RED
  0x1906: [3], // ALPHA
  0x1907: [0, 1, 2], // RGB
  0x1908: [0, 1, 2, 3], // RGBA
  0x1909: [0], // LUMINANCE
  0x190a: [0, 3], // LUMINANCE_ALPHA
  0x8227: [0, 1], // RG
  0x8c40: [0, 1, 2], // SRGB_EXT
  0x8c42: [0, 1, 2, 3], // SRGB_ALPHA_EXT
  ...INTEGER_CHANNELS,
};

/** @type {Record<number, number[]>} The bits of each channel in the types that pack a texel in 16 bits. */
const PACKED_BITS = {
  0x8033: [4, 4, 4, 4],
  0x8034: [5, 5, 5, 1],
  0x8363: [5, 6, 5],
};

const PACKED_WORDS = new Set([
  UNSIGNED_INT_2_10_10_10_REV,
  UNSIGNED_INT_10F_11F_11F_REV,
  UNSIGNED_INT_5_9_9_9_REV,
]);

/**
 * @param {Uint8Array | Float32Array} rgba Bytes.
 * @param {number[]} bits
 */
function packShorts(rgba, bits) {
  return builtin(new Uint16Array(rgba.length / 4)).map((_, pixel) => {
    let texel = 0;
    for (let channel = 0; channel < bits.length; channel++) {
      const largest = (1 << bits[channel]) - 1;
      texel = (texel << bits[channel]) | Math.round((rgba[pixel * 4 + channel] * largest) / 255);
    }
    return texel;
  });
}

/** @param {Uint8Array | Float32Array} floats Each is finite and exactly a half float. */
function toHalfFloats(floats) {
  const floatBits = new Uint32Array(floats.buffer);
  return builtin(new Uint16Array(floats.length)).map((_, index) => {
    const sign = (floatBits[index] >>> 16) & 0x8000;
    const magnitude = Math.abs(floats[index]);
    const isSubnormal = magnitude < 2 ** -14;
    const rebiased = ((floatBits[index] & 0x7fffffff) >>> 13) - ((127 - 15) << 10);
    return sign | (isSubnormal ? magnitude * 2 ** 24 : rebiased);
  });
}

/**
 * @param {ArrayLike<number>} rgba
 * @param {(red: number, green: number, blue: number, alpha: number) => number} pack
 */
function packWords(rgba, pack) {
  return builtin(new Uint32Array(rgba.length / 4)).map((_, pixel) => {
    return pack(rgba[pixel * 4], rgba[pixel * 4 + 1], rgba[pixel * 4 + 2], rgba[pixel * 4 + 3]);
  });
}

/** @param {number} format Gives nothing unless it is one of colours. */
export function channelsOf(format) {
  return CHANNELS[format];
}

/** @param {number} format */
export function isInteger(format) {
  return format in INTEGER_CHANNELS;
}

/**
 * How many elements of an array a texel takes. The formats of depth take one.
 * @param {number} format
 * @param {number} type
 */
export function elementsPerTexel(format, type) {
  return type in PACKED_BITS || PACKED_WORDS.has(type) ? 1 : CHANNELS[format]?.length ?? 1;
}

/** @param {number} type Whether its texels hold more than bytes can. */
export function needsFloats(type) {
  return type === FLOAT || type === HALF_FLOAT || type === WEBGL2_HALF_FLOAT || PACKED_WORDS.has(type);
}

/**
 * @param {Uint8Array | Float32Array} rgba Floats if the type `needsFloats`, else bytes. Overwritten.
 * @param {number} format
 * @param {number} type
 */
export function packTexels(rgba, format, type) {
  if (type in PACKED_BITS) {
    return packShorts(rgba, PACKED_BITS[type]);
  }
  if (type === UNSIGNED_INT_2_10_10_10_REV) {
    const ten = (/** @type {number} */ value) => Math.round(value * 1023);
    return packWords(rgba, (r, g, b, a) => {
      return ten(r) | (ten(g) << 10) | (ten(b) << 20) | (Math.round(a * 3) << 30);
    });
  }
  if (type === UNSIGNED_INT_10F_11F_11F_REV) {
    // These are half floats without the sign and the last bits.
    return packWords(toHalfFloats(rgba), (r, g, b) => (r >> 4) | ((g >> 4) << 11) | ((b >> 5) << 22));
  }
  const kept = keepChannels(rgba, CHANNELS[format]);
  return type === HALF_FLOAT || type === WEBGL2_HALF_FLOAT ? toHalfFloats(kept) : kept;
}
