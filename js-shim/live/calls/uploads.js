// The forms of texImage and texSubImage that take an image, a canvas, a video or the like. The screen decodes
// the source, and the back end gets its texels and judges the call.
import { IMAGE_UPLOADS } from 'generated/writers.js';
import { builtin } from '../../src/builtins/methods.js';
import { IMAGE_SOURCES } from '../../src/calls/overloads.js';
import { channelsOf, isInteger } from '../../src/readback/packing.js';
import { hasUnsureSize, needsMeasuring, refusal, sourceSize } from '../../src/readback/texels.js';
import { enter } from '../contexts/current.js';
import { bringUpToDate } from '../contexts/readers.js';
import { refuse } from './checks.js';

/** @typedef {import('../../src/readback/texels.js').Upload} Upload */
/** @typedef {import('../../src/readback/texels.js').Texels} Texels */

const INVALID_VALUE = 0x0501;

/** @type {Record<number, string>} By type, how the name of the sized format ends that holds it whole. */
const FORMAT_ENDINGS = {
  0x1401: '8',
  0x140b: '16F',
  0x1406: '32F',
  0x8033: '4',
  0x8034: 'RGB5_A1',
  0x8363: '565',
  0x8368: 'RGB10_A2',
  0x8c3b: 'R11F_G11F_B10F',
};

/**
 * Only the back end knows the format of the texture that a part goes into, and it converts the texels itself.
 * @param {WebGLRenderingContext} gl
 * @param {Upload} upload
 * @returns {number | undefined}
 */
function losslessFormat(gl, { format, type }) {
  if (format === gl.ALPHA || format === gl.LUMINANCE || format === gl.LUMINANCE_ALPHA) {
    return format;
  }
  const channels = builtin('RGBA').slice(0, channelsOf(format)?.length);
  const ending = `${FORMAT_ENDINGS[type]}${isInteger(format) ? 'UI' : ''}`;
  return Reflect.get(gl, ending[0] === 'R' ? ending : channels + ending);
}

/** @param {Upload} upload */
function isOutsideSource({ source, width, height = 0, depth = 1 }) {
  const size = sourceSize(source);
  const isLarger = !hasUnsureSize(source) && (Number(width) > size.width || height * depth > size.height);
  return width !== undefined && (width < 0 || height < 0 || depth < 0 || isLarger);
}

/**
 * It throws what the browser throws, as for an image of another origin.
 * @param {import('../contexts/context.js').Context} context
 * @param {Upload} upload
 * @returns {Texels | null} Null when the browser refuses.
 */
function decode({ gl, version, screen: { reader }, unpacking }, upload) {
  if (needsMeasuring(upload.source)) {
    reader.measureVideo(upload.source);
  }
  if (isOutsideSource(upload)) {
    return null;
  }
  const internalformat = version === 2 && upload.isPart ? losslessFormat(gl, upload) : upload.internalformat;
  return reader.read({ ...upload, internalformat }, unpacking.state);
}

/** @param {(typeof IMAGE_UPLOADS)[string]} row */
function uploadMethod({ describe, write }) {
  /** @type {import('../../src/page/patch.js').Methods} */
  const { upload } = {
    upload(...args) {
      const source = builtin(args).pop();
      const numbers = builtin(args).map((argument) => argument | 0);
      if (!IMAGE_SOURCES.has(source?.[Symbol.toStringTag])) {
        refuse('the argument is not an image, a canvas or a video');
      }
      bringUpToDate(source);
      const context = enter(this);
      const given = describe(...numbers, source);
      const call = { ...given, x: 0, y: 0, isPart: 'xoffset' in given };
      const texels = !context.lost && decode(context, call);
      const getReader = () => (context.lost ? null : context.screen.reader);
      write(...numbers, texels || refusal(call, INVALID_VALUE, getReader));
    },
  };
  return upload;
}

export const IMAGE_UPLOAD_METHODS = Object.fromEntries(
  Object.entries(IMAGE_UPLOADS).map(([name, row]) => [name, uploadMethod(row)]),
);
