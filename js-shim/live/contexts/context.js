// The page's side of one context. The object that the page holds is the browser's own context on its canvas,
// with every method replaced. That keeps the canvas, its events and its readers as they are, and serves as
// the screen. Methods that write records need this context to be the current one.
import * as write from 'generated/writers.js';
import { newId } from '../../src/calls/ids.js';
import { unwrapped } from '../../src/contexts/natives.js';
import { settings } from '../../src/settings.js';
import { Unpacking } from '../calls/unpacking.js';
import { hasEnded } from '../channel/channel.js';
import { Screen } from './screen.js';

/** The one extension that outlives a loss. */
export const LOSE_CONTEXT = 'webgl_lose_context';

const RGBA8 = 0x8058;

export class Context {
  id = newId(this);
  /** Of the back end's drawing buffer. */
  width = 0;
  height = 0;
  lost = false;
  hasToldOfLoss = false;
  /** Stands for the time between two losses. Objects and extensions belong to one. */
  life = {};
  /** @type {Map<number, Map<string, any>>} Answers that cannot change: see `memoryOf`. */
  memories = new Map();
  /** @type {Map<string, object>} By name in lower case. */
  extensions = new Map();
  /** @type {number | null} Of the drawing buffer, if the page chose one. */
  format = null;
  /** @type {Event | null} The page may restore the context if it cancelled this. */
  lossEvent = null;
  /** It has drawn in the frame that is open. */
  isInFrame = false;
  /** @type {'blank' | 'drawn' | 'fetched'} The drawing buffer: cleared, drawn to, or copied to the screen. */
  content = 'blank';
  #loser;
  #lastShape;

  /**
   * @param {WebGLRenderingContext} page
   * @param {number} version
   * @param {boolean} isPreserved
   */
  constructor(page, version, isPreserved) {
    this.page = page;
    this.version = version;
    this.isPreserved = isPreserved;
    this.gl = unwrapped(page);
    this.scope = Reflect.get(this.gl.canvas, 'ownerDocument')?.defaultView ?? globalThis;
    this.screen = new Screen(this.gl);
    this.unpacking = new Unpacking(this.gl);
    this.#loser = this.gl.getExtension('WEBGL_lose_context');
    [this.width, this.height] = this.#size();
    this.#lastShape = this.#shape();
  }

  #shape() {
    const { canvas, drawingBufferColorSpace } = this.gl;
    return `${canvas.width} ${canvas.height} ${drawingBufferColorSpace} ${this.#size()}`;
  }

  /** The screen's, made smaller if the back end cannot have that. */
  #size() {
    const { drawingBufferWidth: width, drawingBufferHeight: height } = this.gl;
    const scale = Math.min(Number(settings.backEnd?.largestSide) / Math.max(width, height), 1);
    return [Math.max(Math.floor(width * scale), 1), Math.max(Math.floor(height * scale), 1)];
  }

  #markLost() {
    const loser = this.extensions.get(LOSE_CONTEXT);
    this.lost = true;
    this.hasToldOfLoss = false;
    this.lossEvent = null;
    this.life = {};
    this.memories.clear();
    this.extensions.clear();
    if (loser) {
      this.extensions.set(LOSE_CONTEXT, loser);
    }
  }

  /** The browser then sends the event. */
  lose() {
    if (!this.lost) {
      this.#markLost();
      this.#loser?.loseContext();
    }
  }

  /** @returns {boolean} Whether the browser will restore the screen, and so the context. */
  restore() {
    const mayRestore = this.lost && !hasEnded && Boolean(this.lossEvent?.defaultPrevented);
    if (mayRestore) {
      this.#loser?.restoreContext();
    }
    return mayRestore;
  }

  /** Tells the back end when the browser has taken the screen away, or given it back. */
  followScreen() {
    if (this.gl.isContextLost() === this.lost) {
      return;
    }
    if (!this.lost) {
      this.#markLost();
      write.contextLost();
    } else if (!hasEnded) {
      this.lost = false;
      this.format = null;
      this.content = 'blank';
      this.screen = new Screen(this.gl);
      this.unpacking = new Unpacking(this.gl);
      [this.width, this.height] = this.#size();
      this.#lastShape = this.#shape();
      write.contextRestored(this.width, this.height);
    }
  }

  /** The page set a size or a colour space. As in Chromium, the same one again clears nothing. */
  followReset() {
    const [width, height] = this.#size();
    const shape = this.#shape();
    if (shape === this.#lastShape) {
      this.content = this.content === 'fetched' ? 'drawn' : this.content;
      this.screen.markInDoubt();
      return;
    }
    if (width === this.width && height === this.height) {
      write.discard();
    } else {
      write.resize(width, height);
    }
    [this.width, this.height] = [width, height];
    this.#lastShape = shape;
    this.content = 'blank';
    this.screen.markCleared();
  }

  /**
   * After a drawingBufferStorage that the back end took. The screen keeps to bytes.
   * @param {number} format
   * @param {number} width
   * @param {number} height
   */
  followStorage(format, width, height) {
    Reflect.get(this.gl, 'drawingBufferStorage')(RGBA8, width, height);
    [this.width, this.height] = [Math.max(width, 1), Math.max(height, 1)];
    this.#lastShape = this.#shape();
    this.format = format;
    this.content = 'blank';
    this.screen.markCleared();
  }
}
