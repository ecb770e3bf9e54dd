// What a page can ask about its player: gamepads, the pointer's lock, the focus and the screen.
import { intercept, playedEntries, shim } from '../shim.js';
import { pageTime } from '../time/clock.js';
import { logEntry } from './log.js';

const GAMEPAD_SLOTS = 4;

const realGamepads = globalThis.document && navigator.getGamepads?.bind(navigator);

/** What the page is told. It changes only with an entry. */
export const devices = {
  /** Whether the browser's input is the page's. Otherwise it is played, or there is none. */
  isLive: !shim.settings.unattended && !playedEntries.length,
  hasFocus: true,
  /** @type {number | undefined} The player's, where input is played. */
  pixelRatio: playedEntries[0]?.pixelRatio,
  /** @type {Element | null} Of played input. */
  lockedElement: null,
  /** @type {any[]} */
  gamepads: [],
};

/** @type {(() => void)[]} */
const lockRequests = [];
let lastGamepads = '[]';

/** @param {Element | null} element */
export function setLockedElement(element) {
  devices.lockedElement = element;
  if (element) {
    lockRequests.splice(0).forEach((resolve) => resolve());
  }
}

/** @param {any[]} pads As in an entry. */
export function setGamepads(pads) {
  const before = devices.gamepads;
  devices.gamepads = Array.from({ length: GAMEPAD_SLOTS }, (_, index) => {
    const pad = pads.find((each) => each.index === index);
    return pad ? { ...pad, connected: true, timestamp: pageTime() / 1000 } : null;
  });
  devices.gamepads.forEach((pad, index) => {
    if (Boolean(pad) !== Boolean(before[index])) {
      const event = new Event(pad ? 'gamepadconnected' : 'gamepaddisconnected');
      dispatchEvent(Object.assign(event, { gamepad: pad ?? { ...before[index], connected: false } }));
    }
  });
}

function readGamepads() {
  try {
    return [...realGamepads()].flatMap((pad) => pad ?? []).map(({ index, id, mapping, axes, buttons }) => {
      const states = buttons.map(({ pressed, touched, value }) => ({ pressed, touched, value }));
      return { index, id, mapping, axes: [...axes], buttons: states };
    });
  } catch {
    return []; // The browser has none for this page.
  }
}

/** Once a step. */
export function pollGamepads() {
  const pads = devices.isLive ? readGamepads() : [];
  if (devices.isLive && JSON.stringify(pads) !== lastGamepads) {
    lastGamepads = JSON.stringify(pads);
    logEntry({ type: 'gamepads', pads });
    setGamepads(pads);
  }
}

/** @param {any} scope */
function replacePointerLock(scope) {
  for (const { prototype } of [scope.Document, scope.ShadowRoot]) {
    intercept(prototype, 'pointerLockElement', 'get', (tree, _, proceed) => {
      /** @type {any} */
      let element = devices.lockedElement;
      while (element && element.getRootNode() !== tree) {
        element = element.getRootNode().host;
      }
      return devices.isLive ? proceed() : element ?? null;
    });
  }
  intercept(scope.Element.prototype, 'requestPointerLock', 'value', (_, __, proceed) => {
    return devices.isLive ? proceed() : new Promise((resolve) => lockRequests.push(() => resolve(undefined)));
  });
}

/** The browser refuses to capture a pointer that it has not seen. Played events have their targets anyway. */
function replacePointerCapture(/** @type {any} */ { Element: { prototype } }) {
  /** @type {Map<number, Element>} By the pointer's id. */
  const captors = new Map();
  /** @type {Record<string, (element: Element, id: number) => unknown>} */
  const played = {
    setPointerCapture: (element, id) => void captors.set(id, element),
    releasePointerCapture: (_, id) => void captors.delete(id),
    hasPointerCapture: (element, id) => captors.get(id) === element,
  };
  for (const [name, method] of Object.entries(played)) {
    intercept(prototype, name, 'value', (element, [id], proceed) => {
      return devices.isLive ? proceed() : method(element, id);
    });
  }
}

/** A headless window cannot have every size at a ratio like 1.25, so it keeps its own ratio. */
function replacePixelRatio(/** @type {any} */ scope) {
  const realRatio = scope.devicePixelRatio;
  intercept(scope, 'devicePixelRatio', 'get', (_, __, proceed) => devices.pixelRatio ?? proceed());
  intercept(scope.ResizeObserverEntry.prototype, 'devicePixelContentBoxSize', 'get', (_, __, proceed) => {
    /** @param {number} size */
    const scaled = (size) => Math.round(size * (devices.pixelRatio ?? realRatio) / realRatio);
    const [{ inlineSize, blockSize }] = proceed();
    return [{ inlineSize: scaled(inlineSize), blockSize: scaled(blockSize) }];
  });
}

/** @param {any} scope */
export function replaceDevices(scope) {
  replacePixelRatio(scope);
  replacePointerLock(scope);
  replacePointerCapture(scope);
  intercept(scope.Navigator.prototype, 'getGamepads', 'value', () => {
    return Array.from({ length: GAMEPAD_SLOTS }, (_, index) => devices.gamepads[index] ?? null);
  });
  intercept(scope.Navigator.prototype, 'maxTouchPoints', 'get', (_, __, proceed) => {
    return playedEntries[0]?.touchPoints ?? proceed();
  });
  intercept(scope.PointerEvent.prototype, 'getCoalescedEvents', 'value', (event) => [event]);
  intercept(scope.PointerEvent.prototype, 'getPredictedEvents', 'value', () => []);
  intercept(scope.Document.prototype, 'hasFocus', 'value', () => devices.hasFocus);
  // No time passes for a page while it is hidden.
  intercept(scope.Document.prototype, 'hidden', 'get', () => false);
  intercept(scope.Document.prototype, 'visibilityState', 'get', () => 'visible');
}
