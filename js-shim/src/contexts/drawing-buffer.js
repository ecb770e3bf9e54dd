// Decides whether the browser has cleared the drawing buffer, which it does after compositing a canvas but
// tells nobody. The only sure way to know is to read the buffer, and that waits for the GPU. So the question
// is put off until the buffer is next used, dropped if that use is a full clear, and otherwise answered as
// last time for as long as the canvas is in the same situation.
import * as write from 'generated/writers.js';
import { builtin } from '../builtins/methods.js';
import { attempt } from '../calls/errors.js';
import { asRecorder } from '../clock.js';
import { asWebgl2 } from '../readback/framebuffers.js';
import { readUnnoticed } from '../readback/texels.js';

/** @typedef {'shown' | 'detached' | 'offscreen' | 'unsure'} Situation */

const RGBA16F = 0x881a;
const SRGB8_ALPHA8 = 0x8c43;

export class DrawingBuffer {
  #context;
  /** @type {Situation | null} Set while the browser may have cleared the buffer. */
  #doubt = null;
  /** @type {{ situation: Situation, cleared: boolean } | null} */
  #lastAnswer = null;
  /** @type {IntersectionObserver | undefined} */
  #viewportObserver;
  #inViewport = false;

  /** @param {import('./context.js').Context} context */
  constructor(context) {
    this.#context = context;
  }

  get isOffscreen() {
    return !('isConnected' in this.#context.gl.canvas);
  }

  get inDoubt() {
    return this.#doubt !== null;
  }

  get #element() {
    return /** @type {HTMLCanvasElement} */ (this.#context.gl.canvas);
  }

  get isFloat() {
    return Reflect.get(this.#context.gl, 'drawingBufferFormat') === RGBA16F;
  }

  get isSrgb() {
    return Reflect.get(this.#context.gl, 'drawingBufferFormat') === SRGB8_ALPHA8;
  }

  /**
   * Copies or reads the buffer. For floats, that takes an extension which the page may not have enabled.
   * @template Result
   * @param {() => Result} calls
   */
  access(calls) {
    return this.isFloat ? attempt(this.#context, calls) : calls();
  }

  /** @returns {import('../readback/texels.js').Picture | null} Null if the pixels cannot be read. */
  read() {
    const { gl, width, height } = this.#context;
    try {
      const data = this.access(() => readUnnoticed(gl, null, [0, 0, width, height], this.isFloat));
      return data && { width, height, data };
    } catch {
      return null; // There is no memory for them.
    }
  }

  markCleared() {
    this.#doubt = null;
  }

  /** The page did something that clears the buffer in some browsers, such as setting the same size. */
  markMaybeCleared() {
    if (this.#doubt !== 'shown') {
      this.#doubt = 'unsure';
    }
  }

  /** Makes the next answer a measured one. */
  forgetAnswer() {
    this.#lastAnswer = null;
  }

  /** @param {boolean} beforeCompositing The frame is ending in the browser's rendering update. */
  markPresented(beforeCompositing) {
    if (this.#context.attributes.preserveDrawingBuffer) {
      return;
    }
    const canvas = this.#element;
    if (this.isOffscreen) {
      this.#doubt = 'offscreen';
    } else if (!canvas.isConnected) {
      this.#doubt = 'detached';
    } else {
      const options = { opacityProperty: true, visibilityProperty: true };
      const visible = beforeCompositing && builtin(canvas).checkVisibility?.(options);
      this.#doubt = visible && canvas.clientWidth > 0 && canvas.clientHeight > 0 ? 'shown' : 'unsure';
    }
  }

  /**
   * Writes `discard` if the browser has cleared the buffer. Call before the buffer is used.
   * @param {boolean} drawing The use changes the buffer.
   * @param {number} [clearMask] The use is a `clear` of these buffers.
   * @param {boolean} [midUpdate] The browser may be between the frame's end and compositing.
   */
  settle(drawing, clearMask = 0, midUpdate = false) {
    if (!this.#doubt) {
      return;
    }
    const overwritten = this.#overwrittenBy(clearMask);
    const atFrameEnd = midUpdate ? 'unsure' : this.#doubt;
    const cleared = !overwritten.all && this.#wasCleared(this.#situation(atFrameEnd), overwritten.color);
    if (cleared) {
      write.discard();
    }
    // After a mere read, pixels that were kept so far may still be composited and cleared.
    if (cleared || drawing) {
      this.#doubt = null;
    }
  }

  /** @param {number} mask */
  #overwrittenBy(mask) {
    const { gl, writes, attributes } = this.#context;
    const isValid = !(mask & ~(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT));
    const discarding = asWebgl2(gl)?.RASTERIZER_DISCARD;
    const isHindered = () => gl.isEnabled(gl.SCISSOR_TEST) || (discarding && gl.isEnabled(discarding));
    const bits = mask && isValid && !isHindered() ? mask : 0;
    const color = !!(bits & gl.COLOR_BUFFER_BIT) && writes.color && writes.drawBuffer;
    const depth = !attributes.depth || (!!(bits & gl.DEPTH_BUFFER_BIT) && writes.depth);
    const stencil = !attributes.stencil || (!!(bits & gl.STENCIL_BUFFER_BIT) && writes.stencil);
    return { color, all: color && depth && stencil };
  }

  /**
   * @param {Situation} atFrameEnd
   * @returns {Situation}
   */
  #situation(atFrameEnd) {
    if (atFrameEnd === 'detached' && this.#element.isConnected) {
      return 'unsure';
    }
    if (atFrameEnd === 'shown') {
      /** @param {IntersectionObserverEntry[]} entries */
      const update = (entries) => {
        this.#inViewport = entries[entries.length - 1]?.isIntersecting ?? this.#inViewport;
      };
      if (!this.#viewportObserver) {
        this.#viewportObserver = new IntersectionObserver(update);
        this.#viewportObserver.observe(this.#element);
      }
      update(this.#viewportObserver.takeRecords());
      return this.#inViewport ? 'shown' : 'unsure';
    }
    return atFrameEnd;
  }

  /**
   * @param {Situation} situation
   * @param {boolean} colorOverwritten Only depth or stencil depend on the answer.
   */
  #wasCleared(situation, colorOverwritten) {
    const last = this.#lastAnswer;
    if (last?.situation === situation) {
      const isExpected = situation === (last.cleared ? 'shown' : 'detached');
      if (isExpected || (situation === 'offscreen' && colorOverwritten)) {
        return last.cleared;
      }
    }
    const pixels = asRecorder(() => this.read())?.data;
    const blank = this.#context.attributes.alpha ? 0 : 0xff000000;
    const cleared = !pixels || builtin(new Uint32Array(pixels.buffer)).every((pixel) => pixel === blank);
    this.#lastAnswer = { situation, cleared };
    return cleared;
  }
}
