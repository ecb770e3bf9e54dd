// Reads one level of a texture back through a framebuffer, as the arguments of an upload that restores it.
import { readTightly, whileReading } from '../src/readback/framebuffers.js';
import { HALF_FLOAT, channelsOf, isInteger, packTexels } from '../src/readback/packing.js';
import { SRGB_ALPHA, keepChannels } from '../src/readback/texels.js';
import { CONSTANTS, GL } from './context.js';

/** @typedef {import('./textures.js').Level} Level */
/** @typedef {{ format: number, type: number, layers: ArrayBufferView[], lacksStencil?: boolean }} Contents */

/**
 * @typedef {object} Layout How a format is read, and uploaded again.
 * @property {number} format
 * @property {number} type
 * @property {number} readType
 * @property {(rgba: any) => ArrayBufferView} convert
 */

/** @type {Record<string, any>} */
const ARRAYS = {
  BYTE: Int8Array,
  UNSIGNED_BYTE: Uint8Array,
  SHORT: Int16Array,
  UNSIGNED_SHORT: Uint16Array,
  INT: Int32Array,
  UNSIGNED_INT: Uint32Array,
  FLOAT: Float32Array,
};

/** By how their names end: the type of upload. Floats stay floats, since a target may hold infinities. */
const FAMILIES = {
  '8': 'UNSIGNED_BYTE',
  '16F': 'FLOAT',
  '32F': 'FLOAT',
  '8I': 'BYTE',
  '8UI': 'UNSIGNED_BYTE',
  '16I': 'SHORT',
  '16UI': 'UNSIGNED_SHORT',
  '32I': 'INT',
  '32UI': 'UNSIGNED_INT',
};

/**
 * @param {string} formatName
 * @param {string} typeName
 * @returns {Layout}
 */
function plainLayout(formatName, typeName) {
  const [format, type] = [CONSTANTS[formatName], CONSTANTS[typeName]];
  const wordType = typeName.startsWith('UNSIGNED') ? GL.UNSIGNED_INT : GL.INT;
  const convert = (/** @type {any} */ rgba) => new ARRAYS[typeName](keepChannels(rgba, channelsOf(format)));
  return { format, type, readType: isInteger(format) ? wordType : type, convert };
}

/** @param {Uint32Array} rgba */
function packTenBits(rgba) {
  return new Uint32Array(rgba.length / 4).map((_, pixel) => {
    const [red, green, blue, alpha] = rgba.subarray(pixel * 4, pixel * 4 + 4);
    return red | (green << 10) | (blue << 20) | (alpha << 30);
  });
}

/** @returns {Map<number, Layout>} The sized formats that can be drawn to. */
function listSizedLayouts() {
  const type = GL.UNSIGNED_INT_2_10_10_10_REV;
  const firstQuarter = (/** @type {Uint32Array} */ words) => words.subarray(0, words.length / 4);
  /** @type {Map<number, Layout>} */
  const layouts = new Map([
    [GL.RGB8, plainLayout('RGB', 'UNSIGNED_BYTE')],
    [GL.RGB565, plainLayout('RGB', 'UNSIGNED_BYTE')],
    [GL.RGBA4, plainLayout('RGBA', 'UNSIGNED_BYTE')],
    [GL.RGB5_A1, plainLayout('RGBA', 'UNSIGNED_BYTE')],
    [GL.SRGB8_ALPHA8, plainLayout('RGBA', 'UNSIGNED_BYTE')],
    [GL.R11F_G11F_B10F, plainLayout('RGB', 'FLOAT')],
    [GL.RGB10_A2, { format: GL.RGBA, type, readType: type, convert: firstQuarter }],
    [GL.RGB10_A2UI, { format: GL.RGBA_INTEGER, type, readType: GL.UNSIGNED_INT, convert: packTenBits }],
  ]);
  for (const [ending, typeName] of Object.entries(FAMILIES)) {
    for (const [channels, format] of [['R', 'RED'], ['RG', 'RG'], ['RGBA', 'RGBA']]) {
      const formatName = ending.endsWith('I') ? `${format}_INTEGER` : format;
      layouts.set(CONSTANTS[channels + ending], plainLayout(formatName, typeName));
    }
  }
  return layouts;
}

const SIZED_LAYOUTS = globalThis.WebGL2RenderingContext ? listSizedLayouts() : new Map();

/**
 * @param {Level} level
 * @returns {Layout | undefined}
 */
function layoutOf({ internalformat, type }) {
  if (internalformat !== GL.RGB && internalformat !== GL.RGBA && internalformat !== SRGB_ALPHA) {
    return SIZED_LAYOUTS.get(internalformat);
  }
  const readType = type === GL.FLOAT || type === HALF_FLOAT ? GL.FLOAT : GL.UNSIGNED_BYTE;
  const format = internalformat;
  return { format, type, readType, convert: (rgba) => packTexels(rgba, format, type) };
}

/**
 * @param {import('./main.js').Watch} watch
 * @param {Level} level
 */
export function isAlwaysReadable({ gl2 }, { level, internalformat, type }) {
  const isPlain = type === GL.UNSIGNED_BYTE && (internalformat === GL.RGBA || internalformat === GL.RGB);
  return gl2 ? isPlain || SIZED_LAYOUTS.has(internalformat) : isPlain && level === 0;
}

/** @param {Level} level One without layers counts as layer 0. */
export function layerIndices({ depth }) {
  return [...Array(depth || 1).keys()];
}

/**
 * Reads the first colour attachment.
 * @param {WebGLRenderingContext} gl
 * @param {Level} level
 * @param {Pick<Layout, 'format' | 'readType'>} layout
 */
export function readRgba(gl, { width, height }, { format, readType }) {
  const typeName = Object.keys(ARRAYS).find((name) => CONSTANTS[name] === readType) ?? 'UNSIGNED_INT';
  const rgba = new ARRAYS[typeName](width * height * 4);
  readTightly(gl, [0, 0, width, height], readType, rgba, isInteger(format) ? GL.RGBA_INTEGER : gl.RGBA);
  return rgba;
}

/**
 * @param {import('./main.js').Watch} watch
 * @param {WebGLTexture} object In WebGL 2, this level is its base level.
 * @param {Level} level
 * @returns {Contents | undefined} Nothing when it cannot be a colour attachment.
 */
export function readColours({ gl, gl2 }, object, level) {
  const layout = layoutOf(level);
  if (!layout) {
    return undefined;
  }
  const framebuffer = gl.createFramebuffer();
  const layers = whileReading(gl, framebuffer, (side) => layerIndices(level).map((layer) => {
    if (level.depth) {
      gl2?.framebufferTextureLayer(side, gl.COLOR_ATTACHMENT0, object, level.level, layer);
    } else {
      gl.framebufferTexture2D(side, gl.COLOR_ATTACHMENT0, level.target, object, level.level);
    }
    const isComplete = gl.checkFramebufferStatus(side) === gl.FRAMEBUFFER_COMPLETE;
    return isComplete ? layout.convert(readRgba(gl, level, layout)) : null;
  }));
  gl.deleteFramebuffer(framebuffer);
  return layers.every((layer) => layer !== null) ? { ...layout, layers } : undefined;
}
