// One shim records a page with all its same-origin iframes, so that they share ids, frames and the socket.
import { wrapContextPrototype } from '../calls/methods.js';
import { later } from '../clock.js';
import { setInsideResizeObserver } from '../contexts/frames.js';
import { settings } from '../settings.js';
import { watchCanvases } from './canvases.js';
import { answerDialogs } from './dialogs.js';
import { intercept, interceptConstructor } from './patch.js';
import { watchWorkers } from './workers.js';

/** @typedef {Window & typeof globalThis} Scope */

/** The event with which a newly loaded shim asks whether one that is already running will take its window. */
const ADOPTION = 'glreel-adopt';

/** @type {WeakSet<object>} Documents, and context prototypes, which a navigation may not renew. */
const seen = new WeakSet();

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
      callback.apply(this, results);
    }
    return construct(typeof callback === 'function' ? [noticed] : args);
  });
}

/**
 * Blank and `srcdoc` iframes come from no server, so nothing injects the shim into them.
 * @param {Scope} scope
 */
function watchDocument(scope) {
  const adoptChildren = () => {
    for (let index = 0; scope[index]; index++) {
      adoptWindow(/** @type {Scope} */ (scope[index]));
    }
  };
  new MutationObserver(adoptChildren).observe(scope.document, { childList: true, subtree: true });
}

/** @param {Scope} scope */
function watchIframeAccess(scope) {
  for (const name of ['contentWindow', 'contentDocument']) {
    intercept(scope.HTMLIFrameElement.prototype, name, 'get', (_, __, proceed) => {
      const content = proceed();
      adoptWindow(name === 'contentWindow' ? content : content?.defaultView);
      return content;
    });
  }
}

/** @param {Event} event */
function acceptAdoption(event) {
  event.preventDefault();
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

/** @param {Scope} scope */
export function adoptWindow(scope) {
  const prototype = contextPrototype(scope);
  if (prototype && !seen.has(prototype)) {
    seen.add(prototype);
    wrapContextPrototype(prototype);
    watchCanvases(scope);
    watchWorkers(scope);
    watchResizeObservers(scope);
    watchIframeAccess(scope);
    if (settings.answerDialogs) {
      answerDialogs(scope);
    }
  }
  if (prototype && !seen.has(scope.document)) {
    seen.add(scope.document);
    watchDocument(scope);
    scope.addEventListener(ADOPTION, acceptAdoption);
  }
}

/** Offers this window to a shim that runs in it or in an ancestor, and says whether one took it. */
export function handOver() {
  for (let scope = /** @type {Scope} */ (window); ; scope = /** @type {Scope} */ (scope.parent)) {
    const offer = new CustomEvent(ADOPTION, { detail: window, cancelable: true });
    if (contextPrototype(scope) && !scope.dispatchEvent(offer)) {
      return true;
    }
    if (!scope.parent || scope.parent === scope) {
      return false;
    }
  }
}
