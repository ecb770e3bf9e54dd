// A copy of the drawing buffer in a texture of the page's own context. Making one waits for nothing, and it
// can still be read when the browser has long cleared the buffer.
import { asWebgl2, whileReading } from '../readback/framebuffers.js';
import { HALF_FLOAT } from '../readback/packing.js';
import { readTexture } from '../readback/texels.js';

/** @typedef {import('../readback/texels.js').Picture} Picture */

export class FrameCopy {
  #context;
  /** @type {WebGLTexture | null} */
  #texture = null;
  /** @type {{ width: number, height: number, isFloat: boolean } | null} */
  #kept = null;

  /** @param {import('./context.js').Context} context */
  constructor(context) {
    this.#context = context;
  }

  /** The texture has gone with a loss of the context. */
  forget() {
    this.#texture = null;
    this.#kept = null;
  }

  /** @returns {() => Picture | null} Reads this frame, until the next update. */
  update() {
    const { buffer } = this.#context;
    if (buffer.isSrgb) {
      // EXT_sRGB allows no copy into an sRGB texture, and any other would convert the pixels.
      const picture = buffer.read();
      return () => picture;
    }
    this.#kept = buffer.access(() => this.#copy());
    return () => this.#read();
  }

  #copy() {
    const { gl, width, height, attributes, buffer: { isFloat } } = this.#context;
    const boundTexture = gl.getParameter(gl.TEXTURE_BINDING_2D);
    const kept = this.#kept;
    const gl2 = asWebgl2(gl);
    this.#texture ??= gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.#texture);
    whileReading(gl, null, () => {
      if (kept?.width === width && kept.height === height && kept.isFloat === isFloat) {
        gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, width, height);
      } else if (isFloat && gl2) {
        gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl2.RGBA16F, 0, 0, width, height, 0);
      } else if (isFloat) {
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, HALF_FLOAT, null);
        gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, width, height);
      } else {
        gl.copyTexImage2D(gl.TEXTURE_2D, 0, attributes.alpha ? gl.RGBA : gl.RGB, 0, 0, width, height, 0);
      }
    });
    gl.bindTexture(gl.TEXTURE_2D, boundTexture);
    return { width, height, isFloat };
  }

  #read() {
    const { gl } = this.#context;
    if (!this.#texture || !this.#kept || gl.isContextLost()) {
      return null;
    }
    const { width, height, isFloat } = this.#kept;
    const data = readTexture(gl, this.#texture, [0, 0, width, height], isFloat);
    return data && { width, height, data };
  }
}
