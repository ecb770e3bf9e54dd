// Gets the shim into the page's workers. There it is a guest: it writes records like the page does, and
// sends them to the page's hub through a port that arrives as the worker's first message.
import { WORKER_SLOTS, useWorkerIds } from '../calls/ids.js';
import { getStartTime, setStartTime } from '../contexts/frames.js';
import { scriptAddress, settings, shimSource } from '../settings.js';
import { connect, post, recording } from '../stream/link.js';
import { intercept, interceptConstructor } from './patch.js';

const PARAMETER = /[?&]glreel-worker=([\w.-]+)/;
const LOADED = 'glreel-loaded';

let nextSlot = 0;

/** @param {string} source */
export function scriptUrl(source) {
  return URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
}

/**
 * A copy of a `blob:` script with the shim in front. It is read at once, because pages often revoke the
 * address as soon as the worker is made.
 * @param {URL} url
 * @param {string} guest
 */
function prefixedCopy(url, guest) {
  const request = new XMLHttpRequest();
  request.open('GET', url, false);
  request.send();
  const source = request.responseText;
  if (!/getContext|import/.test(source) || source.startsWith('#!')) {
    return null;
  }
  const isStrict = /^(\s|\/\/.*\n|\/\*([^*]|\*(?!\/))*\*\/)*['"]use strict['"]/.test(source);
  return scriptUrl(`${isStrict ? '"use strict";' : ''}${shimSource({ guest })}${source}`);
}

/**
 * The address to start a worker from so that the shim runs in it; null if there is none.
 * @param {URL} url
 * @param {string} guest
 */
function loaderAddress(url, guest) {
  if (url.protocol === 'blob:') {
    return prefixedCopy(url, guest);
  }
  if (!settings.workerLoader || url.origin !== new URL(scriptAddress).origin) {
    return null;
  }
  url.search += `${url.search ? '&' : '?'}glreel-worker=${guest}`;
  return url.href;
}

/** @param {Window & typeof globalThis} scope */
export function watchWorkers(scope) {
  interceptConstructor(scope, 'Worker', (args, construct) => {
    let worker;
    try {
      const guest = [nextSlot, Math.floor(getStartTime()), args[1]?.type ?? 'classic'].join('-');
      const isPossible = recording && args.length && nextSlot < WORKER_SLOTS;
      const address = isPossible && loaderAddress(new URL(args[0], scope.document.baseURI), guest);
      worker = address && construct([address, ...args.slice(1)]);
    } catch {
      // The page gets its worker, or its exception, from the plain construction below.
    }
    if (!worker) {
      return construct(args);
    }
    nextSlot++;
    const { port1, port2 } = new MessageChannel();
    post({ type: 'join', port: port1 }, [port1]);
    worker.postMessage('glreel', [port2]);
    return worker;
  });
}

/**
 * A module cannot be loaded synchronously, so messages are held until its top-level code has run. It may
 * await one there, so the signal is a second import, which runs even while the first is waiting.
 * @param {string} address
 */
function loadModule(address) {
  /** @type {MessageEvent[]} */
  const held = [];
  /** @param {MessageEvent} event */
  const hold = (event) => {
    event.stopImmediatePropagation();
    held.push(event);
  };
  const release = () => {
    removeEventListener('message', hold);
    for (const { data, ports } of held.splice(0)) {
      dispatchEvent(new MessageEvent('message', { data, ports: [...ports] }));
    }
  };
  addEventListener('message', hold);
  addEventListener(LOADED, () => setTimeout(release));
  const signal = scriptUrl(`dispatchEvent(new Event('${LOADED}'))`);
  import(scriptUrl(`import ${JSON.stringify(address)}; import '${signal}';`)).catch(reportError);
}

/**
 * Runs the script that the page asked for, in a worker that was started from a loader's address.
 * @param {boolean} isModule
 */
function loadRealScript(isModule) {
  const scope = /** @type {any} */ (self);
  /** @type {Parameters<typeof intercept>[3]} */
  const withoutParameter = (_, __, proceed) => proceed().replace(PARAMETER, '');
  intercept(scope.WorkerLocation.prototype, 'href', 'get', withoutParameter);
  intercept(scope.WorkerLocation.prototype, 'search', 'get', withoutParameter);
  intercept(scope.WorkerLocation.prototype, 'toString', 'value', withoutParameter);
  if (isModule) {
    loadModule(location.href);
  } else {
    scope.importScripts(location.href);
  }
}

/** Whether this worker was started by the page's shim. */
export function isGuest() {
  settings.guest ??= PARAMETER.exec(location.search)?.[1];
  return settings.guest !== undefined;
}

export function joinPage() {
  const [slot, startTime, type] = String(settings.guest).split('-');
  useWorkerIds(Number(slot));
  setStartTime(Number(startTime));
  // A worker that this one starts from its own blob runs the same text, but gets no port.
  addEventListener('message', (event) => {
    if (event.data === 'glreel') {
      event.stopImmediatePropagation();
      connect(event.ports[0]);
    }
  }, { once: true });
  if (PARAMETER.test(location.search)) {
    loadRealScript(type === 'module');
  }
}
