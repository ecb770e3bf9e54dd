// An iframe of turns.js. It times one frame of the call mix for each message that it gets.
import { nextFrame } from '../support/pictures.js';
import { CALLS_PER_FRAME, createCallMix } from './call-mix.js';
import { loadTool, outcomeOf, query } from './part.js';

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

const beforeFrameEnd = createStopwatch();
let afterFrameEnd;
let mix;

async function setUp() {
  if (!crossOriginIsolated) {
    throw new Error('the page is not isolated, so its clock is too coarse');
  }
  await loadTool();
  mix = createCallMix(document.querySelector('canvas'), query.get('webgl') === '2');
}

/** Nanoseconds per call, counting the frame's end, where the shim's resize callback sends the records. */
async function timeFrame(frame) {
  mix.move(frame);
  await nextFrame();
  const start = performance.now();
  mix.draw();
  const drawing = performance.now() - start;
  afterFrameEnd ??= createStopwatch();
  const [before, after] = await Promise.all([beforeFrameEnd(), afterFrameEnd()]);
  await new Promise((resolve) => setTimeout(resolve));
  // Waiting for the GPU process here keeps its time, the same with any tool, out of the next turn.
  if (mix.gl.getError()) {
    throw new Error('a call of the mix failed');
  }
  return ((drawing + after - before) * 1e6) / CALLS_PER_FRAME;
}

onmessage = async ({ data: frame }) => parent.postMessage(await outcomeOf(() => timeFrame(frame)), '*');
parent.postMessage(await outcomeOf(setUp), '*');
