// Each frame fills the canvas once for each entry of cases.json, in order. measure.py times those draws.

/**
 * @typedef {object} Case
 * @property {'static' | 'uniform' | 'divergent' | 'flattened'} branch
 * @property {number} taken The share of pixels that want the fetches: all, none, or a chessboard's half.
 */

const FETCHES = 20;
const TEXTURE_SIDE = 256;

const VERTEX_SOURCE = `
attribute vec2 corner;
varying vec2 place;
void main() {
  place = corner * 0.5 + 0.5;
  gl_Position = vec4(corner, 0.0, 1.0);
}`;

/** @param {Case} entry */
function fragmentSource({ branch, taken }) {
  const fetches = Array.from(
    { length: FETCHES },
    (_, index) => `sum += texture2D(image, place + vec2(${index}.0 / 64.0, ${index}.0 / 128.0));`,
  ).join('\n');
  const thisPixelWants = 'fract((gl_FragCoord.x + gl_FragCoord.y) * 0.5 + 0.25) < taken';
  const body = {
    static: `if (${taken > 0}) {\n${fetches}\n}`,
    uniform: `if (taken > 0.0) {\n${fetches}\n}`,
    divergent: `if (${thisPixelWants}) {\n${fetches}\n}`,
    flattened: `${fetches}\nsum *= float(${thisPixelWants});`,
  }[branch];
  return `
precision highp float;
uniform sampler2D image;
uniform float taken;
varying vec2 place;
void main() {
  vec4 sum = vec4(0.0);
  ${body}
  gl_FragColor = vec4(sum.rgb / ${FETCHES}.0, 1.0);
}`;
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {Case} entry
 */
function createProgram(gl, entry) {
  const program = /** @type {WebGLProgram} */ (gl.createProgram());
  const sources = new Map()
    .set(gl.VERTEX_SHADER, VERTEX_SOURCE)
    .set(gl.FRAGMENT_SHADER, fragmentSource(entry));
  for (const [type, source] of sources) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.bindAttribLocation(program, 0, 'corner');
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.uniform1f(gl.getUniformLocation(program, 'taken'), entry.taken);
  return program;
}

/** @param {WebGLRenderingContext} gl */
function bindTriangleAndTexture(gl) {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);

  const texels = Uint8Array.from({ length: TEXTURE_SIDE ** 2 * 4 }, (_, index) => (index * index) % 251);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, TEXTURE_SIDE, TEXTURE_SIDE, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
}

/** @type {Case[]} */
const cases = await (await fetch('cases.json')).json();
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
const gl = /** @type {WebGLRenderingContext} */ (canvas.getContext('webgl', { antialias: false }));
const programs = cases.map((entry) => createProgram(gl, entry));
bindTriangleAndTexture(gl);

requestAnimationFrame(function drawFrame() {
  for (const program of programs) {
    gl.useProgram(program);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
  requestAnimationFrame(drawFrame);
});
