// Notes the player's input as it passes. The page gets the browser's own events, so that playing feels as
// it always does. While input is played, or nobody is there, they are kept from the page instead.
import { listenFirst } from '../loading/queue.js';
import { nameUnrepeatable } from '../unrepeatable.js';
import { devices } from './devices.js';
import { EVENT_CLASSES, describeEvent } from './events.js';
import { logEntry } from './log.js';
import { checkWindow } from './play.js';
import { isSecret } from './secrets.js';
import { lockedElement, pathOf, targetOf } from './targets.js';

/** The page hears of these from this script, or not at all. */
const HIDDEN_EVENTS = ['visibilitychange', 'gamepadconnected', 'gamepaddisconnected'];
/** The page's own calls cause these too, so they always reach it. */
const SHARED_EVENTS = ['focusin', 'beforeinput', 'input', 'change', 'scroll'];
const TYPING = /^(insert(Text|LineBreak|Paragraph)|deleteContent(Back|For)ward)$/;

const reallyHasFocus = globalThis.document?.hasFocus.bind(document);

/** @type {Element | null | undefined} A click on a label makes another on its control, in a replay too. */
let labelledControl;

function describeWindow() {
  const { innerWidth: width, innerHeight: height, devicePixelRatio: pixelRatio } = window;
  return { type: 'window', width, height, pixelRatio, touchPoints: navigator.maxTouchPoints };
}

/** @type {Record<string, (event: any, target: any) => object | false>} By type. False leaves it out. */
const DESCRIBERS = {
  click(event, target) {
    const isEcho = target === labelledControl;
    const control = target.closest?.('label')?.control;
    labelledControl = control === target || event.defaultPrevented ? null : control;
    return !isEcho && describeEvent(event);
  },
  focusin: () => ({}),
  beforeinput: ({ inputType, data }, { selectionStart, selectionEnd }) => {
    return TYPING.test(inputType) && { inputType, data, selectionStart, selectionEnd };
  },
  input: (_, { type, value }) => /^(range|color|select-one)$/.test(type) && { value },
  change: (event, target) => DESCRIBERS.input(event, target),
  scroll(_, target) {
    const { scrollLeft, scrollTop } = target.scrollingElement ?? target;
    return { scrollLeft, scrollTop };
  },
  pointerlockchange(_, owner) {
    const element = lockedElement(owner);
    return { locked: element && pathOf(element) };
  },
};

/** @param {any} event */
function noteEvent(event) {
  const { type } = event;
  if (!devices.isLive) {
    if (!SHARED_EVENTS.includes(type)) {
      event.stopImmediatePropagation();
    }
    return;
  }
  const target = targetOf(event);
  const fields = !isSecret(event, target) && (DESCRIBERS[type] ?? describeEvent)(event, target);
  if (fields) {
    logEntry({ type, target: pathOf(target), ...fields });
  }
}

/** @param {Event} event A change of size or of focus. */
function noteWindowEvent(event) {
  if (event.target !== window) {
    return;
  }
  if (!devices.isLive) {
    event.stopImmediatePropagation();
  } else if (event.type === 'resize') {
    logEntry(describeWindow());
  } else {
    // A window that loses the focus to one of its frames still has it.
    devices.hasFocus = reallyHasFocus();
    logEntry({ type: event.type, hasFocus: devices.hasFocus });
  }
}

function nameSavedData() {
  try {
    if (localStorage.length > 0) {
      nameUnrepeatable('what the page saved in this browser before (localStorage); play in a private window');
    }
  } catch {
    // This page may have no storage.
  }
}

/** @param {any} scope */
export function listenToPlayer(scope) {
  listenFirst(scope, [...new Set([...EVENT_CLASSES.keys(), ...Object.keys(DESCRIBERS)])], noteEvent);
  listenFirst(scope, HIDDEN_EVENTS, (event) => event.stopImmediatePropagation());
  if (scope === globalThis) {
    listenFirst(scope, ['resize', 'focus', 'blur'], noteWindowEvent);
    checkWindow();
    if (devices.isLive) {
      logEntry(describeWindow());
      nameSavedData();
    }
  }
}
