// Times at which a page can draw.
import { createStamper, expect, newContext, nextEvent, sleep } from '../painter.js';
import { nextFrame, readPicture } from '../support/pictures.js';

export async function drawnOnceOnClick() {
  const gl = newContext();
  const stamp = createStamper(gl);
  await nextEvent(gl.canvas, 'click');
  stamp(1);
  return [readPicture(gl)];
}

/** As Emscripten's Asyncify does: from a promise that a timer resolved, in several microtasks. */
export async function drawnFromPromises() {
  const gl = newContext();
  const stamp = createStamper(gl);
  const pictures = [];
  for (let step = 0; step < 4; step++) {
    await sleep();
    stamp(step * 2);
    await Promise.resolve();
    stamp(step * 2 + 1);
    pictures.push(readPicture(gl));
    await nextFrame();
  }
  return pictures;
}

export async function twoAnimationCallbacks() {
  const gl = newContext();
  const stamp = createStamper(gl);
  const pictures = [];
  for (let step = 0; step < 3; step++) {
    requestAnimationFrame(() => stamp(step * 2));
    await nextFrame();
    stamp(step * 2 + 1);
    pictures.push(readPicture(gl));
  }
  return pictures;
}

export async function drawnOnResize() {
  const gl = newContext();
  const stamp = createStamper(gl);
  const pictures = [];
  let errors = 0;
  addEventListener('error', () => errors++);
  new ResizeObserver(() => {
    stamp(pictures.length);
    pictures.push(readPicture(gl));
  }).observe(gl.canvas);
  for (let step = 0; step < 4; step++) {
    gl.canvas.style.width = `${50 + step}px`;
    await nextFrame();
    await sleep();
  }
  expect(errors === 0, 'no ResizeObserver loop error');
  return pictures;
}
