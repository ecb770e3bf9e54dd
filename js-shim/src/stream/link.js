// This thread's line to the hub, which owns the socket. Messages wait here until the hub is running.
import { builtin } from '../builtins/methods.js';
import { now } from '../clock.js';
import { settings } from '../settings.js';

/** @typedef {MessagePort | Worker} Port */

/**
 * @typedef {object} Chunk Whole records from one thread.
 * @property {ArrayBuffer} buffer
 * @property {number} size The bytes of it that are used.
 * @property {number} before The context that is current at its start.
 * @property {number} after The context that is current at its end.
 * @property {import('./frame.js').FrameEnd | null} ending Of a frame that ends after them.
 */

/**
 * @typedef {{ type: 'open', socket: string, frames: number, memoryLimit: number }
 *   | { type: 'page', info: object }
 *   | { type: 'records', chunk: Chunk }
 *   | { type: 'pictures', pictures: import('./frame.js').Presented[] }
 *   | { type: 'say', message: object }
 *   | { type: 'join', port: MessagePort }
 *   | { type: 'lost' | 'unrecorded', reason: string }
 *   | { type: 'done' | 'leave' }} ToHub
 * @typedef {{ type: 'ready' | 'stop' | 'behind' | 'caught-up' | 'near-end' | 'no-bitmaps' | 'halt'
 *   | 'progress', delivered?: number, warning?: string, readsBitmaps?: boolean }
 *   | ArrayBuffer} FromHub
 */

/** The sizes of chunks whose buffers are used again. */
export const REUSED_BYTES = { least: 2 ** 15, most: 2 ** 20 };
const MAX_SPARES = 4;

/** How long a page that is going away waits for the hub. A closing tab gets only half a second of it. */
const DELIVERY_MILLISECONDS = { eachByte: 50 / 2 ** 20, most: 2000 };

export let recording = true;
/** So much waits for the proxy that what can be left out should be. */
export let proxyIsBehind = false;
/** The frame limit is close, and which thread's frame will reach it is open. */
export let endIsNear = false;
export let hubReadsBitmaps = false;

/** @type {Port | null} */
let hub = null;
/** @type {[ToHub, Transferable[]][]} */
let waiting = [];
let waitingBytes = 0;
/** @type {ArrayBuffer[]} Buffers that the hub has sent and given back. */
const spares = [];
let onStop = () => {};
let sentBytes = 0;
/** What the hub had got from this thread when it last said so, less all that still waited for the proxy. */
let deliveredBytes = 0;
export let hasTrace = false;
/** @type {Set<string>} */
const toldReasons = new Set();

/**
 * @param {ToHub} message
 * @param {Transferable[]} transfer
 */
export function post(message, transfer = []) {
  if (hub) {
    builtin(hub).postMessage(message, transfer);
  } else {
    builtin(waiting).push([message, transfer]);
  }
}

/** @param {string} text For the proxy to show. */
export function warnUser(text) {
  post({ type: 'say', message: { type: 'warning', text } });
}

/** @param {string} reason Why a context is missing from the trace, which is incomplete for that. */
export function markUnrecorded(reason) {
  if (recording && !toldReasons.has(reason)) {
    toldReasons.add(reason);
    post({ type: 'unrecorded', reason });
  }
}

/**
 * The hub's thread ends with the page, so this holds the page up while the hub sends the rest. No answer can
 * reach a thread that is waiting, so the time goes by the amount.
 * @param {number} least Milliseconds.
 */
export function awaitDelivery(least) {
  const { eachByte, most } = DELIVERY_MILLISECONDS;
  const deadline = now() + Math.min(least + (sentBytes - deliveredBytes) * eachByte, most);
  while (hasTrace && now() < deadline) {
    // A page's thread has no way to sleep.
  }
}

/** @param {ToHub} lastMessage */
export function hangUp(lastMessage) {
  if (recording) {
    recording = false;
    post(lastMessage);
  }
}

/** @param {string} reason */
export function giveUp(reason) {
  hangUp({ type: 'lost', reason });
}

/**
 * A buffer for a chunk. Touching new memory costs as much as all the encoding, so buffers go round.
 * @param {number} size
 */
export function spareBuffer(size) {
  const spare = size < REUSED_BYTES.least ? null : builtin(spares).pop();
  return spare && spare.byteLength >= size ? spare : new ArrayBuffer(size + (size >> 3));
}

/** @param {Chunk} chunk */
export function sendRecords(chunk) {
  if (waitingBytes > settings.memoryLimit) {
    giveUp('the page made too much data before the connection was ready');
  }
  if (recording) {
    hasTrace = true;
    sentBytes += chunk.size;
    waitingBytes += hub ? 0 : chunk.buffer.byteLength;
    const pictures = builtin(chunk.ending?.presented ?? []).flatMap(({ picture }) => picture ?? []);
    const moved = builtin(pictures).map((picture) => ('data' in picture ? picture.data.buffer : picture));
    post({ type: 'records', chunk }, [chunk.buffer, ...moved]);
  }
}

/** @param {() => void} callback Runs when the proxy asks to finish. */
export function onStopRequest(callback) {
  onStop = callback;
}

/** @param {Port} port Its other end is the hub. */
export function connect(port) {
  port.onmessage = (/** @type {MessageEvent<FromHub>} */ { data }) => {
    if (data instanceof ArrayBuffer) {
      builtin(spares).splice(MAX_SPARES - 1, 1, data);
      return;
    }
    const { type, warning } = data;
    if (type === 'ready') {
      hub = port;
      hubReadsBitmaps = Boolean(data.readsBitmaps);
      builtin(waiting).forEach(([message, transfer]) => post(message, transfer));
      waiting = [];
      waitingBytes = 0;
    } else if (type === 'progress') {
      deliveredBytes = data.delivered ?? 0;
      hasTrace = true;
    } else if (type === 'stop') {
      onStop();
    } else if (type === 'halt') {
      recording = false;
    } else if (type === 'near-end') {
      endIsNear = true;
    } else if (type === 'no-bitmaps') {
      hubReadsBitmaps = false;
    } else {
      proxyIsBehind = type === 'behind';
    }
    if (warning) {
      console.warn(`glreel: ${warning}. The page goes on, unrecorded.`);
    }
  };
}
