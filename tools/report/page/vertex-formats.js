// Turns the bytes of vertices into the numbers that a shader gets.
import { loadRows } from './tables.js';

/** @param {number} bits */
function halfFloat(bits) {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) {
    return fraction ? NaN : sign * Infinity;
  }
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

const ARRAYS = {
  BYTE: Int8Array,
  UNSIGNED_BYTE: Uint8Array,
  SHORT: Int16Array,
  UNSIGNED_SHORT: Uint16Array,
  INT: Int32Array,
  UNSIGNED_INT: Uint32Array,
  HALF_FLOAT: Uint16Array,
  FLOAT: Float32Array,
};

/**
 * Each word has three components of 10 bits, and then one of 2.
 * @param {Uint32Array} words
 * @param {boolean} isSigned
 */
function unpack(words, isSigned) {
  return Float64Array.from({ length: 4 * words.length }, (_, at) => {
    const bits = at % 4 === 3 ? 2 : 10;
    const raised = words[at >> 2] << (32 - bits - 10 * (at % 4));
    return isSigned ? raised >> (32 - bits) : raised >>> (32 - bits);
  });
}

/**
 * Floats come as a Float32Array, and integers as a Float64Array.
 * @param {VertexVariable} variable
 */
export async function loadValues({ type, components, normalized, content }) {
  const isSigned = !type.startsWith('UNSIGNED');
  const isPacked = type.includes('2_10_10_10');
  const Stored = ARRAYS[/** @type {keyof typeof ARRAYS} */ (isPacked ? 'UNSIGNED_INT' : type)];
  const stored = new Stored(await loadRows(content, Stored.BYTES_PER_ELEMENT * (isPacked ? 1 : components)));
  if (stored instanceof Float32Array) {
    return stored;
  }
  if (type === 'HALF_FLOAT') {
    return new Float32Array(stored).map(halfFloat);
  }
  const integers = isPacked ? unpack(new Uint32Array(stored), isSigned) : new Float64Array(stored);
  /** @param {number} at */
  function highest(at) {
    const packedBits = at % 4 === 3 ? 2 : 10;
    return 2 ** ((isPacked ? packedBits : 8 * Stored.BYTES_PER_ELEMENT) - Number(isSigned)) - 1;
  }
  return normalized
    ? new Float32Array(integers.map((value, at) => Math.max(value / highest(at), -1)))
    : integers;
}
