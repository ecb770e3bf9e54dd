// What the player itself draws: the clear that a browser makes after showing a canvas, and stored pictures.
import { borrow } from './borrow.js';

/** @typedef {import('./borrow.js').Borrowed} Borrowed */
/** @typedef {import('./page.js').Context} Context */
/** @typedef {[boolean, boolean, boolean, boolean]} Mask */
/** @typedef {[number, number, number, number]} Four */

const MAX_DRAW_BUFFERS = 0x8824;
const DRAW_BUFFER0 = 0x8825;
const VERTEX_ARRAY_BINDING = 0x85b5;
const SRGB_ALPHA = 0x8c42;

const VERTEX_SHADER = `attribute vec2 corner; varying vec2 place;
  void main() { place = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0.0, 1.0); }`;
const FRAGMENT_SHADER = `precision highp float; uniform sampler2D picture; varying vec2 place;
  void main() { gl_FragColor = texture2D(picture, place); }`;

/**
 * Lets all of the first colour buffer be written, and no other.
 * @param {Borrowed} state
 * @param {Context} context
 */
function openFirstBuffer(state, { gl, extensions }) {
  state.disable(gl.SCISSOR_TEST, state.gl2?.RASTERIZER_DISCARD);
  // A plain colorMask would overwrite the masks of the other buffers.
  const indexed = extensions.get('OES_draw_buffers_indexed');
  state.change(gl.COLOR_WRITEMASK, /** @type {Mask} */ ([true, true, true, true]),
    (mask) => (indexed ? indexed.colorMaskiOES(0, ...mask) : gl.colorMask(...mask)));

  const several = extensions.get('WEBGL_draw_buffers');
  const choose = state.gl2?.drawBuffers.bind(gl) ?? several?.drawBuffersWEBGL.bind(several);
  if (choose) {
    const isCanvas = !gl.getParameter(gl.FRAMEBUFFER_BINDING);
    const length = isCanvas ? 1 : gl.getParameter(MAX_DRAW_BUFFERS);
    const earlier = Array.from({ length }, (_, index) => gl.getParameter(DRAW_BUFFER0 + index));
    choose([isCanvas ? gl.BACK : gl.COLOR_ATTACHMENT0]);
    state.afterwards(() => choose(earlier));
  }
}

/** @param {Context} context */
export function clearCanvas(context) {
  const { gl } = context;
  borrow(gl, (state) => {
    state.drawTo(null);
    openFirstBuffer(state, context);
    state.change(gl.DEPTH_WRITEMASK, true, (mask) => gl.depthMask(mask));
    state.change(gl.STENCIL_WRITEMASK, 0xff, (mask) => gl.stencilMaskSeparate(gl.FRONT, mask));
    state.change(gl.COLOR_CLEAR_VALUE, /** @type {Four} */ ([0, 0, 0, 0]), (each) => gl.clearColor(...each));
    state.change(gl.DEPTH_CLEAR_VALUE, 1, (depth) => gl.clearDepth(depth));
    state.change(gl.STENCIL_CLEAR_VALUE, 0, (stencil) => gl.clearStencil(stencil));
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
  });
}

/** @param {Borrowed} state */
function useOwnProgram(state) {
  const { gl } = state;
  const program = gl.createProgram();
  /** @type {[number, string][]} */
  const stages = [[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]];
  for (const [type, source] of stages) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.bindAttribLocation(program, 0, 'corner');
  gl.linkProgram(program);
  state.afterwards(() => gl.deleteProgram(program));
  state.change(gl.CURRENT_PROGRAM, program, (each) => gl.useProgram(each));
}

/** @param {Borrowed} state */
function useOwnCorners(state) {
  const { gl, gl2 } = state;
  const arrays = gl2 ? null : gl.getExtension('OES_vertex_array_object');
  const array = gl2?.createVertexArray() ?? arrays?.createVertexArrayOES() ?? null;
  const buffer = gl.createBuffer();
  state.afterwards(() => gl.deleteBuffer(buffer));
  state.change(VERTEX_ARRAY_BINDING, array, (each) => {
    gl2?.bindVertexArray(each);
    arrays?.bindVertexArrayOES(each);
  });
  state.change(gl.ARRAY_BUFFER_BINDING, buffer, (each) => gl.bindBuffer(gl.ARRAY_BUFFER, each));
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
}

/**
 * @param {Borrowed} state
 * @param {import('./recording.js').Picture} picture
 * @param {boolean} isSrgb
 * @param {number} filter
 */
function useOwnTexture(state, { width, height, pixels }, isSrgb, filter) {
  const { gl, gl2 } = state;
  const texture = gl.createTexture();
  state.afterwards(() => gl.deleteTexture(texture));
  state.change(gl.ACTIVE_TEXTURE, gl.TEXTURE0, (unit) => gl.activeTexture(unit));
  state.change(gl.TEXTURE_BINDING_2D, texture, (each) => gl.bindTexture(gl.TEXTURE_2D, each));
  if (gl2) {
    state.change(gl2.SAMPLER_BINDING, null, (each) => gl2.bindSampler(0, each));
  }
  state.unpackPlainly();
  const inner = isSrgb ? gl2?.SRGB8_ALPHA8 ?? SRGB_ALPHA : gl.RGBA;
  gl.texImage2D(gl.TEXTURE_2D, 0, inner, width, height, 0, gl2 ? gl.RGBA : inner, gl.UNSIGNED_BYTE, pixels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
}

/**
 * Stretches a picture over the bound colour target.
 * @param {Context} context
 * @param {{ width: number, height: number, isSrgb: boolean }} target
 * @param {import('./recording.js').Picture} picture
 */
export function paint(context, { width, height, isSrgb }, picture) {
  const { gl } = context;
  const fits = picture.width === width && picture.height === height;
  borrow(gl, (state) => {
    openFirstBuffer(state, context);
    state.disable(gl.BLEND, gl.CULL_FACE, gl.DEPTH_TEST, gl.STENCIL_TEST, gl.DITHER, gl.SAMPLE_COVERAGE,
      gl.SAMPLE_ALPHA_TO_COVERAGE);
    state.change(gl.VIEWPORT, /** @type {Four} */ ([0, 0, width, height]), (area) => gl.viewport(...area));
    useOwnProgram(state);
    useOwnCorners(state);
    useOwnTexture(state, picture, isSrgb, fits ? gl.NEAREST : gl.LINEAR);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  });
}
