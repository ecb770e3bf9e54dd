// The `page` that the recorded calls are given: it owns their contexts, and does what is no plain WebGL call.
import { borrow } from './borrow.js';
import { clearCanvas, paint } from './painting.js';

/**
 * @typedef {object} Context
 * @property {import('./borrow.js').Gl} gl
 * @property {HTMLCanvasElement} canvas
 * @property {Map<string, any>} extensions Those that were asked for. Null for one that the browser lacks.
 * @property {boolean} isPremultiplied
 * @property {boolean} isEnded It was lost on purpose.
 */

/** Stands in for an extension that the browser lacks, so that the other calls can go on. */
const INERT = new Proxy({}, { get: () => () => null });

/** @param {Context | undefined} context */
function end(context) {
  if (context && !context.isEnded) {
    context.isEnded = true;
    context.gl.getExtension('WEBGL_lose_context')?.loseContext();
  }
}

export class Page {
  /** @type {Map<number, Context>} */
  contexts = new Map();
  /** Spent in `discard`. That asks for state, so it may wait for all earlier calls. */
  ownMilliseconds = 0;
  #currentId = 0;
  #findings;

  /** @param {import('./findings.js').Findings} findings */
  constructor(findings) {
    this.#findings = findings;
  }

  get #current() {
    return /** @type {Context} */ (this.contexts.get(this.#currentId));
  }

  /** Those that the recording still uses. */
  get running() {
    return [...this.contexts.values()].filter((context) => !context.isEnded);
  }

  /** Browsers allow few contexts, and would otherwise keep these until a garbage collection. */
  close() {
    this.contexts.forEach(end);
  }

  /**
   * @param {number} id
   * @param {'webgl' | 'webgl2'} type
   * @param {number} width
   * @param {number} height
   * @param {WebGLContextAttributes} attributes
   */
  createContext(id, type, width, height, attributes) {
    end(this.contexts.get(id));
    const canvas = Object.assign(document.createElement('canvas'), { width, height });
    let reason = '';
    canvas.addEventListener('webglcontextcreationerror', (event) => {
      reason = /** @type {WebGLContextEvent} */ (event).statusMessage;
    });
    const gl = /** @type {Context['gl'] | null} */ (
      canvas.getContext(type, { ...attributes, preserveDrawingBuffer: true }));
    if (!gl) {
      throw new Error(`This browser gives no WebGL ${type === 'webgl2' ? 2 : 1} context. ${reason}`);
    }
    const isPremultiplied = attributes.premultipliedAlpha !== false;
    this.contexts.set(id, { gl, canvas, extensions: new Map(), isPremultiplied, isEnded: false });
    this.#findings.checkContext(gl, attributes);
    this.#findings.checkSize(gl, width, height);
    return this.useContext(id);
  }

  /** @param {number} id */
  useContext(id) {
    this.#currentId = id;
    return this.#current.gl;
  }

  loseContext() {
    end(this.#current);
  }

  /** @param {number} id */
  releaseContext(id) {
    end(this.contexts.get(id));
    this.contexts.delete(id);
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    const { gl, canvas } = this.#current;
    if (canvas.width === width && canvas.height === height) {
      this.discard();
    } else {
      Object.assign(canvas, { width, height });
      this.#findings.checkSize(gl, width, height);
    }
  }

  discard() {
    const start = performance.now();
    clearCanvas(this.#current);
    this.ownMilliseconds += performance.now() - start;
  }

  /** @param {Parameters<typeof paint>[1]} target @param {import('./recording.js').Picture} picture */
  paint(target, picture) {
    paint(this.#current, target, picture);
  }

  /** @param {() => void} upload */
  uploadImage(upload) {
    borrow(this.#current.gl, (state) => {
      state.unpackPlainly();
      upload();
    });
  }

  /** @param {string} name */
  getExtension(name) {
    const { gl, extensions } = this.#current;
    if (!extensions.has(name)) {
      extensions.set(name, gl.getExtension(name));
      this.#findings.noteExtension(name, extensions.get(name) !== null);
    }
    return extensions.get(name) ?? INERT;
  }

  getError() {
    this.#findings.noteError(this.#current.gl.getError());
  }

  /** The program was linked in the recording. @param {WebGLProgram} program @param {number} id */
  checkLink(program, id) {
    const { gl } = this.#current;
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      const logs = (gl.getAttachedShaders(program) ?? []).map((shader) => gl.getShaderInfoLog(shader));
      const text = [...logs, gl.getProgramInfoLog(program)].filter(Boolean).join('\n').trim();
      this.#findings.add('bad', `Program ${id} does not link`, text);
    }
  }
}
