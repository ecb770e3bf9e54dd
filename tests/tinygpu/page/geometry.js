// Tiles for the stages from vertex fetch to interpolation.
import { SQUARE, TILE, noise, range } from './kit.js';

const WHITE = [1, 1, 1, 1];
const COLOURED = { vertex: 'v = b;', fragment: 'gl_FragColor = vec4(v.rgb, 1.0);' };
const CHEQUERED = 'gl_FragColor = vec4(step(0.5, fract(v.xy * 1.5 + 0.1)), 0.5, 1.0);';

function ring(count, radius) {
  const angles = range(count).map((index) => 0.1 + (2 * Math.PI * index) / count);
  return angles.map((angle) => [radius * Math.cos(angle), radius * Math.sin(angle)]);
}

export function vertexFormats(gl, kit) {
  const types = [gl.BYTE, gl.UNSIGNED_BYTE, gl.SHORT, gl.UNSIGNED_SHORT];
  range(16).forEach((index) => {
    const normalized = index >= 8;
    const scale = normalized ? 1 : index % 4 < 2 ? 1 / 255 : 1 / 65535;
    kit.cell(index, 4);
    kit.attribute(1, noise(64, index), index & 4 ? 2 : 4, types[index % 4], normalized, 12, 4);
    kit.draw({ ...COLOURED, vertex: 'v = b * u.x * 0.5 + 0.5 * b.w * u.x + 0.25;', u: [scale, 0, 0, 0] });
  });
}

export function indicesAndInstances(gl, kit) {
  const instancing = kit.ANGLE_instanced_arrays;
  const types = [
    [Uint8Array, gl.UNSIGNED_BYTE],
    [Uint16Array, gl.UNSIGNED_SHORT],
    [Uint32Array, gl.UNSIGNED_INT],
  ];
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE);
  types.forEach(([Indices, type], index) => {
    kit.cell(index, 2);
    kit.use({ vertex: 'gl_Position.xy = a.xy * 0.5 + list[int(b.x)].xy;', u: [0.4, 0.2, 0.1, 0], list: [
      [-0.5, -0.5, 0, 0], [0.5, -0.5, 0, 0], [0, 0.5, 0, 0], [0, 0, 0, 0],
    ] });
    // Vertices 0 and 32 share a place in the cache.
    kit.attribute(0, new Float32Array(range(33).flatMap((n) => SQUARE[n === 32 ? 3 : n % 3])), 2);
    kit.attribute(1, new Float32Array([2, 0, 1]), 1);
    instancing.vertexAttribDivisorANGLE(1, index + 1);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Indices([1, 0, 1, 2, 2, 1, 32]), gl.STATIC_DRAW);
    instancing.drawElementsInstancedANGLE(gl.TRIANGLES, 6, type, Indices.BYTES_PER_ELEMENT, 3);
  });
  instancing.vertexAttribDivisorANGLE(1, 0);
  gl.disableVertexAttribArray(1);
  gl.vertexAttrib3f(1, 0.2, 0.7, 0.4);
  kit.cell(3, 2);
  kit.draw(COLOURED);
}

export function cullingAndFacing(gl, kit) {
  const fragment = 'gl_FragColor = gl_FrontFacing ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);';
  const strip = range(6).map((n) => [(n >> 1) - 1, n & 1 ? 0 : -1]);
  const fan = ring(7, 0.5).map(([x, y]) => [x, y + 0.5]);
  const cases = [[null, gl.CCW], [gl.BACK, gl.CW], [gl.FRONT, gl.CW], [gl.FRONT_AND_BACK, gl.CCW]];
  cases.forEach(([culled, front], index) => {
    kit.cell(index, 2);
    gl.frontFace(front);
    if (culled) {
      gl.enable(gl.CULL_FACE);
      gl.cullFace(culled);
    }
    kit.draw({ fragment, a: strip });
    kit.draw({ fragment, a: fan, mode: gl.TRIANGLE_FAN });
  });
}

export function perspective(gl, kit) {
  kit.draw({ vertex: 'gl_Position = a * (2.5 + 1.5 * a.y);', fragment: CHEQUERED });
}

// Its corners lie behind the eye, past the far plane and to each side.
export function clipping(gl, kit) {
  const vertex = 'gl_Position = vec4(a.x * 3.0, a.x * 0.3 - 0.4, a.y * 4.0 - 0.5, a.y * 2.0 + 1.0);';
  kit.draw({ vertex, fragment: CHEQUERED });
  kit.draw({ ...COLOURED, mode: gl.TRIANGLES, a: [[-3, 0, 0], [3, 0.2, 0], [0, 2, 3]], b: ring(3, 1) });
}

// Every pixel's centre is on an edge, so any gap or overlap changes the whole tile.
export function fillRule(gl, kit) {
  const place = (n) => ((n + 0.5) * 2) / TILE - 1;
  const cell = (x, y) => [[x, y], [x + 2, y], [x, y + 2], [x + 2, y + 2], [x, y + 2], [x + 2, y]];
  const a = range(28 * 28).flatMap((n) => cell(4 + 2 * (n % 28), 4 + 2 * Math.floor(n / 28)));
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE);
  kit.draw({ mode: gl.TRIANGLES, a: a.map((corner) => corner.map(place)), u: [0.3, 0.2, 0.1, 0] });
}

export function lines(gl, kit) {
  const spokes = ring(14, 1.6).flatMap(([x, y]) => [[x * 0.3, y * 0.3], [x, y]]);
  kit.draw({ mode: gl.LINES, a: spokes, fragment: 'gl_FragColor = vec4(v.xy * 0.5 + 0.5, 1.0, 1.0);' });
  kit.draw({ mode: gl.LINE_LOOP, a: ring(5, 0.4), u: WHITE });
  gl.lineWidth(3);
  kit.draw({ mode: gl.LINE_STRIP, a: ring(4, 0.8), u: [1, 0.6, 0, 1] });
  gl.lineWidth(1);
}

export function points(gl, kit) {
  kit.draw({
    mode: gl.POINTS,
    a: [...ring(6, 0.7), [1.05, 0.9]],
    b: [[1], [2], [5], [12.5], [20], [27], [14]],
    vertex: 'gl_PointSize = b.x;',
    fragment: 'gl_FragColor = vec4(gl_PointCoord, 0.5, 1.0);',
  });
}

export function arithmetic(gl, kit) {
  const formulas = [
    'sin(v.x * 4.0), cos(v.y * 3.0), exp2(v.x - 1.0)',
    'pow(abs(v.x) + 0.1, 1.7), log2(v.y + 2.0), inversesqrt(v.x + 2.2)',
    'abs(cross(v.xyw, u.xyz)) * dot(v.xyw, u.zyx)',
    'mix(u.xyz, v.yxw, v.x), 1.0) * vec4(dot(v, u), 1.0 / (v.x + 2.0), min(v.x, v.y) + 0.5',
    'fract(v.x * 2.0), floor(v.y * 2.0) / 4.0 + 0.5, max(v.x, v.y)',
    'v.x < v.y ? u.xyz : u.zyx',
    'fract(gl_FragCoord.xy / 16.0), gl_FragCoord.z * gl_FragCoord.w',
    'dFdx(v.x * v.x * v.y) * 4.0 + 0.5, dFdy(v.y * v.y) * 4.0 + 0.5, fwidth(v.x + v.y) * 2.0',
  ];
  formulas.forEach((formula, index) => {
    kit.cell(2 * index, 4);
    kit.draw({
      extension: 'GL_OES_standard_derivatives',
      fragment: `gl_FragColor = vec4(${formula}, 1.0);`,
      u: [0.9, 0.3, 0.5, 0.6],
    });
  });
}
