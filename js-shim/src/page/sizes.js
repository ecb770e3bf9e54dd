// Watches every way to give a canvas a new or cleared drawing buffer.
import { builtin } from '../builtins/methods.js';
import { intercept } from './patch.js';

/** @type {[string, 'value' | 'set', string[]][]} What can change an attribute, by class. */
const ATTRIBUTE_CHANGERS = [
  ['Element', 'value', ['setAttribute', 'setAttributeNS', 'setAttributeNode', 'setAttributeNodeNS']],
  ['Element', 'value', ['removeAttribute', 'removeAttributeNS', 'removeAttributeNode', 'toggleAttribute']],
  ['NamedNodeMap', 'value', ['setNamedItem', 'setNamedItemNS', 'removeNamedItem', 'removeNamedItemNS']],
  ['Attr', 'set', ['value']],
  ['Node', 'set', ['nodeValue', 'textContent']],
];

/** @type {MutationObserver | undefined} It tells whose size a call changed, which the call often cannot. */
let sizeObserver;

/** @type {(canvasOrContext: any) => void} */
let noticeReset;

/** @param {MutationRecord[]} changes */
function noticeChanges(changes) {
  for (const { target } of changes) {
    noticeReset(target);
  }
}

/** @type {import('./patch.js').Around} */
export function mayReset(receiver, _, proceed) {
  const result = proceed();
  sizeObserver?.takeRecords();
  noticeReset(receiver);
  return result;
}

/** @type {import('./patch.js').Around} */
function mayChangeAttribute(_, __, proceed) {
  const result = proceed();
  if (sizeObserver) {
    noticeChanges(sizeObserver.takeRecords());
  }
  return result;
}

/** @param {HTMLCanvasElement} canvas */
export function watchSizeAttributes(canvas) {
  sizeObserver ??= new MutationObserver(noticeChanges);
  sizeObserver.observe(canvas, { attributeFilter: ['width', 'height'] });
}

/**
 * @param {any} scope A window, or a worker's global object.
 * @param {typeof noticeReset} onReset The same for every scope.
 */
export function watchSizes(scope, onReset) {
  noticeReset = onReset;
  for (const prototype of [scope.HTMLCanvasElement?.prototype, scope.OffscreenCanvas?.prototype]) {
    intercept(prototype, 'width', 'set', mayReset);
    intercept(prototype, 'height', 'set', mayReset);
  }
  for (const prototype of [scope.WebGLRenderingContext.prototype, scope.WebGL2RenderingContext?.prototype]) {
    intercept(prototype, 'drawingBufferColorSpace', 'set', mayReset);
  }
  for (const [owner, part, names] of ATTRIBUTE_CHANGERS) {
    builtin(names).forEach((name) => intercept(scope[owner]?.prototype, name, part, mayChangeAttribute));
  }
}
