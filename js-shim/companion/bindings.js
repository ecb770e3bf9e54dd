// What a draw reads and writes, where Spector's snapshot does not say.
import { defineBuffer } from './buffers.js';
import { boundTexture, defineTexture } from './textures.js';

/** @typedef {import('./capture.js').Capture} Capture */
/** @typedef {import('./main.js').Watch} Watch */

const MAX_DRAW_BUFFERS = 0x8824;
const DRAW_BUFFER0 = 0x8825;

/**
 * @param {WebGLRenderingContext} gl
 * @param {WebGLRenderbuffer} renderbuffer
 */
function describeRenderbuffer(gl, renderbuffer) {
  const bound = gl.getParameter(gl.RENDERBUFFER_BINDING);
  gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
  const names = [gl.RENDERBUFFER_WIDTH, gl.RENDERBUFFER_HEIGHT, gl.RENDERBUFFER_INTERNAL_FORMAT];
  const [width, height, internalFormat] = names.map(
    (name) => gl.getRenderbufferParameter(gl.RENDERBUFFER, name),
  );
  gl.bindRenderbuffer(gl.RENDERBUFFER, bound);
  return { width, height, internalFormat };
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {Capture} capture
 * @param {string} subject
 * @param {number} point
 * @param {boolean} isReplaced
 */
function addAttachment(gl, capture, subject, point, isReplaced) {
  const ask = (/** @type {number} */ name) =>
    gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, point, name);
  const type = ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
  const object = type ? ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : null;
  if (type === gl.TEXTURE) {
    const target = ask(gl.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE) || gl.TEXTURE_2D;
    const level = ask(gl.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
    defineTexture(gl, capture, object, isReplaced && level === 0 ? target : undefined);
    const reference = capture.reference(object);
    capture.update(subject, 'framebufferTexture2D', [gl.FRAMEBUFFER, point, target, reference, level]);
  } else {
    const reference = object && capture.reference(object, describeRenderbuffer(gl, object));
    capture.update(subject, 'framebufferRenderbuffer', [gl.FRAMEBUFFER, point, gl.RENDERBUFFER, reference]);
  }
}

/**
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {number} [clearMask]
 */
export function addTarget({ gl, extensions }, capture, clearMask = 0) {
  capture.update('size', 'resize', [gl.drawingBufferWidth, gl.drawingBufferHeight]);
  const framebuffer = gl.getParameter(gl.FRAMEBUFFER_BINDING);
  const reference = framebuffer && capture.reference(framebuffer);
  if (framebuffer && capture.isFirstUse(framebuffer)) {
    capture.add('createFramebuffer', [], { result: reference });
  }
  capture.update('framebuffer', 'bindFramebuffer', [gl.FRAMEBUFFER, reference]);
  const number = capture.numberOf(framebuffer);
  const hasDrawBuffers = extensions.has('webgl_draw_buffers');
  const indices = [...Array(hasDrawBuffers && framebuffer ? gl.getParameter(MAX_DRAW_BUFFERS) : 1).keys()];
  const colors = indices.map((index) => gl.COLOR_ATTACHMENT0 + index);
  const drawn = hasDrawBuffers ? indices.map((index) => gl.getParameter(DRAW_BUFFER0 + index)) : colors;
  if (framebuffer) {
    const clearsColors = Boolean(clearMask & gl.COLOR_BUFFER_BIT) && !gl.isEnabled(gl.SCISSOR_TEST) &&
      gl.getParameter(gl.COLOR_WRITEMASK).every(Boolean);
    for (const point of [
      ...colors,
      gl.DEPTH_ATTACHMENT,
      gl.STENCIL_ATTACHMENT,
      gl.DEPTH_STENCIL_ATTACHMENT,
    ]) {
      const isReplaced = clearsColors && drawn.includes(point);
      addAttachment(gl, capture, `attachment ${number} ${point}`, point, isReplaced);
    }
  }
  if (hasDrawBuffers) {
    capture.update(`draw buffers ${number}`, 'drawBuffersWEBGL', [drawn]);
  }
}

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
 * @param {WebGLRenderingContext} gl
 * @param {Capture} capture
 * @param {WebGLProgram} program
 */
function addVertices(gl, capture, program) {
  for (let index = gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES); index-- > 0;) {
    const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveAttrib(program, index));
    const first = gl.getAttribLocation(program, name);
    const columns = type >= gl.FLOAT_MAT2 && type <= gl.FLOAT_MAT4 ? type - gl.FLOAT_MAT2 + 2 : 1;
    for (let location = first; first >= 0 && location < first + columns; location++) {
      if (gl.getVertexAttrib(location, gl.VERTEX_ATTRIB_ARRAY_ENABLED)) {
        defineBuffer(capture, gl.getVertexAttrib(location, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING));
      }
      if (location > first) {
        addColumn(gl, capture, location);
      }
    }
  }
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {Capture} capture
 * @param {number} unit
 * @param {number} target
 */
function addTexture(gl, capture, unit, target) {
  gl.activeTexture(gl.TEXTURE0 + unit);
  const texture = boundTexture(gl, target);
  const object = texture ? capture.reference(texture) : undefined;
  if (texture) {
    defineTexture(gl, capture, texture);
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER, gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
      const subject = `parameter ${capture.numberOf(texture)} ${name}`;
      capture.update(subject, 'texParameteri', [target, name, gl.getTexParameter(target, name)], { object });
    }
  }
  capture.update(`unit ${unit} ${target}`, 'bindTexture', [target, object ?? null], { unit });
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {Capture} capture
 * @param {WebGLProgram} program
 */
function addTextures(gl, capture, program) {
  const active = gl.getParameter(gl.ACTIVE_TEXTURE);
  for (let index = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index-- > 0;) {
    const { name, type, size } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
    const isSampler = type === gl.SAMPLER_2D || type === gl.SAMPLER_CUBE;
    for (let element = 0; isSampler && element < size; element++) {
      const location = gl.getUniformLocation(program, name.replace(/\[0\]$/, `[${element}]`));
      if (location) {
        const target = type === gl.SAMPLER_2D ? gl.TEXTURE_2D : gl.TEXTURE_CUBE_MAP;
        addTexture(gl, capture, gl.getUniform(program, location), target);
      }
    }
  }
  gl.activeTexture(active);
}

/**
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {string} name Of the draw call.
 */
export function addDraw(watch, capture, name) {
  const { gl } = watch;
  addTarget(watch, capture);
  capture.update('line width', 'lineWidth', [gl.getParameter(gl.LINE_WIDTH)]);
  for (const capability of [gl.SAMPLE_ALPHA_TO_COVERAGE, gl.SAMPLE_COVERAGE]) {
    capture.update(`capability ${capability}`, gl.isEnabled(capability) ? 'enable' : 'disable', [capability]);
  }
  if (name.includes('Elements')) {
    const indices = gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING);
    defineBuffer(capture, indices);
    capture.update('indices', 'bindBuffer', [gl.ELEMENT_ARRAY_BUFFER, indices && capture.reference(indices)]);
  }
  const program = gl.getParameter(gl.CURRENT_PROGRAM);
  if (program) {
    addVertices(gl, capture, program);
    addTextures(gl, capture, program);
  }
}
