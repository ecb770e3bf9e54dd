// Ways to call WebGL that have tripped other recorders.
import { animate, createStamper, feedAttribute, newContext, useFillProgram, useProgram } from '../painter.js';

const { clear: earlyClear } = WebGLRenderingContext.prototype;

export function boundEarly() {
  const gl = newContext();
  const bound = {};
  for (const name in gl) {
    bound[name] = typeof gl[name] === 'function' ? gl[name].bind(gl) : gl[name];
  }
  const stamp = createStamper(bound);
  return animate(gl, 2, (step) => {
    bound.clearColor(0, step, 1, 1);
    earlyClear.call(gl, gl.COLOR_BUFFER_BIT);
    stamp(step);
  });
}

export function uniformArrays() {
  const gl = newContext();
  const program = useFillProgram(gl, `uniform float u[4];
    void main() { gl_FragColor = vec4(u[0], u[1], uv.x < 0.5 ? u[2] : u[3], 1); }`);
  const updates = [['u', [0.2, 0.4, 0.6, 0.8]], ['u[0]', [1]], ['u[2]', [0, 1]], ['u[1]', [1]]];
  return animate(gl, updates.length, (step) => {
    const [name, values] = updates[step];
    gl.uniform1fv(gl.getUniformLocation(program, name), values);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  });
}

export function unboundAttributes() {
  const gl = newContext();
  const program = useProgram(gl, `
    attribute float zoom; attribute vec4 unused; attribute mat2 turn; attribute vec3 colour;
    attribute vec2 at; varying vec3 shade;
    void main() { shade = colour; gl_Position = vec4(turn * at * zoom, 0, 1); }`, `
    varying vec3 shade;
    void main() { gl_FragColor = vec4(shade, 1); }`);
  feedAttribute(gl, program, 'at', 2, [-1, -1, 1, -1, -1, 1]);
  feedAttribute(gl, program, 'colour', 3, [1, 0.2, 0, 1, 0.2, 0, 1, 0.2, 0]);
  const turn = gl.getAttribLocation(program, 'turn');
  gl.vertexAttrib2f(turn, 0, 1);
  gl.vertexAttrib2f(turn + 1, -1, 0);
  return animate(gl, 2, (step) => {
    gl.vertexAttrib1f(gl.getAttribLocation(program, 'zoom'), 0.47 + step * 0.4);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  });
}

export function detachedShaders() {
  const gl = newContext();
  const stamp = createStamper(gl);
  const program = gl.getParameter(gl.CURRENT_PROGRAM);
  for (const shader of gl.getAttachedShaders(program)) {
    gl.shaderSource(shader, 'no longer a shader');
    gl.compileShader(shader);
    gl.detachShader(program, shader);
    gl.deleteShader(shader);
  }
  return animate(gl, 2, stamp);
}

/** As Emscripten does: everything is a part of one heap, which changes right after each call. */
export function viewsOfAHeap() {
  const gl = newContext();
  const multi = gl.getExtension('WEBGL_multi_draw');
  const program = useFillProgram(gl, 'uniform vec4 tint; void main() { gl_FragColor = tint; }');
  const floats = new Float32Array(4 * 2 ** 20);
  const ints = new Int32Array(floats.buffer);
  gl.bufferData(gl.ARRAY_BUFFER, 48, gl.DYNAMIC_DRAW);
  return animate(gl, 2, (step) => {
    floats.set([0, 0, 0.5, 0, 0, 0.5, 1, 1, 0.75 - step / 2, 1, 1, 0.5], 1000);
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, floats.subarray(1000, 1012));
    floats.set([1, step, 0.2, 1], 1000);
    gl.uniform4fv(gl.getUniformLocation(program, 'tint'), floats.subarray(1000, 1004));
    ints.set([0, 3, 3, 3], 1000);
    multi.multiDrawArraysWEBGL(gl.TRIANGLES, ints, 1000, ints, 1002, 2);
    ints.fill(0, 1000, 1012);
  });
}
