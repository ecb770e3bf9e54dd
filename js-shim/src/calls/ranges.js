// The part of a view that a WebGL 2 call on pixels uses. The view may be a program's whole heap.
import { current } from '../contexts/current.js';
import { elementsPerTexel } from '../readback/packing.js';
import { binary, elementSize, part, rangeLength } from '../stream/values.js';

/**
 * @typedef {object} Layout Of pixels in memory, as `pixelStorei` sets it.
 * @property {number} alignment
 * @property {number} rowLength
 * @property {number} skipPixels
 * @property {number} skipRows
 * @property {number} imageHeight
 * @property {number} skipImages
 */

/** @type {Record<number, ['pack' | 'unpack', keyof Layout]>} By the name that `pixelStorei` takes. */
const LAYOUT_FIELDS = {
  0x0cf2: ['unpack', 'rowLength'],
  0x0cf3: ['unpack', 'skipRows'],
  0x0cf4: ['unpack', 'skipPixels'],
  0x0cf5: ['unpack', 'alignment'],
  0x806d: ['unpack', 'skipImages'],
  0x806e: ['unpack', 'imageHeight'],
  0x0d02: ['pack', 'rowLength'],
  0x0d03: ['pack', 'skipRows'],
  0x0d04: ['pack', 'skipPixels'],
  0x0d05: ['pack', 'alignment'],
};

/** @returns {Record<'pack' | 'unpack', Layout>} */
export function initialLayouts() {
  const layout = { alignment: 4, rowLength: 0, skipPixels: 0, skipRows: 0, imageHeight: 0, skipImages: 0 };
  return { pack: { ...layout }, unpack: layout };
}

/**
 * @param {number} name
 * @param {number} value
 */
export function followPixelStore(name, value) {
  const [direction, field] = LAYOUT_FIELDS[name] ?? [];
  const isValid = field === 'alignment' ? value > 0 && 8 % value === 0 : value >= 0;
  if (field && isValid) {
    current().layouts[direction][field] = value;
  }
}

/**
 * The bytes up to the end of the last texel.
 * @param {Layout} layout
 * @param {number} texelSize
 * @param {number[]} size The width, the height and, for a 3D call, the depth.
 */
function reach(layout, texelSize, [width, height, depth]) {
  if (width <= 0 || height <= 0 || depth <= 0) {
    return 0;
  }
  const { alignment, rowLength, skipPixels, skipRows, imageHeight, skipImages } = layout;
  const rowSize = Math.ceil(((rowLength || width) * texelSize) / alignment) * alignment;
  const earlierImages = depth ? skipImages + depth - 1 : 0;
  const earlierRows = earlierImages * (imageHeight || height) + skipRows + height - 1;
  return earlierRows * rowSize + (skipPixels + width) * texelSize;
}

/**
 * A view whose elements do not suit the type is refused whatever its length.
 * @param {Layout} layout
 * @param {ArrayBufferView} view
 * @param {number} offset
 * @param {number[]} description The format, the type and the size.
 */
function pixels(layout, view, offset, [format, type, ...size]) {
  const bytes = elementSize(view);
  const rest = rangeLength(view.byteLength / bytes, offset, 0) * bytes;
  return part(view, offset * bytes, Math.min(rest, reach(layout, elementsPerTexel(format, type) * bytes, size)));
}

/**
 * What an upload takes. Empty for an offset outside the view.
 * @param {ArrayBufferView | null} view
 * @param {number} offset
 * @param {number[]} description
 */
export function unpacked(view, offset, ...description) {
  return view ? pixels(current().layouts.unpack, view, offset, description) : binary(null);
}

/**
 * What a read fills. Null for an offset outside the view.
 * @param {ArrayBufferView | null} view
 * @param {number} offset
 * @param {number[]} description
 */
export function packed(view, offset, ...description) {
  const isInside = view && rangeLength(view.byteLength / elementSize(view), offset, 0) >= 0;
  return isInside ? pixels(current().layouts.pack, view, offset, description) : binary(null);
}

/**
 * Empty for a range that reaches outside the view.
 * @param {ArrayBufferView} view
 * @param {number} offset
 * @param {number} length
 */
export function compressed(view, offset, length) {
  const bytes = elementSize(view);
  return part(view, offset * bytes, rangeLength(view.byteLength / bytes, offset, length) * bytes);
}
