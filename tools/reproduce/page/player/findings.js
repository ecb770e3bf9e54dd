// What this browser lacks, refuses or does in another way than the recording's.
import { takeErrors } from './reading.js';

/** @typedef {import('./borrow.js').Gl} Gl */

const CONTEXT_LOST = 0x9242;
const ERROR_NAMES = new Map([
  [0x500, 'INVALID_ENUM'], [0x501, 'INVALID_VALUE'], [0x502, 'INVALID_OPERATION'], [0x505, 'OUT_OF_MEMORY'],
  [0x506, 'INVALID_FRAMEBUFFER_OPERATION'],
]);

/** @param {Gl} gl @returns {string} */
function rendererOf(gl) {
  const plain = gl.getParameter(gl.RENDERER);
  const unmasked = /^webkit webgl$/i.test(plain) && gl.getExtension('WEBGL_debug_renderer_info');
  return unmasked ? gl.getParameter(unmasked.UNMASKED_RENDERER_WEBGL) : plain;
}

/**
 * A range counts by its upper end. Null when the context has no such limit.
 * @param {Gl} gl
 * @param {number} name
 */
function limitOf(gl, name) {
  const value = gl.getParameter(name);
  takeErrors(gl);
  return /** @type {number | null} */ (value?.[1] ?? value);
}

export class Findings {
  /** @type {Map<string, { tone: string, text: string }>} By title, so that each is said once. */
  all = new Map();
  /** @type {Map<string, boolean>} Whether the browser has each extension that was asked for. */
  extensions = new Map();
  /** @type {Map<string, { value: number, isMet: boolean }>} */
  limits = new Map();
  /** @type {string | null} */
  renderer = null;
  /** Set while calls are repeated on objects that they have changed, which may be an error. */
  ignoresErrors = false;
  #facts;

  /** @param {import('./recording.js').Facts} facts */
  constructor(facts) {
    this.#facts = facts;
    if (facts.missingCalls) {
      this.add('warn', 'The trace was incomplete',
        'Some draws lack their data, or a picture stands in for them.');
    }
  }

  /** @param {string} tone @param {string} title @param {string} text */
  add(tone, title, text) {
    this.all.set(title, { tone, text });
  }

  /** @param {Gl} gl @param {WebGLContextAttributes} wanted */
  checkContext(gl, wanted) {
    this.renderer ??= rendererOf(gl);
    const given = gl.getContextAttributes();
    for (const name of /** @type {const} */ (['alpha', 'antialias', 'depth', 'stencil'])) {
      if (given && wanted[name] && !given[name]) {
        this.add('warn', `The canvas has no ${name}`, 'The recording had it, so the pictures may differ.');
      }
    }
  }

  /** @param {Gl} gl @param {number} width @param {number} height */
  checkSize({ drawingBufferWidth, drawingBufferHeight }, width, height) {
    if (drawingBufferWidth < width || drawingBufferHeight < height) {
      const given = `${drawingBufferWidth} × ${drawingBufferHeight}`;
      this.add('bad', 'The canvas is too small', `It has ${given} pixels in place of ${width} × ${height}.`);
    }
  }

  /** @param {string} name @param {boolean} isThere */
  noteExtension(name, isThere) {
    this.extensions.set(name, isThere);
    if (!isThere && this.#facts.extensions.includes(name)) {
      this.add('bad', `This browser lacks ${name}`, 'The frames use it, so their pictures may be wrong.');
    }
  }

  /** @param {number} error */
  noteError(error) {
    if (error && error !== CONTEXT_LOST && !this.ignoresErrors && !this.#facts.errors.includes(error)) {
      this.add('warn', `A call raised ${ERROR_NAMES.get(error) ?? error}`,
        'None did in the recording. The console of this browser may name it.');
    }
  }

  /**
   * Call it after a frame, since an extension's limit is known only once that is enabled.
   * @param {Gl[]} contexts
   */
  checkLimits(contexts) {
    for (const { name, constant, least = 0, most = Infinity } of this.#facts.limits) {
      const values = this.limits.has(name) ? [] : contexts.flatMap((gl) => limitOf(gl, constant) ?? []);
      if (values.length) {
        const value = Math.max(...values);
        const isMet = value >= least && value <= most;
        this.limits.set(name, { value, isMet });
        if (!isMet) {
          const need = value < least ? `${least} or more` : `${most} or less`;
          this.add('bad', `${name} is ${value} here`, `The frames need ${need}.`);
        }
      }
    }
  }
}
