// Most textures are read back when a capture first uses them. The uploads of the others are kept.
import { privateReader } from '../src/contexts/private.js';
import { HALF_FLOAT, packTexels } from '../src/readback/packing.js';
import { SRGB_ALPHA, hasUnsureSize, readUnnoticed, sourceSize, unpackState } from '../src/readback/texels.js';
import { readFromTexture } from '../src/readback/texture.js';
import { Stored, copyOf } from './capture.js';

/** @typedef {import('./capture.js').Capture} Capture */
/** @typedef {import('./capture.js').Command} Command */
/** @typedef {import('./main.js').Watch} Watch */

/**
 * @typedef {object} Level
 * @property {number} target
 * @property {number} level
 * @property {number} format
 * @property {number} type
 * @property {number} width
 * @property {number} height
 * @property {Map<string, Command>} uploads By the area that they fill, oldest first. Empty if it can be read.
 */

/**
 * @typedef {object} Texture
 * @property {number} target
 * @property {Map<string, Level>} levels
 * @property {boolean} hasGeneratedMipmaps
 * @property {boolean} wasAttached
 */

const GL = globalThis.WebGLRenderingContext;

/** @type {('UNPACK_ALIGNMENT' | 'UNPACK_FLIP_Y_WEBGL' | 'UNPACK_PREMULTIPLY_ALPHA_WEBGL')[]} */
const UNPACKING = ['UNPACK_ALIGNMENT', 'UNPACK_FLIP_Y_WEBGL', 'UNPACK_PREMULTIPLY_ALPHA_WEBGL'];

/** What Spector has in place of data that it drops. */
const ABSENT = {};

/** @type {WeakMap<WebGLTexture, Texture>} */
const textures = new WeakMap();

/**
 * @param {WebGLTexture} object
 * @param {number} target
 */
export function textureOf(object, target) {
  const texture = textures.get(object) ?? {
    target: target === GL.TEXTURE_2D ? target : GL.TEXTURE_CUBE_MAP,
    levels: new Map(),
    hasGeneratedMipmaps: false,
    wasAttached: false,
  };
  textures.set(object, texture);
  return texture;
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {number} target
 * @returns {WebGLTexture | null}
 */
export function boundTexture(gl, target) {
  return gl.getParameter(target === gl.TEXTURE_2D ? gl.TEXTURE_BINDING_2D : gl.TEXTURE_BINDING_CUBE_MAP);
}

/** @param {Level} level */
function isAlwaysReadable({ level, format, type }) {
  return level === 0 && type === GL.UNSIGNED_BYTE && (format === GL.RGBA || format === GL.RGB);
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {WebGLTexture} object
 * @param {Level} level
 * @returns {Stored | null} Null when it cannot be a colour attachment.
 */
function readLevel(gl, object, { target, format, type, width, height }) {
  const floats = type === gl.FLOAT || type === HALF_FLOAT ? new Float32Array(width * height * 4) : null;
  const framebuffer = gl.createFramebuffer();
  let isComplete = false;
  const bytes = readUnnoticed(gl, framebuffer, [0, 0, width, height], false, () => {
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, target, object, 0);
    isComplete = gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE;
    if (isComplete && floats) {
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, floats);
    }
    return isComplete && !floats;
  });
  gl.deleteFramebuffer(framebuffer);
  const rgba = isComplete ? floats ?? bytes : null;
  const channels = format === SRGB_ALPHA ? gl.RGBA : format;
  return rgba && new Stored(packTexels(rgba, channels, type), { width, height });
}

/**
 * @param {Level} level
 * @param {unknown} pixels
 * @returns {Command}
 */
function allocation({ target, level, format, type, width, height }, pixels) {
  return {
    name: 'texImage2D',
    commandArguments: [target, level, format, width, height, 0, format, type, pixels],
  };
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {WebGLTexture} object
 * @param {Level} level
 * @param {boolean} wasAttached
 * @returns {Command[]}
 */
function levelCommands(gl, object, level, wasAttached) {
  const { target, format, type, uploads } = level;
  const mayBeDrawn = wasAttached && level.level === 0 && type !== 0;
  const texels = mayBeDrawn || isAlwaysReadable(level) ? readLevel(gl, object, level) : null;
  if (texels) {
    return [{ name: 'texImage2D', commandArguments: [target, 0, format, format, type, texels] }];
  }
  const isDepth = format === gl.DEPTH_COMPONENT || format === gl.DEPTH_STENCIL;
  return uploads.size === 0 || (isDepth && mayBeDrawn) ? [allocation(level, ABSENT)] : [...uploads.values()];
}

/**
 * Gives the capture what a texture holds, unless it has that already.
 * @param {WebGLRenderingContext} gl
 * @param {Capture} capture
 * @param {WebGLTexture} object
 * @param {number} [replaced] The target of a first level whose contents are about to be replaced.
 */
export function defineTexture(gl, capture, object, replaced) {
  const texture = textures.get(object);
  if (!texture || !capture.isFirstUse(object)) {
    return;
  }
  const reference = capture.reference(object);
  const levels = [...texture.levels.values()];
  const add = (/** @type {Command} */ { name, commandArguments, AlignmentState }) => {
    capture.add(name, commandArguments, { object: reference, AlignmentState });
  };
  capture.add('createTexture', [], { result: reference });
  for (const level of levels.filter((each) => each.level === 0)) {
    const isReplaced = level.target === replaced && level.type !== 0;
    const { wasAttached } = texture;
    (isReplaced ? [allocation(level, null)] : levelCommands(gl, object, level, wasAttached)).forEach(add);
  }
  if (texture.hasGeneratedMipmaps) {
    add({ name: 'generateMipmap', commandArguments: [texture.target] });
  }
  levels.filter((each) => each.level > 0).flatMap((level) => [...level.uploads.values()]).forEach(add);
}

/**
 * @param {Watch} watch
 * @param {import('../src/readback/texels.js').Upload} upload
 */
function uploadedTexels({ gl }, upload) {
  const attributes = gl.getContextAttributes() ?? {};
  const fromCopy = () => privateReader({ version: 1, attributes })?.read(upload, unpackState(gl));
  return (hasUnsureSize(upload.source) ? null : readFromTexture(gl, upload)) ?? fromCopy();
}

/**
 * The level that a call defines or changes, as far as its arguments tell.
 * @param {string} name
 * @param {any[]} args
 * @returns {Omit<Level, 'uploads'> & { x: number, y: number }}
 */
function describeUpload(name, args) {
  const [target, level] = args;
  const isPart = name.includes('Sub');
  const [x, y] = isPart ? args.slice(2) : [0, 0];
  const rest = args.slice(isPart ? 4 : 3);
  if (name.startsWith('copy')) {
    return { target, level, x, y, format: args[2], type: GL.UNSIGNED_BYTE, width: rest[2], height: rest[3] };
  }
  if (name.startsWith('compressed')) {
    return { target, level, x, y, format: args[2], type: 0, width: rest[0], height: rest[1] };
  }
  if (args.length < 9) {
    return { target, level, x, y, format: rest[0], type: rest[1], ...sourceSize(rest[2]) };
  }
  return { target, level, x, y, format: args[6], type: args[7], width: rest[0], height: rest[1] };
}

/**
 * The call with its data. For a picture source, this also puts the true size in `upload`.
 * @param {Watch} watch
 * @param {string} name
 * @param {any[]} args
 * @param {ReturnType<typeof describeUpload>} upload
 * @returns {Command}
 */
function withData(watch, name, args, upload) {
  if (name.startsWith('copy')) {
    return { name, commandArguments: args };
  }
  const last = name.startsWith('tex') && args.length >= 9 ? 8 : args.length - 1;
  const source = args[last];
  const numbers = args.slice(0, last);
  if (!source || ArrayBuffer.isView(source)) {
    const AlignmentState = Object.fromEntries(UNPACKING.map((key) => [key, watch.gl.getParameter(GL[key])]));
    const pixels = source ? new Stored(copyOf(source)) : null;
    return { name, commandArguments: [...numbers, pixels], AlignmentState };
  }
  // In WebGL 1 only the source has a size, not the call.
  const texels = uploadedTexels(watch, { ...upload, width: undefined, height: undefined, source });
  upload.width = texels?.width ?? upload.width;
  upload.height = texels?.height ?? upload.height;
  return { name, commandArguments: [...numbers, texels?.data ? new Stored(texels.data, texels) : ABSENT] };
}

/**
 * @param {Watch} watch
 * @param {string} name
 * @param {any[]} args
 */
export function beforeTextureChange({ gl, capture }, name, [target, level]) {
  const object = boundTexture(gl, target);
  if (capture && object) {
    textureOf(object, target);
    defineTexture(gl, capture, object, name === 'texImage2D' && level === 0 ? target : undefined);
  }
}

/**
 * @param {Watch} watch
 * @param {string} name
 * @param {any[]} args
 */
export function afterTextureUpload(watch, name, args) {
  const { gl, capture } = watch;
  const object = boundTexture(gl, args[0]);
  if (!object) {
    return;
  }
  const { levels } = textureOf(object, args[0]);
  const upload = describeUpload(name, args);
  const key = `${upload.target} ${upload.level}`;
  const level = (name.includes('Sub') && levels.get(key)) || { ...upload, uploads: new Map() };
  levels.set(key, level);
  const isKept = !isAlwaysReadable(level);
  // Only its texels tell the size that an image element gives a texture.
  if (!capture && !isKept && !hasUnsureSize(args.at(-1) ?? {})) {
    return;
  }
  const command = withData(watch, name, args, upload);
  if (!name.includes('Sub')) {
    Object.assign(level, upload);
  }
  if (isKept) {
    const area = name.includes('Sub') ? [upload.x, upload.y, upload.width, upload.height].join() : 'whole';
    level.uploads.delete(area);
    level.uploads.set(area, name.startsWith('copy') ? allocation(level, ABSENT) : command);
  }
  capture?.add(name, command.commandArguments, {
    object: capture.reference(object),
    AlignmentState: command.AlignmentState,
  });
}

/**
 * @param {Watch} watch
 * @param {number} target
 */
export function afterGenerateMipmap({ gl, capture }, target) {
  const object = boundTexture(gl, target);
  if (object) {
    const texture = textureOf(object, target);
    texture.hasGeneratedMipmaps = true;
    texture.levels.forEach(({ level }, key) => level > 0 && texture.levels.delete(key));
    capture?.add('generateMipmap', [target], { object: capture.reference(object) });
  }
}
