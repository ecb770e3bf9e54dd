// Puts the generated wrappers on a frame's prototypes, with the few methods that need more than recording.
import { EXTENSIONS, wrapCore, wrapWebgl2 } from 'generated/wrappers.js';
import { builtin, uncurry } from '../builtins/methods.js';
import { contextOf } from '../contexts/current.js';
import { isRecordable } from '../contexts/extensions.js';
import { rememberNatives } from '../contexts/natives.js';
import { cappedMethods, isOffered, withoutImpliedTargets } from '../contexts/profile.js';
import { replaceMethods } from '../page/patch.js';
import { withErrorChecks } from './errors.js';
import { overloads, webgl2Overloads } from './overloads.js';
import { wrapImageUploads } from './uploads.js';

/** @typedef {import('../page/patch.js').Methods} Methods */

/** @type {WeakSet<object>} */
const wrappedPrototypes = new WeakSet();

/**
 * Extensions have no global names, so their prototypes are found through their first instances.
 * @param {string} name
 * @param {object} extension
 */
function wrapExtension(name, extension) {
  const prototype = Object.getPrototypeOf(extension);
  const { wrap } = EXTENSIONS[builtin(name).toLowerCase()];
  if (wrap && !wrappedPrototypes.has(prototype)) {
    wrappedPrototypes.add(prototype);
    replaceMethods(prototype, withErrorChecks(wrap({ ...prototype })));
  }
}

/**
 * The methods whose answers the shim changes. The wrappers record the changed answers.
 * @param {Methods} native
 * @param {number} version
 * @returns {Methods}
 */
function amendments(native, version) {
  const getError = uncurry(native.getError);
  const getExtension = uncurry(native.getExtension);
  const getSupportedExtensions = uncurry(native.getSupportedExtensions);
  const canGet = (/** @type {string} */ name) => isRecordable(name, version) && isOffered(name);
  return {
    ...cappedMethods(native),
    getError() {
      const errors = contextOf(this)?.errors;
      return errors?.length ? builtin(errors).shift() : getError(this);
    },
    getSupportedExtensions() {
      const names = getSupportedExtensions(this);
      return names && builtin(names).filter(canGet);
    },
    getExtension(...args) {
      if (!contextOf(this) || !args.length) {
        return getExtension(this, ...args);
      }
      const extension = getExtension(this, canGet(args[0]) ? args[0] : '');
      if (extension) {
        wrapExtension(args[0], extension);
        contextOf(this)?.adoptExtension(extension);
      }
      return extension;
    },
  };
}

/**
 * @param {WebGLRenderingContext} prototype
 * @param {number} version
 */
export function wrapContextPrototype(prototype, version) {
  const native = rememberNatives(prototype);
  const forms = withErrorChecks({
    ...wrapCore({ ...native, ...amendments(native, version) }),
    ...(version === 2 && wrapWebgl2(native)),
    ...wrapImageUploads(native),
  });
  replaceMethods(prototype, {
    ...forms,
    ...(version === 2 ? webgl2Overloads : overloads)(forms),
    ...(version === 1 && withoutImpliedTargets(forms, native)),
  });
}
