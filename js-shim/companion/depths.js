// WebGL 2 can upload depths, but only a shader can read them. So a depth texture is drawn into integers.
import { privateContext } from '../src/contexts/private.js';
import { asWebgl2, whileReading } from '../src/readback/framebuffers.js';
import { GL, shapeOf, withoutFeedback } from './context.js';
import { layerIndices, readRgba } from './levels.js';
import { extensionSwitches } from './settings.js';

/** @typedef {import('./main.js').Watch} Watch */
/** @typedef {import('./textures.js').Level} Level */

const VERTEX_SHADER = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;

/** @type {Record<string, [sampler: string, lookUp: string]>} `slice` is the layer or the face. */
const LOOK_UPS = {
  '2D': ['2D', 'texelFetch(source, ivec2(gl_FragCoord), 0)'],
  '2D_ARRAY': ['2DArray', 'texelFetch(source, ivec3(gl_FragCoord.xy, slice), 0)'],
  CUBE_MAP: ['Cube', `textureLod(source, vec3[](
    vec3(1, -at.y, -at.x), vec3(-1, -at.y, at.x), vec3(at.x, 1, at.y),
    vec3(at.x, -1, -at.y), vec3(at.x, -at.y, 1), vec3(-at.x, -at.y, -1))[slice], 0.0)`],
};

/** No depth has these bits. */
const UNDRAWN = 0xffffffff;

/** @type {Record<number, [format: number, type: number]>} */
const LAYOUTS = {
  [GL?.DEPTH_COMPONENT16]: [GL?.DEPTH_COMPONENT, GL?.UNSIGNED_SHORT],
  [GL?.DEPTH_COMPONENT24]: [GL?.DEPTH_COMPONENT, GL?.UNSIGNED_INT],
  [GL?.DEPTH24_STENCIL8]: [GL?.DEPTH_STENCIL, GL?.UNSIGNED_INT_24_8],
  [GL?.DEPTH_COMPONENT32F]: [GL?.DEPTH_COMPONENT, GL?.FLOAT],
};

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} target
 */
function createProgram(gl, target) {
  const [sampler, lookUp] = LOOK_UPS[shapeOf(target)];
  const fragmentShader = `#version 300 es
    precision highp float; precision highp int;
    uniform highp sampler${sampler} source; uniform int slice; out uint bits;
    void main() {
      vec2 at = 2.0 * gl_FragCoord.xy / vec2(textureSize(source, 0)) - 1.0;
      bits = floatBitsToUint(${lookUp}.r);
    }`;
  const program = gl.createProgram();
  [VERTEX_SHADER, fragmentShader].forEach((source, index) => {
    const stage = index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER;
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  });
  gl.linkProgram(program);
  return program;
}

/**
 * @param {Watch} watch
 * @param {WebGL2RenderingContext} gl
 * @param {number} unit
 * @returns {() => void} Undoes this, and what `drawDepths` binds.
 */
function clearTheWay(watch, gl, unit) {
  const [program, array, framebuffer, renderbuffer, sampler, viewport, mask] = [
    gl.CURRENT_PROGRAM,
    gl.VERTEX_ARRAY_BINDING,
    gl.DRAW_FRAMEBUFFER_BINDING,
    gl.RENDERBUFFER_BINDING,
    gl.SAMPLER_BINDING,
    gl.VIEWPORT,
    gl.COLOR_WRITEMASK,
  ].map((name) => gl.getParameter(name));
  const switches = [gl.SCISSOR_TEST, gl.CULL_FACE, gl.RASTERIZER_DISCARD, ...extensionSwitches(watch)];
  const enabled = switches.filter((name) => gl.isEnabled(name));
  enabled.forEach((name) => gl.disable(name));
  const indexed = watch.hasIndexedSettings && gl.getExtension('OES_draw_buffers_indexed');
  /** @type {(red: boolean, green: boolean, blue: boolean, alpha: boolean) => void} */
  const setMask = indexed ? indexed.colorMaskiOES.bind(indexed, 0) : gl.colorMask;
  setMask(true, true, true, true);
  return () => {
    setMask(mask[0], mask[1], mask[2], mask[3]);
    enabled.forEach((name) => gl.enable(name));
    gl.viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    gl.bindSampler(unit, sampler);
    gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
    gl.bindVertexArray(array);
    gl.useProgram(program);
  };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Level} level
 * @param {number} unit
 * @returns {Uint32Array[]} For each layer, the bits of floats.
 */
function drawDepths(gl, level, unit) {
  const program = createProgram(gl, level.target);
  const [array, sampler] = [gl.createVertexArray(), gl.createSampler()];
  const [framebuffer, renderbuffer] = [gl.createFramebuffer(), gl.createRenderbuffer()];
  gl.useProgram(program);
  gl.uniform1i(gl.getUniformLocation(program, 'source'), unit);
  gl.bindVertexArray(array);
  gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.bindSampler(unit, sampler);
  gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.R32UI, level.width, level.height);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
  gl.framebufferRenderbuffer(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, renderbuffer);
  gl.viewport(0, 0, level.width, level.height);
  const face = shapeOf(level.target) === 'CUBE_MAP' ? level.target - gl.TEXTURE_CUBE_MAP_POSITIVE_X : 0;
  const layers = whileReading(gl, framebuffer, () => layerIndices(level).map((layer) => {
    gl.uniform1i(gl.getUniformLocation(program, 'slice'), face + layer);
    gl.clearBufferuiv(gl.COLOR, 0, [UNDRAWN, 0, 0, 0]);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const rgba = readRgba(gl, level, { format: gl.RED_INTEGER, readType: gl.UNSIGNED_INT });
    return new Uint32Array(rgba.length / 4).map((_, pixel) => rgba[pixel * 4]);
  }));
  gl.deleteFramebuffer(framebuffer);
  gl.deleteRenderbuffer(renderbuffer);
  gl.deleteSampler(sampler);
  gl.deleteVertexArray(array);
  gl.deleteProgram(program);
  return layers;
}

/**
 * A float has no bit to spare for a depth of 24, and drivers round it differently. So a first guess is
 * sampled in the private context, and then put right by as much as that was off.
 * @param {Watch} watch
 * @param {Level} level
 * @param {Float32Array} depths
 * @returns Words, with the depth in their highest bits.
 */
function to24Bits(watch, level, depths) {
  const count = (/** @type {number} */ depth) => Math.round(depth * 0xffffff);
  const widen = (/** @type {number} */ value) => (value << 8) | (value >> 16);
  const guesses = Uint32Array.from(depths, (depth) => widen(count(depth)));
  const own = privateContext({ version: 2, attributes: watch.gl.getContextAttributes() ?? {} });
  const gl = own && asWebgl2(own);
  if (!gl) {
    return guesses;
  }
  const { width, height } = level;
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, width, height);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT, guesses);
  const seen = new Float32Array(drawDepths(gl, { ...level, target: gl.TEXTURE_2D, depth: 0 }, 0)[0].buffer);
  gl.deleteTexture(texture);
  return guesses.map((guess, index) => {
    const corrected = 2 * count(depths[index]) - count(seen[index]);
    return corrected >= 0 && corrected <= 0xffffff ? widen(corrected) : guess;
  });
}

/**
 * @param {Watch} watch
 * @param {Level} level The base level of the texture on the active unit.
 * @returns {import('./levels.js').Contents | undefined} Nothing when it holds no depths that can be read.
 */
export function readDepths(watch, level) {
  const { gl2: gl } = watch;
  const layout = LAYOUTS[level.internalformat];
  const program = gl?.getParameter(gl.CURRENT_PROGRAM);
  // A deleted program could not be put back.
  if (!gl || !layout || (program && gl.getProgramParameter(program, gl.DELETE_STATUS))) {
    return undefined;
  }
  const unit = gl.getParameter(gl.ACTIVE_TEXTURE) - gl.TEXTURE0;
  const drawn = withoutFeedback(gl, () => {
    const restore = clearTheWay(watch, gl, unit);
    const layers = drawDepths(gl, level, unit);
    restore();
    return layers;
  });
  if (drawn.some((bits) => bits.includes(UNDRAWN))) {
    return undefined;
  }
  const [format, type] = layout;
  const layers = drawn.map(({ buffer }) => new Float32Array(buffer)).map((depths) => {
    if (type === gl.UNSIGNED_SHORT) {
      return Uint16Array.from(depths, (depth) => Math.round(depth * 0xffff));
    }
    return type === gl.FLOAT ? depths : to24Bits(watch, level, depths);
  });
  return { format, type, layers, lacksStencil: format === gl.DEPTH_STENCIL };
}
