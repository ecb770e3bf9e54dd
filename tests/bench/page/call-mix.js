// The call mix: a frame is 3,333 times six calls that draw one tiny triangle, and every matrix changes.
// That of WebGL 2 has its matrices in a uniform buffer, and its attributes in vertex arrays.

const DRAWS = 3333;
export const CALLS_PER_FRAME = DRAWS * 6;

const BLOCK_STRIDE = 256;

const WEBGL1_SHADERS = {
  VERTEX_SHADER: `attribute vec2 position; uniform mat4 matrix;
    void main() { gl_Position = matrix * vec4(position, 0, 1); }`,
  FRAGMENT_SHADER: `precision mediump float; uniform vec4 colour; uniform sampler2D image;
    void main() { gl_FragColor = colour * texture2D(image, vec2(0.5)); }`,
};

const WEBGL2_SHADERS = {
  VERTEX_SHADER: `#version 300 es
    in vec2 position; layout(std140) uniform Pose { mat4 matrix; };
    void main() { gl_Position = matrix * vec4(position, 0, 1); }`,
  FRAGMENT_SHADER: `#version 300 es
    precision mediump float; uniform vec4 colour; uniform sampler2D image; out vec4 result;
    void main() { result = colour * texture(image, vec2(0.5)); }`,
};

function useProgram(gl, shaders) {
  const program = gl.createProgram();
  for (const [stage, source] of Object.entries(shaders)) {
    const shader = gl.createShader(gl[stage]);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.bindAttribLocation(program, 0, 'position');
  gl.linkProgram(program);
  gl.useProgram(program);
  return program;
}

function createBuffer(gl, target, data) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return buffer;
}

function createTexture(gl, shade) {
  const texture = gl.createTexture();
  const texel = Uint8Array.of(255, shade, 255 - shade, 255);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, texel);
  return texture;
}

function createVertexArray(gl, vertices, indices) {
  const vertexArray = gl.createVertexArray();
  gl.bindVertexArray(vertexArray);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
  gl.bindBuffer(gl.ARRAY_BUFFER, vertices);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  return vertexArray;
}

function createWebgl2Draw(gl, { colourLocation, buffers, indices, textures, matrices }) {
  const vertexArrays = buffers.map((buffer) => createVertexArray(gl, buffer, indices));
  const poses = gl.createBuffer();
  gl.bindBuffer(gl.UNIFORM_BUFFER, poses);
  gl.bufferData(gl.UNIFORM_BUFFER, DRAWS * BLOCK_STRIDE, gl.DYNAMIC_DRAW);
  return () => {
    for (let index = 0; index < DRAWS; index++) {
      gl.bufferSubData(gl.UNIFORM_BUFFER, index * BLOCK_STRIDE, matrices[index]);
      gl.bindBufferRange(gl.UNIFORM_BUFFER, 0, poses, index * BLOCK_STRIDE, 64);
      gl.uniform4f(colourLocation, index / DRAWS, 0.5, 1 - index / DRAWS, 1);
      gl.bindTexture(gl.TEXTURE_2D, textures[index & 7]);
      gl.bindVertexArray(vertexArrays[index & 7]);
      gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 0);
    }
  };
}

/** Returns `move(frame)`, which does the arithmetic, and `draw()`, which makes nothing but the calls. */
export function createCallMix(canvas, isWebgl2 = false) {
  Object.assign(canvas, { width: 64, height: 64 });
  const gl = canvas.getContext(isWebgl2 ? 'webgl2' : 'webgl', { antialias: false, alpha: false });
  const program = useProgram(gl, isWebgl2 ? WEBGL2_SHADERS : WEBGL1_SHADERS);
  const matrixLocation = gl.getUniformLocation(program, 'matrix');
  const colourLocation = gl.getUniformLocation(program, 'colour');
  const triangle = Float32Array.of(0, 0, 0.04, 0, 0, 0.04);
  const buffers = Array.from({ length: 8 }, () => createBuffer(gl, gl.ARRAY_BUFFER, triangle));
  const textures = Array.from({ length: 8 }, (_, index) => createTexture(gl, index * 32));
  const matrices = Array.from({ length: DRAWS }, () => new Float32Array(16).map((_, at) => at % 5 === 0));
  const indices = createBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0, 1, 2));
  gl.enableVertexAttribArray(0);

  function move(frame) {
    matrices.forEach((matrix, index) => {
      const angle = index * 0.37 + frame * 0.01;
      matrix[0] = matrix[5] = Math.cos(angle);
      matrix[1] = Math.sin(angle);
      matrix[4] = -matrix[1];
      matrix[12] = 0.9 * Math.sin(index * 1.3 + frame * 0.013);
      matrix[13] = 0.9 * Math.cos(index * 0.7 + frame * 0.017);
    });
  }

  function draw() {
    for (let index = 0; index < DRAWS; index++) {
      gl.uniformMatrix4fv(matrixLocation, false, matrices[index]);
      gl.uniform4f(colourLocation, index / DRAWS, 0.5, 1 - index / DRAWS, 1);
      gl.bindTexture(gl.TEXTURE_2D, textures[index & 7]);
      gl.bindBuffer(gl.ARRAY_BUFFER, buffers[index & 7]);
      gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
      gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 0);
    }
  }
  const objects = { colourLocation, buffers, indices, textures, matrices };
  return { gl, move, draw: isWebgl2 ? createWebgl2Draw(gl, objects) : draw };
}
