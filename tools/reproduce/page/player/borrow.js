// Changes a context's state for the player's own calls, and puts it back, so that the recording sees nothing.

/** @typedef {WebGLRenderingContext | WebGL2RenderingContext} Gl */

/** @param {Gl} gl */
export function asWebgl2(gl) {
  return 'drawRangeElements' in gl ? gl : null;
}

class Loan {
  /** @type {(() => void)[]} */
  #undoings = [];

  /** @param {Gl} gl */
  constructor(gl) {
    this.gl = gl;
    this.gl2 = asWebgl2(gl);
  }

  /** @param {() => void} undo */
  afterwards(undo) {
    this.#undoings.push(undo);
  }

  end() {
    this.#undoings.reverse().forEach((undo) => undo());
  }

  /**
   * @template Value
   * @param {number} name For getParameter.
   * @param {Value} value
   * @param {(value: Value) => void} set
   */
  change(name, value, set) {
    const earlier = this.gl.getParameter(name);
    if (earlier !== value) {
      set(value);
      this.afterwards(() => set(earlier));
    }
  }

  /** @param {...(number | undefined)} capabilities */
  disable(...capabilities) {
    for (const capability of capabilities) {
      if (capability && this.gl.isEnabled(capability)) {
        this.gl.disable(capability);
        this.afterwards(() => this.gl.enable(capability));
      }
    }
  }

  /** @param {number} value @param {...(number | undefined)} names */
  store(value, ...names) {
    for (const name of names) {
      if (name) {
        this.change(name, value, (each) => this.gl.pixelStorei(name, each));
      }
    }
  }

  /** @param {WebGLFramebuffer | null} framebuffer */
  drawTo(framebuffer) {
    const { gl, gl2 } = this;
    const target = gl2?.DRAW_FRAMEBUFFER ?? gl.FRAMEBUFFER;
    this.change(gl.FRAMEBUFFER_BINDING, framebuffer, (each) => gl.bindFramebuffer(target, each));
  }

  /** Chooses its first colour buffer. @param {WebGLFramebuffer | null} framebuffer */
  readFrom(framebuffer) {
    const { gl2 } = this;
    if (!gl2) {
      this.drawTo(framebuffer);
      return;
    }
    const { READ_FRAMEBUFFER, READ_FRAMEBUFFER_BINDING, READ_BUFFER, COLOR_ATTACHMENT0, BACK } = gl2;
    this.change(READ_FRAMEBUFFER_BINDING, framebuffer, (each) => gl2.bindFramebuffer(READ_FRAMEBUFFER, each));
    this.change(READ_BUFFER, framebuffer ? COLOR_ATTACHMENT0 : BACK, (each) => gl2.readBuffer(each));
  }

  /** Makes uploads take tightly packed rows as they are. */
  unpackPlainly() {
    const { gl, gl2 } = this;
    this.store(1, gl.UNPACK_ALIGNMENT);
    this.store(0, gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, gl2?.UNPACK_ROW_LENGTH,
      gl2?.UNPACK_IMAGE_HEIGHT, gl2?.UNPACK_SKIP_PIXELS, gl2?.UNPACK_SKIP_ROWS, gl2?.UNPACK_SKIP_IMAGES);
    if (gl2) {
      const bind = (/** @type {WebGLBuffer | null} */ each) => gl.bindBuffer(gl2.PIXEL_UNPACK_BUFFER, each);
      this.change(gl2.PIXEL_UNPACK_BUFFER_BINDING, null, bind);
    }
  }

  /** Makes readPixels give tightly packed rows. */
  packPlainly() {
    const { gl, gl2 } = this;
    this.store(4, gl.PACK_ALIGNMENT);
    this.store(0, gl2?.PACK_ROW_LENGTH, gl2?.PACK_SKIP_PIXELS, gl2?.PACK_SKIP_ROWS);
    if (gl2) {
      const bind = (/** @type {WebGLBuffer | null} */ each) => gl.bindBuffer(gl2.PIXEL_PACK_BUFFER, each);
      this.change(gl2.PIXEL_PACK_BUFFER_BINDING, null, bind);
    }
  }
}

/** @typedef {Loan} Borrowed */

/**
 * @template Result
 * @param {Gl} gl
 * @param {(state: Loan) => Result} action
 */
export function borrow(gl, action) {
  const loan = new Loan(gl);
  try {
    return action(loan);
  } finally {
    loan.end();
  }
}
