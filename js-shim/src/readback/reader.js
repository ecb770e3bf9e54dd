// Finds the texels of an upload by repeating it in a private context and sampling the result. A 2D canvas
// would be quicker, but is wrong for low alpha and when colour conversion is off.
import { builtin, subarray } from '../builtins/methods.js';
import {
  COPY_SHADER, VERSION_300, createPlainTexture, createProgram, drawAndRead, drawOver, newPixels,
} from './draw.js';
import { asWebgl2 } from './framebuffers.js';
import { channelsOf, isInteger, needsFloats, packTexels } from './packing.js';
import { SRGB, SRGB_ALPHA, hasUnsureSize, rememberSize, unpackOffsets, uploadSize } from './texels.js';

const FLOAT_EXTENSIONS = [
  'OES_texture_float',
  'OES_texture_half_float',
  'WEBGL_color_buffer_float',
  'EXT_color_buffer_float',
];

/**
 * An sRGB texture holds the same bytes, but sampling it would convert them.
 * @type {Record<number, number>}
 */
const LINEAR_TWINS = {
  [SRGB]: 0x1907, // RGB
  [SRGB_ALPHA]: 0x1908, // RGBA
  0x8c41: 0x8051, // SRGB8 and RGB8
  0x8c43: 0x8058, // SRGB8_ALPHA8 and RGBA8
};

/** Every WebGL 2 can draw this many rows. */
const BAND_ROWS = 2048;

/** @typedef {import('./texels.js').Upload} Upload */

/**
 * The shader that copies a texture of WebGL 2, with its layers one above the other.
 * @param {string} shape How the name of its sampler type ends.
 * @param {boolean} holdsIntegers They are bytes.
 */
function fetchShader(shape, holdsIntegers) {
  const place = shape === '2D' ? 'at' : 'ivec3(at.x, at.y % rows, at.y / rows)';
  return `${VERSION_300}precision highp float; precision highp int;
uniform highp ${holdsIntegers ? 'u' : ''}sampler${shape} source; uniform int first; out vec4 texel;
void main() { ivec2 at = ivec2(gl_FragCoord) + ivec2(0, first); int rows = textureSize(source, 0).y;
texel = vec4(texelFetch(source, ${place}, 0))${holdsIntegers ? ' / 255.0' : ''}; }`;
}

export class TexelReader {
  #gl;
  /** @type {Map<string, WebGLProgram>} By fragment shader. */
  #programs = new Map();

  /** @param {WebGLRenderingContext} gl A context that the page does not use. */
  constructor(gl) {
    this.#gl = gl;
    for (const name of FLOAT_EXTENSIONS) {
      gl.getExtension(name);
    }
  }

  /**
   * @param {Upload} upload For a texSubImage call of WebGL 2, with the internal format added.
   * @param {import('./texels.js').UnpackState} unpack Of the context that made the upload.
   * @returns {import('./texels.js').Texels | null} Null when this context cannot read them.
   */
  read(upload, unpack) {
    const gl = this.#gl;
    builtin(unpack.flags).forEach(([name, value]) => gl.pixelStorei(name, value));
    if (unpack.colorSpace) {
      gl.unpackColorSpace = unpack.colorSpace;
    }
    const format = LINEAR_TWINS[upload.format] ?? upload.format;
    const stored = (asWebgl2(gl) && upload.internalformat) || format;
    const internalformat = LINEAR_TWINS[stored] ?? stored;
    const target = upload.depth ? upload.target : gl.TEXTURE_2D;
    try {
      return this.#withTexture(() => this.#copy({ ...upload, target, internalformat, format }), target);
    } finally {
      builtin(unpackOffsets(gl)).forEach((name) => gl.pixelStorei(name, 0));
    }
  }

  /** @param {TexImageSource} video */
  measureVideo(video) {
    rememberSize(video, this.#withTexture(() => this.#measure(video)));
  }

  /**
   * Whether a source that the browser refuses also leaves its texture with no size.
   * @param {TexImageSource} source
   */
  emptiesTexture(source) {
    const gl = this.#gl;
    return this.#withTexture(() => {
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
      this.#failed();
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
      return this.#failed();
    });
  }

  /**
   * A canvas's bytes as a bitmap, GL's row 0 first, without waiting for the GPU. `createImageBitmap` would
   * change the bytes of one that is not premultiplied.
   * @param {HTMLCanvasElement | OffscreenCanvas} source
   * @param {boolean} isPremultiplied
   * @returns {ImageBitmap | null}
   */
  toBitmap(source, isPremultiplied) {
    const gl = this.#gl;
    const { width, height } = source;
    const canvas = Object.assign(/** @type {OffscreenCanvas} */ (gl.canvas), { width, height });
    const hasSize = gl.drawingBufferWidth === width && gl.drawingBufferHeight === height;
    if (!canvas.transferToImageBitmap || !hasSize) {
      return null;
    }
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, isPremultiplied);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    return this.#withTexture(() => {
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
      this.#useCopyShader(width, height);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      drawOver(gl, width, height);
      return builtin(canvas).transferToImageBitmap();
    });
  }

  /** @param {string} shader */
  #useProgram(shader) {
    const program = this.#programs.get(shader) ?? createProgram(this.#gl, shader);
    this.#programs.set(shader, program);
    this.#gl.useProgram(program);
    return program;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #useCopyShader(width, height) {
    this.#gl.uniform2f(this.#gl.getUniformLocation(this.#useProgram(COPY_SHADER), 'size'), width, height);
  }

  /**
   * @template Result
   * @param {() => Result} work Runs with a new texture bound.
   * @param {number} [target]
   */
  #withTexture(work, target = this.#gl.TEXTURE_2D) {
    const gl = this.#gl;
    const texture = createPlainTexture(gl, target);
    try {
      return work();
    } finally {
      gl.deleteTexture(texture);
    }
  }

  /**
   * Makes the same kind of call as the page. Chromium rounds colours in one way for a whole texture, in
   * another for a part, and in a third for layers.
   * @param {Upload & { internalformat: number }} upload
   * @param {number[]} size The width and height, and for layers the depth.
   */
  #upload({ target, internalformat, format, type, source, isPart, width }, size) {
    const gl = /** @type {any} */ (this.#gl);
    const [define, change] = [`texImage${size.length}D`, `texSubImage${size.length}D`];
    const givesSize = width !== undefined;
    if (isPart) {
      const origin = builtin(size).map(() => 0);
      gl[define](target, 0, internalformat, ...size, 0, format, type, null);
      gl[change](target, 0, ...origin, ...(givesSize ? size : []), format, type, source);
    } else {
      gl[define](target, 0, internalformat, ...(givesSize ? [...size, 0] : []), format, type, source);
    }
  }

  /** @param {Upload & { internalformat: number }} upload */
  #copy(upload) {
    const gl = this.#gl;
    const gl2 = asWebgl2(gl);
    const { target, format, type, source, depth } = upload;
    if (!channelsOf(format)) {
      return null;
    }
    const mustMeasure = upload.width === undefined && hasUnsureSize(source);
    const { width, height } = mustMeasure ? this.#measure(source) : uploadSize(upload);
    this.#upload(upload, depth ? [width, height, depth] : [width, height]);
    if (!width || !height) {
      return this.#failed() ? null : { width, height, data: new Uint8Array() };
    }
    const rows = height * (depth ?? 1);
    let rgba;
    if (gl2) {
      const shape = { [gl2.TEXTURE_3D]: '3D', [gl2.TEXTURE_2D_ARRAY]: '2DArray' }[target] ?? '2D';
      rgba = this.#fetch(fetchShader(shape, isInteger(format)), width, rows, needsFloats(type));
    } else {
      this.#useCopyShader(width, height);
      rgba = drawAndRead(gl, width, rows, needsFloats(type));
    }
    return this.#failed() ? null : { width, height: rows, data: packTexels(rgba, format, type) };
  }

  /**
   * Reads in bands, since layers one above the other can be higher than any target.
   * @param {string} shader From `fetchShader`.
   * @param {number} width
   * @param {number} rows
   * @param {boolean} asFloats
   */
  #fetch(shader, width, rows, asFloats) {
    const gl = this.#gl;
    const first = gl.getUniformLocation(this.#useProgram(shader), 'first');
    const rgba = newPixels(width * rows, asFloats);
    for (let row = 0; row < rows; row += BAND_ROWS) {
      gl.uniform1i(first, row);
      const band = subarray(rgba, row * width * 4);
      drawAndRead(gl, width, Math.min(BAND_ROWS, rows - row), asFloats, drawOver, band);
    }
    return rgba;
  }

  /**
   * WebGL 1 cannot be asked for a texture's size, but a read leaves alone what lies outside the texture.
   * @param {TexImageSource} source
   */
  #measure(source) {
    const gl = this.#gl;
    const limit = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    const texture = gl.getParameter(gl.TEXTURE_BINDING_2D);
    const framebuffer = gl.createFramebuffer();
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    /** @type {(width: number, height: number) => number} */
    const countInside = (width, height) => {
      const [dark, light] = builtin([0, 255]).map((filler) => {
        const pixels = builtin(new Uint8Array(limit * 4)).fill(filler);
        gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        return pixels;
      });
      return builtin(dark).filter((byte, index) => byte === light[index]).length / 4;
    };
    const size = { width: countInside(limit, 1), height: countInside(1, limit) };
    gl.deleteFramebuffer(framebuffer);
    return size;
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
