// The little state that the page's side follows itself. Each function runs after the call of the same name;
// generate_live.py lists them.
import { later } from '../../src/clock.js';
import { flush, flushLater, writeRecord } from '../../src/stream/stage.js';
import { Signal } from '../channel/wire.js';

/** @typedef {import('../contexts/context.js').Context} Context */

let awaitsNewTask = false;

/** WebGL keeps the result of a query or a fence from the task that made it. */
function tellOfNewTask() {
  if (!awaitsNewTask) {
    awaitsNewTask = true;
    later(() => {
      awaitsNewTask = false;
      writeRecord(Signal.NEW_TASK, []);
      flushLater();
    });
  }
}

export {
  tellOfNewTask as endQuery, tellOfNewTask as endQueryEXT, tellOfNewTask as fenceSync,
  tellOfNewTask as queryCounterEXT,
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
