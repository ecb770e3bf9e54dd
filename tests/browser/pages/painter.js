// Simple drawing, for pages and workers.
import { nextFrame, readPicture } from './support/pictures.js';

export const OPAQUE = { alpha: false, antialias: false };

export function addCanvas(owner = document) {
  const canvas = Object.assign(owner.createElement('canvas'), { width: 48, height: 32 });
  return owner.body.appendChild(canvas);
}

export function newContext(attributes) {
  return addCanvas().getContext('webgl', { ...OPAQUE, ...attributes });
}

export function useProgram(gl, vertexShader, fragmentShader) {
  const program = gl.createProgram();
  for (const [stage, source] of [[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader]]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, `precision highp float; ${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  return program;
}

export function feedAttribute(gl, program, name, size, numbers) {
  const location = gl.getAttribLocation(program, name);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(numbers), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(location);
  gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
}

/** A program that fills the viewport. The fragment shader has `uv`. */
export function useFillProgram(gl, fragmentShader) {
  const vertexShader = `attribute vec2 corner; varying vec2 uv;
    void main() { uv = corner; gl_Position = vec4(corner * 2.0 - 1.0, 0, 1); }`;
  const program = useProgram(gl, vertexShader, `varying vec2 uv; ${fragmentShader}`);
  feedAttribute(gl, program, 'corner', 2, [0, 0, 2, 0, 0, 2]);
  return program;
}

/**
 * Returns a function that draws a square whose place and colour depend on a step. It clears nothing, so
 * each picture shows whether the browser kept the earlier ones.
 */
export function createStamper(gl) {
  const program = useFillProgram(gl, 'uniform vec3 tint; void main() { gl_FragColor = vec4(tint, 1); }');
  const tint = gl.getUniformLocation(program, 'tint');
  return (step) => {
    gl.viewport(2 + ((step * 5) % 36), 2 + ((step * 3) % 20), 8, 8);
    gl.uniform3f(tint, 1, ((step * 51) % 256) / 255, 0.2);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
}

/** Calls `draw(step)` in each of some animation frames, and resolves to the pictures. */
export async function animate(gl, frames, draw = createStamper(gl)) {
  const pictures = [];
  for (let step = 0; step < frames; step++) {
    await nextFrame();
    draw(step);
    pictures.push(readPicture(gl));
  }
  await nextFrame();
  return pictures;
}

export function nextEvent(target, type) {
  return new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
}

export function sleep(milliseconds = 0) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function expect(condition, what) {
  if (!condition) {
    throw new Error(`expected ${what}`);
  }
}
