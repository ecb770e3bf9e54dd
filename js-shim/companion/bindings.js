// What a draw reads and writes, where Spector's snapshot does not say.
import { defineBuffer } from './buffers.js';
import { CONSTANTS, GL, boundTexture } from './context.js';
import { addDrawSettings } from './settings.js';
import { addTarget } from './targets.js';
import { defineTexture, textureOf } from './textures.js';

/** @typedef {import('./capture.js').Capture} Capture */
/** @typedef {import('./main.js').Watch} Watch */

const TEXTURE_MAX_ANISOTROPY = 0x84fe;

/** @type {WeakMap<WebGLProgram, object[] | undefined>} As Spector describes shaders. */
const linkedShaders = new WeakMap();

/**
 * For each type of variable whose name matches, what the pattern's group tells.
 * @param {RegExp} pattern
 * @param {(part: string) => number} meaning
 */
function byType(pattern, meaning) {
  const matches = Object.keys(CONSTANTS).map((name) => name.match(pattern));
  return new Map(matches.flatMap((match) => (match ? [[CONSTANTS[match[0]], meaning(match[1])]] : [])));
}

const MATRIX_COLUMNS = byType(/^FLOAT_MAT(\d).*/, Number);
const SAMPLER_TARGETS = byType(/^.*SAMPLER_(2D_ARRAY|2D|3D|CUBE).*/, (shape) => {
  return CONSTANTS[`TEXTURE_${shape.replace('CUBE', 'CUBE_MAP')}`];
});

/**
 * @param {WebGLRenderingContext} gl
 * @param {Capture} capture
 * @param {number} location A matrix's second or later column, which a snapshot leaves out.
 */
function addColumn(gl, capture, location) {
  const ask = (/** @type {number} */ name) => gl.getVertexAttrib(location, name);
  const buffer = ask(gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
  if (ask(gl.VERTEX_ATTRIB_ARRAY_ENABLED) && buffer) {
    const format = [
      gl.VERTEX_ATTRIB_ARRAY_SIZE,
      gl.VERTEX_ATTRIB_ARRAY_TYPE,
      gl.VERTEX_ATTRIB_ARRAY_NORMALIZED,
      gl.VERTEX_ATTRIB_ARRAY_STRIDE,
    ].map(ask);
    const offset = gl.getVertexAttribOffset(location, gl.VERTEX_ATTRIB_ARRAY_POINTER);
    capture.add('vertexAttribPointer', [location, ...format, offset], { object: capture.reference(buffer) });
  } else {
    capture.add('vertexAttrib4fv', [location, [...ask(gl.CURRENT_VERTEX_ATTRIB)]]);
  }
}

/**
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {WebGLProgram} program
 */
function addVertices(watch, capture, program) {
  const { gl } = watch;
  for (let index = gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES); index-- > 0;) {
    const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveAttrib(program, index));
    const first = gl.getAttribLocation(program, name);
    const columns = MATRIX_COLUMNS.get(type) ?? 1;
    for (let location = first; first >= 0 && location < first + columns; location++) {
      if (gl.getVertexAttrib(location, gl.VERTEX_ATTRIB_ARRAY_ENABLED)) {
        defineBuffer(watch, capture, gl.getVertexAttrib(location, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING));
      }
      if (location > first) {
        addColumn(gl, capture, location);
      }
    }
  }
}

/**
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {number} unit
 * @param {number} target
 */
function addUnit(watch, capture, unit, target) {
  const { gl, gl2, extensions } = watch;
  gl.activeTexture(gl.TEXTURE0 + unit);
  const texture = boundTexture(gl, target);
  if (texture) {
    textureOf(texture, target);
    defineTexture(watch, capture, texture);
  }
  const reference = texture && capture.reference(texture);
  capture.update(`unit ${unit} ${target}`, 'bindTexture', [target, reference], { unit });
  const sampler = gl2?.getParameter(gl2.SAMPLER_BINDING);
  if (sampler && extensions.has('ext_texture_filter_anisotropic')) {
    const value = gl2?.getSamplerParameter(sampler, TEXTURE_MAX_ANISOTROPY);
    const args = [capture.reference(sampler), TEXTURE_MAX_ANISOTROPY, value];
    capture.update(`anisotropy ${capture.numberOf(sampler)}`, 'samplerParameterf', args);
  }
}

/**
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {WebGLProgram} program
 */
function addTextures(watch, capture, program) {
  const { gl } = watch;
  const active = gl.getParameter(gl.ACTIVE_TEXTURE);
  for (let index = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index-- > 0;) {
    const { name, type, size } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
    const target = SAMPLER_TARGETS.get(type);
    for (let element = 0; target && element < size; element++) {
      const location = gl.getUniformLocation(program, name.replace(/\[0\]$/, `[${element}]`));
      if (location) {
        addUnit(watch, capture, gl.getUniform(program, location), target);
      }
    }
  }
  gl.activeTexture(active);
}

/**
 * @param {Watch} watch
 * @param {WebGL2RenderingContext} gl
 * @param {Capture} capture
 * @param {WebGLProgram} program
 */
function addBlocks(watch, gl, capture, program) {
  for (let index = gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_BLOCKS); index-- > 0;) {
    const binding = gl.getActiveUniformBlockParameter(program, index, gl.UNIFORM_BLOCK_BINDING);
    const names = [gl.UNIFORM_BUFFER_BINDING, gl.UNIFORM_BUFFER_START, gl.UNIFORM_BUFFER_SIZE];
    const [buffer, start, size] = names.map((name) => gl.getIndexedParameter(name, binding));
    const range = [defineBuffer(watch, capture, buffer), start, size];
    capture.update(`block ${binding}`, 'bindBufferRange', [gl.UNIFORM_BUFFER, binding, ...range]);
  }
}

/**
 * This comes before transform feedback begins, since its buffers cannot be read from then on.
 * @param {Watch} watch
 * @param {Capture} capture
 */
export function addFeedbackBuffers(watch, capture) {
  for (let index = watch.gl.getParameter(GL.MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS); index-- > 0;) {
    defineBuffer(watch, capture, watch.gl2?.getIndexedParameter(GL.TRANSFORM_FEEDBACK_BUFFER_BINDING, index));
  }
}

/** @type {import('./main.js').Hook} */
export function afterLink({ gl, capture }, [program]) {
  capture?.forget(program);
  linkedShaders.set(program, gl.getAttachedShaders(program)?.map((shader) => ({
    shaderType: gl.getShaderParameter(shader, gl.SHADER_TYPE),
    source: gl.getShaderSource(shader),
  })));
}

/**
 * Unless Spector saw the program linked, it asks for the shaders that are attached now.
 * @param {WebGLRenderingContext} gl
 * @param {Capture} capture
 * @param {WebGLProgram} program
 */
function addDetachedShaders(gl, capture, program) {
  if (gl.getAttachedShaders(program)?.length !== 2 && capture.isFirstUse(program)) {
    capture.add('useProgram', [capture.reference(program, { shaders: linkedShaders.get(program) })]);
  }
}

/**
 * Each list of a multi-draw call is followed by an offset into it, and the last argument is their length.
 * @param {any[]} args
 */
function usedLists(args) {
  return args.flatMap((list, index) => {
    const first = args[index + 1];
    return list?.length === undefined ? [] : [Int32Array.from(list.slice(first, first + args.at(-1)))];
  });
}

/**
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {any[]} args
 * @param {string} name Of the draw call.
 */
export function addDraw(watch, capture, args, name) {
  const { gl, gl2 } = watch;
  addTarget(watch, capture);
  addDrawSettings(watch, capture);
  if (name.includes('Elements')) {
    const target = GL.ELEMENT_ARRAY_BUFFER;
    const indices = defineBuffer(watch, capture, gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING), target);
    capture.update('indices', 'bindBuffer', [target, indices]);
  }
  const program = gl.getParameter(gl.CURRENT_PROGRAM);
  if (program) {
    addDetachedShaders(gl, capture, program);
    addVertices(watch, capture, program);
    addTextures(watch, capture, program);
  }
  if (program && gl2) {
    addBlocks(watch, gl2, capture, program);
  }
  if (name.startsWith('multi')) {
    capture.addLists(usedLists(args));
  }
}
