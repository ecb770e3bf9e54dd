// Runs the recorded frames. To go back it starts anew on fresh contexts, since WebGL cannot restore its
// state. A loop is faster: it repeats the frames on the same contexts, for as long as each picture is the one
// of the first round. Otherwise it starts anew too, before the browser has shown the wrong picture.
/* global recording */
import { compare } from './comparison.js';
import { hashOf } from './hash.js';
import { Page } from './page.js';
import { readCanvas, readTarget, takeErrors, waitForGpu } from './reading.js';

/** @typedef {import('./recording.js').Reference} Reference */
/** @typedef {import('./recording.js').Picture} Picture */

/**
 * In milliseconds.
 * @typedef {object} FrameTime
 * @property {number} calls To make the calls.
 * @property {number} whole Until the GPU has done them.
 */

export class Playback {
  /** The frame that is under way or has ended; -1 before the first. */
  frame = -1;
  /** @type {number | null} The last step that was made, while a frame is under way. */
  step = null;
  /** @type {Map<Reference, Picture>} Of the frame that has ended. */
  pictures = new Map();
  /** @type {Map<Reference, import('./comparison.js').Comparison>} */
  comparisons = new Map();
  /** @type {Map<Reference, { first: number, compared: number | null }>} */
  #hashes = new Map();
  /** @type {Generator<number, void> | null} */
  #calls = null;
  #isRepeat = false;

  /**
   * @param {import('./recording.js').Facts} facts
   * @param {ArrayBuffer} data
   * @param {import('./findings.js').Findings} findings
   */
  constructor(facts, data, findings) {
    this.facts = facts;
    this.data = data;
    this.findings = findings;
    this.repeatsInPlace = !facts.needsFreshStart;
    this.page = new Page(findings);
    this.frames = recording(this.page, data);
    /** @type {Reference[][]} By frame. */
    this.references = this.frames.map(() => []);
    facts.references.forEach((reference) => this.references[reference.frame]?.push(reference));
  }

  get isAtEnd() {
    return !this.#calls && this.frame === this.frames.length - 1;
  }

  restart() {
    this.page.close();
    this.page = new Page(this.findings);
    this.frames = recording(this.page, this.data);
    this.frame = -1;
    this.step = null;
    this.#calls = null;
    this.#isRepeat = false;
  }

  /** Goes to the end of a frame, or stops in it after a step. @param {number} frame */
  seek(frame, step = Infinity) {
    const isBehind = frame < this.frame || (frame === this.frame && step < (this.step ?? Infinity));
    if (isBehind || this.#isRepeat) {
      this.restart();
    }
    while (this.frame < frame || (this.#calls && (this.step ?? -1) < step)) {
      this.#calls ??= this.#beginFrame();
      this.#makeCalls(this.frame < frame ? Infinity : step);
      if (!this.#calls) {
        this.#endFrame();
      }
    }
  }

  /**
   * Plays to the end of the next frame, which after the last is the first.
   * @returns {FrameTime | null} Null when it was not played in one go.
   */
  advance() {
    if (this.#calls) {
      this.seek(this.frame);
      return null;
    }
    if (this.isAtEnd && this.repeatsInPlace) {
      this.#isRepeat = true;
      this.frame = -1;
    } else if (this.isAtEnd) {
      this.restart();
    }
    this.#calls = this.#beginFrame();
    const time = this.#timeCalls();
    if (this.#endFrame() || !this.#isRepeat) {
      return time;
    }
    this.repeatsInPlace = false;
    this.seek(this.frame);
    return null;
  }

  /** What the last step drew to, when that is a framebuffer that can be read. */
  readStepTarget() {
    const step = this.facts.steps[this.step ?? -1];
    const gl = this.page.contexts.get(step?.context)?.gl;
    this.#checkContexts();
    return gl && step.target ? readTarget(gl, step.target) : null;
  }

  #beginFrame() {
    const frame = this.frames[++this.frame];
    this.findings.ignoresErrors = this.#isRepeat;
    this.pictures.clear();
    if (!this.#isRepeat) {
      frame.setUp?.();
    }
    return frame.draw();
  }

  /** @param {number} lastStep */
  #makeCalls(lastStep) {
    do {
      this.step = this.#calls?.next().value ?? null;
    } while (this.step !== null && this.step < lastStep);
    this.#calls = this.step === null ? null : this.#calls;
  }

  #timeCalls() {
    const wait = () => this.page.running.forEach(({ gl }) => waitForGpu(gl));
    wait();
    this.page.ownMilliseconds = 0;
    const start = performance.now();
    this.#makeCalls(Infinity);
    const calls = Math.max(performance.now() - start - this.page.ownMilliseconds, 0);
    wait();
    return { calls, whole: performance.now() - start };
  }

  #checkContexts() {
    for (const { gl } of this.page.running) {
      if (gl.isContextLost()) {
        throw new Error('The browser lost the WebGL context. The driver may have crashed.');
      }
      takeErrors(gl).forEach((error) => this.findings.noteError(error));
    }
  }

  /** Returns whether the frame's pictures are those of its first time. */
  #endFrame() {
    this.#checkContexts();
    this.findings.checkLimits(this.page.running.map(({ gl }) => gl));
    const references = this.references[this.frame];
    const isAsBefore = references.map((reference) => this.#takePicture(reference)).every(Boolean);
    if (!isAsBefore && !this.#isRepeat) {
      this.findings.add('bad', 'The same calls gave another picture',
        `Frame ${this.frames[this.frame].number} differs from its first time, even on fresh contexts.`);
    }
    return isAsBefore;
  }

  /** @param {Reference} reference */
  #takePicture(reference) {
    const context = this.page.contexts.get(reference.context);
    if (!context || context.isEnded) {
      return true;
    }
    const picture = readCanvas(context.gl);
    const hash = hashOf(picture.pixels);
    const hashes = this.#hashes.get(reference) ?? { first: hash, compared: null };
    const isAsBefore = hash === hashes.first;
    this.#hashes.set(reference, hashes);
    this.pictures.set(reference, picture);
    if (hash !== hashes.compared && (isAsBefore || !this.#isRepeat)) {
      hashes.compared = hash;
      this.comparisons.set(reference, compare(picture, hash, reference, this.data));
    }
    return isAsBefore;
  }
}
