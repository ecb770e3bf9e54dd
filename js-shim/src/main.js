// The one script runs in three roles: in a page, in one of the page's workers, and as the socket's worker.
import { startPage, startWorker } from './page/start.js';
import { recordWebgl } from './page/canvases.js';
import { onWebglScope } from './page/scope.js';
import { inWorker } from './settings.js';
import { isHubThread, runHub } from './stream/hub.js';

onWebglScope(recordWebgl);
if (!inWorker) {
  startPage();
} else if (isHubThread) {
  runHub(/** @type {import('./stream/link.js').Port} */ (/** @type {unknown} */ (globalThis)));
} else {
  startWorker();
}
