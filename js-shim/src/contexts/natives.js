// The browser's own methods, for the calls that the shim makes and that nobody should record or see.
import { builtin } from '../builtins/methods.js';

/**
 * By prototype, since each window has its own: Chromium can crash when one window's methods are used on
 * another's context.
 * @type {WeakMap<object, PropertyDescriptorMap>}
 */
const natives = new WeakMap();

/**
 * @param {WebGLRenderingContext} prototype Not yet wrapped.
 * @returns {import('../page/patch.js').Methods} Its methods.
 */
export function rememberNatives(prototype) {
  /** @type {PropertyDescriptorMap} */
  const descriptors = Object.getOwnPropertyDescriptors(prototype);
  natives.set(prototype, descriptors);
  return Object.fromEntries(builtin(Object.entries(descriptors)).map(([name, { value }]) => [name, value]));
}

/** @param {unknown} value */
export function isContext(value) {
  return Object(value) === value && natives.has(Object.getPrototypeOf(value));
}

/**
 * An object that works like the context did before anyone wrapped its methods.
 * @param {WebGLRenderingContext} context Just made.
 * @returns {WebGLRenderingContext}
 */
export function unwrapped(context) {
  const standIn = Object.create(null);
  const bound = (/** @type {Function} */ method) => builtin(method).bind(context);
  const descriptors = natives.get(Object.getPrototypeOf(context)) ?? {};
  for (const [name, { value, get, set }] of Object.entries(descriptors)) {
    if (get) {
      Object.defineProperty(standIn, name, { get: bound(get), set: set && bound(set) });
    } else {
      standIn[name] = typeof value === 'function' ? bound(value) : value;
    }
  }
  return standIn;
}
