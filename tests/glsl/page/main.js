// Draws with each fragment shader in shaders.json and reads the picture back.
// `window.result` resolves to whether each picture has a value between 0 and 255, as NaN never gives.

const VERTEX_SHADER = `attribute vec2 corner;
varying vec2 uv;
void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`;

const VERTEX_SHADER_300 = `#version 300 es
${VERTEX_SHADER.replace('attribute', 'in').replace('varying', 'out')}`;

const is300 = location.search === '?300';
const gl = document.querySelector('canvas').getContext(is300 ? 'webgl2' : 'webgl', { antialias: false });

function buildProgram(fragmentSource) {
  const program = gl.createProgram();
  const vertexSource = is300 ? VERTEX_SHADER_300 : VERTEX_SHADER;
  for (const [type, source] of [[gl.VERTEX_SHADER, vertexSource], [gl.FRAGMENT_SHADER, fragmentSource]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

function setUniforms(program) {
  for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
    const { name, type } = gl.getActiveUniform(program, index);
    const location = gl.getUniformLocation(program, name);
    const values = [1, 2, 3, 4].map((n) => 0.1 + (((index * 4 + n) * 0.618) % 0.8));
    const size = [gl.FLOAT, gl.FLOAT_VEC2, gl.FLOAT_VEC3, gl.FLOAT_VEC4].indexOf(type) + 1;
    if (size) {
      gl[`uniform${size}fv`](location, values.slice(0, size));
    } else if (type === gl.FLOAT_MAT2) {
      gl.uniformMatrix2fv(location, false, values);
    } else if (type === gl.INT || type === gl.BOOL) {
      gl.uniform1i(location, 3);
    } else if (type === gl.UNSIGNED_INT) {
      gl.uniform1ui(location, 5 + index * 100);
    } else if (type === gl.FLOAT_MAT2x3) {
      gl.uniformMatrix2x3fv(location, false, [...values, 0.3, 0.7]);
    }
  }
}

function draw(fragmentSource) {
  const program = buildProgram(fragmentSource);
  gl.useProgram(program);
  setUniforms(program);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixels = new Uint8Array(16 * 16 * 4);
  gl.readPixels(0, 0, 16, 16, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels.some((value) => value > 0 && value < 255);
}

async function run() {
  const sources = await (await fetch('shaders.json')).json();
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  const texels = Uint8Array.from({ length: 8 * 8 * 4 }, (_, index) => index * index * 37 + index);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  const results = sources.map(draw);
  await new Promise(requestAnimationFrame);
  return results;
}

window.result = run();
