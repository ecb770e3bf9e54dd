// One timed run, for measure.js: loads the tool, measures, reports, and goes where the reply says.
import { loadScript } from '../support/art.js';
import { nextFrame } from '../support/pictures.js';
import { CALLS_PER_FRAME, DRAWS, createCallMix } from './call-mix.js';
/* global SPECTOR */

const DRAWS_PER_SLICE = 303;

const NativeResizeObserver = ResizeObserver;
const query = new URLSearchParams(location.search);
const frames = Number(query.get('frames'));
const warmUpFrames = Math.ceil(frames / 3);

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

function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

/** The milliseconds of each slice of a frame's calls. */
function timeSlices(draw) {
  const times = [];
  for (let first = 0; first < DRAWS; first += DRAWS_PER_SLICE) {
    const start = performance.now();
    draw(first, Math.min(first + DRAWS_PER_SLICE, DRAWS));
    times.push(performance.now() - start);
  }
  return times;
}

/**
 * Nanoseconds per call, counting the shim's work at the frame's end, in its resize callback. Other processes
 * interrupt most frames but few slices, so this adds up each slice's least time, and its median.
 */
async function timeCallMix(canvas) {
  if (!crossOriginIsolated) {
    throw new Error('the page is not isolated, so its clock is too coarse');
  }
  const { gl, move, draw } = createCallMix(canvas);
  const beforeFrameEnd = createStopwatch();
  let afterFrameEnd;
  const rows = [];
  for (let frame = 0; frame < warmUpFrames + frames; frame++) {
    move(frame);
    // Waiting for the GPU process here keeps its time, the same with any tool, out of the page's.
    gl.getError();
    await nextFrame();
    const slices = timeSlices(draw);
    afterFrameEnd ??= createStopwatch();
    const [before, after] = await Promise.all([beforeFrameEnd(), afterFrameEnd()]);
    rows.push([...slices, after - before]);
    await new Promise((resolve) => setTimeout(resolve));
  }
  const warm = rows.slice(warmUpFrames);
  const perCall = (choose) => {
    const chosen = warm[0].map((_, slice) => choose(warm.map((row) => row[slice])));
    return (chosen.reduce((sum, time) => sum + time) * 1e6) / CALLS_PER_FRAME;
  };
  return { least: perCall((times) => Math.min(...times)), median: perCall(median) };
}

/** Gives the frames per second. */
async function timeScene(canvas) {
  Object.assign(canvas, { width: 480, height: 270 });
  const { create } = await import(`../${query.get('scene')}.js`);
  const { gl, draw } = await create(canvas);
  async function secondsFor(count) {
    const start = performance.now();
    for (let frame = 0; frame < count; frame++) {
      await nextFrame();
      draw(frame / 30);
    }
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    return (performance.now() - start) / 1000;
  }
  await secondsFor(warmUpFrames);
  return { rate: frames / (await secondsFor(frames)) };
}

async function measure() {
  if (query.has('script')) {
    await loadScript(query.get('script'));
  }
  if (globalThis.SPECTOR) {
    new SPECTOR.Spector().spyCanvases();
  }
  return { value: await (query.has('scene') ? timeScene : timeCallMix)(document.querySelector('canvas')) };
}

const outcome = await measure().catch((error) => ({ error: String(error.stack ?? error) }));
const reply = await fetch('/report', { method: 'POST', body: JSON.stringify(outcome) });
location.replace(await reply.text());
