// Replacing the browser's methods, accessors and constructors so that they look as they did.

/** @typedef {Record<string, (this: any, ...args: any[]) => any>} Methods */

/**
 * @param {Function} replacement
 * @param {Function} original
 */
function disguise(replacement, original) {
  for (const key of /** @type {const} */ (['name', 'length'])) {
    if (replacement[key] !== original[key]) {
      Object.defineProperty(replacement, key, { value: original[key] });
    }
  }
  return replacement;
}

/**
 * Replaces those of the methods that the owner has.
 * @param {any} owner
 * @param {Methods} methods
 */
export function replaceMethods(owner, methods) {
  for (const [name, method] of Object.entries(methods)) {
    if (typeof owner[name] === 'function') {
      owner[name] = disguise(method, owner[name]);
    }
  }
}

/**
 * Routes a method, getter or setter through `around`, if the owner has it.
 * @param {object | undefined} owner
 * @param {string} name
 * @param {'value' | 'get' | 'set'} part
 * @param {(receiver: any, args: any[], proceed: () => any) => any} around May change `args`, then proceed.
 */
export function intercept(owner, name, part, around) {
  const original = owner && Object.getOwnPropertyDescriptor(owner, name)?.[part];
  if (original) {
    /** @type {Methods} */
    const { replacement } = {
      replacement(...args) {
        return around(this, args, () => original.apply(this, args));
      },
    };
    Object.defineProperty(owner, name, { [part]: disguise(replacement, original) });
  }
}

/**
 * @param {any} scope
 * @param {string} name
 * @param {(args: any[], construct: (args: any[]) => any) => any} around
 */
export function interceptConstructor(scope, name, around) {
  const Original = scope[name];
  if (Original) {
    scope[name] = new Proxy(Original, {
      construct: (_, args, subclass) => around(args, (given) => Reflect.construct(Original, given, subclass)),
    });
    Original.prototype.constructor = scope[name];
  }
}
