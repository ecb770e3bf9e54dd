// This thread's line to its back end. Records go out through the relay without waiting. An answer comes back
// through the mailbox; where there is none, or the relay has yet to start, a request fetches it, and carries
// whatever the proxy may not have got yet. The proxy knows what it has by its place in the stream.
import { builtin, copyInto } from '../../src/builtins/methods.js';
import { now } from '../../src/clock.js';
import { scriptUrl } from '../../src/page/workers.js';
import { inWorker, proxyAddress, script, shimSource, socketAddress } from '../../src/settings.js';
import { encodeRecords } from '../../src/stream/encode.js';
import { awaitDelivery, connect } from '../../src/stream/link.js';
import { flush } from '../../src/stream/stage.js';
import { Mailbox } from './mailbox.js';
import { RELAY_NAME, runRelay } from './relay.js';
import { requestAtOnce } from './request.js';
import { Reply, Signal, Wait, bytesAt, decodeReply, encodeRequest, piecesOf, textOf } from './wire.js';

/** @typedef {import('./wire.js').Chunk} Chunk */

/** The page waits when the back end is this far behind. */
const WINDOW_BYTES = 32 * 2 ** 20;
/** A longer wait sleeps in a request, which leaves the core to the back end. */
const SPIN_MILLISECONDS = 12;
/** Browsers refuse requests while a page goes away, and the relay may be gone by then. */
const LAST_WAIT_MILLISECONDS = 2000;
/** A worker can miss the notice of an end that comes just as it falls asleep. */
const SLEEP_MILLISECONDS = 1000;
const LAST_MESSAGE_MILLISECONDS = 50;
const NO_PROXY = 'glreel has stopped, or cannot be reached';

const NativeWorker = globalThis.Worker;
const page = crypto.getRandomValues(new Uint32Array(2));

/** @type {import('../../src/stream/link.js').Port | null} */
let relay = null;
/** @type {Mailbox | null} */
let mailbox = null;
let requestAddress = '';
let relayIsOpen = false;
let isAsking = false;
let answerCount = 0;
let doneBytes = 0;
/** @type {Chunk[]} Those that the relay has yet to get. */
let unsent = [];
/** @type {Chunk[]} Those that it has got, and that a request might overtake. */
let unconfirmed = [];
/** @type {object[]} */
let unsaid = [];

export let writtenBytes = 0;
export let hasEnded = false;

/** @type {{ onBand(words: Uint32Array): void, onFrame(words: Uint32Array): void, onEnd(): void }} */
let listener;

/** @param {typeof listener} callbacks */
export function listen(callbacks) {
  listener = callbacks;
}

/** @param {string} reason Empty if it has been told. */
function end(reason) {
  if (!hasEnded) {
    hasEnded = true;
    unsent = [];
    unconfirmed = [];
    listener.onEnd();
  }
  if (reason) {
    console.warn(`glreel: ${reason}. WebGL is lost until the page is loaded again.`);
  }
}

/**
 * @param {ArrayBuffer} reply
 * @returns {Uint32Array<ArrayBuffer> | null} Its body, if it is an answer.
 */
function receive(reply) {
  const { kind, done, words, size } = decodeReply(reply);
  doneBytes = Math.max(doneBytes, done);
  if (unconfirmed.length) {
    unconfirmed = builtin(unconfirmed).filter(({ offset, bytes }) => offset + bytes.length > doneBytes);
  }
  if (kind === Reply.BAND) {
    listener.onBand(words);
  } else if (kind === Reply.FRAME) {
    listener.onFrame(words);
  } else if (kind === Reply.END) {
    end(textOf(bytesAt(words, 0, size)) || 'glreel has finished');
  }
  return kind === Reply.ANSWER ? words : null;
}

function sendToRelay() {
  if (!relay || !(relayIsOpen || mailbox?.isOpen)) {
    return;
  }
  const { postMessage } = builtin(relay);
  for (const message of unsaid) {
    postMessage({ message });
  }
  for (const chunk of unsent) {
    postMessage(chunk, mailbox ? [chunk.bytes.buffer] : []);
  }
  unconfirmed = mailbox ? [] : [...unconfirmed, ...unsent];
  unsaid = [];
  unsent = [];
}

/** @param {Chunk[]} chunks They follow each other. */
function joined(chunks) {
  const { offset } = chunks[0];
  const bytes = new Uint8Array(writtenBytes - offset);
  for (const chunk of chunks) {
    copyInto(bytes, chunk.bytes, chunk.offset - offset);
  }
  return { offset, bytes };
}

function answerByRequest() {
  const pieces = [...piecesOf(joined([...unconfirmed, ...unsent]))];
  unconfirmed = [];
  unsent = [];
  for (const piece of pieces) {
    const wait = piece === pieces[pieces.length - 1] ? Wait.ANSWER : Wait.NOTHING;
    const reply = requestAtOnce(requestAddress, encodeRequest(page, piece, wait));
    if (reply?.byteLength !== 0) {
      return reply;
    }
  }
  return null;
}

/** @returns {boolean} False if the request failed, or the back end has gone. */
function sleepUntilAnswerIsSent() {
  const nothing = { offset: 0, bytes: new Uint8Array() };
  const request = encodeRequest(page, nothing, Wait.ANSWER_SENT, answerCount);
  return requestAtOnce(requestAddress, request)?.byteLength === 0;
}

/**
 * Only failing requests make it give up, and time alone does not: the browser may have been suspended.
 * @param {Mailbox} box
 */
function awaitPiece(box) {
  let spinsUntil = now() + SPIN_MILLISECONDS;
  let givesUpAt = Infinity;
  while (!box.isFull && !box.hasEnded && now() < givesUpAt) {
    if (inWorker) {
      box.sleepWhileEmpty(SLEEP_MILLISECONDS);
    } else if (now() < spinsUntil) {
      box.spinWhileEmpty();
    } else if (sleepUntilAnswerIsSent()) {
      spinsUntil = now() + SPIN_MILLISECONDS;
      givesUpAt = Infinity;
    } else {
      givesUpAt = Math.min(givesUpAt, now() + LAST_WAIT_MILLISECONDS);
    }
  }
  return box.isFull;
}

/** @returns {Uint32Array<ArrayBuffer> | null} Null once the back end has gone. */
function awaitAnswer() {
  const box = mailbox?.isOpen ? mailbox : null;
  answerCount++;
  if (box) {
    sendToRelay();
  }
  const reply = box ? box.take(() => awaitPiece(box)) : answerByRequest();
  if (!reply) {
    end(box?.hasEnded ? '' : NO_PROXY); // The relay's own word on it follows.
  }
  return reply && receive(reply);
}

/** @param {Uint8Array} bytes */
function queue(bytes) {
  builtin(unsent).push({ offset: writtenBytes, bytes });
  writtenBytes += bytes.length;
}

/** Returns when the back end has run all that was flushed. */
export function catchUp() {
  if (!hasEnded) {
    queue(new Uint8Array(encodeRecords([Signal.PING, []])));
    awaitAnswer();
  }
}

/**
 * @param {() => void} write Writes the records, of which one asks for an answer.
 * @returns {Uint32Array<ArrayBuffer> | null} Null once the back end has gone.
 */
export function exchange(write) {
  isAsking = true;
  try {
    write();
    flush();
  } finally {
    isAsking = false;
  }
  return hasEnded ? null : awaitAnswer();
}

/** @param {import('../../src/stream/link.js').ToHub} message From the modules that both shims have. */
function take(message) {
  if (hasEnded) {
    return;
  }
  if (message.type === 'records') {
    queue(new Uint8Array(message.chunk.buffer, 0, message.chunk.size));
  } else if (message.type === 'say') {
    builtin(unsaid).push(message.message);
  } else if (message.type === 'lost') {
    end(message.reason);
  }
  if (!isAsking) {
    (writtenBytes - doneBytes > WINDOW_BYTES ? catchUp : sendToRelay)();
  }
}

let hasGoodbye = false;

/** @param {MessageEvent<import('./relay.js').FromRelay>} event */
function hearRelay({ data }) {
  if (data.type === 'open') {
    relayIsOpen = true;
    sendToRelay();
  } else if (data.type === 'replies') {
    for (const reply of data.replies) {
      hasGoodbye ||= decodeReply(reply).kind === Reply.END;
      receive(reply);
    }
  } else if (!hasGoodbye) {
    end(NO_PROXY);
  }
}

/** @param {import('../../src/stream/link.js').Port} port */
function useRelay(port) {
  relay = port;
  port.onmessage = hearRelay;
  builtin(port).postMessage({ socket: socketAddress(), page, memory: mailbox?.memory });
}

function relayOnThisThread() {
  const { port1, port2 } = new MessageChannel();
  mailbox = null;
  runRelay(port2);
  useRelay(port1);
}

function startRelay() {
  try {
    const worker = new NativeWorker(scriptUrl(shimSource()), { name: RELAY_NAME });
    builtin(worker).addEventListener('error', relayOnThisThread, { once: true });
    mailbox = globalThis.crossOriginIsolated ? new Mailbox() : null;
    useRelay(worker);
  } catch {
    relayOnThisThread();
  }
}

/** @type {any} Stands where the recording's shim has its hub. */
const hub = { postMessage: take };

export function openChannel() {
  if (!relay) {
    requestAddress = builtin(socketAddress()).replace(/^ws/, 'http');
    startRelay();
    connect(hub);
    hub.onmessage({ data: { type: 'ready' } });
  }
}

/** The relay's worker ends with the page, so this holds the page up while that sends the rest. */
export function leaveChannel() {
  flush();
  if (!hasEnded && writtenBytes > doneBytes && relay instanceof NativeWorker) {
    hub.onmessage({ data: { type: 'progress', delivered: doneBytes } });
    awaitDelivery(LAST_MESSAGE_MILLISECONDS);
  }
}

/**
 * A worker starts only while its page's thread is idle, and a page may ask thousands of things in its first
 * script. So this puts a script ahead of that one, which the proxy sends once the relay has connected.
 */
export function holdParser() {
  if (mailbox && script?.nonce && document.readyState === 'loading' && document.contentType === 'text/html') {
    const address = new URL(/** @type {string} */ (proxyAddress));
    address.searchParams.set('glreel-await', `${BigInt(page[1]) << 32n | BigInt(page[0])}`);
    document.write(`<script src="${address.href}" nonce="${script.nonce}"></script>`);
  }
}
