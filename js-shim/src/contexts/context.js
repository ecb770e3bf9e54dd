// What the shim knows about one of the page's contexts.
import * as write from 'generated/writers.js';
import { builtin } from '../builtins/methods.js';
import { newId } from '../calls/ids.js';
import { asWebgl2 } from '../readback/framebuffers.js';
import { followPixelStore } from '../readback/pixel-store.js';
import { setOwner } from './current.js';
import { DrawingBuffer } from './drawing-buffer.js';
import { FrameCopy } from './frame-copy.js';
import { unwrapped } from './natives.js';

function initialWrites() {
  return { color: true, depth: true, stencil: true, drawBuffer: true };
}

export class Context {
  id = newId(this);
  lost = false;
  /** @type {number[]} Errors that `checkErrors` took from the browser and the page has yet to get. */
  errors = [];
  /** Which buffers a `clear` would overwrite in full. */
  writes = initialWrites();
  /** @type {Set<object>} Those that a loss makes useless. */
  #extensions = new Set();

  /** @param {WebGLRenderingContext} page The object that the page holds. */
  constructor(page) {
    this.page = page;
    this.gl = unwrapped(page);
    this.version = asWebgl2(this.gl) ? 2 : 1;
    this.attributes = this.gl.getContextAttributes() ?? {};
    this.width = this.gl.drawingBufferWidth;
    this.height = this.gl.drawingBufferHeight;
    this.buffer = new DrawingBuffer(this);
    this.copy = new FrameCopy(this);
    followPixelStore(this.gl);
  }

  /** @param {object} extension */
  adoptExtension(extension) {
    setOwner(extension, this.page);
    if (!('loseContext' in extension)) {
      this.#extensions.add(extension);
    }
  }

  markLost() {
    if (!this.lost) {
      this.lost = true;
      this.errors = builtin(this.errors).filter((error) => error === this.gl.CONTEXT_LOST_WEBGL);
      this.copy.forget();
    }
  }

  /** Records what has happened to this context, which is current, other than through its calls. */
  noticeChanges() {
    const { drawingBufferWidth: width, drawingBufferHeight: height } = this.gl;
    if (this.gl.isContextLost()) {
      if (!this.lost) {
        this.markLost();
        write.contextLost();
      }
    } else if (this.lost || width !== this.width || height !== this.height) {
      (this.lost ? write.contextRestored : write.resize)(width, height);
      if (this.lost) {
        this.errors = [];
        this.writes = initialWrites();
        followPixelStore(this.gl);
        this.#extensions.forEach((extension) => setOwner(extension, undefined));
        this.#extensions.clear();
      }
      this.lost = false;
      this.width = width;
      this.height = height;
      this.buffer.markCleared();
    }
  }
}
