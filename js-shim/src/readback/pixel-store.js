// The parameters that lay pixels out in memory. Asking the browser for one waits for the GPU process, so the
// shim follows those of the contexts that it records.

const UNPACK_ALIGNMENT = 0x0cf5;
const PACK_ALIGNMENT = 0x0d05;

/** @type {WeakMap<WebGLRenderingContext, Map<number, number>>} */
const followed = new WeakMap();

/** @param {WebGLRenderingContext} gl It is new, or just restored. */
export function followPixelStore(gl) {
  followed.set(gl, new Map().set(UNPACK_ALIGNMENT, 4).set(PACK_ALIGNMENT, 4));
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {number} name
 * @param {number} value What the page gave, which the browser may have refused.
 */
export function notePixelStore(gl, name, value) {
  const isAlignment = name === UNPACK_ALIGNMENT || name === PACK_ALIGNMENT;
  if (isAlignment ? value > 0 && 8 % value === 0 : value >= 0) {
    followed.get(gl)?.set(name, value);
  }
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {number} name Of an alignment, a row length, an image height or a skip.
 * @returns {number}
 */
export function pixelStore(gl, name) {
  const values = followed.get(gl);
  return values ? values.get(name) ?? 0 : gl.getParameter(name);
}
