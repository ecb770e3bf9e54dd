// A worker that only answers messages, as one that decodes images does, is like any other loading. It takes
// one message at a time, and says when it has finished with each. Its answers then reach the page in turn.
import { intercept, interceptConstructor, shim } from '../shim.js';
import { nameUnrepeatable } from '../unrepeatable.js';
import { transferList } from './messages.js';
import { ownerOf } from './promises.js';
import {
  Ticket, enqueue, listenFirst, localWork, nap, queueIsEmpty, runNextInQueue, settle, wakeQueue, withhold,
} from './queue.js';

const FINISHED = 'glreel-finished';
const CLOSED = 'glreel-closed';
const IDLE_MILLISECONDS = 1000;

/** The page's side of one worker. */
class Line {
  /** @type {Ticket[]} One for its start, and one for each message. */
  #tickets = [];
  /** @type {(() => void)[]} */
  #answers = [];
  #hasStarted = false;
  #isFree = false;
  #isTerminated = false;

  expectAnswers() {
    if (!this.#isFree) {
      this.#tickets.push(new Ticket(localWork("a worker's answer")));
    }
  }

  /** From now on it is not waited for. */
  free() {
    this.#isFree = true;
    while (this.#tickets.length) {
      this.#finishOne();
    }
  }

  terminate() {
    this.#isTerminated = true;
    this.#tickets.splice(0).forEach((ticket) => ticket.cancel());
    this.free();
  }

  #finishOne() {
    const answers = this.#answers.splice(0);
    this.#hasStarted = true;
    this.#tickets.shift()?.finish(() => this.#tell(answers));
  }

  /** @param {(() => void)[]} answers Each gets a task of its own. */
  #tell([first, ...others]) {
    if (first && !this.#isTerminated) {
      if (others.length) {
        enqueue(() => this.#tell(others));
      }
      first();
    }
  }

  /** @param {any} event A message or an error. */
  receive(event) {
    if (event.data === FINISHED || event.data === CLOSED) {
      event.stopImmediatePropagation();
      if (event.data === CLOSED) {
        this.free();
      } else {
        this.#finishOne();
      }
    } else if (this.#tickets.length) {
      this.#answers.push(withhold(event));
      // Its script may not have loaded at all.
      if (event.type === 'error' && !this.#hasStarted) {
        this.free();
      }
    } else {
      nameUnrepeatable('a thread that sends messages in its own time');
    }
  }
}

/** @type {WeakMap<Worker, Line>} */
const lines = new WeakMap();

/**
 * Whether a message holds memory that both threads will use. Engines put it near the top.
 * @param {any} value
 * @param {number} [depth]
 * @returns {boolean}
 */
function sharesMemory(value, depth = 2) {
  if (Object(value) !== value || typeof SharedArrayBuffer !== 'function') {
    return false;
  }
  if ((value.buffer ?? value) instanceof SharedArrayBuffer) {
    return true;
  }
  const hasParts = depth > 0 && !ArrayBuffer.isView(value);
  return hasParts && Object.values(value).some((part) => sharesMemory(part, depth - 1));
}

/** @param {any} scope */
export function orderWorkers(scope) {
  const prototype = scope.Worker?.prototype;
  interceptConstructor(scope, 'Worker', (args, construct) => {
    const worker = construct(args);
    const line = new Line();
    lines.set(worker, line);
    listenFirst(worker, ['message', 'error'], (event) => line.receive(event));
    // Otherwise the shim, and so this script, is not in it.
    if (!shim.isRecording() || !(shim.settings.workerLoader || /^(blob|data):/.test(args[0]))) {
      line.free();
    }
    line.expectAnswers();
    return worker;
  });
  intercept(prototype, 'postMessage', 'value', (worker, [message, options], proceed) => {
    if (sharesMemory(message)) {
      nameUnrepeatable('a thread that shares memory with the page');
      lines.get(worker)?.free();
    } else if (transferList(options).some((moved) => moved instanceof scope.MessagePort)) {
      nameUnrepeatable('a thread with a message channel of its own');
    }
    proceed();
    lines.get(worker)?.expectAnswers();
  });
  intercept(prototype, 'terminate', 'value', (worker, _, proceed) => {
    proceed();
    lines.get(worker)?.terminate();
  });
}

/** @returns {() => Promise<void>} Starts the worker's side. */
export function answerPage() {
  const post = globalThis.postMessage.bind(globalThis);
  /** @type {(() => void)[]} */
  const inbox = [];
  let owesAnswer = true;

  listenFirst(globalThis, ['message', 'messageerror'], (event) => {
    inbox.push(withhold(event));
    wakeQueue();
  });
  intercept(ownerOf(globalThis, 'close'), 'close', 'value', (_, __, proceed) => {
    post(CLOSED);
    proceed();
  });
  return async () => {
    for (;;) {
      await settle();
      if (!queueIsEmpty()) {
        await runNextInQueue();
      } else if (owesAnswer) {
        owesAnswer = false;
        post(FINISHED);
      } else if (inbox.length) {
        owesAnswer = true;
        inbox.shift()?.();
      } else {
        await nap(IDLE_MILLISECONDS);
      }
    }
  };
}
