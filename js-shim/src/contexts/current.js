// Which context the calls go to. A wrapper's whole check is `this === active`; all that is done only now
// and then, such as setting the flush timer, happens in `enter`, which runs whenever `active` was reset.
import * as write from 'generated/writers.js';
import { Stamp } from '../calls/ids.js';
import { settings } from '../settings.js';
import { recording } from '../stream/link.js';
import { flushLater, setStagedContext, stagedContext } from '../stream/stage.js';
import { recheckDrawTarget } from './frames.js';

/** @typedef {import('./context.js').Context} Context */

/** On the page's context object and on its canvas. */
class ContextStamp extends Stamp {
  #context;

  /**
   * @param {object} object
   * @param {Context} context
   */
  constructor(object, context) {
    super(object);
    this.#context = context;
  }

  /** @param {any} value */
  static of(value) {
    return Object(value) === value && #context in value ? value.#context : undefined;
  }
}

class ExtensionStamp extends Stamp {
  #owner;

  /**
   * @param {object} extension
   * @param {WebGLRenderingContext} owner
   */
  constructor(extension, owner) {
    super(extension);
    this.#owner = owner;
  }

  /** @param {any} value */
  static of(value) {
    return typeof value === 'object' && value !== null && #owner in value ? value.#owner : undefined;
  }
}

/** The record of a context or a canvas, if the shim has one. */
export const contextOf = ContextStamp.of;
/** The context object that an extension object belongs to. */
export const ownerOf = ExtensionStamp.of;

const { checkErrors } = settings;

/** @type {WebGLRenderingContext | null} The object whose calls can be written with no more ado. */
export let active = null;
/** @type {Context | null} */
let activeContext = null;

/** The context of the call that is being recorded. */
export function current() {
  return /** @type {Context} */ (activeContext);
}

/** @param {Context} context */
export function adoptContext(context) {
  new ContextStamp(context.page, context);
  new ContextStamp(context.gl.canvas, context);
}

/**
 * @param {object} extension
 * @param {WebGLRenderingContext} owner
 */
export function adoptExtension(extension, owner) {
  if (!ownerOf(extension)) {
    new ExtensionStamp(extension, owner);
  }
}

/** Makes the next call take the long way. It also lets the last context be collected. */
export function resetActive() {
  active = null;
  activeContext = null;
  recheckDrawTarget();
}

/**
 * Makes a context current in the trace, and brings the trace up to date with it.
 * @param {unknown} receiver
 * @returns {boolean} Whether its calls are recorded.
 */
export function enter(receiver) {
  const context = recording && contextOf(receiver);
  if (!context) {
    return false;
  }
  active = context.page;
  activeContext = context;
  recheckDrawTarget();
  flushLater();
  if (stagedContext !== context.id) {
    write.useContext(context.id);
    setStagedContext(context.id);
  }
  context.noticeChanges();
  return true;
}

function takeErrors() {
  const { gl, errors } = current();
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

/** Runs after a call has been written. */
export function leave() {
  if (checkErrors) {
    takeErrors();
  }
}
