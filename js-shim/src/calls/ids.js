// Ids for contexts and objects, and the `release` events that tell when the page has let go of one.
import * as write from 'generated/writers.js';
import { giveUp, recording } from '../stream/link.js';
import { flushLater, setStagedContext, stagedContext } from '../stream/stage.js';

/**
 * A constructor that returns an object makes it the `this` of its subclass, which then puts its private
 * fields on that object. They are as quick as properties, and the page cannot see them.
 */
export class Stamp {
  /** @param {object} object */
  constructor(object) {
    return object;
  }
}

/** Stands for an object of a context that is not recorded. It is 0xFFFFFFFF in the trace. */
export const FOREIGN_ID = -1;

// The page and each of its workers count in a range of their own.
const PAGE_IDS = 2 ** 30;
const WORKER_IDS = 2 ** 22;
export const WORKER_SLOTS = (2 ** 32 - PAGE_IDS) / WORKER_IDS - 1;

let nextId = 1;
let idLimit = PAGE_IDS;

/** @type {FinalizationRegistry<number>} */
const registry = new FinalizationRegistry((id) => {
  if (recording) {
    write.release(id);
    flushLater();
    if (id === stagedContext) {
      setStagedContext(0);
    }
  }
});

/** @param {number} slot */
export function useWorkerIds(slot) {
  nextId = PAGE_IDS + slot * WORKER_IDS;
  idLimit = nextId + WORKER_IDS;
}

/** @param {object} holder The id is released when this is collected. */
export function newId(holder) {
  if (nextId === idLimit) {
    giveUp('the page made more objects than a trace can number');
  }
  registry.register(holder, nextId);
  return nextId++;
}
