// JavaScript values as the tagged values of docs/format.md.
import { STAMPS } from 'generated/stamps.js';
import { builtin, toJson } from '../builtins/methods.js';
import { FOREIGN_ID } from '../calls/ids.js';

/**
 * @typedef {object} Tagged
 * @property {number} type
 * @property {number} size In bytes.
 * @property {ArrayBufferView[]} parts Its bytes, borrowed until the record is written.
 */

const NULL = 0;
const MISSING = 1;
const BOOLEAN = 2;
const NUMBER = 3;
const OBJECT = 4;
const STRING = 6;
const JSON_TEXT = 7;
const BOOLEANS = 8;
const OBJECTS = 9;
const IMAGE = 10;
const ARRAY_BUFFER = 11;
const OTHER_VIEW = 12;
export const INT32 = 18;
export const UINT32 = 19;
export const FLOAT32 = 20;

/** @type {Record<string, number>} */
const VIEW_TYPES = {
  Int8Array: 13,
  Uint8Array: 14,
  Uint8ClampedArray: 15,
  Int16Array: 16,
  Uint16Array: 17,
  Int32Array: INT32,
  Uint32Array: UINT32,
  Float32Array: FLOAT32,
};
const MAX_VALUE_BYTES = 512 * 2 ** 20;

const encoder = new TextEncoder();
const typedArrayPrototype = Object.getPrototypeOf(Int8Array.prototype);

/**
 * The name of a typed array's class, whichever frame made it; undefined for anything else.
 * @param {unknown} value
 * @returns {string}
 */
export function typedArrayName(value) {
  return Reflect.get(typedArrayPrototype, Symbol.toStringTag, value);
}

/**
 * @param {number} type
 * @param {ArrayBufferView[]} parts
 * @returns {Tagged}
 */
function tagged(type, ...parts) {
  let size = 0;
  for (const part of parts) {
    size += part.byteLength;
  }
  return size > MAX_VALUE_BYTES ? { type: MISSING, size: 0, parts: [] } : { type, size, parts };
}

/** @param {number} number */
function highWordOfWide(number) {
  return Math.floor(Math.trunc(number) / 2 ** 32) | 0;
}

/**
 * The upper half of a Web IDL `long long`. Storing the number in an Int32Array gives the lower half.
 * @param {number} number
 */
export function highWord(number) {
  return (number | 0) === number ? number >> 31 : highWordOfWide(number);
}

/** @param {string} text */
export function string(text) {
  return tagged(STRING, encoder.encode(text));
}

/** @param {unknown} value */
export function json(value) {
  return tagged(JSON_TEXT, encoder.encode(toJson(value)));
}

/** @param {unknown[] | null} items */
export function list(items) {
  return items ? json(items) : tagged(NULL);
}

/** @param {ArrayBufferView} view */
export function viewType(view) {
  return VIEW_TYPES[typedArrayName(view)] ?? OTHER_VIEW;
}

/** @param {ArrayBufferView | ArrayBufferLike | null | undefined} data */
export function binary(data) {
  if (data == null) {
    return tagged(NULL);
  }
  if (ArrayBuffer.isView(data)) {
    return tagged(viewType(data), data);
  }
  // A detached buffer has no bytes and allows no view.
  return data.byteLength ? tagged(ARRAY_BUFFER, new Uint8Array(data)) : tagged(ARRAY_BUFFER);
}

/** @param {ArrayBufferView} view WebGL counts a DataView in bytes. */
export function elementSize(view) {
  return /** @type {Uint8Array} */ (view).BYTES_PER_ELEMENT ?? 1;
}

/**
 * The number of elements that an offset and a length name, or -1 if they reach outside the array.
 * @param {number} total
 * @param {number} offset
 * @param {number} length 0 for all the rest.
 */
export function rangeLength(total, offset, length) {
  return offset < 0 || offset + length > total ? -1 : length || total - offset;
}

/**
 * Some bytes of a view, with its type.
 * @param {ArrayBufferView} view
 * @param {number} start
 * @param {number} size
 */
export function part(view, start, size) {
  const parts = size > 0 ? [new Uint8Array(view.buffer, view.byteOffset + start, size)] : [];
  return tagged(viewType(view), ...parts);
}

/**
 * The elements that an offset and a length name. Null if they reach outside the view.
 * @param {ArrayBufferView | ArrayBufferLike | null | undefined} data Only a view can have a range.
 * @param {number} offset
 * @param {number} length
 */
export function range(data, offset, length) {
  if (!ArrayBuffer.isView(data)) {
    return binary(data);
  }
  const size = elementSize(data);
  const count = rangeLength(data.byteLength / size, offset, length);
  return count < 0 ? tagged(NULL) : part(data, offset * size, count * size);
}

/** @param {import('../readback/texels.js').Texels | null} texels */
export function image(texels) {
  if (!texels) {
    return tagged(NULL);
  }
  if (!texels.data) {
    return tagged(MISSING);
  }
  return tagged(IMAGE, new Uint32Array([texels.width, texels.height]), texels.data);
}

/** @param {object} object */
function idOf(object) {
  for (const stamp of STAMPS) {
    if (stamp.id(object) !== FOREIGN_ID) {
      return stamp.id(object);
    }
  }
  return FOREIGN_ID;
}

/** @param {any[]} items */
function array(items) {
  switch (typeof items[0]) {
    case 'boolean':
      return tagged(BOOLEANS, new Uint8Array(items));
    case 'string':
      return json(items);
    default:
      return tagged(OBJECTS, new Uint32Array(builtin(items).map(idOf)));
  }
}

/** @param {any} value A WebGL object, or a dictionary whose members may be inherited getters. */
function object(value) {
  const id = idOf(value);
  if (id !== FOREIGN_ID) {
    return tagged(OBJECT, new Uint32Array([id]));
  }
  /** @type {Record<string, unknown>} */
  const members = {};
  for (const name in value) {
    members[name] = value[name];
  }
  return json(members);
}

/** @param {unknown} value The result of a query. */
export function any(value) {
  switch (typeof value) {
    case 'boolean':
      return tagged(BOOLEAN, new Uint32Array([Number(value)]));
    case 'number':
      return tagged(NUMBER, new Float64Array([value]));
    case 'string':
      return string(value);
    default:
      if (value == null || ArrayBuffer.isView(value)) {
        return binary(value);
      }
      return Array.isArray(value) ? array(value) : object(value);
  }
}
