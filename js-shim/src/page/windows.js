// One shim records a page with its same-origin iframes and its blank popups, so that they share ids, frames
// and the socket.
import { builtin } from '../builtins/methods.js';
import { later } from '../clock.js';
import { rememberWindow, setInsideResizeObserver } from '../contexts/rendering.js';
import { deterministic } from '../deterministic.js';
import { settings } from '../settings.js';
import { answerDialogs } from './dialogs.js';
import { intercept, interceptConstructor } from './patch.js';
import { ADOPTION, watchScope } from './scope.js';

/** @typedef {Window & typeof globalThis} Scope */

const TREE_CHANGES = { childList: true, subtree: true };

/** @type {WeakSet<object>} Documents, and context prototypes, which a navigation may not renew. */
const seen = new WeakSet();
/** @type {Set<WeakRef<HTMLIFrameElement>>} Those in shadow roots, which a window does not list. */
const hiddenFrames = new Set();

/** @param {Scope} scope */
function watchResizeObservers(scope) {
  interceptConstructor(scope, 'ResizeObserver', (args, construct) => {
    const [callback] = args;
    /**
     * @this {ResizeObserver}
     * @param {unknown[]} results
     */
    function noticed(...results) {
      setInsideResizeObserver(true);
      later(() => setInsideResizeObserver(false));
      Reflect.apply(callback, this, results);
    }
    return construct(typeof callback === 'function' ? [noticed] : args);
  });
}

/** An iframe has no window until it is connected, and may be connected again. */
function adoptHiddenFrames() {
  for (const reference of hiddenFrames) {
    const frame = reference.deref();
    if (frame) {
      adoptWindow(frame.contentWindow);
    } else {
      hiddenFrames.delete(reference);
    }
  }
}

/** @param {ShadowRoot} root */
function watchShadowRoot(root) {
  new MutationObserver(() => {
    for (const frame of builtin(root).querySelectorAll('iframe')) {
      if (!seen.has(frame)) {
        seen.add(frame);
        hiddenFrames.add(new WeakRef(frame));
      }
    }
    adoptHiddenFrames();
  }).observe(root, TREE_CHANGES);
}

/**
 * Blank and `srcdoc` iframes come from no server, so nothing injects the shim into them.
 * @param {Scope} scope
 */
function watchDocument(scope) {
  function adoptChildren() {
    for (let index = 0; scope[index]; index++) {
      adoptWindow(scope[index]);
    }
    adoptHiddenFrames();
  }
  new MutationObserver(adoptChildren).observe(scope.document, TREE_CHANGES);
  // Only an iframe's first page keeps the window that it was made with. Later ones are caught as they come.
  builtin(scope).addEventListener('pagehide', () => later(() => adoptWindow(scope)));
  builtin(scope.document).addEventListener('load', adoptChildren, true);
}

/** @param {Scope} scope */
function watchNewWindows(scope) {
  for (const name of ['contentWindow', 'contentDocument']) {
    intercept(scope.HTMLIFrameElement.prototype, name, 'get', (_, __, proceed) => {
      const content = proceed();
      adoptWindow(name === 'contentWindow' ? content : content?.defaultView);
      return content;
    });
  }
  intercept(scope.Element.prototype, 'attachShadow', 'value', (_, __, proceed) => {
    const root = proceed();
    watchShadowRoot(root);
    return root;
  });
  intercept(scope, 'open', 'value', (_, [address], proceed) => {
    const popup = proceed();
    // One from a server has a shim of its own, and so can outlive this page.
    if (!address || builtin(/^\s*(about|blob|javascript):/i).exec(address)) {
      adoptWindow(popup);
    }
    return popup;
  });
}

/** @param {Event} event */
function acceptAdoption(event) {
  builtin(event).preventDefault();
  adoptWindow(/** @type {CustomEvent<Scope>} */ (event).detail);
}

/** @param {Scope | null | undefined} scope */
function contextPrototype(scope) {
  try {
    return scope?.WebGLRenderingContext.prototype;
  } catch {
    return undefined; // It is of another origin.
  }
}

/** @param {Window | null} view */
export function adoptWindow(view) {
  const scope = /** @type {Scope} */ (view);
  const prototype = contextPrototype(scope);
  if (prototype && !seen.has(prototype)) {
    seen.add(prototype);
    rememberWindow(scope);
    deterministic()?.beforeShim(scope);
    watchScope(scope);
    // On a fixed clock, the page's resize callbacks are ordinary tasks.
    (deterministic()?.enterWindow ?? watchResizeObservers)(scope);
    watchNewWindows(scope);
    if (settings.answerDialogs) {
      answerDialogs(scope);
    }
  }
  if (prototype && !seen.has(scope.document)) {
    seen.add(scope.document);
    watchDocument(scope);
    deterministic()?.enterDocument(scope);
    builtin(scope).addEventListener(ADOPTION, acceptAdoption);
  }
}

/** Offers this window to a shim that runs in it or in an ancestor, and says whether one took it. */
export function handOver() {
  for (let scope = /** @type {Scope} */ (window); ; scope = /** @type {Scope} */ (scope.parent)) {
    const offer = new CustomEvent(ADOPTION, { detail: window, cancelable: true });
    if (contextPrototype(scope) && !Reflect.apply(dispatchEvent, scope, [offer])) {
      return true;
    }
    if (!scope.parent || scope.parent === scope) {
      return false;
    }
  }
}
