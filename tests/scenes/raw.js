// Plain WebGL: the demo that comes with glreel.
import { createScene } from './demo/scene.js';

export function create(canvas) {
  const gl = canvas.getContext('webgl', { alpha: false });
  return { gl, draw: createScene(gl) };
}
