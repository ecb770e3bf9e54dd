// What a wireframe shows of a draw: its model, or what the vertex shader makes of that on the target.
import { turnOf } from './mesh.js';

/**
 * @typedef {object} Scene
 * @property {import('./mesh.js').Mesh[]} meshes
 * @property {number[]} box What fills the view at first: left, bottom, width and height.
 * @property {(yaw: number, pitch: number) => Float64Array[]} place For each vertex of each mesh: x, y and
 *   nearness, all times w, and w.
 * @property {number[]} [angles] The first yaw and pitch of a solid, which can be turned.
 * @property {(places: Float64Array, a: number, b: number, c: number) => boolean} [isCulled]
 * @property {{ picture?: HTMLCanvasElement, viewport: number[] }} [target] It has the box's size.
 */

const THREE_QUARTERS = [-0.6, 0.4];

/**
 * The middle and the sides of the box around the finite values.
 * @param {{ values: ArrayLike<number>, components: number }} column
 */
function measure({ values, components }) {
  const spans = [0, 1, 2].map((axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (let at = axis; axis < components && at < values.length; at += components) {
      if (Number.isFinite(values[at])) {
        low = Math.min(low, values[at]);
        high = Math.max(high, values[at]);
      }
    }
    return low <= high ? [low, high] : [0, 0];
  });
  return {
    middle: spans.map(([low, high]) => (low + high) / 2),
    sides: spans.map(([low, high]) => high - low),
  };
}

/**
 * One instance, with an attribute's first three components as its positions.
 * @param {import('./mesh.js').Mesh} mesh
 * @param {import('./mesh.js').Column} column
 * @returns {Scene}
 */
export function modelScene(mesh, column) {
  const { values, components } = column;
  const { middle, sides } = measure(column);
  /** @param {number} yaw @param {number} pitch */
  function place(yaw, pitch) {
    const places = new Float64Array(4 * mesh.part.rows);
    const [cosYaw, sinYaw] = [Math.cos(yaw), Math.sin(yaw)];
    const [cosPitch, sinPitch] = [Math.cos(pitch), Math.sin(pitch)];
    for (let row = 0; row < mesh.part.rows; row++) {
      const [x, y, z] =
        middle.map((each, axis) => (axis < components ? values[row * components + axis] - each : 0));
      const depth = z * cosYaw - x * sinYaw;
      places[4 * row] = x * cosYaw + z * sinYaw;
      places[4 * row + 1] = y * cosPitch - depth * sinPitch;
      places[4 * row + 2] = y * sinPitch + depth * cosPitch;
      places[4 * row + 3] = 1;
    }
    return [places];
  }
  const angles = sides[2] > 0 ? THREE_QUARTERS : [0, 0];
  const turned = measure({ values: place(angles[0], angles[1])[0], components: 4 });
  const [width, height] = turned.sides.map((side) => 1.1 * side || Math.max(...turned.sides) || 1);
  const box = [turned.middle[0] - width / 2, turned.middle[1] - height / 2, width, height];
  return { meshes: [mesh], box, place, angles };
}

/**
 * Every instance of every part, in the target's pixels.
 * @param {import('./mesh.js').Mesh[]} meshes
 * @param {Record<string, unknown>} parameters The draw's state.
 * @param {Target | undefined} target
 * @param {HTMLCanvasElement | undefined} picture
 * @returns {Scene}
 */
export function targetScene(meshes, parameters, target, picture) {
  const viewport = /** @type {number[]} */ (parameters.VIEWPORT);
  const places = meshes.map((mesh) => mesh.windowPlaces(parameters));
  const isMirrored = parameters.CLIP_ORIGIN_EXT === 'UPPER_LEFT_EXT';
  const frontTurn = (parameters.FRONT_FACE === 'CCW') === isMirrored ? -1 : 1;
  return {
    meshes,
    box: target ? [0, 0, target.width, target.height] : viewport,
    place: () => places,
    isCulled: (...triangle) => parameters.CULL_FACE === true &&
      parameters.CULL_FACE_MODE !== (frontTurn * turnOf(...triangle) > 0 ? 'BACK' : 'FRONT'),
    target: { picture, viewport },
  };
}
