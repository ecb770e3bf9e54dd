// One timed run, for measure.js: loads the tool, measures, reports, and goes where the reply says.
import { loadScript } from '../support/art.js';
import { nextFrame } from '../support/pictures.js';
import { CALLS_PER_FRAME, createCallMix } from './call-mix.js';
/* global SPECTOR */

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

/**
 * Nanoseconds per call, counting the shim's work at the frame's end, in its resize callback. It is the mean
 * of the quicker half of the frames, since the others were mostly interrupted by other processes.
 */
async function timeCallMix(canvas) {
  const { gl, move, draw } = createCallMix(canvas);
  const beforeFrameEnd = createStopwatch();
  let afterFrameEnd;
  const times = [];
  for (let frame = 0; frame < warmUpFrames + frames; frame++) {
    move(frame);
    // Waiting for the GPU process here keeps its time, the same with any tool, out of the page's.
    gl.getError();
    await nextFrame();
    const start = performance.now();
    draw();
    const drawing = performance.now() - start;
    afterFrameEnd ??= createStopwatch();
    const [before, after] = await Promise.all([beforeFrameEnd(), afterFrameEnd()]);
    times.push(drawing + after - before);
    await new Promise((resolve) => setTimeout(resolve));
  }
  const quicker = times.slice(warmUpFrames).sort((a, b) => a - b).slice(0, Math.ceil(frames / 2));
  return (quicker.reduce((sum, time) => sum + time) * 1e6) / (quicker.length * CALLS_PER_FRAME);
}

/** Frames per second. */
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
  return frames / (await secondsFor(frames));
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
