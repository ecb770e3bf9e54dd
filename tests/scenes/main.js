// Runs one scene. Each scene module exports `create(canvas)`, which gives `{ gl, draw(seconds) }`.
// The query has: scene (like raw or webgl2/three), width, height, frames (none: for ever), and read
// (the page reads each frame back). `window.result` resolves to the pictures after the last frame.
// With `steered`, it resolves once the scene is ready, and then the player's input draws each frame.
import { nextFrame, readPicture } from './support/pictures.js';

/** The right arrow moves the time on, and a click sets it. `window.drawnFrames` counts the frames. */
function steer(canvas, draw) {
  let seconds = 0;
  window.drawnFrames = 0;
  async function moveTo(time) {
    seconds = time;
    await nextFrame();
    draw(time);
    window.drawnFrames++;
  }
  addEventListener('keydown', ({ key }) => key === 'ArrowRight' && moveTo(seconds + 0.25));
  canvas.addEventListener('click', ({ offsetX }) => moveTo(offsetX / 100));
}

async function run(query) {
  const canvas = document.querySelector('canvas');
  canvas.width = query.get('width') ?? 480;
  canvas.height = query.get('height') ?? 270;
  const { create } = await import(`./${query.get('scene') ?? 'raw'}.js`);
  const { gl, draw } = await create(canvas);
  if (query.has('steered')) {
    return steer(canvas, draw);
  }
  const pictures = [];
  for (let frame = 0; frame < (query.get('frames') ?? Infinity); frame++) {
    await nextFrame();
    draw(frame / 30);
    if (query.has('read')) {
      pictures.push(readPicture(gl));
    }
  }
  await nextFrame();
  return pictures;
}

window.result = run(new URLSearchParams(location.search));
