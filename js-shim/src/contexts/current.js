// Which context the calls go to. A wrapper's whole check is `enterCall`; all that is done only now and then,
// such as setting the flush timer, happens in `enter`, which runs after `active` is reset or the stage fills.
import * as write from 'generated/writers.js';
import { Stamp } from '../calls/ids.js';
import { markUnrecorded, recording } from '../stream/link.js';
import { STAGE_WORDS, flushLater, makeRoom, setStagedContext, stagedContext, used } from '../stream/stage.js';
import { recheckDrawTarget } from './frames.js';
import { isContext } from './natives.js';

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
   * @param {WebGLRenderingContext | undefined} owner
   */
  constructor(extension, owner) {
    super(extension);
    this.#owner = owner;
  }

  /**
   * @param {any} extension
   * @param {WebGLRenderingContext | undefined} owner
   */
  static set(extension, owner) {
    if (#owner in extension) {
      extension.#owner = owner;
    } else {
      new ExtensionStamp(extension, owner);
    }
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

/** @type {WebGLRenderingContext | null} The object whose calls can be written with no more ado. */
let active = null;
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

/** Says which context an extension object's calls go to. With none, they are not recorded. */
export const setOwner = ExtensionStamp.set;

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
    if (recording && isContext(receiver)) {
      markUnrecorded('a context was made before the shim ran in its window');
    }
    return false;
  }
  active = context.page;
  activeContext = context;
  recheckDrawTarget();
  flushLater();
  makeRoom();
  if (stagedContext !== context.id) {
    write.useContext(context.id);
    setStagedContext(context.id);
  }
  context.noticeChanges();
  return true;
}

/**
 * As `enter`, but quick when the context is current already. Comparing with `true` tells the compiler that
 * the result is a boolean. This stays small enough to be inlined for free only while this file is among the
 * first of the bundle, as names after the 255th take more bytecode. So it must not import the wrappers.
 * @param {unknown} receiver
 */
export function enterCall(receiver) {
  return (receiver === active && used < STAGE_WORDS) || enter(receiver) === true;
}
