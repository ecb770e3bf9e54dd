// What the two ways of reading an upload back have in common.
import { builtin, subarray } from '../builtins/methods.js';
import { asWebgl2, readTightly, whileReading } from './framebuffers.js';
import { pixelStore } from './pixel-store.js';

/**
 * @typedef {object} Texels
 * @property {number} width
 * @property {number} height
 * @property {ArrayBufferView | null} data Tightly packed, GL's row 0 first. Null when they could not be read.
 */

/** @typedef {Texels & { data: Uint8Array<ArrayBuffer> }} Picture RGBA8. */

/**
 * @typedef {object} Upload The arguments of a texImage or texSubImage call.
 * @property {number} target
 * @property {number} level
 * @property {number} x
 * @property {number} y
 * @property {number} [z]
 * @property {number} [width] With the height, where the call gives them.
 * @property {number} [height]
 * @property {number} [depth] Of a 3D call.
 * @property {number} [internalformat]
 * @property {number} format
 * @property {number} type
 * @property {TexImageSource} source
 * @property {boolean} [isPart] The call is a texSubImage.
 */

/** @typedef {ReturnType<typeof unpackState>} UnpackState */

export const SRGB = 0x8c40;
export const SRGB_ALPHA = 0x8c42;

/** A pixel that pictures hardly ever end with: bright, and all but transparent. */
const UNREAD = 0x01c503fb;

/** @type {WeakMap<object, { key: string, width: number, height: number }>} */
const videoSizes = new WeakMap();

/** @param {any} video An element or a frame. */
function videoKey({ currentSrc, videoWidth, videoHeight }) {
  return `${videoWidth} ${videoHeight} ${currentSrc}`;
}

/**
 * A video tells the size that it is shown at. Where its pixels are not square, the texture has another.
 * @param {any} source
 */
export function needsMeasuring(source) {
  const { visibleRect: pixels, displayWidth, displayHeight } = source;
  const isStretched = pixels && (pixels.width !== displayWidth || pixels.height !== displayHeight);
  return (source.videoWidth > 0 || isStretched) && videoSizes.get(source)?.key !== videoKey(source);
}

/**
 * @param {object} video
 * @param {{ width: number, height: number }} size
 */
export function rememberSize(video, size) {
  if (size.width) {
    videoSizes.set(video, { key: videoKey(video), ...size });
  }
}

/**
 * An image element's natural size is not its texture's size when it has a pixel density, or when it is an
 * SVG drawing, which is painted at the element's size.
 * @param {any} source
 */
export function hasUnsureSize(source) {
  const { width, height } = sourceSize(source);
  const isPlain = !source.srcset && source.parentNode?.localName !== 'picture';
  return source.localName === 'img' && !(isPlain && width === source.width && height === source.height);
}

/**
 * The size of the texture that a source gives, unless `hasUnsureSize`.
 * @param {any} source
 * @returns {{ width: number, height: number }}
 */
export function sourceSize(source) {
  const measured = videoSizes.get(source);
  if (measured && measured.key === videoKey(source)) {
    return { width: measured.width, height: measured.height };
  }
  return {
    width: source.naturalWidth ?? source.videoWidth ?? source.displayWidth ?? source.width,
    height: source.naturalHeight ?? source.videoHeight ?? source.displayHeight ?? source.height,
  };
}

/**
 * What stands for a source that the browser refuses: no size, and then the words of a `reel_refusal`.
 * @param {Upload} upload
 * @param {number} error
 * @param {() => import('./reader.js').TexelReader | null | undefined} getReader
 * @returns {Texels}
 */
export function refusal(upload, error, getReader) {
  const { width, height } = sourceSize(upload.source);
  const emptied = upload.width === undefined && getReader()?.emptiesTexture(upload.source);
  return { width: 0, height: 0, data: new Uint32Array([error, width, height, Number(emptied ?? false)]) };
}

/** @param {Pick<Upload, 'source' | 'width' | 'height' | 'depth'>} upload */
export function uploadSize({ source, width, height = 0, depth = 1 }) {
  return width === undefined ? { ...sourceSize(source), depth } : { width, height, depth };
}

/**
 * The parameters with which WebGL 2 picks a part of a source.
 * @param {WebGLRenderingContext} gl
 * @returns {number[]}
 */
export function unpackOffsets(gl) {
  const gl2 = asWebgl2(gl);
  if (!gl2) {
    return [];
  }
  return [
    gl2.UNPACK_ROW_LENGTH,
    gl2.UNPACK_IMAGE_HEIGHT,
    gl2.UNPACK_SKIP_PIXELS,
    gl2.UNPACK_SKIP_ROWS,
    gl2.UNPACK_SKIP_IMAGES,
  ];
}

/**
 * The state that decides which of a source's pixels are taken, and how they are converted.
 * @param {WebGLRenderingContext} gl
 */
export function unpackState(gl) {
  const names = [
    gl.UNPACK_FLIP_Y_WEBGL,
    gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL,
    gl.UNPACK_COLORSPACE_CONVERSION_WEBGL,
  ];
  return {
    /** @type {[number, number][]} */
    flags: builtin([...names, ...unpackOffsets(gl)]).map((name, index) => {
      return [name, index < names.length ? Number(gl.getParameter(name)) : pixelStore(gl, name)];
    }),
    colorSpace: gl.unpackColorSpace,
  };
}

/**
 * Keeps some channels of RGBA pixels.
 * @template {Uint8Array | Float32Array} List
 * @param {List} rgba Overwritten.
 * @param {number[]} channels In rising order.
 */
export function keepChannels(rgba, channels) {
  if (channels.length === 4) {
    return rgba;
  }
  let count = 0;
  for (let pixel = 0; pixel < rgba.length; pixel += 4) {
    for (const channel of channels) {
      rgba[count++] = rgba[pixel + channel];
    }
  }
  return /** @type {List} */ (subarray(rgba, 0, count));
}

/**
 * Clamps and rounds as the replay does.
 * @param {Float32Array} floats
 */
function toBytes(floats) {
  return new Uint8Array(new Uint8ClampedArray(builtin(floats).map((value) => value * 255)).buffer);
}

/**
 * Reads RGBA8 pixels from a framebuffer, and leaves the context's state as it was.
 * @param {WebGLRenderingContext} gl
 * @param {WebGLFramebuffer | null} framebuffer
 * @param {[x: number, y: number, width: number, height: number]} area It lies inside the framebuffer.
 * @param {boolean} isFloat The framebuffer holds floats.
 * @param {(target: number) => boolean} [prepare] Runs with it bound, and says whether it can be read.
 * @returns Null when nothing was read. A browser whose GPU process has died says so only in a later task.
 */
export function readUnnoticed(gl, framebuffer, area, isFloat, prepare = () => true) {
  const words = builtin(new Uint32Array(area[2] * area[3] * (isFloat ? 4 : 1))).fill(UNREAD, -1);
  const bytes = new Uint8Array(words.buffer);
  const floats = isFloat ? new Float32Array(words.buffer) : null;
  whileReading(gl, framebuffer, (target) => {
    if (prepare(target)) {
      readTightly(gl, area, floats ? gl.FLOAT : gl.UNSIGNED_BYTE, floats ?? bytes);
    }
  });
  if (words[words.length - 1] === UNREAD) {
    return null;
  }
  return floats ? toBytes(floats) : bytes;
}

/**
 * The same for an image of a texture. Null too when it cannot be a colour attachment.
 * @param {WebGLRenderingContext} gl
 * @param {(target: number) => void} attach Makes it the first colour attachment.
 * @param {[x: number, y: number, width: number, height: number]} area
 * @param {boolean} [isFloat]
 */
export function readAttached(gl, attach, area, isFloat = false) {
  const framebuffer = gl.createFramebuffer();
  const pixels = readUnnoticed(gl, framebuffer, area, isFloat, (target) => {
    attach(target);
    return gl.checkFramebufferStatus(target) === gl.FRAMEBUFFER_COMPLETE;
  });
  gl.deleteFramebuffer(framebuffer);
  return pixels;
}

/**
 * The same for level 0 of a 2D texture.
 * @param {WebGLRenderingContext} gl
 * @param {WebGLTexture} texture
 * @param {[x: number, y: number, width: number, height: number]} area
 * @param {boolean} [isFloat]
 */
export function readTexture(gl, texture, area, isFloat) {
  /** @param {number} target */
  const attach = (target) => gl.framebufferTexture2D(target, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return readAttached(gl, attach, area, isFloat);
}
