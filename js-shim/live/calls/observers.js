// The little state that the page's side follows itself. Each function runs after the call of the same name;
// generate_live.py lists them.
import { later } from '../../src/clock.js';
import { flush, flushLater, writeRecord } from '../../src/stream/stage.js';
import { Signal } from '../channel/wire.js';
import { TASK } from './questions.js';

/** @typedef {import('../contexts/context.js').Context} Context */

/** @type {Set<Context>} Those that have made a query or a fence in this task. */
const waitingForTask = new Set();

/** @param {Context} context */
function forgetResults(context) {
  context.memories.delete(TASK);
}

function beginTask() {
  waitingForTask.forEach(forgetResults);
  waitingForTask.clear();
  writeRecord(Signal.NEW_TASK, []);
  flushLater();
}

/**
 * WebGL keeps the result of a query or a fence from the task that made it.
 * @param {Context} context
 */
function awaitNewTask(context) {
  forgetResults(context);
  if (!waitingForTask.size) {
    later(beginTask);
  }
  waitingForTask.add(context);
}

export {
  awaitNewTask as endQuery, awaitNewTask as endQueryEXT, awaitNewTask as fenceSync,
  awaitNewTask as queryCounterEXT, forgetResults as beginQuery, forgetResults as beginQueryEXT,
  forgetResults as deleteQuery, forgetResults as deleteQueryEXT, forgetResults as deleteSync,
};

function sendNow() {
  flush();
}

export { sendNow as finish, sendNow as flush };

/**
 * @param {Context} context
 * @param {number} program
 */
export function linkProgram(context, program) {
  if (program !== 0) {
    context.memories.delete(program);
  }
}

export { linkProgram as deleteProgram };

/**
 * @param {Context} context
 * @param {number} name
 * @param {number} value
 */
export function pixelStorei(context, name, value) {
  context.unpacking.note(name, value);
}
