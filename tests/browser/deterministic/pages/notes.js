// A page's notes are WebGL calls, so they are in its trace, frame by frame.
export const canvas = document.querySelector('canvas');
export const gl = canvas.getContext(canvas.dataset.context ?? 'webgl');

const shader = gl.createShader(gl.VERTEX_SHADER);

export function note(...parts) {
  gl.shaderSource(shader, parts.join(' '));
}

export function drawEachFrame(onFrame) {
  requestAnimationFrame(function draw(time) {
    requestAnimationFrame(draw);
    onFrame?.(time);
    gl.clear(gl.COLOR_BUFFER_BIT);
  });
}
