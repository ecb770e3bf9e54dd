// `checkErrors`: asks for the errors after each call, records them, and keeps them for the page to get.
import * as write from 'generated/writers.js';
import { contextOf, ownerOf } from '../contexts/current.js';
import { settings } from '../settings.js';
import { recording } from '../stream/link.js';

/** @typedef {import('../page/patch.js').Methods} Methods */

/** @param {import('../contexts/context.js').Context} context */
function takeErrors({ gl, errors }) {
  const raised = [];
  for (let error = gl.getError(); error; error = gl.getError()) {
    if (!errors.includes(error)) {
      errors.push(error);
    }
    // A loss is an event in the trace, and not the fault of a call.
    if (error !== gl.CONTEXT_LOST_WEBGL) {
      raised.push(error);
    }
  }
  if (raised.length) {
    write.errors(Uint32Array.from(raised));
  }
}

/** @param {Methods[string]} wrapper */
function checking(wrapper) {
  /** @type {Methods} */
  const { checked } = {
    checked(...args) {
      const result = wrapper.apply(this, args);
      const context = recording && contextOf(ownerOf(this) ?? this);
      if (context) {
        takeErrors(context);
      }
      return result;
    },
  };
  return checked;
}

/**
 * @param {Methods} wrappers
 * @returns {Methods} The same, unless errors are to be checked.
 */
export function withErrorChecks(wrappers) {
  if (!settings.checkErrors) {
    return wrappers;
  }
  return Object.fromEntries(Object.entries(wrappers).map(([name, wrapper]) => [name, checking(wrapper)]));
}
