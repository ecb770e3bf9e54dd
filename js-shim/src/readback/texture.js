// Reads an upload back from the texture that it went into. That raises no error and needs no other
// context, but works only where the texture can be a framebuffer's colour attachment.
import { builtin, copyInto } from '../builtins/methods.js';
import { asWebgl2, whileReading } from './framebuffers.js';
import { channelsOf, isInteger } from './packing.js';
import { SRGB, keepChannels, readAttached, uploadSize } from './texels.js';

/** @typedef {import('./texels.js').Upload} Upload */

/** @type {Record<string, string>} The sized formats whose names are not their channels and bits of red. */
const UNEVEN_FORMATS = {
  RGB5: 'RGB565',
  RGB9: 'RGB9_E5',
  RGB11: 'R11F_G11F_B10F',
  RGB14: 'RGB9_E5', // Firefox counts the exponent too.
  RGBA5: 'RGB5_A1',
  RGBA10: 'RGB10_A2',
};

/**
 * @param {WebGLRenderingContext} gl
 * @param {number} format
 */
function hasRed(gl, format) {
  return format !== gl.ALPHA && format !== gl.LUMINANCE && format !== gl.LUMINANCE_ALPHA;
}

/**
 * Makes one layer of what was uploaded the first colour attachment.
 * @param {WebGLRenderingContext} gl
 * @param {number} framebufferTarget
 * @param {Upload} upload
 * @param {number} layer
 */
function attach(gl, framebufferTarget, { target, level, z = 0, depth }, layer) {
  const gl2 = asWebgl2(gl);
  if (gl2 && depth) {
    const binding = target === gl2.TEXTURE_3D ? gl2.TEXTURE_BINDING_3D : gl2.TEXTURE_BINDING_2D_ARRAY;
    const texture = gl.getParameter(binding);
    gl2.framebufferTextureLayer(framebufferTarget, gl.COLOR_ATTACHMENT0, texture, level, z + layer);
  } else {
    const binding = target === gl.TEXTURE_2D ? gl.TEXTURE_BINDING_2D : gl.TEXTURE_BINDING_CUBE_MAP;
    gl.framebufferTexture2D(framebufferTarget, gl.COLOR_ATTACHMENT0, target, gl.getParameter(binding), level);
  }
}

/**
 * The internal format of the image that a texSubImage call changed. For sRGB, its linear twin.
 * @param {WebGLRenderingContext} gl Of WebGL 2.
 * @param {Upload} upload
 * @returns {number}
 */
export function storedFormat(gl, upload) {
  const { format } = upload;
  if (!hasRed(gl, format)) {
    return format;
  }
  const { FRAMEBUFFER_ATTACHMENT_RED_SIZE: redSize } = /** @type {WebGL2RenderingContext} */ (gl);
  const framebuffer = gl.createFramebuffer();
  const bits = whileReading(gl, framebuffer, (target) => {
    attach(gl, target, upload, 0);
    return gl.getFramebufferAttachmentParameter(target, gl.COLOR_ATTACHMENT0, redSize);
  });
  gl.deleteFramebuffer(framebuffer);
  const name = builtin('RGBA').slice(0, channelsOf(format).length) + bits;
  const suffix = bits >= 16 ? 'F' : '';
  return Reflect.get(gl, UNEVEN_FORMATS[name] ?? name + (isInteger(format) ? 'UI' : suffix));
}

/**
 * @param {WebGLRenderingContext} gl The context that has just made the upload.
 * @param {Upload} upload
 * @returns {import('./texels.js').Texels | null} Null when this texture cannot be read.
 */
export function readFromTexture(gl, upload) {
  const { target, level, x, y, format, type } = upload;
  const { width, height, depth } = uploadSize(upload);
  const channels = channelsOf(format);
  if (upload.width !== undefined && !(width && height && depth)) {
    return { width, height: height * depth, data: new Uint8Array() };
  }
  const fits = Math.max(width, height) <= gl.getParameter(gl.MAX_TEXTURE_SIZE) && width > 0 && height > 0;
  const isBytes = type === gl.UNSIGNED_BYTE && hasRed(gl, format) && !isInteger(format) && format !== SRGB;
  const isFirstLevel = target === gl.TEXTURE_2D && !level && gl.getParameter(gl.TEXTURE_BINDING_2D);
  if (!fits || !isBytes || !channels || !(isFirstLevel || asWebgl2(gl))) {
    return null;
  }
  /** @param {number} layer */
  const readLayer = (layer) => {
    const rgba = readAttached(gl, (bound) => attach(gl, bound, upload, layer), [x, y, width, height]);
    return rgba && keepChannels(rgba, channels);
  };
  if (depth === 1) {
    const data = readLayer(0);
    return data && { width, height, data };
  }
  const data = new Uint8Array(width * height * depth * channels.length);
  for (let layer = 0; layer < depth; layer++) {
    const texels = readLayer(layer);
    if (!texels) {
      return null;
    }
    copyInto(data, texels, layer * texels.length);
  }
  return { width, height: height * depth, data };
}
