// What the buttons do: playing, looping, timing and stepping, a frame for each of the browser's.

/** @typedef {'idle' | 'playing' | 'looping' | 'timing'} Activity */

const TIMING_MILLISECONDS = 3000;
const FEWEST_TIMED_ROUNDS = 3;

export class Controller {
  /** @type {Activity} */
  activity = 'idle';
  /** How often the last frame has ended since the activity began. */
  rounds = 0;
  /** @type {import('./playback.js').FrameTime[]} Of the last timing. */
  times = [];
  hasFailed = false;
  #request = 0;
  #startTime = 0;
  #changed;

  /** @param {import('./playback.js').Playback} playback @param {() => void} changed */
  constructor(playback, changed) {
    this.playback = playback;
    this.#changed = changed;
  }

  /** Starts an activity, or stops it if it is running. @param {Activity} activity */
  toggle(activity) {
    this.activity = this.activity === activity ? 'idle' : activity;
    this.rounds = 0;
    this.#startTime = performance.now();
    if (this.activity === 'timing') {
      this.times = [];
    }
    this.#schedule(() => this.#advance());
  }

  /** @param {number} frame @param {number} [step] */
  goTo(frame, step) {
    if (frame >= 0 && frame < this.playback.frames.length) {
      this.activity = 'idle';
      this.#schedule(() => this.playback.seek(frame, step));
    }
  }

  nextFrame() {
    const { frame, step } = this.playback;
    this.goTo(step === null ? frame + 1 : frame);
  }

  previousFrame() {
    this.goTo(this.playback.frame - 1);
  }

  /** From the end of a frame, the next step is the first of the following frame. */
  nextStep() {
    const { facts: { steps }, frame, step, isAtEnd } = this.playback;
    if (step === null) {
      this.#goToStep(isAtEnd ? 0 : steps.findIndex((each) => each.frame > frame));
    } else if (steps[step + 1]?.frame === frame) {
      this.#goToStep(step + 1);
    } else {
      this.goTo(frame);
    }
  }

  previousStep() {
    const { facts: { steps }, frame, step } = this.playback;
    this.#goToStep((step ?? steps.filter((each) => each.frame <= frame).length) - 1);
  }

  /** @param {number} index */
  #goToStep(index) {
    const step = this.playback.facts.steps[index];
    if (step) {
      this.goTo(step.frame, index);
    }
  }

  /** Only the last request before the browser's next frame is carried out. @param {() => void} work */
  #schedule(work) {
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(() => {
      this.#attempt(work);
      this.#changed();
      if (this.activity !== 'idle') {
        this.#schedule(work);
      }
    });
  }

  /** @param {() => void} work */
  #attempt(work) {
    const { playback } = this;
    try {
      if (this.hasFailed) {
        this.hasFailed = false;
        playback.restart();
      }
      work();
    } catch (error) {
      this.activity = 'idle';
      this.hasFailed = true;
      const reason = error instanceof Error ? error.message : String(error);
      playback.findings.add('bad', 'The replay stopped', reason);
      console.error(error);
    }
  }

  #advance() {
    const { playback, activity } = this;
    if (activity === 'idle') {
      return;
    }
    const wasInPlace = playback.repeatsInPlace;
    const time = playback.advance();
    this.rounds += playback.isAtEnd ? 1 : 0;
    if (activity === 'timing' && wasInPlace !== playback.repeatsInPlace) {
      this.times = [];
    } else if (activity === 'timing' && time) {
      this.times.push(time);
    }
    const isTimed = performance.now() - this.#startTime > TIMING_MILLISECONDS &&
      this.times.length >= FEWEST_TIMED_ROUNDS * playback.frames.length;
    if (playback.isAtEnd && (activity === 'playing' || (activity === 'timing' && isTimed))) {
      this.activity = 'idle';
    }
  }
}
