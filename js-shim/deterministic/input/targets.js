// Finds an event's element, through shadow roots and frames, and names it so that another build can too.
import { intercept } from '../shim.js';

/** @typedef {string[]} Path A selector for each tree on the way. The last may be `WINDOW` or `DOCUMENT`. */

const WINDOW = '(window)';
const DOCUMENT = '(document)';

/** @type {WeakMap<Element, ShadowRoot>} Closed ones too. */
const shadowRoots = new WeakMap();

/**
 * @param {any} scope
 * @param {(root: ShadowRoot) => void} onRoot
 */
export function watchShadowRoots(scope, onRoot) {
  intercept(scope.Element.prototype, 'attachShadow', 'value', (host, _, proceed) => {
    const root = proceed();
    shadowRoots.set(host, root);
    onRoot(root);
    return root;
  });
}

/**
 * @param {any} element
 * @returns {any} Its shadow root, or a frame's document.
 */
function treeInside(element) {
  return shadowRoots.get(element) ?? element.shadowRoot ?? element.contentDocument;
}

/**
 * @param {any} element
 * @param {(tree: Document) => Element | null} pick
 * @returns {any}
 */
function innermost(element, pick) {
  const tree = element && treeInside(element);
  const inner = tree && pick(tree);
  return inner && inner.getRootNode() === tree ? innermost(inner, pick) : element;
}

/** @param {any} [start] */
export function focusedElement(start = document.activeElement) {
  return innermost(start, (tree) => tree.activeElement);
}

/** @param {Document} owner */
export function lockedElement(owner) {
  return innermost(owner.pointerLockElement, (tree) => tree.pointerLockElement);
}

/** @param {any} event */
export function targetOf(event) {
  const [outer] = event.composedPath();
  const { clientX, clientY } = event.changedTouches?.[0] ?? event;
  if (clientX === undefined) {
    return focusedElement(outer);
  }
  // What happens inside a frame is an event of that frame's.
  return innermost(outer, (tree) => (tree.defaultView ? null : tree.elementFromPoint(clientX, clientY)));
}

/**
 * @param {Element} element
 * @returns {string}
 */
function selectorOf(element) {
  const tree = /** @type {Document} */ (element.getRootNode());
  if (element.id && tree.getElementById?.(element.id) === element) {
    return `#${CSS.escape(element.id)}`;
  }
  const { localName, parentNode } = element;
  const alike = [...parentNode?.children ?? []].filter((each) => each.localName === localName);
  const own = `${CSS.escape(localName)}:nth-of-type(${alike.indexOf(element) + 1})`;
  return element.parentElement ? `${selectorOf(element.parentElement)}>${own}` : `${own}:not(* *)`;
}

/**
 * @param {any} target An element, a document or a window.
 * @returns {Path}
 */
export function pathOf(target) {
  const isWindow = target.window === target;
  const tree = isWindow ? target.document : target.getRootNode();
  const outer = tree === document ? null : tree.host ?? tree.defaultView?.frameElement;
  const own = isWindow ? WINDOW : target.localName ? selectorOf(target) : DOCUMENT;
  return [...(outer ? pathOf(outer) : []), own];
}

/**
 * @param {Path | undefined} path
 * @returns {any} Null if this build has no such element.
 */
export function findTarget(path) {
  /** @type {any} */
  let found = null;
  for (const selector of path ?? []) {
    const tree = found ? treeInside(found) : document;
    if (selector === WINDOW || selector === DOCUMENT) {
      return (selector === WINDOW ? tree?.defaultView : tree) ?? null;
    }
    found = tree?.querySelector(selector);
    if (!found) {
      return null;
    }
  }
  return found;
}
