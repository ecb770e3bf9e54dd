// Borrowing the page's context, and giving it back as it was.

/** The constants of the latest version that the browser has. */
export const GL = globalThis.WebGL2RenderingContext ?? globalThis.WebGLRenderingContext;

/** @type {Record<string, number>} */
export const CONSTANTS = { .../** @type {any} */ (GL) };

/** @param {number} target Of a texture, or of one of its images. */
export function shapeOf(target) {
  return ['2D', '3D', '2D_ARRAY'].find((shape) => CONSTANTS[`TEXTURE_${shape}`] === target) ?? 'CUBE_MAP';
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {number} target
 * @returns {WebGLTexture | null}
 */
export function boundTexture(gl, target) {
  return gl.getParameter(CONSTANTS[`TEXTURE_BINDING_${shapeOf(target)}`]);
}

/**
 * @template Result
 * @param {WebGLRenderingContext} gl
 * @param {number} target
 * @param {WebGLTexture} texture Not a deleted one.
 * @param {() => Result} work Runs with it on the active unit.
 */
export function withTexture(gl, target, texture, work) {
  const bound = boundTexture(gl, target);
  gl.bindTexture(target, texture);
  const result = work();
  gl.bindTexture(target, bound);
  return result;
}

/**
 * WebGL forbids reading a buffer that transform feedback may write to, and changing the program meanwhile.
 * @template Result
 * @param {WebGL2RenderingContext} gl
 * @param {() => Result} work
 */
export function withoutFeedback(gl, work) {
  const bound = gl.getParameter(gl.TRANSFORM_FEEDBACK_BINDING);
  const runs =
    gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE) && !gl.getParameter(gl.TRANSFORM_FEEDBACK_PAUSED);
  const empty = gl.createTransformFeedback();
  if (runs) {
    gl.pauseTransformFeedback();
  }
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, empty);
  const result = work();
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, bound);
  gl.deleteTransformFeedback(empty);
  if (runs) {
    gl.resumeTransformFeedback();
  }
  return result;
}
