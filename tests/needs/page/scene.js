// The parts that the titles are made of.
const VERTEX = 'attribute vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }';

export function link(gl, fragment, vertex = VERTEX) {
  const program = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.bindAttribLocation(program, 0, 'corner');
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    throw new Error(gl.getProgramInfoLog(program));
  }
  gl.useProgram(program);
  return program;
}

/** Uses a program whose fragment shader has this colour. */
export function shade(gl, color = 'vec4(1)', head = '', vertex = VERTEX) {
  return link(gl, `precision mediump float;\n${head}\nvoid main() { gl_FragColor = ${color}; }`, vertex);
}

export const sample = (gl) => shade(gl, 'texture2D(image, vec2(0))', 'uniform sampler2D image;');

export function feed(gl) {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
}

export const draw = (gl) => gl.drawArrays(gl.TRIANGLES, 0, 3);

export function texture(gl, width, { type = gl.UNSIGNED_BYTE, filter = gl.NEAREST, stored = gl.RGBA } = {}) {
  const made = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, made);
  gl.texImage2D(gl.TEXTURE_2D, 0, stored, width, 2, 0, gl.RGBA, type, null);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return made;
}

/** Binds a framebuffer of these textures, and says whether it is complete. */
export function target(gl, ...textures) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  textures.forEach((each, index) => {
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + index, gl.TEXTURE_2D, each, 0);
  });
  return gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE;
}
