// A golden knot over a rippling honeycomb at sunset: a shadow map, instancing, vertex arrays, blending
// and a texture from a canvas, in plain WebGL 1.
import { lookAt, multiply, normalize, orthographic, perspective } from './math.js';
import * as glsl from './shaders.js';
import { column, honeycomb, knot } from './shapes.js';

/** @typedef {WebGLRenderingContext} GL */
/** @typedef {Record<string, number[]>} Uniforms */

const ATTRIBUTES = ['position', 'normal', 'cell'];
const FIELD_RADIUS = 22;
const SHADOW_SIZE = 1024;
const SPARK_COUNT = 140;
const SUN = normalize([-0.72, 0.21, -0.66]);

/**
 * Returns a function that makes the program current and gives it the uniforms that it uses.
 * @param {GL} gl
 * @param {string[]} sources The vertex and the fragment shader.
 */
function createProgram(gl, ...sources) {
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((stage, index) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    gl.shaderSource(shader, sources[index]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  ATTRIBUTES.forEach((name, index) => gl.bindAttribLocation(program, index, name));
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    throw new Error(`cannot link a program: ${gl.getProgramInfoLog(program)}`);
  }
  const active = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, index) => {
    const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
    return { name, type, location: gl.getUniformLocation(program, name) };
  });
  /** @type {Record<number, (location: WebGLUniformLocation | null, value: number[]) => void>} */
  const setters = {
    [gl.SAMPLER_2D]: (location, value) => gl.uniform1iv(location, value),
    [gl.FLOAT]: (location, value) => gl.uniform1fv(location, value),
    [gl.FLOAT_VEC2]: (location, value) => gl.uniform2fv(location, value),
    [gl.FLOAT_VEC3]: (location, value) => gl.uniform3fv(location, value),
    [gl.FLOAT_MAT3]: (location, value) => gl.uniformMatrix3fv(location, false, value),
    [gl.FLOAT_MAT4]: (location, value) => gl.uniformMatrix4fv(location, false, value),
  };
  return (/** @type {Uniforms} */ uniforms) => {
    gl.useProgram(program);
    active.forEach(({ name, type, location }) => setters[type](location, uniforms[name]));
  };
}

/**
 * Feeds consecutive attributes from one new buffer.
 * @param {GL} gl
 * @param {number[]} data
 * @param {number} first
 * @param {number} count
 * @param {number} size Floats in each attribute.
 */
function feedAttributes(gl, data, first, count, size) {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(data), gl.STATIC_DRAW);
  for (let index = 0; index < count; index++) {
    gl.enableVertexAttribArray(first + index);
    gl.vertexAttribPointer(first + index, size, gl.FLOAT, false, count * size * 4, index * size * 4);
  }
}

/**
 * Returns a function for each thing in the scene, which draws it with the current program.
 * @param {GL} gl
 */
function createThings(gl) {
  const arrays = /** @type {OES_vertex_array_object} */ (gl.getExtension('OES_vertex_array_object'));
  const instancing = /** @type {ANGLE_instanced_arrays} */ (gl.getExtension('ANGLE_instanced_arrays'));

  /** @param {() => () => void} setUp Fills a vertex array, and returns the draw. */
  function thing(setUp) {
    const array = arrays.createVertexArrayOES();
    arrays.bindVertexArrayOES(array);
    const draw = setUp();
    return () => {
      arrays.bindVertexArrayOES(array);
      draw();
    };
  }

  /** @param {import('./shapes.js').Mesh} mesh */
  function feedMesh({ vertices, indices }) {
    feedAttributes(gl, vertices, 0, 2, 3);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices), gl.STATIC_DRAW);
    return indices.length;
  }

  return {
    columns: thing(() => {
      const count = feedMesh(column());
      const cells = honeycomb(FIELD_RADIUS);
      feedAttributes(gl, cells, 2, 1, 2);
      instancing.vertexAttribDivisorANGLE(2, 1);
      const copies = cells.length / 2;
      return () => instancing.drawElementsInstancedANGLE(gl.TRIANGLES, count, gl.UNSIGNED_SHORT, 0, copies);
    }),
    knot: thing(() => {
      const count = feedMesh(knot());
      return () => gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_SHORT, 0);
    }),
    sky: thing(() => {
      feedAttributes(gl, [-1, -1, 3, -1, -1, 3], 0, 1, 2);
      return () => gl.drawArrays(gl.TRIANGLES, 0, 3);
    }),
    sparks: thing(() => {
      feedAttributes(gl, [...Array(SPARK_COUNT).keys()], 0, 1, 1);
      return () => gl.drawArrays(gl.POINTS, 0, SPARK_COUNT);
    }),
  };
}

/**
 * Binds a framebuffer's depth texture to the active unit.
 * @param {GL} gl
 */
function createShadowTarget(gl) {
  gl.getExtension('WEBGL_depth_texture');
  const texture = gl.createTexture();
  const format = gl.DEPTH_COMPONENT;
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, format, SHADOW_SIZE, SHADOW_SIZE, 0, format, gl.UNSIGNED_SHORT, null);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  return framebuffer;
}

/**
 * Binds the sparks' texture to the active unit.
 * @param {GL} gl
 */
function createGlow(gl) {
  const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 64 });
  const onTheCpu = { willReadFrequently: true };
  const paint = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', onTheCpu));
  const gradient = paint.createRadialGradient(32, 32, 0, 32, 32, 32);
  gradient.addColorStop(0, '#fff6dd');
  gradient.addColorStop(0.25, '#ffb04d99');
  gradient.addColorStop(1, '#ff5a1e00');
  paint.fillStyle = gradient;
  paint.fillRect(0, 0, 64, 64);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
  gl.generateMipmap(gl.TEXTURE_2D);
}

/**
 * @param {GL} gl
 * @param {number} time
 * @returns {Uniforms}
 */
function frameUniforms({ drawingBufferWidth: width, drawingBufferHeight: height }, time) {
  const angle = 0.32 + 0.35 * Math.sin(time * 0.2);
  const eye = [11.5 * Math.sin(angle), 4.2, 11.5 * Math.cos(angle)];
  const { axes, view } = lookAt(eye, [0, 2.7, 0]);
  const zoom = [(2.3 * height) / width, 2.3];
  return {
    time: [time],
    canvasHeight: [height],
    eye,
    zoom,
    axes: axes.flat(),
    camera: multiply(perspective(zoom, 1, 60), view),
    sun: SUN,
    sunCamera: multiply(orthographic(FIELD_RADIUS), lookAt(SUN, [0, 0, 0]).view),
    shadowMap: [0],
    glow: [1],
  };
}

/**
 * @param {GL} gl
 * @returns {(time: number) => void} Draws the scene at a time in seconds.
 */
export function createScene(gl) {
  const things = createThings(gl);
  const solids = [
    { draw: things.knot, vertexShader: glsl.KNOT_VERTEX, metal: [1] },
    { draw: things.columns, vertexShader: glsl.COLUMN_VERTEX, metal: [0] },
  ].map((solid) => ({
    ...solid,
    useDepth: createProgram(gl, solid.vertexShader, glsl.DEPTH_FRAGMENT),
    useColour: createProgram(gl, solid.vertexShader, glsl.SOLID_FRAGMENT),
  }));
  const useSky = createProgram(gl, glsl.SKY_VERTEX, glsl.SKY_FRAGMENT);
  const useSparks = createProgram(gl, glsl.SPARK_VERTEX, glsl.SPARK_FRAGMENT);
  const shadowTarget = createShadowTarget(gl);
  gl.activeTexture(gl.TEXTURE1);
  createGlow(gl);
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.CULL_FACE);
  gl.depthFunc(gl.LEQUAL);
  gl.blendFunc(gl.ONE, gl.ONE);

  return (time) => {
    const uniforms = frameUniforms(gl, time);
    gl.bindFramebuffer(gl.FRAMEBUFFER, shadowTarget);
    gl.viewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    for (const { useDepth, draw } of solids) {
      useDepth({ ...uniforms, camera: uniforms.sunCamera });
      draw();
    }

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const { useColour, draw, metal } of solids) {
      useColour({ ...uniforms, metal });
      draw();
    }
    useSky(uniforms);
    things.sky();

    gl.enable(gl.BLEND);
    gl.depthMask(false);
    useSparks(uniforms);
    things.sparks();
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  };
}
