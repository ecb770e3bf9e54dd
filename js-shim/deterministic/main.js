// Makes a page repeat itself: see docs/game-tests.md. The shim calls these for each window and worker.
//
// The browser still does all the work, but the page hears of it only from one loop (time/steps.js), which
// runs the page's tasks in an order that depends on nothing but the page.
import { seedChance } from './chance.js';
import { awaitGpu } from './gpu.js';
import { replaceDevices } from './input/devices.js';
import { listenToPlayer } from './input/record.js';
import { watchPasswordFields } from './input/secrets.js';
import { watchShadowRoots } from './input/targets.js';
import { orderDatabases } from './loading/databases.js';
import { awaitDocument, orderElements } from './loading/elements.js';
import { orderChannels, orderWindowMessages } from './loading/messages.js';
import { awaitImports } from './loading/modules.js';
import { orderPromises } from './loading/promises.js';
import { orderRequests } from './loading/requests.js';
import { answerPage, orderWorkers } from './loading/workers.js';
import { hideSources } from './shim.js';
import { replaceClocks } from './time/clock.js';
import { orderObservers } from './time/observers.js';
import { runPage } from './time/steps.js';
import { replaceTimers } from './time/timers.js';
import { nameLiveSources, nameWorkerTimers } from './unrepeatable.js';

/** It changes answers of WebGL, so it goes beneath the shim, which then records what the page gets. */
export const beforeShim = awaitGpu;

/** @param {any} scope A window, or a worker's global object. */
function enterScope(scope) {
  hideSources(scope);
  seedChance(scope);
  orderPromises(scope);
  orderRequests(scope);
  orderDatabases(scope);
  orderWorkers(scope);
  nameLiveSources(scope);
}

/** @param {any} scope */
export function enterWindow(scope) {
  enterScope(scope);
  replaceClocks(scope);
  replaceTimers(scope);
  replaceDevices(scope);
  orderObservers(scope);
  orderElements(scope);
  orderChannels(scope);
  watchShadowRoots(scope, watchPasswordFields);
  if (scope === globalThis) {
    runPage();
  }
}

/** @param {any} scope A window that has a new document. */
export function enterDocument(scope) {
  orderWindowMessages(scope);
  awaitDocument(scope);
  awaitImports(scope);
  watchPasswordFields(scope.document);
  listenToPlayer(scope);
}

/** @returns {() => void} To call when the worker's own script has run. */
export function enterWorker() {
  enterScope(globalThis);
  nameWorkerTimers(globalThis);
  return answerPage();
}
