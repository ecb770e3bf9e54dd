// Timers, idle callbacks and animation callbacks, on the page's clock.
import { intercept } from '../shim.js';
import { STEP, pageTime, readMilliseconds } from './clock.js';

/**
 * @typedef {object} Timer
 * @property {number} due
 * @property {() => void} run
 */

/** As in HTML, a timer that is nested deeper than this waits at least so long. */
const FREE_NESTING = 5;
const NESTED_DELAY = 4000;
const IDLE_MILLISECONDS = 5;

/** @type {Map<number, Timer>} In the order in which they were set, which settles ties. */
const timers = new Map();
/** @type {Map<number, (time: number) => void>} */
const animationCallbacks = new Map();
let lastId = 0;
let nesting = 0;

/**
 * A callback as the browser would call it: errors are reported, and it dies with its document.
 * @param {any} scope
 * @param {Function} callback
 * @returns {(...args: unknown[]) => boolean} False when the document has gone.
 */
export function asCallback(scope, callback) {
  const { document } = scope;
  return (...args) => {
    try {
      if (document.defaultView) {
        Reflect.apply(callback, scope, args);
      }
    } catch (error) {
      scope.reportError(error);
    }
    return Boolean(document.defaultView);
  };
}

/**
 * @param {() => boolean} callback
 * @param {number} delay In microseconds.
 * @param {boolean} [repeats]
 * @param {number} [id]
 */
function setTimer(callback, delay, repeats = false, id = ++lastId) {
  const level = nesting + 1;
  function run() {
    nesting = level;
    const isAlive = callback();
    if (timers.delete(id) && repeats && isAlive) {
      setTimer(callback, delay, repeats, id);
    }
  }
  timers.set(id, { due: pageTime() + (level > FREE_NESTING ? Math.max(delay, NESTED_DELAY) : delay), run });
  return id;
}

/** @param {any} milliseconds */
function toDelay(milliseconds) {
  return Math.max(milliseconds | 0, 0) * 1000;
}

/** The task that starts now is no timer's. */
export function leaveTimers() {
  nesting = 0;
}

/** @returns {Timer | undefined} */
export function nextTimer() {
  let first;
  for (const timer of timers.values()) {
    first = first && first.due <= timer.due ? first : timer;
  }
  return first;
}

export function hasCallbacks() {
  return timers.size > 0 || animationCallbacks.size > 0;
}

/** For each callback that is waiting now, a function that runs it unless it has been cancelled since. */
export function waitingAnimationCallbacks() {
  return [...animationCallbacks].map(([id, callback]) => (/** @type {number} */ time) => {
    if (animationCallbacks.delete(id)) {
      callback(time);
    }
  });
}

/** @param {any} scope */
function replaceTimeouts(scope) {
  for (const name of ['setTimeout', 'setInterval']) {
    intercept(scope, name, 'value', (_, [handler, milliseconds, ...args]) => {
      const isCode = typeof handler !== 'function';
      const callback = asCallback(scope, isCode ? () => scope.eval(`${handler}`) : handler);
      return setTimer(() => callback(...args), toDelay(milliseconds), name === 'setInterval');
    });
  }
  for (const name of ['clearTimeout', 'clearInterval', 'cancelIdleCallback']) {
    intercept(scope, name, 'value', (_, [id]) => void timers.delete(id | 0));
  }
  intercept(scope, 'requestIdleCallback', 'value', (_, [handler]) => {
    const callback = asCallback(scope, handler);
    return setTimer(() => {
      const end = readMilliseconds() + IDLE_MILLISECONDS;
      return callback({ didTimeout: false, timeRemaining: () => Math.max(end - readMilliseconds(), 0) });
    }, STEP);
  });
}

/** @param {any} scope */
function replaceScheduler(scope) {
  /** @param {unknown} [milliseconds] */
  const pause = (milliseconds) => new scope.Promise((/** @type {Function} */ resolve) => {
    setTimer(asCallback(scope, resolve), toDelay(milliseconds));
  });
  intercept(scope.Scheduler?.prototype, 'yield', 'value', () => pause());
  intercept(scope.Scheduler?.prototype, 'postTask', 'value', async (_, [callback, options]) => {
    await pause(options?.delay);
    options?.signal?.throwIfAborted();
    return callback();
  });
}

/** @param {any} scope */
export function replaceTimers(scope) {
  replaceTimeouts(scope);
  replaceScheduler(scope);
  for (const name of ['requestAnimationFrame', 'webkitRequestAnimationFrame']) {
    intercept(scope, name, 'value', (_, [callback], proceed) => {
      if (typeof callback !== 'function') {
        return proceed();
      }
      animationCallbacks.set(++lastId, asCallback(scope, callback));
      return lastId;
    });
  }
  for (const name of ['cancelAnimationFrame', 'webkitCancelAnimationFrame']) {
    intercept(scope, name, 'value', (_, [id]) => void animationCallbacks.delete(id | 0));
  }
}
