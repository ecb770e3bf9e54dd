// The page's time, in whole microseconds, and everything through which a page can read it.
import { intercept, interceptConstructor } from '../shim.js';

export const STEP = 16667;

const TIME_ORIGIN = Date.UTC(2024, 0, 1, 12);
/** A page may wait for the clock in a loop. So after this many readings at one time, each moves it on. */
const FREE_READINGS = 1000;

/** The time of the task that is running. Not 0, which pages take for "never". */
export let moment = STEP;
/** The tasks that have run at that time. */
export let turn = 0;

/** What the page was last told, which such a loop puts ahead of `moment`. */
let shown = moment;
let readings = 0;

/** @param {number} time */
export function moveClockTo(time) {
  if (time > moment) {
    moment = time;
    shown = Math.max(shown, time);
    turn = 0;
    readings = 0;
  }
}

export function countTurn() {
  turn++;
}

export function pageTime() {
  return shown;
}

export function readMilliseconds() {
  if (++readings > FREE_READINGS) {
    shown++;
  }
  return shown / 1000;
}

function readDate() {
  return TIME_ORIGIN + Math.floor(readMilliseconds());
}

/** @param {any} scope */
function replaceDates(scope) {
  const { Date: NativeDate, Temporal } = scope;
  intercept(NativeDate, 'now', 'value', readDate);
  // Called without `new`, it gives the time as text.
  scope.Date = new Proxy(NativeDate, { apply: () => `${new NativeDate(readDate())}` });
  interceptConstructor(scope, 'Date', (args, construct) => construct(args.length ? args : [readDate()]));
  intercept(Temporal?.Now, 'instant', 'value', () => Temporal.Instant.fromEpochMilliseconds(readDate()));
}

/** @type {WeakMap<Event, number>} */
const eventTimes = new WeakMap();

/** @param {any} scope */
export function replaceClocks(scope) {
  replaceDates(scope);
  intercept(scope.Performance.prototype, 'now', 'value', readMilliseconds);
  intercept(scope.Performance.prototype, 'timeOrigin', 'get', () => TIME_ORIGIN);
  intercept(scope.AnimationTimeline?.prototype, 'currentTime', 'get', readMilliseconds);
  intercept(scope.Event.prototype, 'timeStamp', 'get', (event) => {
    if (!eventTimes.has(event)) {
      eventTimes.set(event, shown / 1000);
    }
    return eventTimes.get(event);
  });
}
