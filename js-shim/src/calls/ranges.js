// The part of a view that a WebGL 2 call on pixels uses. The view may be a program's whole heap.
import { builtin } from '../builtins/methods.js';
import { elementsPerTexel } from '../readback/packing.js';
import { pixelStore } from '../readback/pixel-store.js';
import { binary, elementSize, part, rangeLength } from '../stream/values.js';

// The alignment, row length, skipped rows and skipped pixels; then the image height and skipped images.
const PACK_LAYOUT = [0x0d05, 0x0d02, 0x0d03, 0x0d04];
const UNPACK_LAYOUT = [0x0cf5, 0x0cf2, 0x0cf3, 0x0cf4, 0x806e, 0x806d];

/**
 * The bytes up to the end of the last texel.
 * @param {number[]} layout
 * @param {number} texelSize
 * @param {number[]} size The width, the height and, for a 3D call, the depth.
 */
function reach(layout, texelSize, [width, height, depth]) {
  if (width <= 0 || height <= 0 || depth <= 0) {
    return 0;
  }
  const [alignment, rowLength, skipRows, skipPixels, imageHeight, skipImages] = layout;
  const rowSize = Math.ceil(((rowLength || width) * texelSize) / alignment) * alignment;
  const earlierImages = depth ? skipImages + depth - 1 : 0;
  const earlierRows = earlierImages * (imageHeight || height) + skipRows + height - 1;
  return earlierRows * rowSize + (skipPixels + width) * texelSize;
}

/**
 * A view whose elements do not suit the type is refused whatever its length.
 * @param {WebGLRenderingContext} gl
 * @param {number[]} names Of the layout's parameters.
 * @param {ArrayBufferView} view
 * @param {number} offset
 * @param {number[]} description The format, the type and the size.
 */
function pixels(gl, names, view, offset, [format, type, ...size]) {
  const layout = builtin(names).map((name) => pixelStore(gl, name));
  const bytes = elementSize(view);
  const rest = rangeLength(view.byteLength / bytes, offset, 0) * bytes;
  const used = reach(layout, elementsPerTexel(format, type) * bytes, size);
  return part(view, offset * bytes, Math.min(rest, used));
}

/**
 * What an upload takes. Empty for an offset outside the view.
 * @param {WebGLRenderingContext} gl
 * @param {ArrayBufferView | null} view
 * @param {number} offset
 * @param {number[]} description
 */
export function unpacked(gl, view, offset, ...description) {
  return view ? pixels(gl, UNPACK_LAYOUT, view, offset, description) : binary(null);
}

/**
 * What a read fills. Null for an offset outside the view.
 * @param {WebGLRenderingContext} gl
 * @param {ArrayBufferView | null} view
 * @param {number} offset
 * @param {number[]} description
 */
export function packed(gl, view, offset, ...description) {
  const isInside = view && rangeLength(view.byteLength / elementSize(view), offset, 0) >= 0;
  return isInside ? pixels(gl, PACK_LAYOUT, view, offset, description) : binary(null);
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
