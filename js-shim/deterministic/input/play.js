// Plays the entries of an earlier trace, each at its place, and writes them into the new one.
import { nap } from '../loading/queue.js';
import { playedEntries as entries, realTime, shim } from '../shim.js';
import { nameUnrepeatable } from '../unrepeatable.js';
import { devices, setGamepads, setLockedElement } from './devices.js';
import { EVENT_CLASSES, dispatchEntry } from './events.js';
import { logEntry, place } from './log.js';
import { findTarget } from './targets.js';

/** @typedef {import('./log.js').Entry} Entry */

/** Between two events, the page's promises get this many rounds. */
const PROMISE_ROUNDS = 16;
const RESIZE_MILLISECONDS = { poll: 5, most: 5000 };

/** @type {Record<string, string>} By input type. */
const EDITING_COMMANDS = {
  insertText: 'insertText',
  insertLineBreak: 'insertLineBreak',
  insertParagraph: 'insertParagraph',
  deleteContentBackward: 'delete',
  deleteContentForward: 'forwardDelete',
};

let nextIndex = 1;
let canResize = Boolean(shim.settings.unattended);

/**
 * @param {Entry} entry
 * @param {any} control
 */
function setValue({ type, value }, control) {
  // Frameworks put a setter of their own on the element, and ignore a change that went through it.
  Reflect.set(Object.getPrototypeOf(control), 'value', value, control);
  control.dispatchEvent(new Event(type, { bubbles: true }));
}

/** @param {Entry} entry */
function setFocus({ type, hasFocus }) {
  devices.hasFocus = hasFocus;
  dispatchEvent(new FocusEvent(type));
}

/** @type {Record<string, (entry: Entry, target: any) => void>} By type, for what is not just an event. */
const PLAYERS = {
  window({ pixelRatio }) {
    devices.pixelRatio = pixelRatio;
    dispatchEvent(new Event('resize'));
  },
  focus: setFocus,
  blur: setFocus,
  gamepads: ({ pads }) => setGamepads(pads),
  focusin: (_, element) => element.focus({ preventScroll: true }),
  input: setValue,
  change: setValue,
  beforeinput({ inputType, data, selectionStart, selectionEnd }, field) {
    if (typeof selectionStart === 'number') {
      field.setSelectionRange(selectionStart, selectionEnd);
    }
    field.ownerDocument.execCommand(EDITING_COMMANDS[inputType], false, data);
  },
  scroll({ scrollLeft: left, scrollTop: top }, target) {
    (target.scrollingElement ?? target).scrollTo({ left, top, behavior: 'instant' });
  },
  pointerlockchange({ type, locked }, owner) {
    setLockedElement(findTarget(locked));
    owner.dispatchEvent(new Event(type, { bubbles: true }));
  },
};

/** @param {Entry} entry */
function isDue({ time, early, turn }) {
  const now = place();
  if (Boolean(early) !== Boolean(now.early)) {
    return Boolean(early);
  }
  const isTurn = now.turn === undefined ? turn === undefined : turn !== undefined && turn <= now.turn;
  return time < now.time || (time === now.time && isTurn);
}

export function takeDueEntries() {
  const first = nextIndex;
  while (nextIndex < entries.length && isDue(entries[nextIndex])) {
    nextIndex++;
  }
  return entries.slice(first, nextIndex);
}

/** @returns {Entry | undefined} */
export function nextEntry() {
  return entries[nextIndex];
}

/** @param {Entry} entry */
function hasSize({ width, height }) {
  return window.innerWidth === width && window.innerHeight === height;
}

/** @param {Entry} entry */
function nameOtherSize({ width, height }) {
  const own = `${window.innerWidth}x${window.innerHeight}`;
  nameUnrepeatable(`the window, which is ${own} where the player's was ${width}x${height}`);
}

/** Call before the page's scripts run. */
export function checkWindow() {
  const [first] = entries;
  if (first) {
    logEntry(first);
    if (!hasSize(first)) {
      nameOtherSize(first);
    }
  }
}

/** @param {Entry[]} due The window gets the size that they leave it with. */
export async function prepareWindow(due) {
  const wanted = due.filter(({ type }) => type === 'window').pop();
  if (!wanted || hasSize(wanted)) {
    return;
  }
  const deadline = realTime() + RESIZE_MILLISECONDS.most;
  if (canResize) {
    resizeBy(wanted.width - window.innerWidth, wanted.height - window.innerHeight);
  }
  while (canResize && !hasSize(wanted)) {
    await nap(RESIZE_MILLISECONDS.poll);
    canResize = realTime() < deadline;
  }
  if (!hasSize(wanted)) {
    nameOtherSize(wanted);
  }
}

/** @param {Entry} entry */
function play(entry) {
  logEntry(entry);
  try {
    if (EVENT_CLASSES.has(entry.type)) {
      dispatchEntry(entry);
    } else {
      PLAYERS[entry.type](entry, findTarget(entry.target));
    }
  } catch {
    nameUnrepeatable(`an input of the type "${entry.type}", which this page or browser cannot take`);
  }
}

/** @param {Entry[]} due They are played in one task, so that the browser shows nothing in between. */
export async function playEntries(due) {
  for (const entry of due) {
    play(entry);
    for (let round = 0; round < PROMISE_ROUNDS; round++) {
      await null;
    }
  }
  // Someone who has watched it to the end can play on.
  devices.isLive ||= !shim.settings.unattended && !nextEntry();
}
