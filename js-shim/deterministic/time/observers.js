// The browser lays a page out whenever it likes. What the page's observers find is kept until a step's end.
import { enqueue } from '../loading/queue.js';
import { intercept, interceptConstructor } from '../shim.js';

/** @type {Record<string, (entry: any) => string>} What must change for an entry to be news, by class. */
const STATES = {
  ResizeObserver: ({ contentRect, borderBoxSize: [box] }) => {
    return `${contentRect.width} ${contentRect.height} ${box?.inlineSize} ${box?.blockSize}`;
  },
  IntersectionObserver: (entry) => `${entry.isIntersecting} ${entry.intersectionRatio}`,
};

/**
 * @typedef {object} Watch
 * @property {Map<Element, { entry?: any, told?: string }>} targets In the order of `observe`.
 * @property {() => void} report
 */

/** @type {WeakMap<object, Watch>} By observer. */
const watches = new WeakMap();
/** @type {Set<Watch>} Those with targets, in the order in which they got one. */
const active = new Set();
let hasNews = false;

/** Whether an observer waits for a step. */
export function observersWait() {
  return hasNews;
}

/** Call after the browser has rendered a step. */
export function reportObservations() {
  hasNews = false;
  active.forEach((watch) => watch.report());
}

/**
 * @param {Function} callback
 * @param {(args: any[]) => any} construct
 * @param {(entry: any) => string} stateOf
 */
function createObserver(callback, construct, stateOf) {
  /** @type {Watch['targets']} */
  const targets = new Map();
  /** @param {any[]} entries */
  function keep(entries) {
    entries.forEach((entry) => Object.assign(targets.get(entry.target) ?? {}, { entry }));
  }
  const observer = construct([(/** @type {any[]} */ entries) => {
    hasNews = true;
    keep(entries);
  }]);
  const changed = () => [...targets.values()].filter(({ entry, told }) => entry && stateOf(entry) !== told);
  function tell() {
    const news = changed();
    news.forEach((target) => (target.told = stateOf(target.entry)));
    if (news.length) {
      callback.call(observer, news.map(({ entry }) => entry), observer);
    }
  }
  function report() {
    keep(observer.takeRecords?.() ?? []);
    if (changed().length) {
      enqueue(tell);
    }
  }
  watches.set(observer, { targets, report });
  return observer;
}

/**
 * @param {object} prototype
 * @param {string} method
 * @param {(targets: Watch['targets'], target: Element) => unknown} change
 */
function followTargets(prototype, method, change) {
  intercept(prototype, method, 'value', (observer, [target], proceed) => {
    proceed();
    const watch = watches.get(observer);
    if (watch) {
      change(watch.targets, target);
      hasNews = true;
      active[watch.targets.size ? 'add' : 'delete'](watch);
    }
  });
}

/** @param {any} scope */
export function orderObservers(scope) {
  for (const [name, stateOf] of Object.entries(STATES)) {
    const { prototype } = scope[name];
    interceptConstructor(scope, name, ([callback, ...options], construct) => {
      const withOptions = (/** @type {unknown[]} */ first) => construct([...first, ...options]);
      const isValid = typeof callback === 'function';
      return isValid ? createObserver(callback, withOptions, stateOf) : withOptions([callback]);
    });
    followTargets(prototype, 'observe', (targets, target) => targets.set(target, targets.get(target) ?? {}));
    followTargets(prototype, 'unobserve', (targets, target) => targets.delete(target));
    followTargets(prototype, 'disconnect', (targets) => targets.clear());
  }
}
