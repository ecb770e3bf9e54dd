// Chooses among a method's overloads as Web IDL does. `forms` are the wrappers, by the name and overload of
// their rows. Arguments that fit no overload go to the plain form, in which the browser refuses them.

/** @typedef {import('../page/patch.js').Methods} Methods */

export const IMAGE_SOURCES = new Set([
  'HTMLCanvasElement', 'HTMLImageElement', 'HTMLVideoElement', 'ImageBitmap', 'ImageData', 'OffscreenCanvas',
  'VideoFrame',
]);

/** @param {unknown} value */
function isViewOrNull(value) {
  return value == null || ArrayBuffer.isView(value);
}

/** @param {any} value */
export function isBufferData(value) {
  if (isViewOrNull(value)) {
    return true;
  }
  const kind = typeof value === 'object' && value[Symbol.toStringTag];
  return kind === 'ArrayBuffer' || kind === 'SharedArrayBuffer';
}

/**
 * @param {(args: any[]) => Methods[string]} choose
 * @returns {Methods[string]}
 */
function choosing(choose) {
  /** @type {Methods} */
  const { method } = {
    method(...args) {
      Reflect.apply(choose(args), this, args);
    },
  };
  return method;
}

/**
 * @param {Methods} forms
 * @returns {Methods}
 */
export function overloads(forms) {
  return {
    bufferData: choosing((args) => (isBufferData(args[1]) ? forms.bufferData : forms.bufferData_size)),
    texImage2D: choosing((args) => (args.length === 6 ? forms.texImage2D_image : forms.texImage2D)),
    texSubImage2D: choosing((args) => (args.length === 7 ? forms.texSubImage2D_image : forms.texSubImage2D)),
  };
}

/**
 * @param {Methods} forms
 * @returns {Methods}
 */
export function webgl2Overloads(forms) {
  /**
   * @param {string} name
   * @param {number} count Of the arguments, when the last is a view, an image or an offset into a buffer.
   * @param {number} [shortCount] Of those of the form that takes its size from an image.
   */
  const withPixels = (name, count, shortCount) => choosing((args) => {
    if (args.length === shortCount) {
      return forms[`${name}_image`];
    }
    const pixels = args[count - 1];
    if (args.length !== count || isViewOrNull(pixels)) {
      return forms[name];
    }
    const isImage = IMAGE_SOURCES.has(pixels[Symbol.toStringTag]);
    return (isImage && forms[`${name}_part`]) || forms[`${name}_buffer`];
  });

  /**
   * @param {string} name
   * @param {number} count Of the arguments, when the last two are a size and an offset into a buffer.
   */
  const compressed = (name, count) => choosing((args) => {
    const isFromBuffer = args.length === count && !ArrayBuffer.isView(args[count - 2]);
    return isFromBuffer ? forms[`${name}_buffer`] : forms[name];
  });

  const { bufferSubData, bufferSubData_range: bufferSubRange } = forms;
  return {
    bufferData: choosing((args) => {
      return args.length > 3 || isBufferData(args[1]) ? forms.bufferData : forms.bufferData_size;
    }),
    // It is frequent, so each form has a call of its own that can be inlined.
    bufferSubData(...args) {
      if (args.length > 3) {
        Reflect.apply(bufferSubRange, this, args);
      } else {
        Reflect.apply(bufferSubData, this, args);
      }
    },
    readPixels: withPixels('readPixels', 7),
    texImage2D: withPixels('texImage2D', 9, 6),
    texSubImage2D: withPixels('texSubImage2D', 9, 7),
    texImage3D: withPixels('texImage3D', 10),
    texSubImage3D: withPixels('texSubImage3D', 11),
    compressedTexImage2D: compressed('compressedTexImage2D', 8),
    compressedTexSubImage2D: compressed('compressedTexSubImage2D', 9),
    compressedTexImage3D: compressed('compressedTexImage3D', 9),
    compressedTexSubImage3D: compressed('compressedTexSubImage3D', 11),
  };
}
