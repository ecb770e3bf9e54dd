// Which context the calls go to.
import * as write from 'generated/writers.js';
import { builtin } from '../../src/builtins/methods.js';
import {
  STAGE_WORDS, flushLater, makeRoom, setStagedContext, stagedContext, used,
} from '../../src/stream/stage.js';
import { refuse } from '../calls/checks.js';

/** @typedef {import('./context.js').Context} Context */

/** @type {WeakMap<object, Context>} By the page's context object, and by its canvas. */
const byHolder = new WeakMap();
/** @type {Map<number, WeakRef<Context>>} */
const byId = new Map();

/** @type {Context | null} The one whose calls can be written with no more ado. */
let active = null;

/** @param {Context} context */
export function adoptContext(context) {
  byHolder.set(context.page, context).set(context.gl.canvas, context);
  byId.set(context.id, new WeakRef(context));
}

/** @param {any} holder A context or a canvas. */
export function contextOf(holder) {
  return byHolder.get(holder);
}

/** @param {number} id */
export function contextById(id) {
  return byId.get(id)?.deref();
}

/** Those that the page still has. */
export function allContexts() {
  return builtin([...byId]).flatMap(([id, reference]) => {
    const context = reference.deref();
    if (!context) {
      byId.delete(id);
    }
    return context ?? [];
  });
}

/** Makes the next call take the long way. It also lets the last context be collected. */
export function resetActive() {
  active = null;
}

/** @param {unknown} receiver */
function switchTo(receiver) {
  const context = contextOf(receiver);
  if (!context || context.page !== receiver) {
    refuse('Illegal invocation');
  }
  active = context;
  flushLater();
  makeRoom();
  if (stagedContext !== context.id) {
    write.useContext(context.id);
    setStagedContext(context.id);
  }
  context.followScreen();
  return context;
}

/**
 * Makes a context the current one, with room for a short record.
 * @param {unknown} receiver
 */
export function enter(receiver) {
  return active !== null && active.page === receiver && used < STAGE_WORDS ? active : switchTo(receiver);
}
