// Most textures are read back when a capture first uses them. The uploads of the others are kept.
import { Stored, bytesOf } from './capture.js';
import { CONSTANTS, GL, shapeOf, withTexture } from './context.js';
import { readDepths } from './depths.js';
import { isAlwaysReadable, readColours } from './levels.js';

/** @typedef {import('./capture.js').Capture} Capture */
/** @typedef {import('./capture.js').Command} Command */
/** @typedef {import('./main.js').Watch} Watch */

/**
 * @typedef {object} Level
 * @property {number} target
 * @property {number} level
 * @property {number} internalformat
 * @property {number} type 0 unless an upload of plain texels defined it.
 * @property {number} width
 * @property {number} height
 * @property {number} [depth] Of a 3D or array texture.
 * @property {Map<string, Command>} uploads By the area that they fill, oldest first. Empty if it can be read.
 */

/**
 * @typedef {object} Texture
 * @property {number} target
 * @property {Map<string, Level>} levels By `levelKey`.
 * @property {Command} [storage] The call that made it immutable.
 * @property {boolean} hasGeneratedMipmaps From a first level that cannot be read.
 */

const DEPTH_STENCIL_TEXTURE_MODE = 0x90ea;

/** What Spector has in place of data that it drops. */
export const ABSENT = {};

/** The state in which tight rows are taken as they are. */
export const PLAIN_UNPACKING = {
  UNPACK_ALIGNMENT: 1,
  UNPACK_FLIP_Y_WEBGL: false,
  UNPACK_PREMULTIPLY_ALPHA_WEBGL: false,
  UNPACK_ROW_LENGTH: 0,
  UNPACK_IMAGE_HEIGHT: 0,
  UNPACK_SKIP_PIXELS: 0,
  UNPACK_SKIP_ROWS: 0,
  UNPACK_SKIP_IMAGES: 0,
};

/** @type {WeakMap<WebGLTexture, Texture>} */
const textures = new WeakMap();

/** @type {WeakSet<WebGLTexture>} Those that may have been drawn to. */
export const attachedTextures = new WeakSet();

/** @param {{ target: number, level: number }} level */
export function levelKey({ target, level }) {
  return `${target} ${level}`;
}

/**
 * @param {WebGLTexture} object
 * @param {number} target
 */
export function textureOf(object, target) {
  const texture = textures.get(object) ?? {
    target: CONSTANTS[`TEXTURE_${shapeOf(target)}`],
    levels: new Map(),
    hasGeneratedMipmaps: false,
  };
  textures.set(object, texture);
  return texture;
}

/** @param {WebGLTexture} object */
export function hasLayers(object) {
  return /3D|ARRAY/.test(shapeOf(textures.get(object)?.target ?? 0));
}

/** @param {ArrayBufferView[]} views Of one length. */
function join(views) {
  const joined = new Uint8Array(views.length * views[0].byteLength);
  views.forEach((view, index) => joined.set(bytesOf(view), index * view.byteLength));
  return joined;
}

/**
 * An upload of a whole level. Without contents, it tells the import that they are unknown.
 * @param {Texture} texture
 * @param {Level} level
 * @param {import('./levels.js').Contents} [contents]
 * @returns {Command}
 */
export function wholeUpload({ storage }, level, contents) {
  const { target, internalformat, type, width, height, depth } = level;
  const size = depth ? [width, height, depth] : [width, height];
  const place = storage ? [...size.map(() => 0), ...size] : [internalformat, ...size, 0];
  const data = contents
    ? [contents.format, contents.type, new Stored(join(contents.layers))]
    : [internalformat, type, ABSENT];
  return {
    name: `tex${storage ? 'Sub' : ''}Image${size.length}D`,
    commandArguments: [target, level.level, ...place, ...data],
    AlignmentState: PLAIN_UNPACKING,
    lacksStencil: contents?.lacksStencil,
  };
}

/**
 * In WebGL 2 any level can be attached or sampled while it is the only one in use.
 * @param {Watch} watch
 * @param {WebGLTexture} object
 * @param {number} target
 * @param {Level} level
 */
function readLevel(watch, object, target, level) {
  const { gl } = watch;
  const limits = watch.gl2 ? [GL.TEXTURE_BASE_LEVEL, GL.TEXTURE_MAX_LEVEL] : [];
  return withTexture(gl, target, object, () => {
    const saved = limits.map((name) => gl.getTexParameter(target, name));
    limits.forEach((name) => gl.texParameteri(target, name, level.level));
    const contents = readColours(watch, object, level) ?? readDepths(watch, level);
    limits.forEach((name, index) => gl.texParameteri(target, name, saved[index]));
    return contents;
  });
}

/**
 * @param {Watch} watch
 * @param {WebGLTexture} object
 * @param {Texture} texture
 * @param {Level} level
 * @returns {Command[]}
 */
function levelCommands(watch, object, texture, level) {
  const isReadable = isAlwaysReadable(watch, level);
  const mayBeDrawn = attachedTextures.has(object) && (level.level === 0 || Boolean(watch.gl2));
  const canRead = watch.gl.isTexture(object) && level.width > 0 && level.height > 0;
  const contents = canRead && (isReadable || mayBeDrawn) && readLevel(watch, object, texture.target, level);
  if (contents) {
    return [wholeUpload(texture, level, contents)];
  }
  // In WebGL 1, colours that cannot be read through a framebuffer cannot have been drawn either.
  const isDepth = level.internalformat === GL.DEPTH_COMPONENT || level.internalformat === GL.DEPTH_STENCIL;
  const isUnknown = isReadable || (mayBeDrawn && (isDepth || watch.gl2));
  return isUnknown ? [wholeUpload(texture, level)] : [...level.uploads.values()];
}

/**
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {WebGLTexture} object
 * @param {Texture} texture
 * @param {string} [replaced]
 */
function addContents(watch, capture, object, texture, replaced) {
  const reference = capture.reference(object);
  const add = (/** @type {Command} */ { name, commandArguments, ...more }) => {
    capture.add(name, commandArguments, { ...more, object: reference });
  };
  const addLevels = (/** @type {boolean} */ areFirst) => texture.levels.forEach((level, key) => {
    if ((level.level === 0) === areFirst) {
      const commands =
        key === replaced ? [wholeUpload(texture, level)] : levelCommands(watch, object, texture, level);
      commands.forEach(add);
    }
  });
  capture.add('createTexture', [], { result: reference });
  if (texture.storage) {
    add(texture.storage);
  }
  addLevels(true);
  if (texture.hasGeneratedMipmaps) {
    add({ name: 'generateMipmap', commandArguments: [texture.target] });
  }
  addLevels(false);
}

/**
 * Gives the capture what a texture holds, unless it has that already, and its parameters.
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {WebGLTexture} object
 * @param {string} [replaced] The key of a level whose contents are about to be replaced.
 */
export function defineTexture(watch, capture, object, replaced) {
  const { gl, gl2, extensions } = watch;
  const texture = textures.get(object);
  if (texture && capture.isFirstUse(object)) {
    addContents(watch, capture, object, texture, replaced);
  }
  if (!texture || !gl.isTexture(object)) {
    return;
  }
  const { target } = texture;
  const names = [
    ...[gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER, gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T],
    ...(gl2 ? [gl2.TEXTURE_BASE_LEVEL, gl2.TEXTURE_MAX_LEVEL] : []),
    ...(extensions.has('webgl_stencil_texturing') ? [DEPTH_STENCIL_TEXTURE_MODE] : []),
  ];
  const more = { object: capture.reference(object) };
  withTexture(gl, target, object, () => names.forEach((name) => {
    const subject = `parameter ${capture.numberOf(object)} ${name}`;
    capture.update(subject, 'texParameteri', [target, name, gl.getTexParameter(target, name)], more);
  }));
}
