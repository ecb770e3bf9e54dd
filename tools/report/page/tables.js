// Tables of numbers, which are stored as planes of bytes: ../document.h has the layout.
import { hasBlock, readBytes } from './blocks.js';

/** @typedef {Float32Array | Float64Array | Int32Array | Uint32Array | Uint8Array} Numbers */

/**
 * A content may have a number, and yet have found no room in the report.
 * @param {number | undefined} number
 */
export function hasContent(number) {
  return hasBlock(`content-${number}`);
}

/**
 * The rows, one after another.
 * @param {number} number
 * @param {number} stride The bytes of a row.
 */
export async function loadRows(number, stride) {
  const planes = new Uint8Array(await readBytes(`content-${number}`));
  const rows = new Uint8Array(planes.length);
  for (let plane = 0, from = 0; plane < stride; plane++) {
    for (let at = plane, level = 0; at < rows.length; at += stride) {
      level = (level + planes[from++]) & 255;
      rows[at] = level;
    }
  }
  return rows.buffer;
}

/**
 * A table of 32-bit numbers.
 * @param {number} number
 * @param {string} kind float, int or uint.
 * @param {number} columns
 */
export async function loadWords(number, kind, columns = 1) {
  const rows = await loadRows(number, 4 * columns);
  if (kind === 'float') {
    return new Float32Array(rows);
  }
  return kind === 'uint' ? new Uint32Array(rows) : new Int32Array(rows);
}
