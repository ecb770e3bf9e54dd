// The forms of texImage and texSubImage that take an image, a canvas, a video or the like.
import { IMAGE_UPLOADS } from 'generated/writers.js';
import { builtin } from '../builtins/methods.js';
import { UPLOADING, asRecorder, timeAs } from '../clock.js';
import { current, enter } from '../contexts/current.js';
import { privateReader } from '../contexts/private.js';
import { readFromTexture, storedFormat } from '../readback/texture.js';
import {
  hasUnsureSize, needsMeasuring, refusal, sourceSize, unpackState, uploadSize,
} from '../readback/texels.js';
import { flushIfLate } from '../stream/stage.js';
import { takeErrors, writeErrors } from './errors.js';

/** @typedef {import('../readback/texels.js').Upload} Upload */
/** @typedef {(source: TexImageSource) => void} Repeat Makes the page's call with another source. */

/**
 * @param {any} source
 * @returns {VideoFrame | null} Null unless it is a video that is moving.
 */
function stillOf(source) {
  try {
    return source.paused === false || source.seeking ? new VideoFrame(source) : null;
  } catch {
    return null; // It has no frame yet, or the browser has no VideoFrame.
  }
}

/**
 * A playing video may move on between the page's upload and the copy, so both get one still frame of it.
 * @param {Upload} upload
 * @param {Repeat} repeat
 */
function readFromCopy(upload, repeat) {
  const context = current();
  const { gl, version } = context;
  const reader = privateReader(context);
  if (version === 2 && upload.isPart) {
    upload = { ...upload, internalformat: storedFormat(gl, upload) };
  }
  const still = reader && stillOf(upload.source);
  if (!still) {
    return reader?.read(upload, unpackState(gl));
  }
  try {
    if (upload.width === undefined && needsMeasuring(still)) {
      reader.measureVideo(still);
    }
    repeat(still);
    return reader.read({ ...upload, source: still }, unpackState(gl));
  } finally {
    builtin(still).close();
  }
}

/**
 * The page's own texture is the better witness, since browsers convert pixels in other ways for other calls.
 * But only a private context can find an image element's true size.
 * @param {Upload} upload
 * @param {number[]} errors That it raised.
 * @param {Repeat} repeat
 * @returns {import('../readback/texels.js').Texels}
 */
function uploadedTexels(upload, errors, repeat) {
  const { gl, lost } = current();
  const { width, height, depth } = uploadSize(upload);
  const size = { width, height: height * depth };
  const takesSourceSize = upload.width === undefined;
  if (lost) {
    return { ...sourceSize(upload.source), data: new Uint8Array() };
  }
  const fromTexture = () => readFromTexture(gl, upload);
  const fromCopy = () => readFromCopy(upload, repeat);
  try {
    if (errors.length) {
      return refusal(upload, errors[0], () => privateReader(current()));
    }
    if (takesSourceSize && needsMeasuring(upload.source)) {
      privateReader(current())?.measureVideo(upload.source);
    }
    const prefersCopy = takesSourceSize && hasUnsureSize(upload.source);
    const texels = prefersCopy ? fromCopy() ?? fromTexture() : fromTexture() ?? fromCopy();
    return texels ?? { ...size, data: null };
  } catch {
    return { ...size, data: null };
  }
}

/**
 * @param {Function} call The browser's method.
 * @param {(typeof IMAGE_UPLOADS)[string]} row
 */
function wrapUpload(call, { describe, write }) {
  /** @type {import('../page/patch.js').Methods} */
  const { upload } = {
    upload(...args) {
      const source = builtin(args).pop();
      const numbers = builtin(args).map((argument) => argument | 0);
      /** @type {Repeat} */
      const callWith = (image) => Reflect.apply(call, this, [...numbers, image]);
      if (!enter(this)) {
        callWith(source);
        return;
      }
      // Only its error tells that the browser refused a source, so earlier errors are set aside.
      const context = current();
      asRecorder(() => takeErrors(context));
      timeAs(UPLOADING, () => callWith(source));
      flushIfLate();
      asRecorder(() => {
        const errors = takeErrors(context);
        const given = describe(...numbers, source);
        const { xoffset: x = 0, yoffset: y = 0, zoffset: z = 0 } = given;
        const details = { ...given, x, y, z, isPart: 'xoffset' in given };
        write(...numbers, uploadedTexels(details, errors, callWith));
        writeErrors(errors);
      });
    },
  };
  return upload;
}

/**
 * @param {import('../page/patch.js').Methods} native
 * @returns {import('../page/patch.js').Methods}
 */
export function wrapImageUploads(native) {
  const rows = builtin(Object.entries(IMAGE_UPLOADS));
  return Object.fromEntries(rows.map(([name, row]) => [name, wrapUpload(native[row.method], row)]));
}
