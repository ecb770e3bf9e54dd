// Tiles for the tests, blending and clears.
import { SQUARE, range } from './kit.js';

const GREEN = [0.1, 0.9, 0.2, 1];
const ORANGE = [1, 0.5, 0, 1];
const HALF = SQUARE.map(([x, y]) => [x, Math.min(y, 0)]);

function atDepth(depth, corners = SQUARE) {
  return corners.map((corner) => [...corner, depth]);
}

export function depthFunctions(gl, kit) {
  gl.enable(gl.DEPTH_TEST);
  range(16).forEach((index) => {
    kit.cell(index, 4);
    gl.depthFunc(gl.ALWAYS);
    kit.draw({ a: atDepth(0.25), u: ORANGE });
    gl.depthFunc(gl.NEVER + (index % 8));
    kit.draw({ a: index < 8 ? SQUARE.map(([x, y]) => [x, y, 0.25 + x / 2]) : atDepth(0.25), u: GREEN });
  });
  gl.depthFunc(gl.LESS);
}

export function depthChanges(gl, kit) {
  const changes = [
    () => {
      gl.enable(gl.POLYGON_OFFSET_FILL);
      gl.polygonOffset(-8, -2);
      kit.draw({ vertex: 'gl_Position.z = a.x * 0.5;', u: GREEN });
      gl.disable(gl.POLYGON_OFFSET_FILL);
    },
    () => {
      gl.depthRange(0.4, 0.9);
      kit.draw({ vertex: 'gl_Position.z = a.x;', u: GREEN });
      gl.depthRange(0, 1);
    },
    () => {
      const fragment = 'gl_FragDepthEXT = dot(v.xy, v.xy); gl_FragColor = u;';
      kit.draw({ extension: 'GL_EXT_frag_depth', fragment, u: GREEN });
    },
    () => {
      kit.draw({ a: atDepth(-0.5), fragment: 'if (v.x > 0.0) discard; gl_FragColor = u;', u: GREEN });
      gl.depthMask(false);
      kit.draw({ a: atDepth(-0.9, HALF), u: GREEN });
      gl.depthMask(true);
    },
  ];
  gl.enable(gl.DEPTH_TEST);
  changes.forEach((change, index) => {
    kit.cell(index, 2);
    change();
    kit.draw({ u: ORANGE });
  });
}

// Each cell shows three bits of its stencil value as red, green and blue.
export function stencil(gl, kit) {
  const operations = ['KEEP', 'ZERO', 'REPLACE', 'INCR', 'DECR', 'INVERT', 'INCR_WRAP', 'DECR_WRAP'];
  gl.enable(gl.STENCIL_TEST);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE);
  range(16).forEach((index) => {
    kit.cell(index, 4);
    gl.clearStencil(index < 8 ? 255 : 0);
    gl.clear(gl.STENCIL_BUFFER_BIT);
    gl.stencilMask(0x83);
    gl.stencilFunc(gl.ALWAYS, 2, 255);
    gl.stencilFuncSeparate(gl.BACK, gl.NEVER, 2, 255);
    gl.stencilOpSeparate(gl.FRONT, gl.KEEP, gl.KEEP, gl[operations[index % 8]]);
    gl.stencilOpSeparate(gl.BACK, gl[operations[(index + 3) % 8]], gl.KEEP, gl.KEEP);
    kit.draw({ a: HALF });
    kit.draw({ a: HALF.map(([x, y]) => [x, -y]) });
    gl.stencilMask(255);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.KEEP);
    [1, 2, 4].forEach((bit) => {
      gl.stencilFunc(gl.EQUAL, 255, bit);
      kit.draw({ u: [bit & 1, bit & 2, bit & 4, 0] });
    });
  });
}

export function blending(gl, kit) {
  const factors = ['SRC_COLOR', 'SRC_ALPHA', 'DST_COLOR', 'DST_ALPHA', 'CONSTANT_COLOR', 'CONSTANT_ALPHA']
    .flatMap((name) => [gl[name], gl[`ONE_MINUS_${name}`]]);
  const cases = [
    ...factors.map((factor) => [gl.FUNC_ADD, factor, gl.ZERO]),
    [gl.FUNC_SUBTRACT, gl.SRC_ALPHA_SATURATE, gl.SRC_COLOR],
    [gl.FUNC_REVERSE_SUBTRACT, gl.SRC_ALPHA, gl.ONE],
    [kit.EXT_blend_minmax.MIN_EXT, gl.ZERO, gl.ZERO],
    [kit.EXT_blend_minmax.MAX_EXT, gl.ZERO, gl.ZERO],
  ];
  gl.clearColor(0.2, 0.9, 0.4, 0.7);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.enable(gl.BLEND);
  gl.blendColor(0.1, 0.6, 0.9, 0.15);
  cases.forEach(([equation, source, destination], index) => {
    kit.cell(index, 4);
    gl.blendEquationSeparate(equation, gl.FUNC_ADD);
    gl.blendFuncSeparate(source, destination, gl.ONE, gl.DST_ALPHA);
    kit.draw({ u: [1.5, 0.6, 0.8, 0.25] });
  });
  gl.blendEquation(gl.FUNC_ADD);
}

export function masks(gl, kit) {
  range(4).forEach((index) => {
    kit.cell(index, 2);
    gl.colorMask(index !== 0, index !== 1, index !== 2, index !== 3);
    gl.clearColor(0.5, 0.5, 0.5, 0.5);
    gl.clear(gl.COLOR_BUFFER_BIT);
    kit.draw({ a: HALF, u: [0.9, 0.9, 0.9, 0] });
  });
  gl.colorMask(true, true, true, true);
}
