// Reading from a framebuffer of either version, with the context's state left as it was.
import { builtin } from '../builtins/methods.js';
import { pixelStore } from './pixel-store.js';

/**
 * @param {WebGLRenderingContext} gl
 * @returns {WebGL2RenderingContext | null} The same context, if it is one of WebGL 2.
 */
export function asWebgl2(gl) {
  return 'READ_FRAMEBUFFER' in gl ? /** @type {WebGL2RenderingContext} */ (gl) : null;
}

/**
 * @param {WebGLRenderingContext} gl
 * @returns {WebGLFramebuffer | null}
 */
export function readFramebuffer(gl) {
  return gl.getParameter(asWebgl2(gl)?.READ_FRAMEBUFFER_BINDING ?? gl.FRAMEBUFFER_BINDING);
}

/**
 * @template Result
 * @param {WebGLRenderingContext} gl
 * @param {WebGLFramebuffer | null} framebuffer One of the shim's, or the canvas.
 * @param {(target: number) => Result} work Runs while reads come from it.
 */
export function whileReading(gl, framebuffer, work) {
  const gl2 = asWebgl2(gl);
  const target = gl2?.READ_FRAMEBUFFER ?? gl.FRAMEBUFFER;
  const bound = readFramebuffer(gl);
  gl.bindFramebuffer(target, framebuffer);
  const isShutOff = gl2 && !framebuffer && gl.getParameter(gl2.READ_BUFFER) === gl.NONE;
  if (isShutOff) {
    gl2.readBuffer(gl.BACK);
  }
  const result = work(target);
  if (isShutOff) {
    gl2.readBuffer(gl.NONE);
  }
  gl.bindFramebuffer(target, bound);
  return result;
}

/**
 * Reads tight rows of RGBA, whatever the pack parameters and the pack buffer are.
 * @param {WebGLRenderingContext} gl
 * @param {[x: number, y: number, width: number, height: number]} area
 * @param {number} type
 * @param {ArrayBufferView} pixels
 * @param {number} [format]
 */
export function readTightly(gl, area, type, pixels, format = gl.RGBA) {
  const gl2 = asWebgl2(gl);
  const offsets = gl2 ? [gl2.PACK_ROW_LENGTH, gl2.PACK_SKIP_PIXELS, gl2.PACK_SKIP_ROWS] : [];
  const saved = builtin([gl.PACK_ALIGNMENT, ...offsets]).map((name) => [name, pixelStore(gl, name)]);
  const packBuffer = gl2?.getParameter(gl2.PIXEL_PACK_BUFFER_BINDING);
  builtin(offsets).forEach((name) => gl.pixelStorei(name, 0));
  gl.pixelStorei(gl.PACK_ALIGNMENT, 4);
  gl2?.bindBuffer(gl2.PIXEL_PACK_BUFFER, null);
  gl.readPixels(...area, format, type, pixels);
  gl2?.bindBuffer(gl2.PIXEL_PACK_BUFFER, packBuffer);
  builtin(saved).forEach(([name, value]) => gl.pixelStorei(name, value));
}
