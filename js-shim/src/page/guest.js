// In a worker that workers.js started: joins the page's recording, and runs the script that was asked for.
import { builtin, toJson } from '../builtins/methods.js';
import { useIds } from '../calls/ids.js';
import { later, setStartTime } from '../clock.js';
import { deterministic } from '../deterministic.js';
import { settings } from '../settings.js';
import { connect, hasTrace } from '../stream/link.js';
import { intercept } from './patch.js';
import { GUEST_PARAMETER, HANDSHAKE, scriptUrl } from './workers.js';

const PARAMETER = new RegExp(`[?&]${GUEST_PARAMETER}=(\\d+)-(\\d+)-(\\d+)-([01])`);
const LOADED = 'glreel-loaded';

const scope = /** @type {any} */ (globalThis);
const isShared = 'onconnect' in scope;

/** @type {MessageEvent[] | null} Events that wait for a module to load. */
let held = null;

/** @param {MessageEvent} event */
function deliver(event) {
  if (held) {
    builtin(held).push(event);
  } else {
    builtin(scope).dispatchEvent(event);
  }
}

/** @param {MessageEvent} event */
function holdMessage(event) {
  if (held) {
    const { data, ports } = event;
    builtin(event).stopImmediatePropagation();
    deliver(new MessageEvent('message', { data, ports: [...ports] }));
  }
}

/**
 * A module cannot be loaded synchronously, so messages are held until its top-level code has run. It may
 * await one there, so the signal is a second import, which runs even while the first is waiting.
 * @param {string} address
 */
function loadModule(address) {
  held = [];
  scope.addEventListener('message', holdMessage);
  scope.addEventListener(LOADED, () => later(() => {
    const events = held ?? [];
    held = null;
    builtin(events).forEach(deliver);
  }));
  // The page's module may replace these, so the signal takes them first.
  const signal = scriptUrl(`export default dispatchEvent.bind(self, new Event('${LOADED}'))`);
  const last = scriptUrl(`import signal from '${signal}'; signal()`);
  import(scriptUrl(`import '${signal}'; import ${toJson(address)}; import '${last}';`)).catch(reportError);
}

/** @param {string} address What `location` should say. */
function showAddress(address) {
  const url = new URL(address);
  for (const part of /** @type {const} */ (['href', 'pathname', 'search', 'hash'])) {
    intercept(scope.WorkerLocation.prototype, part, 'get', () => url[part]);
  }
  intercept(scope.WorkerLocation.prototype, 'toString', 'value', () => url.href);
}

/** @param {MessageEvent} event The worker's first message. */
function takeHandshake(event) {
  if (event.data === HANDSHAKE) {
    builtin(event).stopImmediatePropagation();
    connect(event.ports[0]);
  }
}

let hasJoined = false;

/**
 * A shared worker joins the first page that connects. The script gets a port that the shim never used.
 * @param {MessageEvent} event
 */
function takeConnection(event) {
  if (!event.isTrusted) {
    return;
  }
  builtin(event).stopImmediatePropagation();
  event.ports[0].onmessage = ({ data: startTime, ports: [hub, port] }) => {
    if (!hasJoined) {
      hasJoined = true;
      setStartTime(startTime);
      connect(hub);
    } else if (hasTrace) {
      const reason = "a shared worker's context belongs to the trace of the page that started it";
      builtin(hub).postMessage({ type: 'unrecorded', reason });
    }
    deliver(new MessageEvent('connect', { data: '', ports: [port], source: port }));
  };
}

/** Whether the shim of a page or a worker started this worker. */
export function isGuest() {
  const [first, limit, startTime, isModule] = PARAMETER.exec(location.search)?.slice(1).map(Number) ?? [];
  if (first !== undefined) {
    settings.guest = { ids: [first, limit], startTime, isModule: Boolean(isModule) };
  }
  return settings.guest !== undefined;
}

export function joinPage() {
  const { ids, startTime, isModule, address } = /** @type {import('./workers.js').Guest} */ (settings.guest);
  useIds(...ids);
  if (isShared) {
    scope.addEventListener('connect', takeConnection);
  } else {
    setStartTime(startTime);
    scope.addEventListener('message', takeHandshake, { once: true, capture: true });
  }
  showAddress(address ?? location.href.replace(PARAMETER, ''));
  const startAnswering = isShared ? undefined : deterministic()?.enterWorker();
  if (startAnswering && isModule && !address) {
    scope.addEventListener(LOADED, () => later(() => later(startAnswering)));
  } else if (startAnswering) {
    later(startAnswering);
  }
  if (address) {
    return; // The page's script follows the shim in this copy.
  }
  if (isModule) {
    loadModule(location.href);
  } else {
    scope.importScripts(location.href);
  }
}
