// What WebGL 2 adds and the engine scenes do not use: transform feedback that carries points from frame to
// frame, ranges of a uniform buffer, a sampler object, layers and levels as targets, depths that are drawn
// only once, integer attributes, multi-draw and blending for each draw buffer.
// Each shows in the picture. With `plain` in the query, it makes no call that Spector cannot see.
import { createBuffer, createProgram, noise } from './programs.js';
import { HEAP, SOURCES, createSource } from './sources.js';

const START = '#version 300 es\nprecision highp float; precision highp int;\n';
const POINTS = 60;
const SIDE = 32;

const MOVE = `${START}in vec2 corner; uniform uvec2 steps; out vec2 moved; flat out int mark;
  void main() { moved = fract(corner + vec2(steps % 97u) / 300.0); mark = gl_VertexID; }`;
const COVER = `${START}out vec2 uv;
  void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, uv.x * 0.3 + uv.y * uv.x - uv.y * 0.2, 1.0);
  }`;
const DOTS = `${START}in vec2 corner; layout(location = 1) in int mark; layout(location = 2) in uvec2 shade;
  uniform Look { float sizes[2]; layout(row_major) mat3x2 turn; bool isBright; vec3 tint; }; out vec3 colour;
  void main() {
    colour = tint * (isBright ? 1.0 : 0.5) + vec3(shade, mark) / 200.0;
    gl_PointSize = sizes[mark & 1];
    gl_Position = vec4(turn * vec3(corner * 1.6 - 0.8, 1.0), 0.0, 1.0);
  }`;
const PAINT = `${START}in vec3 colour;
  layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;
  void main() { first = second = vec4(colour, 0.5); }`;

/** Those that are drawn to. */
const TARGETS = [
  'sampler2DArray layers',
  'sampler2DShadow shadow',
  'sampler2DArray depths',
  'samplerCube cube',
];
const SAMPLERS = [...Object.keys(SOURCES), ...TARGETS];
const CELLS = [
  'texture(volume, vec3(at, at.x * 1.7))',
  'texture(painted, vec3(at, at.x))',
  'vec4(texture(signedWords, at)) / 65536.0 + 0.5',
  'vec4(texture(tenBits, at)) / 1024.0',
  'texture(fromBuffer, at) * 0.5 + 0.5',
  'texture(compressed, at)',
  'texture(laterLevels, at)',
  'texture(halves, at)',
  'texture(plain, at * 2.0)',
  'textureLod(layers, vec3(at, 0), 0.0)',
  'textureLod(layers, vec3(at, 1), 0.0)',
  'textureLod(layers, vec3(at, 2), 0.0)',
  'textureLod(layers, vec3(at, 1), 1.0)',
  'vec4(texture(shadow, vec3(at, 0.55)))',
  'fract(texture(depths, vec3(at, 1)) * 999.0)',
  'fract(texture(cube, vec3(at - 0.5, -0.5)) * 999.0)',
];
const SHOW = `${START}${SAMPLERS.map((each) => `uniform highp ${each};`).join('\n')}
  in vec2 uv; out vec4 colour;
  void main() {
    vec2 at = fract(uv * 4.0);
    colour = vec4(vec4[](${CELLS.join(',\n')})[int(uv.x * 4.0) + 4 * int(uv.y * 4.0)].rgb, 1.0);
  }`;

function createFramebuffer(gl) {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  return framebuffer;
}

function createTextures(gl) {
  const textures = {};
  SAMPLERS.forEach((declaration, unit) => {
    textures[declaration.split(' ')[1]] = createSource(gl, unit, declaration);
    SOURCES[declaration]?.(gl);
  });
  const sampler = gl.createSampler();
  gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_S, gl.MIRRORED_REPEAT);
  gl.bindSampler(SAMPLERS.indexOf('sampler2D plain'), sampler);
  return textures;
}

function selectUnit(gl, name) {
  gl.activeTexture(gl.TEXTURE0 + SAMPLERS.findIndex((each) => each.endsWith(` ${name}`)));
}

function drawDepthsOnce(gl, { shadow, depths, cube }) {
  gl.useProgram(createProgram(gl, COVER, `${START}void main() {}`));
  createFramebuffer(gl);
  gl.viewport(0, 0, SIDE, SIDE);
  gl.enable(gl.DEPTH_TEST);
  const fill = () => {
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
  selectUnit(gl, 'shadow');
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH24_STENCIL8, SIDE, SIDE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, shadow, 0);
  fill();
  selectUnit(gl, 'depths');
  gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.DEPTH_COMPONENT32F, SIDE, SIDE, 2);
  gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, depths, 0, 1);
  fill();
  selectUnit(gl, 'cube');
  gl.texStorage2D(gl.TEXTURE_CUBE_MAP, 1, gl.DEPTH_COMPONENT24, SIDE, SIDE);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_CUBE_MAP_NEGATIVE_Z, cube, 0);
  fill();
  gl.disable(gl.DEPTH_TEST);
}

/** Gives a function that moves the points, and leaves them as the attributes of `DOTS`. */
function createPoints(gl) {
  const program = createProgram(gl, MOVE, `${START}void main() {}`, (linked) => {
    gl.transformFeedbackVaryings(linked, ['moved', 'mark'], gl.INTERLEAVED_ATTRIBS);
  });
  const steps = gl.getUniformLocation(program, 'steps');
  const first = Float32Array.from(noise(3 * POINTS + 3), (byte) => byte / 256);
  const buffers = [0, 1].map(() => createBuffer(gl, gl.ARRAY_BUFFER, first));
  const read = (buffer) => {
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 12, 12);
    gl.vertexAttribIPointer(1, 1, gl.INT, 12, 20);
  };
  read(buffers[0]);
  gl.enableVertexAttribArray(0);
  gl.enableVertexAttribArray(1);
  gl.vertexAttribI4ui(2, 40, 90, 0, 0);
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, gl.createTransformFeedback());
  return () => {
    const [from, to] = buffers.reverse();
    read(from);
    gl.useProgram(program);
    gl.uniform2ui(steps, 4000000007, 13);
    gl.bindBufferRange(gl.TRANSFORM_FEEDBACK_BUFFER, 0, to, 12, 12 * POINTS);
    gl.enable(gl.RASTERIZER_DISCARD);
    gl.beginTransformFeedback(gl.POINTS);
    gl.drawArrays(gl.POINTS, POINTS / 2, POINTS / 2);
    gl.pauseTransformFeedback();
    gl.drawArrays(gl.POINTS, 0, 7);
    gl.resumeTransformFeedback();
    gl.drawArraysInstanced(gl.POINTS, 0, POINTS / 3, 1);
    gl.endTransformFeedback();
    gl.disable(gl.RASTERIZER_DISCARD);
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
    read(to);
  };
}

export function create(canvas, { query }) {
  const gl = canvas.getContext('webgl2', { antialias: false });
  const multiDraw = gl.getExtension('WEBGL_multi_draw');
  const indexed = query.has('plain') ? null : gl.getExtension('OES_draw_buffers_indexed');
  const textures = createTextures(gl);
  drawDepthsOnce(gl, textures);
  const movePoints = createPoints(gl);
  const [dots, show] = [createProgram(gl, DOTS, PAINT), createProgram(gl, COVER, SHOW)];
  gl.useProgram(show);
  SAMPLERS.forEach((each, unit) => gl.uniform1i(gl.getUniformLocation(show, each.split(' ')[1]), unit));
  gl.uniformBlockBinding(dots, gl.getUniformBlockIndex(dots, 'Look'), 3);
  const look = new Float32Array(24);
  [[2], [3], [0.9, 0.2, 0.1], [-0.3, 0.8], [1], [0.5, 0.1, 0.3]].forEach((row, at) => look.set(row, 4 * at));
  gl.bindBufferRange(gl.UNIFORM_BUFFER, 3, createBuffer(gl, gl.UNIFORM_BUFFER, 1024), 256, look.byteLength);
  gl.bufferSubData(gl.UNIFORM_BUFFER, 256, look);
  createBuffer(gl, gl.COPY_READ_BUFFER, Float32Array.of(0.1, 0.7, 0.4, 0.2));

  selectUnit(gl, 'layers');
  gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 2, gl.RGBA8, SIDE, SIDE, 3);
  gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
  const layers = createFramebuffer(gl);
  gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, textures.layers, 0, 1);
  gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT1, textures.layers, 0, 2);
  gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1]);
  gl.readBuffer(gl.COLOR_ATTACHMENT1);
  const smaller = createFramebuffer(gl);
  gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, textures.layers, 1, 1);
  const floats = Float32Array.from(HEAP.subarray(0, 100), (byte) => byte / 255);
  const counts = Int32Array.from({ length: 100 }, (_, index) => index % 9);

  function drawDots(frame) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, layers);
    gl.viewport(0, 0, SIDE, SIDE);
    gl.clearBufferfv(gl.COLOR, 0, floats, 60 + frame);
    gl.useProgram(dots);
    gl.drawArrays(gl.POINTS, 0, POINTS / 2);
    gl.copyBufferSubData(gl.COPY_READ_BUFFER, gl.UNIFORM_BUFFER, 4 * frame, 256 + 80, 12);
    gl.bufferSubData(gl.UNIFORM_BUFFER, 256 + 40, floats, 70 + frame, 1);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE);
    indexed?.enableiOES(gl.BLEND, 1);
    multiDraw.multiDrawArraysWEBGL(gl.POINTS, [9, 30, 41], 1, counts, 70, 2);
    indexed?.disableiOES(gl.BLEND, 1);
  }
  function draw(time) {
    const frame = Math.round(time * 30);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.useProgram(show);
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    movePoints();
    drawDots(frame);
    selectUnit(gl, 'layers');
    gl.copyTexSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 8 * frame, 0, 0, 4, 4, 16, 24);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, smaller);
    gl.blitFramebuffer(0, 0, SIDE, SIDE, SIDE / 2, 0, 0, SIDE / 2, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    selectUnit(gl, 'volume');
    gl.texSubImage3D(gl.TEXTURE_3D, 0, 1, 0, 2 * frame, 2, 4, 3, gl.RG, gl.UNSIGNED_BYTE, HEAP, 5000 + frame);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.useProgram(show);
    gl.viewport(0, 0, canvas.width, canvas.height - 20);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
  return { gl, draw };
}
