// Tells what passes between two frames. A timer that comes late shows that the thread was busy. A thread that
// is free waits for the display until the browser offers an animation frame, and after that the page rests.
import { BUSY, WAITING, addTime, later, now } from '../clock.js';
import { inWorker } from '../settings.js';
import { recording } from '../stream/link.js';

/** A page that has not drawn for a while gets the long period, so that its idle callbacks have their time. */
const PERIOD_MILLISECONDS = { short: 8, long: 50 };
const SHORT_PERIODS = 60;
/** A timer may be this late in a thread that is free. */
const JITTER_MILLISECONDS = 10;

const requestFrame = globalThis.requestAnimationFrame?.bind(globalThis);
/** A deterministic recording, or the page itself, may put another in its place. */
const getHidden = inWorker ? null : Object.getOwnPropertyDescriptor(Document.prototype, 'hidden')?.get;

let lastLook = 0;
let due = 0;
let periodsSinceFrame = 0;
let isWaiting = false;
let wasHidden = false;

/** A hidden tab's timers are held back, and it has no display to wait for. */
function look() {
  const time = now();
  const isHidden = getHidden && Reflect.apply(getHidden, document, []);
  const lateness = time - Math.max(due, lastLook);
  const busy = lateness > JITTER_MILLISECONDS ? lateness : 0;
  if (isHidden || wasHidden) {
    isWaiting = false;
  } else {
    addTime(BUSY, busy);
    addTime(WAITING, isWaiting ? time - lastLook - busy : 0);
  }
  lastLook = time;
  wasHidden = isHidden;
}

function setTimer() {
  const period = periodsSinceFrame++ < SHORT_PERIODS ? PERIOD_MILLISECONDS.short : PERIOD_MILLISECONDS.long;
  due = now() + period;
  later(() => {
    if (recording) {
      look();
      setTimer();
    }
  }, period);
}

function stopWaiting() {
  look();
  isWaiting = false;
}

/** Call at each frame's end. A worker cannot tell when its tab is hidden, so it never counts as waiting. */
export function endFramePace() {
  periodsSinceFrame = 0;
  if (!due) {
    setTimer();
  }
  look();
  if (!isWaiting && !inWorker) {
    isWaiting = true;
    requestFrame(stopWaiting);
  }
}
