// Tiles of valid work whose numbers are as odd as they can be. What they show is not defined.
import { noise, range } from './kit.js';

const NUMBERS = [NaN, Infinity, -Infinity, 3e38, -3e38, 1e20, -1e9, 1e-44, 1e-30, 0, 0, 1, 1, -1, 0.5, -0.3];
const LARGEST = 2 ** 31 - 1;

function vectors(count, seed) {
  const pick = (byte) => NUMBERS[byte % NUMBERS.length];
  return range(count).map((n) => Array.from(noise(4, seed + 4 * n), pick));
}

function drawEveryMode(gl, kit, a) {
  const vertex = 'gl_PointSize = a.x; v = list[int(a.y)] + a;';
  const list = vectors(4, 0);
  range(7).forEach((mode) => kit.draw({ mode, a, vertex, fragment: 'gl_FragColor = v;', list }));
}

export function positions(gl, kit) {
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.POLYGON_OFFSET_FILL);
  gl.polygonOffset(Infinity, NaN);
  drawEveryMode(gl, kit, vectors(600, 1));
}

export function viewports(gl, kit) {
  const corners = [[-1, -1], [1, -1], [-1, 1], [1, 1], [0, 0], [9, 1e30]];
  gl.lineWidth(1e30);
  for (const place of [-LARGEST - 1, -4000, LARGEST]) {
    for (const size of [0, 1, 4096]) {
      gl.viewport(place, place, size, size);
      gl.scissor(place, 0, LARGEST, 4);
      gl.clear(gl.COLOR_BUFFER_BIT);
      drawEveryMode(gl, kit, corners);
    }
  }
  gl.lineWidth(1);
}

export function coordinates(gl, kit) {
  kit.texture(gl.LINEAR_MIPMAP_LINEAR, gl.TEXTURE_CUBE_MAP);
  range(6).forEach((face) => kit.image(4, noise(64), { target: gl.TEXTURE_CUBE_MAP_POSITIVE_X + face }));
  gl.generateMipmap(gl.TEXTURE_CUBE_MAP);
  kit.texture(gl.LINEAR_MIPMAP_LINEAR);
  kit.image(4, new Float32Array(vectors(16, 2).flat()), { type: gl.FLOAT });
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.MIRRORED_REPEAT);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.enable(gl.BLEND);
  kit.cell(0, 16);
  const fetches = ['texture2DProj(image, v * u)', 'texture2D(image, u.xy, u.z)', 'textureCube(cube, u.xyz)'];
  for (const fetch of fetches) {
    vectors(100, 3).forEach((u) => kit.draw({ fragment: `gl_FragColor = ${fetch};`, u }));
  }
}

export function fetchesPastTheEnd(gl, kit) {
  kit.use({});
  kit.attribute(0, new Float32Array(5), 2);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array([0, 2, 2 ** 32 - 2]), gl.STATIC_DRAW);
  gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_INT, 0);
  gl.getError(); // A browser may refuse the draw.
}
