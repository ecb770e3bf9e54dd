// Messages that a page sends to itself, as many libraries do to get a task at once.
import { intercept, interceptConstructor } from '../shim.js';
import { nameUnrepeatable } from '../unrepeatable.js';
import { enqueue, replaceHop, withhold } from './queue.js';

const HOP = 'glreel-hop';

const { addEventListener } = EventTarget.prototype;
const postToSelf = globalThis.postMessage.bind(globalThis);
/** @type {((value: unknown) => void)[]} */
const hops = [];

/** @param {any} event */
function takeMessage(event) {
  if (event.isTrusted && event.source === globalThis && event.data === HOP) {
    event.stopImmediatePropagation();
    hops.shift()?.(undefined);
  } else if (event.isTrusted) {
    if (event.origin !== globalThis.origin) {
      nameUnrepeatable('a message from a page on another origin');
    }
    enqueue(withhold(event));
  }
}

/** It goes the way of the page's own messages, so those that were sent before it have come when it does. */
function hopThroughWindow() {
  return new Promise((resolve) => {
    hops.push(resolve);
    // `document.open` removes a window's listeners.
    addEventListener.call(globalThis, 'message', takeMessage, true);
    postToSelf(HOP, '*');
  });
}

if (globalThis.document) {
  replaceHop(hopThroughWindow);
}

/** @param {any} scope */
export function orderWindowMessages(scope) {
  addEventListener.call(scope, 'message', takeMessage, true);
}

/** @type {WeakMap<MessagePort, MessagePort>} The other end of each open channel that the page made. */
const peers = new WeakMap();
/** @type {WeakSet<MessagePort>} */
const started = new WeakSet();

/**
 * The objects that a call of `postMessage` moves.
 * @param {any} options Its second argument.
 * @returns {any[]}
 */
export function transferList(options) {
  return [...(options?.[Symbol.iterator] ? options : options?.transfer ?? [])];
}

/** @param {any} scope */
export function orderChannels(scope) {
  const { prototype } = scope.MessagePort;
  interceptConstructor(scope, 'MessageChannel', (args, construct) => {
    const channel = construct(args);
    peers.set(channel.port1, channel.port2).set(channel.port2, channel.port1);
    return channel;
  });
  intercept(prototype, 'start', 'value', (port, _, proceed) => started.add(port) && proceed());
  intercept(prototype, 'close', 'value', (port, _, proceed) => {
    peers.delete(port);
    proceed();
  });
  intercept(prototype, 'postMessage', 'value', (port, [message, options], proceed) => {
    const peer = peers.get(port);
    // An end that nobody listens to here may be on its way to a worker.
    if (!peer || !peers.has(peer) || !(peer.onmessage || started.has(peer))) {
      return proceed();
    }
    const transfer = transferList(options);
    const ports = transfer.filter((moved) => moved instanceof scope.MessagePort);
    const copy = scope.structuredClone({ data: message, ports }, { transfer });
    enqueue(() => peer.dispatchEvent(new scope.MessageEvent('message', copy)));
  });
}
