// Draws two frames of a scene, and has Spector.js capture the last, if it is loaded. The query has: scene,
// mode (normal, quick, full, load or load-normal) and whatever the scene reads.
// `window.result` resolves to `{ picture }`, and `window.capture` is Spector's.
import { nextFrame, readPicture } from './support/pictures.js';
/* global SPECTOR */

const FRAMES = 2;

function startSpector() {
  const spector = new SPECTOR.Spector();
  window.glreelCompanion?.(spector);
  spector.spyCanvases();
  return spector;
}

async function run(query) {
  const mode = query.get('mode') ?? 'normal';
  const canvas = Object.assign(document.querySelector('canvas'), { width: 320, height: 180 });
  const spector = window.SPECTOR && startSpector();
  const captured = spector && new Promise((resolve) => spector.onCapture.add(resolve));
  const fromLoad = mode.startsWith('load');
  const { create } = await import(`./${query.get('scene')}.js`);
  const { gl, draw } = await create(canvas, {
    query,
    onContext: (context) => fromLoad && spector.startCapture(context, 5000, false, mode === 'load'),
  });
  for (let frame = 0; frame < FRAMES - 1 && !fromLoad; frame++) {
    await nextFrame();
    draw(frame / 30);
  }
  await window.beforeCapture?.();
  await nextFrame();
  if (!fromLoad) {
    spector?.captureCanvas(canvas, 0, mode === 'quick', mode === 'full');
  }
  const picture = await new Promise((resolve) => requestAnimationFrame(() => {
    draw((FRAMES - 1) / 30);
    if (fromLoad) {
      spector.stopCapture();
    }
    // This runs after Spector's end of the frame, and before the browser clears the canvas.
    queueMicrotask(() => resolve(spector && readPicture(gl)));
  }));
  window.capture = await captured;
  await nextFrame();
  return { picture };
}

window.result = run(new URLSearchParams(location.search));
