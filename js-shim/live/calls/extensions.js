// The page's extension objects.
import { refuse } from './checks.js';

/** @typedef {import('../contexts/context.js').Context} Context */

/** @type {WeakMap<object, { context: Context, life: object }>} */
const owners = new WeakMap();

/** @param {object} extension */
export function contextOfExtension(extension) {
  return owners.get(extension)?.context ?? refuse('Illegal invocation');
}

/**
 * @param {object} extension
 * @returns {WebGLRenderingContext | null} Null if its context was lost after it was made.
 */
export function ownerOf(extension) {
  const context = contextOfExtension(extension);
  return owners.get(extension)?.life === context.life ? context.page : null;
}

/**
 * @param {Context} context
 * @param {{ name: string, constants: object, methods: object }} description
 */
export function createExtension(context, { name, constants, methods }) {
  const prototype = { ...methods };
  for (const [constant, value] of Object.entries(constants)) {
    Object.defineProperty(prototype, constant, { value, enumerable: true });
  }
  const extension = Object.create(Object.defineProperty(prototype, Symbol.toStringTag, { value: name }));
  owners.set(extension, { context, life: context.life });
  return extension;
}
