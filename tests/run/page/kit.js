// What the tests call in the page.

/** Makes `window.gl`, with a program that draws in one colour. */
window.start = (attributes, type = 'webgl') => {
  const gl = document.querySelector('canvas').getContext(type, { antialias: false, ...attributes });
  const program = gl.createProgram();
  const sources = {
    [gl.VERTEX_SHADER]: 'attribute vec4 at; void main() { gl_Position = at; gl_PointSize = 4.0; }',
    [gl.FRAGMENT_SHADER]: 'uniform highp vec4 colour; void main() { gl_FragColor = colour; }',
  };
  for (const [stage, source] of Object.entries(sources)) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  Object.assign(window, { gl, program });
};

window.fill = (...colour) => {
  const { gl, program } = window;
  gl.uniform4fv(gl.getUniformLocation(program, 'colour'), colour);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
};

window.readPixel = () => {
  const { gl } = window;
  const pixel = new Uint8Array(4);
  gl.readPixels(5, 5, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return [...pixel];
};

/** Red, and green added to it. Gives what it reads. */
window.blend = () => {
  const { gl } = window;
  window.fill(1, 0, 0, 1);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE);
  window.fill(0, 1, 0, 0);
  gl.disable(gl.BLEND);
  return window.readPixel();
};
