// Reports a scene's frames per second.
import { nextFrame } from '../support/pictures.js';
import { frames, loadTool, query, report, warmUpFrames } from './part.js';

await report(async () => {
  await loadTool();
  const canvas = Object.assign(document.querySelector('canvas'), { width: 480, height: 270 });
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
});
