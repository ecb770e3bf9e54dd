// Starting and ending a recording.
import { builtin } from '../builtins/methods.js';
import { endFrame, endFrameIfDrawn, watchFrames } from '../contexts/frames.js';
import { sendKeptPictures } from '../contexts/pictures.js';
import { hideScriptTag, proxyAddress, settings, shimSource, socketAddress } from '../settings.js';
import { HUB_NAME, runHub } from '../stream/hub.js';
import { awaitDelivery, connect, hangUp, post, recording } from '../stream/link.js';
import { describePage } from './canvases.js';
import { isGuest, joinPage } from './guest.js';
import { intercept } from './patch.js';
import { claimWorker, watchScope } from './scope.js';
import { adoptWindow, handOver } from './windows.js';
import { scriptUrl } from './workers.js';

/** @typedef {import('../stream/link.js').ToHub} ToHub */

const NativeWorker = globalThis.Worker;
const isFirefox = /Firefox/.test(navigator.userAgent);

const LAST_MESSAGE_MILLISECONDS = 150;

let hubHasThread = true;
let hasLeft = false;

/**
 * Messages are delivered at once, so that the last ones still reach the socket when the page goes away.
 * @param {ToHub} opening
 */
function startHubHere(opening) {
  /** @type {any[]} */
  const ends = builtin([1, 0]).map((other) => ({
    postMessage: (/** @type {unknown} */ data) => ends[other].onmessage({ data }),
  }));
  hubHasThread = false;
  connect(ends[0]);
  runHub(ends[1]);
  ends[0].postMessage(opening);
}

/**
 * Starts the hub from the first address that the page's security policy allows, or else on this thread.
 * @param {ToHub} opening
 * @param {string[]} addresses
 */
function startHub(opening, [address, ...others]) {
  if (!address) {
    startHubHere(opening);
    return;
  }
  try {
    const worker = new NativeWorker(address, { name: HUB_NAME });
    builtin(worker).addEventListener('error', () => startHub(opening, others), { once: true });
    connect(worker);
    builtin(worker).postMessage(opening);
  } catch {
    startHub(opening, others);
  }
}

function openSocket() {
  const socket = socketAddress();
  /** @type {ToHub} */
  const opening = { type: 'open', socket, frames: settings.frames, memoryLimit: settings.memoryLimit };
  // In Firefox a worker's socket depends on the main thread anyway, and loses its tail on navigation.
  if (isFirefox) {
    startHubHere(opening);
  } else {
    const served = proxyAddress ? [new URL('/glreel-worker.js', proxyAddress).href] : [];
    startHub(opening, [scriptUrl(shimSource()), ...served]);
  }
  describePage();
}

function finish() {
  endFrame();
  sendKeptPictures();
  hangUp({ type: 'done' });
}

function leavePage() {
  if (hasLeft) {
    return;
  }
  hasLeft = true;
  finish();
  post({ type: 'leave' });
  if (hubHasThread) {
    awaitDelivery(LAST_MESSAGE_MILLISECONDS);
  }
}

/** @param {BeforeUnloadEvent} event */
function leaveUnlessAsking(event) {
  if (event.isTrusted && !event.defaultPrevented && !event.returnValue) {
    leavePage();
  }
}

/** Gives the hub time to deliver all but the trace's end. The page may yet stay. */
function catchUp() {
  if (recording && hubHasThread) {
    endFrameIfDrawn();
    sendKeptPictures();
    awaitDelivery(0);
  }
}

export function startPage() {
  hideScriptTag();
  if (globalThis.WebGLRenderingContext && !handOver()) {
    watchFrames();
    openSocket();
    adoptWindow(window);
    addEventListener('DOMContentLoaded', describePage);
    addEventListener('pagehide', (event) => event.isTrusted && leavePage());
    // Chromium stops the workers of a page that closes itself before `pagehide`.
    intercept(window, 'close', 'value', (_, __, proceed) => {
      // No time limit runs before the tab starts to close.
      catchUp();
      proceed();
      if (window.closed) {
        leavePage();
      }
    });
    if (isFirefox) {
      // It closes sockets as soon as a navigation starts. A listener added this late runs after the page's.
      const addLast = () => {
        builtin(window).addEventListener('beforeunload', leaveUnlessAsking, { once: true });
      };
      addEventListener('beforeunload', addLast, true);
    } else {
      // This is a second chance to wait, with a time limit of its own.
      addEventListener('beforeunload', (event) => event.isTrusted && catchUp());
    }
  }
}

/** A worker's canvas is composited as soon as its animation callbacks return, before any promise's. */
function watchAnimationFrames() {
  intercept(globalThis, 'requestAnimationFrame', 'value', (_, args, proceed) => {
    const [callback] = args;
    if (typeof callback === 'function') {
      args[0] = (/** @type {number} */ time) => {
        try {
          callback(time);
        } finally {
          endFrameIfDrawn();
        }
      };
    }
    return proceed();
  });
}

export function startWorker() {
  if (!claimWorker()) {
    return;
  }
  watchFrames();
  watchAnimationFrames();
  intercept(globalThis, 'close', 'value', (_, __, proceed) => {
    finish();
    proceed();
  });
  watchScope(globalThis);
  if (isGuest()) {
    joinPage();
  } else {
    openSocket();
  }
}
