// IndexedDB. A transaction is open only while the browser's own events run, so those cannot be kept back.
// Nothing else runs until it is over, and its end then comes in turn.
import { intercept } from '../shim.js';
import { Ticket, holdWhile, listenFirst, localWork, withhold } from './queue.js';

/**
 * @param {EventTarget} work A request or a transaction.
 * @param {string[]} endings
 */
function order(work, endings) {
  const ticket = new Ticket(localWork('a use of IndexedDB'));
  let isRunning = true;
  holdWhile(ticket.work, () => isRunning);
  listenFirst(work, endings, (event) => {
    if (event.target === work) {
      isRunning = false;
      ticket.finish(withhold(event));
    }
  });
  // It waits for the page to close another connection.
  listenFirst(work, ['blocked'], () => {
    isRunning = false;
    ticket.stepAside();
  });
  return work;
}

/** @param {any} scope */
export function orderDatabases({ IDBFactory, IDBDatabase }) {
  for (const name of ['open', 'deleteDatabase']) {
    intercept(IDBFactory?.prototype, name, 'value', (_, __, proceed) => {
      return order(proceed(), ['success', 'error']);
    });
  }
  intercept(IDBDatabase?.prototype, 'transaction', 'value', (_, __, proceed) => {
    return order(proceed(), ['complete', 'abort']);
  });
}
