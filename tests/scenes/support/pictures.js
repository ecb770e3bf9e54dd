// For pages and workers that tell a test what they drew.

export function nextFrame() {
  return new Promise(requestAnimationFrame);
}

/** The bound framebuffer's pixels, bottom row first, in a form that can be sent to Node.js. */
export function readPicture(gl) {
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  const pixels = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return { width, height, base64: pixels.toBase64() };
}
