// Turns the events of keyboards, mice, wheels, pens and fingers into entries, and back.
import { findTarget, focusedElement, pathOf } from './targets.js';

const MODIFIERS = ['altKey', 'ctrlKey', 'metaKey', 'shiftKey'];
const POSITION = ['clientX', 'clientY', 'screenX', 'screenY'];
const MOUSE = [...MODIFIERS, ...POSITION, 'button', 'buttons', 'detail', 'movementX', 'movementY'];
const POINTER = ['pointerId', 'pointerType', 'isPrimary', 'pressure', 'width', 'height', 'tiltX', 'tiltY'];
const TOUCH = [...POSITION, 'identifier', 'pageX', 'pageY', 'radiusX', 'radiusY', 'force'];
const CROSSINGS = ['down', 'up', 'move', 'over', 'out', 'enter', 'leave'];

/** By class: its types, and the fields that its constructor takes. */
const CLASSES = {
  KeyboardEvent: {
    types: ['keydown', 'keypress', 'keyup'],
    fields: [...MODIFIERS, 'key', 'code', 'location', 'repeat', 'keyCode', 'charCode', 'which'],
  },
  MouseEvent: { types: [...CROSSINGS.map((name) => `mouse${name}`), 'dblclick'], fields: MOUSE },
  PointerEvent: {
    types: [...[...CROSSINGS, 'cancel'].map((name) => `pointer${name}`), 'click', 'auxclick', 'contextmenu'],
    fields: [...MOUSE, ...POINTER],
  },
  WheelEvent: {
    types: ['wheel'],
    fields: [...MOUSE, 'deltaX', 'deltaY', 'deltaZ', 'deltaMode', 'wheelDeltaX', 'wheelDeltaY'],
  },
  TouchEvent: { types: ['touchstart', 'touchmove', 'touchend', 'touchcancel'], fields: MODIFIERS },
};

/** @type {Map<string, { name: string, fields: string[] }>} By type. */
export const EVENT_CLASSES = new Map(Object.entries(CLASSES).flatMap(([name, { types, fields }]) => {
  return types.map((type) => [type, { name, fields }]);
}));

/**
 * Those of the fields that are not 0, false or empty, as each is by default.
 * @param {any} source
 * @param {string[]} fields
 */
function pick(source, fields) {
  return Object.fromEntries(fields.filter((name) => source[name]).map((name) => [name, source[name]]));
}

/** @param {TouchList | undefined} touches */
function describeTouches(touches) {
  return touches && [...touches].map((touch) => ({ ...pick(touch, TOUCH), target: pathOf(touch.target) }));
}

/** @param {any} event Of one of the classes. */
export function describeEvent(event) {
  return {
    ...pick(event, EVENT_CLASSES.get(event.type)?.fields ?? []),
    relatedTarget: event.relatedTarget ? pathOf(event.relatedTarget) : undefined,
    touches: describeTouches(event.touches),
    changedTouches: describeTouches(event.changedTouches),
  };
}

/**
 * Where the element is gone from this build, the event goes where a player's would.
 * @param {any} described An entry or a touch.
 */
function targetFor({ target, type, changedTouches, ...own }) {
  const { clientX = 0, clientY = 0 } = changedTouches?.[0] ?? own;
  const found = findTarget(target) ??
    (type?.startsWith('key') ? focusedElement() : document.elementFromPoint(clientX, clientY));
  return found ?? document;
}

/**
 * @param {any} view
 * @param {any} entry
 * @param {EventTarget} target
 */
function touchLists(view, entry, target) {
  /** @param {any[]} list */
  const build = (list) => list.map((touch) => {
    return new view.Touch({ identifier: 0, ...pick(touch, TOUCH), target: targetFor(touch) });
  });
  const touches = build(entry.touches);
  const targetTouches = touches.filter((touch) => touch.target === target);
  return { touches, targetTouches, changedTouches: build(entry.changedTouches) };
}

/** @param {import('./log.js').Entry} entry Of one of the classes. */
export function dispatchEntry(entry) {
  const { name = '', fields = [] } = EVENT_CLASSES.get(entry.type) ?? {};
  const target = targetFor(entry);
  const view = (target.ownerDocument ?? target).defaultView ?? target;
  const spreads = !/(enter|leave)$/.test(entry.type);
  return target.dispatchEvent(new view[name](entry.type, {
    ...pick(entry, fields),
    ...(entry.touches && touchLists(view, entry, target)),
    relatedTarget: findTarget(entry.relatedTarget),
    view,
    bubbles: spreads,
    cancelable: spreads,
    composed: spreads,
  }));
}
