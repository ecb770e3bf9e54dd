// An iframe of mix-turns.js. It times one frame of the call mix for each message that it gets.
import { nextFrame } from '../support/pictures.js';
import { DRAWS, createCallMix } from './call-mix.js';
import { loadTool, outcomeOf } from './part.js';

const DRAWS_PER_SLICE = 303;

const NativeResizeObserver = ResizeObserver;

/** Returns a function that resolves to the time of the next resize callbacks. They run in order of making. */
function createStopwatch() {
  let report;
  const observer = new NativeResizeObserver(() => {
    report(performance.now());
    observer.disconnect();
  });
  return () => new Promise((resolve) => {
    report = resolve;
    observer.observe(document.documentElement);
  });
}

function timeSlices(draw) {
  const times = [];
  for (let first = 0; first < DRAWS; first += DRAWS_PER_SLICE) {
    const start = performance.now();
    draw(first, Math.min(first + DRAWS_PER_SLICE, DRAWS));
    times.push(performance.now() - start);
  }
  return times;
}

const beforeFrameEnd = createStopwatch();
let afterFrameEnd;
let mix;

async function setUp() {
  if (!crossOriginIsolated) {
    throw new Error('the page is not isolated, so its clock is too coarse');
  }
  await loadTool();
  mix = createCallMix(document.querySelector('canvas'));
}

/** The milliseconds of each slice of the calls, and last of the frame's end, where the shim sends them. */
async function timeFrame(frame) {
  mix.move(frame);
  await nextFrame();
  const slices = timeSlices(mix.draw);
  afterFrameEnd ??= createStopwatch();
  const [before, after] = await Promise.all([beforeFrameEnd(), afterFrameEnd()]);
  await new Promise((resolve) => setTimeout(resolve));
  // Waiting for the GPU process here keeps its time, the same with any tool, out of the next turn.
  mix.gl.getError();
  return [...slices, after - before];
}

onmessage = async ({ data: frame }) => parent.postMessage(await outcomeOf(() => timeFrame(frame)), '*');
parent.postMessage(await outcomeOf(setUp), '*');
