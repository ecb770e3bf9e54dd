// The shim of `glreel run`. Like the recording's, it runs in a page, in the page's workers, and as the
// socket's worker.
// First, since the modules that write records import each other, and work only in this order.
import 'generated/writers.js';
import { isGuest, joinPage } from '../src/page/guest.js';
import { claimWorker, onWebglScope, watchScope } from '../src/page/scope.js';
import { adoptWindow, handOver } from '../src/page/windows.js';
import { hideScriptTag, inWorker } from '../src/settings.js';
import { replaceMethods } from './calls/methods.js';
import { holdParser, leaveChannel, openChannel } from './channel/channel.js';
import { RELAY_NAME, runRelay } from './channel/relay.js';
import { watchCanvases } from './contexts/canvases.js';
import { endLooseFrame, watchFrames } from './contexts/frames.js';
import { paceAnimationFrames } from './contexts/pacing.js';
import { watchCanvasReaders } from './contexts/readers.js';
import { watchForMissingCookies } from './isolation.js';

onWebglScope((scope) => {
  replaceMethods(scope);
  watchCanvases(scope);
  watchCanvasReaders(scope);
  paceAnimationFrames(scope, endLooseFrame);
});

function startPage() {
  hideScriptTag();
  if (globalThis.WebGLRenderingContext && !handOver()) {
    watchFrames();
    openChannel();
    adoptWindow(window);
    addEventListener('pagehide', leaveChannel);
    watchForMissingCookies();
    holdParser();
  }
}

/** Most workers never draw, so one opens its channel with its first context. */
function startWorker() {
  watchFrames();
  watchScope(globalThis);
  if (isGuest()) {
    joinPage();
  }
}

if (!inWorker) {
  startPage();
} else if (self.name === RELAY_NAME) {
  runRelay(/** @type {any} */ (globalThis));
} else if (claimWorker()) {
  startWorker();
}
