// Shows the back end's pictures in the page's canvas, byte for byte, through the browser's own context.
import { COPY_SHADER, createPlainTexture, createProgram, drawOver } from '../../src/readback/draw.js';
import { TexelReader } from '../../src/readback/reader.js';

/** A texture that is kept up to date, some rows at a time. */
class Picture {
  #gl;
  #texture;
  #width = 0;
  #height = 0;

  /** @param {WebGLRenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#texture = createPlainTexture(gl, gl.TEXTURE_2D);
  }

  bind() {
    this.#gl.bindTexture(this.#gl.TEXTURE_2D, this.#texture);
  }

  /** @param {Rows} rows */
  update({ width, height, y, pixels }) {
    const gl = this.#gl;
    this.bind();
    // Decoding an image leaves the page's flags set.
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    if (width !== this.#width || height !== this.#height) {
      [this.#width, this.#height] = [width, height];
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    }
    const rows = pixels.length / 4 / width;
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, y, width, rows, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  }
}

/** @typedef {{ width: number, height: number, y: number, pixels: Uint8Array }} Rows Of a picture. */

export class Screen {
  #gl;
  /** @type {TexelReader | undefined} */
  #reader;
  /** @type {{ program: WebGLProgram, size: WebGLUniformLocation | null } | undefined} */
  #painter;
  /** @type {Picture | undefined} The frames, of which only what changed arrives. */
  #film;
  /** @type {Picture | undefined} The drawing buffer as it was last fetched. */
  #still;
  /** @type {Picture | undefined} */
  #newest;
  /** Frames before this one are older than the still. */
  #firstFrame = 0;
  /** The canvas was cleared, and no frame has ended since. */
  #isCleared = true;
  /** Some browsers have cleared it since the last frame ended. */
  #isInDoubt = false;

  /** @param {WebGLRenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
  }

  /** Decodes the page's images. */
  get reader() {
    return (this.#reader ??= new TexelReader(this.#gl));
  }

  /** Paints the newest picture, stretched if the canvas has been resized since. */
  repaint() {
    const gl = this.#gl;
    if (!this.#newest) {
      return;
    }
    if (!this.#painter) {
      const program = createProgram(gl, COPY_SHADER);
      this.#painter = { program, size: gl.getUniformLocation(program, 'size') };
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.useProgram(this.#painter.program);
    gl.uniform2f(this.#painter.size, gl.drawingBufferWidth, gl.drawingBufferHeight);
    this.#newest.bind();
    drawOver(gl, gl.drawingBufferWidth, gl.drawingBufferHeight);
  }

  markCleared() {
    this.#isCleared = true;
  }

  markInDoubt() {
    this.#isInDoubt = true;
  }

  /** A frame has ended. Its picture takes a while, and a page that resizes in each would show none. */
  coverClearing() {
    if (this.#isCleared || this.#isInDoubt) {
      this.#isCleared = this.#isInDoubt = false;
      this.repaint();
    }
  }

  /** @param {Rows} rows Of the next frame to be shown. */
  addRows(rows) {
    (this.#film ??= new Picture(this.#gl)).update(rows);
  }

  /** @param {number} frame Its rows have all been added. */
  showFrame(frame) {
    if (frame >= this.#firstFrame) {
      this.#newest = this.#film;
      if (!this.#isCleared) {
        this.repaint();
      }
    }
  }

  /**
   * @param {Rows} rows All of them.
   * @param {number} frame The one that is open, or will be next.
   */
  showStill(rows, frame) {
    this.#newest = this.#still ??= new Picture(this.#gl);
    this.#newest.update(rows);
    this.#firstFrame = frame;
    this.repaint();
  }
}
