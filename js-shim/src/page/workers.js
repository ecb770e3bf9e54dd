// Gets the shim into the workers that a page or a worker starts, ahead of their own scripts. There it is a
// guest (guest.js), which sends its records through a port that arrives as the worker's first message.
import { builtin, toJson } from '../builtins/methods.js';
import { SHARED_WORKER_SLOTS, lendIds, sharedWorkerIds } from '../calls/ids.js';
import { getStartTime } from '../clock.js';
import { inWorker, settings, shimSource } from '../settings.js';
import { post, recording, warnUser } from '../stream/link.js';
import { intercept, interceptConstructor } from './patch.js';

/**
 * @typedef {object} Guest What a worker must know before its first message.
 * @property {[first: number, limit: number]} ids
 * @property {number} startTime 0 in a shared worker, whose address must be the same for every page.
 * @property {boolean} isModule
 * @property {string} [address] That the page asked for, when the worker runs a copy.
 */

export const GUEST_PARAMETER = 'glreel-worker';
export const HANDSHAKE = 'glreel';

const STRICT_SCRIPT = /^(\s|\/\/.*\n|\/\*([^*]|\*(?!\/))*\*\/)*['"]use strict['"]/;

/** @type {Map<number, { name: string, address: string }>} By slot. One address is one worker. */
const sharedWorkers = new Map();
/** @type {WeakMap<SharedWorker, MessagePort>} The browser's own port carries the handshake. */
const pagePorts = new WeakMap();
let hasWarned = false;

/** @param {string} source */
export function scriptUrl(source) {
  return URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
}

/** @param {string} source */
function dataUrl(source) {
  return `data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`;
}

/**
 * A copy of a `blob:` or `data:` script with the shim in front, on the same line. It is read at once, because
 * pages often revoke the address as soon as the worker is made.
 * @param {URL} url
 * @param {Guest} guest
 */
function prefixedCopy(url, guest) {
  const request = new XMLHttpRequest();
  request.open('GET', url.href, false);
  request.send();
  const text = request.responseText;
  const source = builtin(text).startsWith('#!') ? `//${text}` : text;
  const urlOf = url.protocol === 'blob:' ? scriptUrl : dataUrl;
  const shim = shimSource({ guest: { ...guest, address: url.href } });
  if (guest.isModule) {
    // Imports run before all else, so the shim must be the first of them.
    return urlOf(`import ${toJson(urlOf(shim))};${source}`);
  }
  return urlOf(`${builtin(STRICT_SCRIPT).exec(source) ? '"use strict";' : ''}${shim}${source}`);
}

/**
 * The address to start a worker from so that the shim runs in it; null if there is none.
 * @param {URL} url
 * @param {Guest} guest
 */
function loaderAddress(url, guest) {
  if (url.protocol === 'blob:' || url.protocol === 'data:') {
    return prefixedCopy(url, guest);
  }
  if (!settings.workerLoader || url.origin !== new URL(settings.scriptAddress).origin) {
    return null;
  }
  const { ids: [first, limit], startTime, isModule } = guest;
  url.search += `${url.search ? '&' : '?'}${GUEST_PARAMETER}=${first}-${limit}-${startTime}-${+isModule}`;
  return url.href;
}

/**
 * @param {URL} url
 * @param {any} options
 */
function dedicatedAddress(url, options) {
  const startTime = Math.floor(getStartTime());
  return loaderAddress(url, { ids: lendIds(), startTime, isModule: options?.type === 'module' });
}

/**
 * @param {URL} url
 * @param {any} options Or the worker's name.
 */
function sharedAddress(url, options) {
  const name = `${url.href} ${(typeof options === 'object' ? options?.name : options) ?? ''}`;
  let slot = 0;
  for (const byte of new TextEncoder().encode(name)) {
    slot = (slot * 31 + byte) % SHARED_WORKER_SLOTS;
  }
  while (sharedWorkers.has(slot) && sharedWorkers.get(slot)?.name !== name) {
    slot++;
  }
  const guest = { ids: sharedWorkerIds(slot), startTime: 0, isModule: options?.type === 'module' };
  const address = sharedWorkers.get(slot)?.address ?? loaderAddress(url, guest);
  if (address) {
    sharedWorkers.set(slot, { name, address });
  }
  return address;
}

/** A new port whose other end is the hub. */
function hubPort() {
  const { port1, port2 } = new MessageChannel();
  post({ type: 'join', port: port1 }, [port1]);
  return port2;
}

/** @param {Worker} worker */
function greetDedicated(worker) {
  builtin(worker).postMessage(HANDSHAKE, [hubPort()]);
}

/** @param {SharedWorker} worker */
function greetShared(worker) {
  const { port1, port2 } = new MessageChannel();
  builtin(worker.port).postMessage(getStartTime(), [hubPort(), port2]);
  pagePorts.set(worker, port1);
}

/**
 * @param {any} scope
 * @param {'Worker' | 'SharedWorker'} kind
 * @param {(url: URL, options: any) => string | null} addressOf
 * @param {(worker: any) => void} greet
 */
function watchKind(scope, kind, addressOf, greet) {
  interceptConstructor(scope, kind, (args, construct) => {
    const [asked, options] = args;
    // After the recording a shared worker must keep its address, and a loader can start only other loaders.
    const isWanted = args.length && (recording || inWorker || kind === 'SharedWorker');
    let worker;
    try {
      const base = scope.document?.baseURI ?? scope.location.href;
      const address = isWanted && addressOf(new URL(asked, base), options);
      worker = address && construct([address, options]);
    } catch {
      // The page gets its worker, or its exception, from the plain construction below.
    }
    if (worker) {
      greet(worker);
      return worker;
    }
    worker = construct(args);
    if (recording && !hasWarned) {
      hasWarned = true;
      warnUser('a worker could not be given the shim, so it is recorded only if it loads glreel.js itself');
    }
    return worker;
  });
}

/** @param {typeof globalThis} scope */
export function watchWorkers(scope) {
  watchKind(scope, 'Worker', dedicatedAddress, greetDedicated);
  watchKind(scope, 'SharedWorker', sharedAddress, greetShared);
  intercept(scope.SharedWorker?.prototype, 'port', 'get', (worker, _, proceed) => {
    return pagePorts.get(worker) ?? proceed();
  });
}
