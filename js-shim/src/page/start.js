// Starting and ending a recording.
import { wrapContextPrototype } from '../calls/methods.js';
import { endFrame, watchFrames } from '../contexts/frames.js';
import { scriptAddress, settings, shimSource } from '../settings.js';
import { HUB_NAME, runHub } from '../stream/hub.js';
import { connect, hangUp, post } from '../stream/link.js';
import { describePage, watchCanvases } from './canvases.js';
import { intercept } from './patch.js';
import { adoptWindow, handOver } from './windows.js';
import { isGuest, joinPage, scriptUrl } from './workers.js';

const NativeWorker = globalThis.Worker;
const isFirefox = /Firefox/.test(navigator.userAgent);

/** Messages are delivered at once, so that the last ones still reach the socket when the page goes away. */
function startHubHere() {
  /** @type {any[]} */
  const ends = [1, 0].map((other) => ({
    postMessage: (/** @type {unknown} */ data) => ends[other].onmessage({ data }),
  }));
  connect(ends[0]);
  runHub(ends[1]);
}

/**
 * Starts the hub from the first address that the page's security policy allows, or else on this thread.
 * @param {string[]} addresses
 */
function startHub([address, ...others]) {
  if (!address) {
    startHubHere();
    return;
  }
  try {
    const worker = new NativeWorker(address, { name: HUB_NAME });
    worker.addEventListener('error', () => startHub(others), { once: true });
    connect(worker);
  } catch {
    startHub(others);
  }
}

function openSocket() {
  const base = /^https?:/.test(scriptAddress) ? scriptAddress : undefined;
  const socket = (base ? new URL(settings.socket, base).href : settings.socket).replace(/^http/, 'ws');
  post({ type: 'open', socket, frames: settings.frames, memoryLimit: settings.memoryLimit });
  // In Firefox a worker's socket depends on the main thread anyway, and loses its tail on navigation.
  if (isFirefox) {
    startHubHere();
  } else {
    startHub([scriptUrl(shimSource()), ...(base ? [new URL('/glreel-worker.js', base).href] : [])]);
  }
  describePage();
}

function leavePage() {
  endFrame();
  hangUp({ type: 'done' });
  post({ type: 'leave' });
}

/** @param {BeforeUnloadEvent} event */
function leaveUnlessAsking(event) {
  if (event.isTrusted && !event.defaultPrevented && !event.returnValue) {
    leavePage();
  }
}

export function startPage() {
  if (globalThis.WebGLRenderingContext && !handOver()) {
    watchFrames();
    openSocket();
    adoptWindow(window);
    addEventListener('DOMContentLoaded', describePage);
    addEventListener('pagehide', (event) => event.isTrusted && leavePage());
    if (isFirefox) {
      // It closes sockets as soon as a navigation starts. A listener added this late runs after the page's.
      const addLast = () => addEventListener('beforeunload', leaveUnlessAsking, { once: true });
      addEventListener('beforeunload', addLast, true);
    }
  }
}

export function startWorker() {
  if (globalThis.WebGLRenderingContext) {
    watchFrames();
    wrapContextPrototype(WebGLRenderingContext.prototype);
    watchCanvases(globalThis);
    intercept(self, 'close', 'value', (_, __, proceed) => {
      endFrame();
      hangUp({ type: 'done' });
      proceed();
    });
  }
  if (isGuest()) {
    joinPage();
  } else {
    openSocket();
  }
}
