// A page that knows nothing of Spector.js, and draws the same frame for ever.
import { create } from './small.js';

const canvas = Object.assign(document.querySelector('canvas'), { width: 320, height: 180 });
const { draw } = await create(canvas, { query: new URLSearchParams('detached'), onContext: () => {} });

function animate() {
  draw(0);
  requestAnimationFrame(animate);
}
animate();
