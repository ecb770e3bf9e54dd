// Tells when the browser is about to composite a window. That moment is a ResizeObserver's callback: it runs
// after all animation callbacks, and also when the page drew from a timer, a promise or an event.
import { builtin } from '../builtins/methods.js';

/** @type {WeakMap<Window, typeof ResizeObserver>} */
const observerClasses = new WeakMap();
/** @type {WeakMap<Function, ResizeObserver>} By their class, of which each window has its own. */
const observers = new WeakMap();
/** @type {ResizeObserver | undefined} */
let waiting;

/** The page's own resize callbacks are running. */
export let insideResizeObserver = false;

/** @param {boolean} inside */
export function setInsideResizeObserver(inside) {
  insideResizeObserver = inside;
}

/** @param {Window & typeof globalThis} scope */
export function rememberWindow(scope) {
  observerClasses.set(scope, scope.ResizeObserver);
}

/**
 * An iframe is composited with its page, but a popup at times of its own.
 * @param {HTMLCanvasElement} canvas
 * @returns {Window | null} The window to wait for; null if it has nothing to observe.
 */
export function compositedWindow({ ownerDocument: { defaultView: view } }) {
  const isInPopup = view?.top && view.top !== window.top && observerClasses.has(view);
  const scope = isInPopup ? view : window;
  return scope.document.documentElement ? scope : null;
}

/**
 * @param {Window} scope From `compositedWindow`.
 * @param {() => void} callback The same each time.
 */
export function awaitCompositing(scope, callback) {
  const Observer = /** @type {typeof ResizeObserver} */ (observerClasses.get(scope));
  waiting = observers.get(Observer) ?? new Observer(callback);
  observers.set(Observer, waiting);
  builtin(waiting).observe(scope.document.documentElement);
}

export function stopAwaitingCompositing() {
  if (waiting) {
    builtin(waiting).disconnect();
    waiting = undefined;
  }
}
