// Runs one scene. Each scene module exports `create(canvas)`, which gives `{ gl, draw(seconds) }`.
// The query has: scene (like raw or webgl2/three), width, height, frames (none: for ever), and read
// (the page reads each frame back). `window.result` resolves to the pictures after the last frame.
import { nextFrame, readPicture } from './support/pictures.js';

async function run(query) {
  const canvas = document.querySelector('canvas');
  canvas.width = query.get('width') ?? 480;
  canvas.height = query.get('height') ?? 270;
  const { create } = await import(`./${query.get('scene') ?? 'raw'}.js`);
  const { gl, draw } = await create(canvas);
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
