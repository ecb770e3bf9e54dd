// Shared memory through which the socket's worker hands an answer to a thread that is waiting for it, and so
// takes no messages. A long answer goes in pieces.
import { copyInto, subarray } from '../../src/builtins/methods.js';

const { load, notify, store, wait } = Atomics;
/** It leaves more of a core to its other hardware thread. Not every browser has it. */
const pause = Reflect.get(Atomics, 'pause') ?? (() => {});

const Word = { IS_OPEN: 0, HAS_ENDED: 1, IS_FULL: 2, SIZE: 3 };
const HEADER_BYTES = 16;
const PIECE_BYTES = 2 ** 20;
const SPINS = 2000;

export class Mailbox {
  #words;
  #piece;

  /** @param {SharedArrayBuffer} memory */
  constructor(memory = new SharedArrayBuffer(HEADER_BYTES + PIECE_BYTES)) {
    this.memory = memory;
    this.#words = new Int32Array(memory, 0, HEADER_BYTES / 4);
    this.#piece = new Uint8Array(memory, HEADER_BYTES);
  }

  get isOpen() {
    return load(this.#words, Word.IS_OPEN) === 1;
  }

  get hasEnded() {
    return load(this.#words, Word.HAS_ENDED) === 1;
  }

  get isFull() {
    return load(this.#words, Word.IS_FULL) === 1;
  }

  open() {
    store(this.#words, Word.IS_OPEN, 1);
  }

  end() {
    store(this.#words, Word.HAS_ENDED, 1);
    notify(this.#words, Word.IS_FULL);
  }

  /** @param {number} milliseconds The longest that it sleeps. A page's own thread may not. */
  sleepWhileEmpty(milliseconds) {
    wait(this.#words, Word.IS_FULL, 0, milliseconds);
  }

  /** Watches for a moment, which is all that a page's own thread may do. */
  spinWhileEmpty() {
    for (let spin = 0; spin < SPINS && !this.isFull; spin++) {
      pause();
    }
  }

  /** @param {ArrayBuffer} answer */
  put(answer) {
    const bytes = new Uint8Array(answer);
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      while (this.isFull) {
        wait(this.#words, Word.IS_FULL, 1);
      }
      copyInto(this.#piece, subarray(bytes, start, start + PIECE_BYTES));
      store(this.#words, Word.SIZE, bytes.length);
      store(this.#words, Word.IS_FULL, 1);
      notify(this.#words, Word.IS_FULL);
    }
  }

  /**
   * @param {() => boolean} awaitPiece Returns true once the mailbox is full, or false if it never will be.
   * @returns {ArrayBuffer | null}
   */
  take(awaitPiece) {
    if (!awaitPiece()) {
      return null;
    }
    const answer = new Uint8Array(load(this.#words, Word.SIZE));
    for (let start = 0; start < answer.length; start += PIECE_BYTES) {
      if (!awaitPiece()) {
        return null;
      }
      copyInto(answer, subarray(this.#piece, 0, Math.min(answer.length - start, PIECE_BYTES)), start);
      store(this.#words, Word.IS_FULL, 0);
      notify(this.#words, Word.IS_FULL);
    }
    return answer.buffer;
  }
}
