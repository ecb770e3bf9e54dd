// The scene's geometry. A mesh's vertices are a position and a normal each.
import { add, cross, normalize } from './math.js';

/** @typedef {{ vertices: number[], indices: number[] }} Mesh */

const TURN = 2 * Math.PI;

/**
 * A hexagonal column with a bevelled top at height 0.
 * @returns {Mesh}
 */
export function column() {
  /** @type {Mesh} */
  const mesh = { vertices: [], indices: [] };
  /** @type {(side: number, radius: number, y: number) => number[]} */
  const corner = (side, radius, y) => {
    return [Math.sin((side * TURN) / 6) * radius, y, Math.cos((side * TURN) / 6) * radius];
  };
  /** @param {number[][]} corners */
  const addFace = (corners) => {
    const first = mesh.vertices.length / 6;
    const normal = normalize(cross(add(corners[1], corners[0], -1), add(corners[2], corners[0], -1)));
    mesh.vertices.push(...corners.flatMap((position) => [...position, ...normal]));
    for (let index = 2; index < corners.length; index++) {
      mesh.indices.push(first, first + index - 1, first + index);
    }
  };
  const sides = [0, 1, 2, 3, 4, 5];
  addFace(sides.map((side) => corner(side, 0.49, 0)));
  for (const side of sides) {
    const rim = [corner(side, 0.56, -0.07), corner(side + 1, 0.56, -0.07)];
    addFace([...rim, corner(side + 1, 0.49, 0), corner(side, 0.49, 0)]);
    addFace([corner(side, 0.56, -1.6), corner(side + 1, 0.56, -1.6), rim[1], rim[0]]);
  }
  return mesh;
}

/**
 * The x and z of each cell of a round honeycomb, from the middle outwards.
 * @param {number} radius
 */
export function honeycomb(radius) {
  const cells = [];
  for (let row = -2 * radius; row <= 2 * radius; row++) {
    for (let cell = -radius; cell <= radius; cell++) {
      cells.push([cell + (row & 1) / 2, (row * Math.sqrt(3)) / 2]);
    }
  }
  return cells
    .filter((cell) => Math.hypot(...cell) < radius)
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b))
    .flat();
}

/** @param {number} along From 0 to 1. */
function knotCentre(along) {
  const angle = along * TURN;
  const radius = 1.45 + 0.62 * Math.cos(3 * angle);
  return [radius * Math.cos(2 * angle), radius * Math.sin(2 * angle), 0.8 * Math.sin(3 * angle)];
}

/**
 * A tube around a trefoil knot.
 * @returns {Mesh}
 */
export function knot(rings = 160, sides = 20) {
  /** @type {Mesh} */
  const mesh = { vertices: [], indices: [] };
  for (let ring = 0; ring < rings; ring++) {
    const centre = knotCentre(ring / rings);
    const tangent = normalize(add(knotCentre((ring + 0.1) / rings), centre, -1));
    const across = normalize(cross(tangent, centre));
    const outward = cross(tangent, across);
    for (let side = 0; side < sides; side++) {
      const angle = (side * TURN) / sides;
      const normal = add(add([0, 0, 0], across, Math.cos(angle)), outward, Math.sin(angle));
      mesh.vertices.push(...add(centre, normal, 0.4), ...normal);
      const [here, next] = [ring * sides, ((ring + 1) % rings) * sides];
      const beside = (side + 1) % sides;
      mesh.indices.push(here + side, here + beside, next + side, here + beside, next + beside, next + side);
    }
  }
  return mesh;
}
