// A context's `info` (docs/format.md). What takes an extension or a draw is asked of the private context.
import { builtin } from '../builtins/methods.js';
import { createProgram, drawAndRead } from '../readback/draw.js';
import { asWebgl2 } from '../readback/framebuffers.js';
import { HALF_FLOAT } from '../readback/packing.js';
import { isRecordable } from './extensions.js';
import { privateContext } from './private.js';
import { cappedInfo, learnLimit } from './profile.js';

const CORE_PARAMETER = /^(MAX_|MIN_|ALIASED_|SAMPLES$|SAMPLE_BUFFERS$)|_(BITS|OFFSET_ALIGNMENT)$/;
const EXTENSION_PARAMETER = /^(MAX|MIN)_|_BITS_/;
const EXTENSIONS_WITH_LIMITS = [
  'EXT_texture_filter_anisotropic',
  'OES_shader_multisample_interpolation',
  'OVR_multiview2',
  'WEBGL_blend_func_extended',
  'WEBGL_clip_cull_distance',
  'WEBGL_draw_buffers',
];

// 33 x 31.25 is 1031.25, whose fraction a 16-bit float cannot hold.
const MEDIUMP_SHADER = `precision mediump float; uniform vec2 factors;
void main() { gl_FragColor = vec4(fract(factors.x * factors.y)); }`;

/** @type {Map<number, ReturnType<typeof describeRenderer>>} By version. */
const renderers = new Map();

/**
 * @param {WebGLRenderingContext} gl
 * @param {Record<string, any>} constants A context or an extension.
 * @param {RegExp} wanted
 */
function parameters(gl, constants, wanted) {
  /** @type {Record<string, unknown>} */
  const values = {};
  for (const name in constants) {
    if (builtin(wanted).exec(name)) {
      learnLimit(name, constants[name]);
      const value = gl.getParameter(constants[name]);
      values[name] = ArrayBuffer.isView(value) ? Array.from(/** @type {Int32Array} */ (value)) : value;
    }
  }
  return values;
}

/** @param {WebGLRenderingContext} gl */
function measureMediumpBits(gl) {
  const program = createProgram(gl, MEDIUMP_SHADER);
  gl.useProgram(program);
  gl.uniform2f(gl.getUniformLocation(program, 'factors'), 33, 31.25);
  return drawAndRead(gl, 1, 1, false)[0] ? 32 : 16;
}

/**
 * WebGL leaves it open whether a wide point shows when its centre is outside the view.
 * @param {WebGLRenderingContext} gl
 */
function measureClipsPoints(gl) {
  gl.useProgram(createProgram(gl, 'void main() { gl_FragColor = vec4(1); }'));
  // The triangle's second corner is a pixel to the right of a view of one pixel.
  const drawCorner = () => {
    gl.viewport(0, 0, 1, 1);
    gl.drawArrays(gl.POINTS, 1, 1);
  };
  return drawAndRead(gl, 1, 1, false, drawCorner)[0] === 0;
}

/**
 * Whether an RGB texture of floats can be drawn to, which pages often try without asking.
 * @param {WebGLRenderingContext} gl
 * @param {string} extension
 * @param {number} type
 */
function drawsToRgb(gl, extension, type) {
  if (!gl.getExtension(extension)) {
    return false;
  }
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, 1, 1, 0, gl.RGB, type, null);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const isComplete = gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE;
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  return isComplete;
}

/** @param {WebGLRenderingContext} gl */
function describeWebgl1(gl) {
  return {
    rgbTargets: {
      float: drawsToRgb(gl, 'OES_texture_float', gl.FLOAT),
      halfFloat: drawsToRgb(gl, 'OES_texture_half_float', HALF_FLOAT),
    },
  };
}

/**
 * WebGL leaves it open whether an invalidated attachment keeps its pixels.
 * @param {WebGL2RenderingContext} gl
 */
function describeWebgl2(gl) {
  const clearAndInvalidate = () => {
    gl.clearColor(1, 1, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.COLOR_ATTACHMENT0]);
  };
  return {
    sampleCounts: Array.from(gl.getInternalformatParameter(gl.RENDERBUFFER, gl.RGBA8, gl.SAMPLES) ?? []),
    invalidationClears: drawAndRead(gl, 1, 1, false, clearAndInvalidate)[0] === 0,
  };
}

/** @param {WebGLRenderingContext} gl */
function describeRenderer(gl) {
  const gl2 = asWebgl2(gl);
  const names = gl.getExtension('WEBGL_debug_renderer_info');
  const limitsOf = (/** @type {string} */ name) => parameters(gl, gl.getExtension(name), EXTENSION_PARAMETER);
  return {
    renderer: gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER),
    vendor: gl.getParameter(names?.UNMASKED_VENDOR_WEBGL ?? gl.VENDOR),
    mediumpBits: measureMediumpBits(gl),
    clipsPoints: measureClipsPoints(gl),
    ...(gl2 ? describeWebgl2(gl2) : describeWebgl1(gl)),
    parameters: Object.assign({}, ...builtin(EXTENSIONS_WITH_LIMITS).map(limitsOf)),
  };
}

/**
 * @param {Pick<import('./context.js').Context, 'gl' | 'version' | 'attributes'>} context Just made.
 * @returns {Record<string, unknown>}
 */
export function contextInfo({ gl, version, attributes }) {
  const privateGl = !renderers.has(version) && privateContext({ version, attributes });
  if (privateGl) {
    renderers.set(version, describeRenderer(privateGl));
  }
  const rendererInfo = renderers.get(version);
  return cappedInfo({
    version,
    ...rendererInfo,
    attributes,
    extensions: builtin(gl.getSupportedExtensions() ?? []).filter((name) => isRecordable(name, version)),
    parameters: { ...parameters(gl, gl, CORE_PARAMETER), ...rendererInfo?.parameters },
  });
}
