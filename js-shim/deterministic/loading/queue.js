// Puts what finishes in its own time into a fixed order. There are two ways to wait:
//
// - A ticket is for work whose end can be kept from the page. The page hears of such work in the order in
//   which it began.
// - A hold is for work whose end cannot, such as a script's. Nothing else runs while it lasts.
import { later, realTime } from '../shim.js';
import { nameUnrepeatable } from '../unrepeatable.js';

/** @typedef {{ name: string, seconds: number }} Work After so long with no progress, it may never end. */

/** A request may be one that waits for news. Other work is only slow. */
const PATIENCE_SECONDS = { request: 20, local: 120 };
const MAX_ADDRESS_LENGTH = 200;
const POLL_MILLISECONDS = { hold: 1, ticket: 50 };

/** @type {Set<Ticket>} */
const tickets = new Set();
/** @type {Set<{ work: Work, lasts: () => unknown, since: number }>} */
const holds = new Set();
/** The end of a hold may run the page's code, as a task does. */
let holdsEnded = 0;
/** Ends a nap. */
export let wakeQueue = () => {};

const { addEventListener, dispatchEvent } = EventTarget.prototype;
const { port1: hopStart, port2: hopEnd } = new MessageChannel();

/** Resolves in a later task. */
let hop = () => new Promise((resolve) => {
  hopEnd.onmessage = resolve;
  hopStart.postMessage(null);
});

/** @param {typeof hop} other */
export function replaceHop(other) {
  hop = other;
}

/** Waits that long on the real clock, or until a ticket is ready. */
export function nap(/** @type {number} */ milliseconds) {
  return new Promise((resolve) => {
    wakeQueue = () => resolve(undefined);
    later(resolve, milliseconds);
  });
}

/** @param {string} name */
export function localWork(name) {
  return { name, seconds: PATIENCE_SECONDS.local };
}

/** @param {unknown} address It may be shown to the user, without its query, which may hold a secret. */
export function requestFor(address) {
  const [shown] = `${address}`.slice(0, MAX_ADDRESS_LENGTH).split(/[?#]/);
  return { name: `the request for ${shown}`, seconds: PATIENCE_SECONDS.request };
}

/** @param {{ work: Work, since: number }} wait */
function isOverdue(wait) {
  const { name, seconds } = wait.work;
  wait.since ||= realTime();
  const isLate = realTime() - wait.since > seconds * 1000;
  if (isLate) {
    nameUnrepeatable(`${name}, which the page goes on without after ${seconds} seconds`);
  }
  return isLate;
}

export class Ticket {
  /** @type {(() => void) | null} */
  task = null;
  /** When the queue began to wait for it, or 0. */
  since = 0;
  #isCancelled = false;
  onSteppingAside = () => {};

  /**
   * @param {Work} work
   * @param {() => unknown} [isMoot] Tells when the browser has dropped the work without a word.
   */
  constructor(work, isMoot) {
    this.work = work;
    this.isMoot = isMoot;
    tickets.add(this);
  }

  get isAwaited() {
    return tickets.has(this);
  }

  noteProgress() {
    this.since = 0;
  }

  /** @param {() => void} task Tells the page. */
  finish(task) {
    if (!this.#isCancelled) {
      this.task = task;
      tickets.add(this);
      wakeQueue();
    }
  }

  /** The queue waits no longer. If the work does finish, it joins the end. */
  stepAside() {
    tickets.delete(this);
    this.onSteppingAside();
    wakeQueue();
  }

  cancel() {
    this.#isCancelled = true;
    this.stepAside();
  }
}

/** @param {() => void} task */
export function enqueue(task) {
  new Ticket(localWork('a task')).finish(task);
}

/**
 * A promise that settles as the browser's does, but in its turn.
 * @template Value
 * @param {Ticket} ticket
 * @param {Promise<Value>} promise
 * @returns {Promise<Value>}
 */
export function inTurn(ticket, promise) {
  return new Promise((resolve, reject) => {
    promise.then(
      (value) => ticket.finish(() => resolve(value)),
      (error) => ticket.finish(() => reject(error)),
    );
  });
}

/** @type {WeakMap<Function, EventListener>} By listener. */
const filters = new WeakMap();

/**
 * Listens for the browser's own events, ahead of the page's listeners. Doing so twice adds nothing.
 * @param {EventTarget} target
 * @param {string[]} types
 * @param {(event: any) => void} listener
 */
export function listenFirst(target, types, listener) {
  /** @type {EventListener} */
  const filter = filters.get(listener) ?? ((event) => event.isTrusted && listener(event));
  filters.set(listener, filter);
  types.forEach((type) => addEventListener.call(target, type, filter, true));
}

/**
 * Keeps an event from the page.
 * @param {Event} event
 * @returns {() => void} Sends a copy of it.
 */
export function withhold(event) {
  const target = event.currentTarget;
  event.stopImmediatePropagation();
  // Chromium never forgets that an event was stopped, unless its target is a node.
  return () => dispatchEvent.call(target, Reflect.construct(event.constructor, [event.type, event]));
}

/**
 * @param {Work} work
 * @param {() => unknown} lasts First asked after the task that is running.
 */
export function holdWhile(work, lasts) {
  holds.add({ work, lasts, since: 0 });
}

/** @type {Set<() => unknown>} */
const lookouts = new Set();

/**
 * @param {() => unknown} lookout Runs after each task, to find work that began without a call to tell of it.
 *   It gives whether it is still needed.
 */
export function addLookout(lookout) {
  lookouts.add(lookout);
}

function isHeld() {
  lookouts.forEach((lookout) => lookout() || lookouts.delete(lookout));
  for (const hold of holds) {
    if (!hold.lasts() || isOverdue(hold)) {
      holds.delete(hold);
      holdsEnded++;
    }
  }
  return holds.size > 0;
}

/** Waits until the page's promises have run, its messages have come, and no hold lasts. */
export async function settle() {
  for (;;) {
    const endedBefore = holdsEnded;
    // The first hop lets the promises run, and the second comes after what they posted.
    await hop();
    await hop();
    if (isHeld()) {
      await nap(POLL_MILLISECONDS.hold);
    } else if (holdsEnded === endedBefore) {
      return;
    }
  }
}

export function queueIsEmpty() {
  return tickets.size === 0;
}

/**
 * Runs the first ticket's task, or waits a little for it.
 * @param {() => void} [beforeTask]
 */
export async function runNextInQueue(beforeTask) {
  const [first] = tickets;
  if (first.task) {
    tickets.delete(first);
    beforeTask?.();
    try {
      first.task();
    } catch (error) {
      reportError(error);
    }
  } else if (first.isMoot?.() || isOverdue(first)) {
    first.stepAside();
  } else {
    await nap(POLL_MILLISECONDS.ticket);
  }
}
