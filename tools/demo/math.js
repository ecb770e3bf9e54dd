// Vectors, and 4x4 matrices in column order.

/** @typedef {number[]} Vector */

/** @type {(a: Vector, b: Vector, scale?: number) => Vector} */
export const add = (a, b, scale = 1) => a.map((value, axis) => value + b[axis] * scale);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = ([x, y, z], b) => [y * b[2] - z * b[1], z * b[0] - x * b[2], x * b[1] - y * b[0]];

/** @type {(a: Vector) => Vector} */
export const normalize = (a) => a.map((value) => value / Math.hypot(...a));

/**
 * A camera's axes, and the matrix that takes the world into its view.
 * @param {Vector} eye
 * @param {Vector} target
 */
export function lookAt(eye, target) {
  const back = normalize(add(eye, target, -1));
  const right = normalize(cross([0, 1, 0], back));
  const axes = [right, cross(back, right), back];
  const rotation = [0, 1, 2].flatMap((column) => [...axes.map((axis) => axis[column]), 0]);
  return { axes, view: [...rotation, ...axes.map((axis) => -dot(axis, eye)), 1] };
}

/**
 * @param {Vector} zoom For x and y.
 * @param {number} near
 * @param {number} far
 */
export function perspective([x, y], near, far) {
  const depth = near - far;
  return [x, 0, 0, 0, 0, y, 0, 0, 0, 0, (near + far) / depth, -1, 0, 0, (2 * near * far) / depth, 0];
}

/** @param {number} radius Half the side of the cube, centred on the eye, that is seen. */
export function orthographic(radius) {
  return [1 / radius, 0, 0, 0, 0, 1 / radius, 0, 0, 0, 0, -1 / radius, 0, 0, 0, 0, 1];
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
export function multiply(a, b) {
  return a.map((_, index) => {
    const row = index % 4;
    return [0, 1, 2, 3].reduce((sum, term) => sum + a[term * 4 + row] * b[index - row + term], 0);
  });
}
