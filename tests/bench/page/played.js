// Reports how a scene plays at 1280x720: its frame rate, how late its frames are shown, and getError's time.
import { nextFrame } from '../support/pictures.js';
import { frames, loadTool, query, report } from './part.js';

const GET_ERROR_CALLS = 1000;
const WARM_UP_FRAMES = 5;
const SETTLING_MILLISECONDS = 500;

/** When the shim painted the screen. It takes these for the browser's own methods. */
let paints = [];
for (const { prototype } of query.has('script') ? [WebGLRenderingContext, WebGL2RenderingContext] : []) {
  const { bindFramebuffer, drawArrays } = prototype;
  let isScreen = true;
  prototype.bindFramebuffer = function (target, framebuffer) {
    isScreen = !framebuffer;
    bindFramebuffer.call(this, target, framebuffer);
  };
  prototype.drawArrays = function (...args) {
    if (isScreen) {
      paints.push(performance.now());
    }
    drawArrays.apply(this, args);
  };
}

/** The lightest scene there is, and one in which every pixel changes. */
function createClears(canvas) {
  const gl = canvas.getContext('webgl');
  function draw(seconds) {
    gl.clearColor(seconds % 1, 0.5, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
  }
  return { gl, draw };
}

/** Gives the time of each frame's last call, and of the moment when all were drawn. */
async function animate({ gl, draw }, count) {
  const times = [];
  for (let frame = 0; frame < count; frame++) {
    await nextFrame();
    draw(frame / 30);
    times.push(performance.now());
  }
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  const end = performance.now();
  await new Promise((resolve) => setTimeout(resolve, SETTLING_MILLISECONDS));
  return { times, end };
}

function getErrorTimes(gl) {
  return Array.from({ length: GET_ERROR_CALLS }, (_, index) => {
    gl.lineWidth(1 + (index % 2));
    const start = performance.now();
    gl.getError();
    return performance.now() - start;
  });
}

await report(async () => {
  await loadTool();
  const canvas = Object.assign(document.querySelector('canvas'), { width: 1280, height: 720 });
  const name = query.get('scene');
  const { create } = name === 'clears' ? { create: createClears } : await import(`../${name}.js`);
  const scene = await create(canvas);
  await animate(scene, WARM_UP_FRAMES);
  paints = [];
  const start = performance.now();
  const { times, end } = await animate(scene, frames);
  const period = (end - start) / frames;
  return {
    rate: 1000 / period,
    delays: paints.map((time, frame) => (time - times[frame]) / period),
    laterFrames: paints.map((time, frame) => times.filter((other) => other < time).length - 1 - frame),
    getError: getErrorTimes(scene.gl),
  };
});
