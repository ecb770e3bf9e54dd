// The loop that runs a page. A step is: all that is loading, the timers that are due, input, and then the
// animation callbacks. Between any two tasks, the loop waits for whatever would otherwise be a race.
import { pollGamepads } from '../input/devices.js';
import { noteFrames, setAwaitingFrame, writeEntries } from '../input/log.js';
import { nextEntry, playEntries, prepareWindow, takeDueEntries } from '../input/play.js';
import { nap, queueIsEmpty, runNextInQueue, settle } from '../loading/queue.js';
import { shim } from '../shim.js';
import { STEP, countTurn, moment, moveClockTo, pageTime } from './clock.js';
import { observersWait, reportObservations } from './observers.js';
import { hasCallbacks, leaveTimers, nextTimer, waitingAnimationCallbacks } from './timers.js';

/** A page that answers each message with another must still get its next frame. */
const MAX_QUEUED_TASKS = 1000;
/** After so many steps with no frame and no input to come, hurrying only heats the machine. */
const MAX_HURRIED_STEPS = 600;
/** A display of 60 Hz is never made to wait for its own jitter. */
const PACE_SLACK_MILLISECONDS = 4;
const IDLE_MILLISECONDS = 20;

const requestRealFrame = globalThis.requestAnimationFrame?.bind(globalThis);

let stepTime = moment + STEP;
let queuedTasks = 0;
let stepsWithoutFrame = 0;
let realStepTime = 0;

/** @param {number} realTime */
function isTimeForStep(realTime) {
  const expectsFrame = stepsWithoutFrame < MAX_HURRIED_STEPS || nextEntry();
  const hurries = shim.settings.unattended && shim.isRecording() && expectsFrame;
  if (!hurries && !shim.hasDrawn() && realTime < realStepTime - PACE_SLACK_MILLISECONDS) {
    return false;
  }
  realStepTime = hurries ? realTime : Math.max(realStepTime + STEP / 1000, realTime);
  return true;
}

/**
 * Runs the animation callbacks in the browser's next frame, unless it is too early. Each has a callback of
 * the browser's to itself, so that promises settle between them as usual.
 * @param {((time: number) => void)[]} callbacks
 * @param {import('../input/log.js').Entry[]} entries
 * @returns {Promise<boolean>}
 */
function offerFrame(callbacks, entries) {
  return new Promise((resolve) => {
    let isTaken = false;
    requestRealFrame(async (realTime) => {
      isTaken = isTimeForStep(realTime);
      if (isTaken) {
        pollGamepads();
        await playEntries(entries);
        setAwaitingFrame(false);
        writeEntries();
        countTurn();
      }
      resolve(isTaken);
    });
    callbacks.forEach((callback) => requestRealFrame(() => isTaken && callback(moment / 1000)));
  });
}

async function finishStep() {
  const frames = shim.frameCount();
  moveClockTo(stepTime);
  setAwaitingFrame(true);
  const callbacks = waitingAnimationCallbacks();
  const entries = takeDueEntries();
  await prepareWindow(entries);
  while (!(await offerFrame(callbacks, entries))) {
    // The display is quicker than the steps.
  }
  await settle();
  reportObservations();
  stepTime = (Math.floor(pageTime() / STEP) + 1) * STEP;
  stepsWithoutFrame = shim.frameCount() > frames ? 0 : stepsWithoutFrame + 1;
  queuedTasks = 0;
}

/** A page that has yet to draw, and has asked for nothing, waits for something that is not known here. */
function isIdleAtStart() {
  return shim.frameCount() === 0 && !hasCallbacks() && !observersWait() && !nextEntry()?.early;
}

/** Runs one task of the page's, or waits a little for one. */
async function advance() {
  const entries = takeDueEntries();
  const timer = nextTimer();
  if (entries.length) {
    await prepareWindow(entries);
    await playEntries(entries);
  } else if (!queueIsEmpty() && queuedTasks < MAX_QUEUED_TASKS) {
    await runNextInQueue(() => {
      queuedTasks++;
      countTurn();
    });
  } else if (timer && timer.due <= stepTime) {
    moveClockTo(timer.due);
    countTurn();
    timer.run();
  } else if ((queueIsEmpty() && isIdleAtStart()) || (shim.settings.unattended && shim.proxyIsBehind())) {
    await nap(IDLE_MILLISECONDS);
  } else {
    await finishStep();
    return;
  }
  await settle();
}

export async function runPage() {
  await settle();
  for (;;) {
    // The browser may show a drawing at any time, so a task that drew always gets a frame to itself.
    while (shim.hasDrawn()) {
      await new Promise(requestRealFrame);
      await settle();
    }
    leaveTimers();
    noteFrames();
    writeEntries();
    await advance();
  }
}
