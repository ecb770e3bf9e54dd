// Follows the calls that change a texture's images, whether or not a capture is being made.
import { privateReader } from '../src/contexts/private.js';
import { elementsPerTexel } from '../src/readback/packing.js';
import { hasUnsureSize, sourceSize, unpackState } from '../src/readback/texels.js';
import { readFromTexture } from '../src/readback/texture.js';
import { boundBuffer, readBuffer } from './buffers.js';
import { Stored, bytesOf } from './capture.js';
import { CONSTANTS, GL, boundTexture } from './context.js';
import { isAlwaysReadable } from './levels.js';
import { ABSENT, PLAIN_UNPACKING, defineTexture, levelKey, textureOf, wholeUpload } from './textures.js';

/** @typedef {import('./capture.js').Command} Command */
/** @typedef {import('./main.js').Hook} Hook */
/** @typedef {import('./main.js').Watch} Watch */
/** @typedef {import('./textures.js').Level} Level */
/** @typedef {import('./textures.js').Texture} Texture */
/** @typedef {ReturnType<typeof describeUpload>} Upload */

const WEBGL1_UNPACKING = 3;
const WORD_TYPE = /^(INT|FLOAT|UNSIGNED_INT(_\d.*)?)$/;
const WORD_TYPES = Object.entries(CONSTANTS).flatMap(([name, value]) => (WORD_TYPE.test(name) ? value : []));

/**
 * What the arguments of a call tell. Those from `dataIndex` on say where its data is.
 * @param {string} name
 * @param {any[]} args
 */
function describeUpload(name, args) {
  const [isPart, isCopy, isCompressed] = [/Sub/, /^copy/, /^compressed/].map((word) => word.test(name));
  const sides = name.endsWith('3D') ? 3 : 2;
  const givesSize = isCopy || isCompressed || args.length >= 9;
  const rest = [...args];
  const [target, level] = rest.splice(0, 2);
  const internalformat = isPart ? 0 : rest.shift();
  const [x = 0, y = 0, z = 0] = rest.splice(0, isPart ? sides : 0);
  const size = isCopy ? [rest[2], rest[3], 1].slice(0, sides) : rest.splice(0, givesSize ? sides : 0);
  // The border, or a compressed part's format.
  rest.splice(0, Number(givesSize && (!isPart || isCompressed)));
  const [format, type] = isCopy || isCompressed ? [0, isCopy ? GL.UNSIGNED_BYTE : 0] : rest.splice(0, 2);
  const [width, height, depth] = size;
  return {
    ...{ target, level, internalformat, format, type, x, y, z, isPart, isCopy, isCompressed, givesSize },
    ...(givesSize ? { width, height, depth } : sourceSize(rest[0])),
    dataIndex: args.length - rest.length,
  };
}

/**
 * No fewer bytes than an upload of plain texels takes, whose array may be a program's whole heap.
 * @param {Upload & { depth?: number }} upload
 * @param {Record<string, any>} unpacking
 */
function mostBytes({ format, type, width, height, depth }, unpacking) {
  const isByte = type === GL.BYTE || type === GL.UNSIGNED_BYTE;
  const texel = elementsPerTexel(format, type) * (WORD_TYPES.includes(type) ? 4 : 2 - Number(isByte));
  const { UNPACK_ALIGNMENT: alignment, UNPACK_ROW_LENGTH: rowLength } = unpacking;
  const row = Math.ceil(((rowLength || width) * texel) / alignment) * alignment;
  const images = depth ? unpacking.UNPACK_SKIP_IMAGES + depth - 1 : 0;
  const imageHeight = unpacking.UNPACK_IMAGE_HEIGHT || height;
  return row * (images * imageHeight + (unpacking.UNPACK_SKIP_ROWS ?? 0) + height);
}

/**
 * The bytes of an upload from an array or from a buffer.
 * @param {Watch} watch
 * @param {Upload} upload
 * @param {any[]} given The last arguments.
 * @param {Record<string, any>} unpacking
 */
function uploadedBytes({ gl2 }, upload, [source, ...range], unpacking) {
  const length = upload.isCompressed ? Infinity : mostBytes(upload, unpacking);
  if (typeof source !== 'number') {
    return bytesOf(source, ...(gl2 ? range : [])).slice(0, length);
  }
  const buffer = gl2 && boundBuffer(gl2, gl2.PIXEL_UNPACK_BUFFER);
  const part = upload.isCompressed ? [range[0], source] : [source, length];
  return gl2 && buffer ? readBuffer(gl2, buffer, ...part)?.bytes : undefined;
}

/**
 * The texels of an upload from an image, a canvas or a video.
 * @param {Watch} watch
 * @param {Upload} given
 * @param {Level} level
 * @param {TexImageSource} source
 */
function uploadedTexels({ gl, gl2 }, given, { internalformat }, source) {
  const size = given.givesSize ? {} : { width: undefined, height: undefined };
  const upload = { ...given, ...size, internalformat, source };
  const model = { version: gl2 ? 2 : 1, attributes: gl.getContextAttributes() ?? {} };
  const fromTexture = !given.givesSize && hasUnsureSize(source) ? null : readFromTexture(gl, upload);
  return fromTexture ?? privateReader(model)?.read(upload, unpackState(gl));
}

/**
 * The call with its data. For a source that alone has a size, this also puts the true one in `upload`.
 * @param {Watch} watch
 * @param {string} name
 * @param {any[]} args
 * @param {Upload} upload
 * @param {Level} level
 * @returns {Command}
 */
function withData(watch, name, args, upload, level) {
  if (upload.isCopy) {
    return { name, commandArguments: args };
  }
  const numbers = args.slice(0, upload.dataIndex);
  const given = args.slice(upload.dataIndex);
  const source = given[0] ?? null;
  if (source === null || typeof source === 'number' || ArrayBuffer.isView(source)) {
    const keys = Object.keys(PLAIN_UNPACKING).slice(0, watch.gl2 ? Infinity : WEBGL1_UNPACKING);
    const values = keys.map((key) => [key, watch.gl.getParameter(CONSTANTS[key])]);
    const AlignmentState = Object.fromEntries(values);
    const bytes = source === null ? null : uploadedBytes(watch, upload, given, AlignmentState) ?? ABSENT;
    const pixels = bytes instanceof Uint8Array ? new Stored(bytes) : bytes;
    return { name, commandArguments: [...numbers, pixels], AlignmentState };
  }
  const texels = uploadedTexels(watch, upload, level, source);
  if (texels && !upload.givesSize) {
    Object.assign(upload, { width: texels.width, height: texels.height });
  }
  const pixels = texels?.data ? new Stored(texels.data, texels) : ABSENT;
  return { name, commandArguments: [...numbers, pixels], AlignmentState: PLAIN_UNPACKING };
}

/**
 * @callback TextureHook
 * @param {Watch} watch
 * @param {WebGLTexture} object
 * @param {Texture} texture
 * @param {any[]} args
 * @param {string} name
 * @returns {Command | void} What a capture that is being made needs of the call.
 */

/**
 * Runs a hook for the texture that the call's first argument names.
 * @param {TextureHook} hook
 * @returns {Hook}
 */
function forBoundTexture(hook) {
  return (watch, args, name) => {
    const object = boundTexture(watch.gl, args[0]);
    const command = object && hook(watch, object, textureOf(object, args[0]), args, name);
    if (command && watch.capture) {
      const { commandArguments, AlignmentState } = command;
      watch.capture.add(name, commandArguments, { object: watch.capture.reference(object), AlignmentState });
    }
  };
}

export const beforeTextureChange = forBoundTexture((watch, object, _, [target, level], name) => {
  if (watch.capture) {
    const replaced = name.startsWith('texImage') ? levelKey({ target, level }) : undefined;
    defineTexture(watch, watch.capture, object, replaced);
  }
});

export const afterUpload = forBoundTexture((watch, _, texture, args, name) => {
  const upload = describeUpload(name, args);
  const defined = texture.storage ? undefined : { ...upload, uploads: new Map() };
  const level = upload.isPart ? texture.levels.get(levelKey(upload)) : defined;
  if (!level) {
    return undefined;
  }
  texture.levels.set(levelKey(upload), level);
  const isKept = !isAlwaysReadable(watch, level);
  // Only its texels tell the size that an image element gives a texture.
  if (!watch.capture && !isKept && (upload.givesSize || !hasUnsureSize(args.at(-1)))) {
    return undefined;
  }
  const command = withData(watch, name, args, upload, level);
  if (!upload.isPart) {
    Object.assign(level, upload);
  }
  if (isKept) {
    const area = upload.isPart ? args.slice(2, upload.dataIndex).join() : 'whole';
    const key = upload.isCopy ? 'copied' : `${area} ${upload.width} ${upload.height}`;
    level.uploads.delete(key);
    level.uploads.set(key, upload.isCopy ? wholeUpload(texture, level) : command);
  }
  return command;
});

/**
 * Gives the texture the levels below this one, up to the last that is allowed.
 * @param {Texture} texture
 * @param {Level} base
 * @param {number} last
 */
function addSmallerLevels({ target, levels }, base, last) {
  const halve = (/** @type {number} */ side) => Math.max(side >> 1, 1);
  const isVolume = target === GL.TEXTURE_3D;
  const longest = Math.max(base.width, base.height, isVolume ? base.depth ?? 1 : 1);
  for (let level = base; level.level < Math.min(last, base.level + Math.floor(Math.log2(longest)));) {
    const depth = isVolume ? halve(level.depth ?? 1) : level.depth;
    const size = { width: halve(level.width), height: halve(level.height), depth };
    level = { ...level, ...size, level: level.level + 1, uploads: new Map() };
    levels.set(levelKey(level), level);
  }
}

export const afterStorage = forBoundTexture((watch, _, texture, args, name) => {
  const [target, count, internalformat, width, height, depth] = args;
  if (texture.storage || !watch.gl.getTexParameter(target, GL.TEXTURE_IMMUTABLE_FORMAT)) {
    return undefined;
  }
  Object.assign(texture, { storage: { name, commandArguments: args }, hasGeneratedMipmaps: false });
  texture.levels.clear();
  const isCube = target === GL.TEXTURE_CUBE_MAP;
  for (let face = 0; face < (isCube ? 6 : 1); face++) {
    const place = { target: isCube ? GL.TEXTURE_CUBE_MAP_POSITIVE_X + face : target, level: 0 };
    const level = { ...place, internalformat, type: 0, width, height, depth, uploads: new Map() };
    texture.levels.set(levelKey(level), level);
    addSmallerLevels(texture, level, count - 1);
  }
  return texture.storage;
});

export const afterGenerateMipmap = forBoundTexture((watch, _, texture, args, name) => {
  const ask = (/** @type {number} */ parameter) => watch.gl2?.getTexParameter(args[0], parameter);
  const first = ask(GL.TEXTURE_BASE_LEVEL) ?? 0;
  const bases = [...texture.levels.values()].filter(({ level }) => level === first);
  texture.hasGeneratedMipmaps = !watch.gl2 || !bases.every((base) => isAlwaysReadable(watch, base));
  if (texture.hasGeneratedMipmaps) {
    texture.levels.forEach(({ level, uploads }, key) => {
      if (level > 0) {
        uploads.clear();
      }
      if (level > 0 && !texture.storage) {
        texture.levels.delete(key);
      }
    });
  } else if (!texture.storage) {
    bases.forEach((base) => addSmallerLevels(texture, base, ask(GL.TEXTURE_MAX_LEVEL)));
  }
  return { name, commandArguments: args };
});
