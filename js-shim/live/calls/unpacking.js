// The pixelStorei parameters of one context. The browser needs them to decode an image, and the page's side
// to tell which part of an array a call uses.
import { builtin } from '../../src/builtins/methods.js';
import { asWebgl2 } from '../../src/readback/framebuffers.js';
import { followPixelStore, notePixelStore, pixelStore } from '../../src/readback/pixel-store.js';
import { unpackOffsets } from '../../src/readback/texels.js';

export class Unpacking {
  #gl;
  /** @type {Map<number, number>} */
  #flags;

  /** @param {WebGLRenderingContext} gl The screen, which stands for the context. */
  constructor(gl) {
    this.#gl = gl;
    this.#flags = new Map()
      .set(gl.UNPACK_FLIP_Y_WEBGL, 0)
      .set(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, 0)
      .set(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.BROWSER_DEFAULT_WEBGL);
    followPixelStore(gl);
  }

  /**
   * @param {number} name
   * @param {number} value The back end may refuse it.
   */
  note(name, value) {
    const gl = this.#gl;
    const isConversion = value === gl.NONE || value === gl.BROWSER_DEFAULT_WEBGL;
    if (!this.#flags.has(name)) {
      if (asWebgl2(gl) || name === gl.PACK_ALIGNMENT) {
        notePixelStore(gl, name, value);
      }
    } else if (name !== gl.UNPACK_COLORSPACE_CONVERSION_WEBGL || isConversion) {
      this.#flags.set(name, value);
    }
  }

  /** @returns {import('../../src/readback/texels.js').UnpackState} */
  get state() {
    const gl = this.#gl;
    /** @type {[number, number][]} */
    const offsets = builtin(unpackOffsets(gl)).map((name) => [name, pixelStore(gl, name)]);
    return { flags: [...this.#flags, ...offsets], colorSpace: gl.unpackColorSpace };
  }
}
