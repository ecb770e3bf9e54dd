// The framebuffers that a call draws to and reads from, of which Spector's snapshots say too little.
import { GL } from './context.js';
import { defineTexture, hasLayers, levelKey } from './textures.js';

/** @typedef {import('./capture.js').Capture} Capture */
/** @typedef {import('./main.js').Watch} Watch */

const MAX_DRAW_BUFFERS = 0x8824;
const DRAW_BUFFER0 = 0x8825;
const NUM_VIEWS = 0x9630;
const BASE_VIEW_INDEX = 0x9632;

/**
 * @param {Watch} watch
 * @param {WebGLRenderbuffer} renderbuffer
 */
function describeRenderbuffer({ gl, gl2 }, renderbuffer) {
  if (!gl.isRenderbuffer(renderbuffer)) {
    return undefined; // It is deleted, and can no longer be bound.
  }
  const ask = (/** @type {number} */ name) => gl.getRenderbufferParameter(gl.RENDERBUFFER, name);
  const bound = gl.getParameter(gl.RENDERBUFFER_BINDING);
  gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
  const names = [gl.RENDERBUFFER_WIDTH, gl.RENDERBUFFER_HEIGHT, gl.RENDERBUFFER_INTERNAL_FORMAT];
  const [width, height, internalFormat] = names.map(ask);
  const samples = gl2 ? ask(gl2.RENDERBUFFER_SAMPLES) : 0;
  gl.bindRenderbuffer(gl.RENDERBUFFER, bound);
  return { width, height, internalFormat, samples };
}

/**
 * The call that attaches what is at this point, and its arguments after the first two.
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {(name: number) => any} ask For one of the attachment's parameters.
 * @param {boolean} isReplaced
 * @returns {[string, ...unknown[]]}
 */
function describeAttachment(watch, capture, ask, isReplaced) {
  const type = ask(GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
  const object = type ? ask(GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : null;
  if (type !== GL.TEXTURE) {
    const reference = object && capture.reference(object, describeRenderbuffer(watch, object));
    return ['framebufferRenderbuffer', GL.RENDERBUFFER, reference];
  }
  const target = ask(GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE) || GL.TEXTURE_2D;
  const level = ask(GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
  defineTexture(watch, capture, object, isReplaced ? levelKey({ target, level }) : undefined);
  const reference = capture.reference(object);
  if (!hasLayers(object)) {
    return ['framebufferTexture2D', target, reference, level];
  }
  const views = watch.extensions.has('ovr_multiview2') && ask(NUM_VIEWS);
  return views > 1
    ? ['framebufferTextureMultiviewOVR', reference, level, ask(BASE_VIEW_INDEX), views]
    : ['framebufferTextureLayer', reference, level, ask(GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER)];
}

/** @param {Watch} watch */
function hasDrawBuffers({ gl2, extensions }) {
  return Boolean(gl2) || extensions.has('webgl_draw_buffers');
}

/** @param {Watch} watch */
function colourIndices(watch) {
  return [...Array(hasDrawBuffers(watch) ? watch.gl.getParameter(MAX_DRAW_BUFFERS) : 1).keys()];
}

/**
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {number} side The target of a framebuffer.
 * @param {WebGLFramebuffer | null} framebuffer The one that is bound there.
 * @param {number[]} [replaced] The points whose contents are about to be replaced.
 */
function addFramebuffer(watch, capture, side, framebuffer, replaced = []) {
  const { gl, gl2 } = watch;
  capture.update('size', 'resize', [gl.drawingBufferWidth, gl.drawingBufferHeight]);
  const reference = framebuffer && capture.reference(framebuffer);
  if (framebuffer && reference && capture.isFirstUse(framebuffer)) {
    capture.add('createFramebuffer', [], { result: reference });
  }
  capture.update(`framebuffer ${side}`, 'bindFramebuffer', [side, reference]);
  const points = [
    ...colourIndices(watch).map((index) => gl.COLOR_ATTACHMENT0 + index),
    ...[gl.DEPTH_ATTACHMENT, gl.STENCIL_ATTACHMENT],
    ...(gl2 ? [] : [gl.DEPTH_STENCIL_ATTACHMENT]),
  ];
  for (const point of framebuffer ? points : []) {
    const ask = (/** @type {number} */ name) => gl.getFramebufferAttachmentParameter(side, point, name);
    const [name, ...rest] = describeAttachment(watch, capture, ask, replaced.includes(point));
    if (capture.isNews(`attachment ${capture.numberOf(framebuffer)} ${point}`, [name, rest])) {
      capture.add(name, [side, point, ...rest]);
    }
  }
}

/**
 * The attachment points that a clear fills whole.
 * @param {Watch} watch
 * @param {number} mask
 * @param {number[]} drawn
 */
function clearedPoints({ gl, gl2, hasIndexedSettings }, mask, drawn) {
  const isHindered =
    hasIndexedSettings || gl.isEnabled(gl.SCISSOR_TEST) || gl2?.isEnabled(GL.RASTERIZER_DISCARD);
  const colours = mask & gl.COLOR_BUFFER_BIT && gl.getParameter(gl.COLOR_WRITEMASK).every(Boolean);
  const depths = mask & gl.DEPTH_BUFFER_BIT && gl.getParameter(gl.DEPTH_WRITEMASK);
  return isHindered ? [] : [...(colours ? drawn : []), ...(depths ? [gl.DEPTH_ATTACHMENT] : [])];
}

/**
 * @param {Watch} watch
 * @param {Capture} capture
 * @param {number} [clearMask]
 */
export function addTarget(watch, capture, clearMask = 0) {
  const { gl, gl2 } = watch;
  const framebuffer = gl.getParameter(gl.FRAMEBUFFER_BINDING);
  const indices = framebuffer ? colourIndices(watch) : [0];
  const drawn = hasDrawBuffers(watch)
    ? indices.map((index) => gl.getParameter(DRAW_BUFFER0 + index))
    : [gl.COLOR_ATTACHMENT0];
  const side = gl2?.DRAW_FRAMEBUFFER ?? gl.FRAMEBUFFER;
  addFramebuffer(watch, capture, side, framebuffer, clearedPoints(watch, clearMask, drawn));
  if (hasDrawBuffers(watch)) {
    const subject = `draw buffers ${capture.numberOf(framebuffer)}`;
    capture.update(subject, gl2 ? 'drawBuffers' : 'drawBuffersWEBGL', [drawn]);
  }
}

/**
 * @param {Watch} watch
 * @param {Capture} capture
 */
export function addSource(watch, capture) {
  const { gl2: gl } = watch;
  if (!gl) {
    addTarget(watch, capture);
    return;
  }
  const framebuffer = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
  addFramebuffer(watch, capture, gl.READ_FRAMEBUFFER, framebuffer);
  const subject = `read buffer ${capture.numberOf(framebuffer)}`;
  capture.update(subject, 'readBuffer', [gl.getParameter(gl.READ_BUFFER)]);
}
