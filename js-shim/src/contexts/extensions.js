// The extensions that glreel can record. The page gets no others.
import { EXTENSIONS } from 'generated/wrappers.js';
import { builtin } from '../builtins/methods.js';

/**
 * @param {string} extension
 * @param {number} version Of the context.
 */
export function isRecordable(extension, version) {
  const name = builtin(extension).toLowerCase();
  return Object.hasOwn(EXTENSIONS, name) && builtin(EXTENSIONS[name].versions).includes(version);
}
