// Finds the texels of an upload by repeating it in a private context and sampling the result. A 2D canvas
// would be quicker, but is wrong for low alpha and when colour conversion is off.
import { createProgram, drawAndRead } from './draw.js';
import { HALF_FLOAT, isColorFormat, packTexels } from './packing.js';
import { SRGB, SRGB_ALPHA, isImageElement, sourceSize } from './texels.js';

const COPY_SHADER = `precision highp float; uniform highp sampler2D source; uniform vec2 size;
void main() { gl_FragColor = texture2D(source, gl_FragCoord.xy / size); }`;

export class TexelReader {
  #gl;
  #program;

  /** @param {WebGLRenderingContext} gl A context that the page does not use. */
  constructor(gl) {
    this.#gl = gl;
    this.#program = createProgram(gl, COPY_SHADER);
    ['OES_texture_float', 'OES_texture_half_float', 'WEBGL_color_buffer_float'].forEach((name) => {
      gl.getExtension(name);
    });
  }

  /**
   * @param {Pick<import('./texels.js').Upload, 'format' | 'type' | 'source'>} upload
   * @param {import('./texels.js').UnpackState} unpack Of the context that made the upload.
   * @returns {import('./texels.js').Texels | null} Null when this context cannot read them.
   */
  read({ format, type, source }, unpack) {
    const gl = this.#gl;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    unpack.flags.forEach(([name, value]) => gl.pixelStorei(name, value));
    if (unpack.colorSpace) {
      gl.unpackColorSpace = unpack.colorSpace;
    }
    try {
      // An sRGB texture holds the same bytes, but sampling it would convert them.
      return this.#copy({ [SRGB]: gl.RGB, [SRGB_ALPHA]: gl.RGBA }[format] ?? format, type, source);
    } finally {
      gl.deleteTexture(texture);
    }
  }

  /**
   * @param {number} format
   * @param {number} type
   * @param {TexImageSource} source
   */
  #copy(format, type, source) {
    const gl = this.#gl;
    let { width, height } = sourceSize(source);
    gl.texImage2D(gl.TEXTURE_2D, 0, format, format, type, source);
    const refused = this.#failed() || !isColorFormat(format);
    const isFloat = type === gl.FLOAT || type === HALF_FLOAT;
    if (!refused && isImageElement(source)) {
      const Texel = isFloat && type !== HALF_FLOAT ? Float32Array : Uint16Array;
      const nothing = type === gl.UNSIGNED_BYTE ? new Uint8Array() : new Texel();
      /** @type {(x: number, y: number) => boolean} */
      const reaches = (x, y) => {
        gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, 0, 0, format, type, nothing);
        return !this.#failed();
      };
      width = this.#findExtent(width, (x) => reaches(x, 0));
      height = this.#findExtent(height, (y) => reaches(0, y));
    }
    if (refused || !width || !height) {
      return gl.isContextLost() ? null : { width, height, data: new Uint8Array() };
    }
    gl.useProgram(this.#program);
    gl.uniform2f(gl.getUniformLocation(this.#program, 'size'), width, height);
    const rgba = drawAndRead(gl, width, height, isFloat);
    return this.#failed() ? null : { width, height, data: packTexels(rgba, format, type) };
  }

  /**
   * An image element's natural size is not its texture's size when it has a density or is a drawing.
   * WebGL 1 cannot be asked for that, but it accepts an empty update only within the texture.
   * @param {number} guess
   * @param {(offset: number) => boolean} reaches
   */
  #findExtent(guess, reaches) {
    if (reaches(guess) && !reaches(guess + 1)) {
      return guess;
    }
    let extent = 0;
    for (let step = 1 << 15; step; step >>= 1) {
      extent += reaches(extent + step) ? step : 0;
    }
    return extent;
  }

  /** Takes all pending errors. */
  #failed() {
    let failed = false;
    while (this.#gl.getError()) {
      failed = true;
    }
    return failed;
  }
}
