// Which of the steps that share a picture may have changed a pixel, by where their triangles lie.
import { Mesh, somePrimitive, turnOf } from './mesh.js';

const MAX_TESTED_STEPS = 200;
/** In pixels: how far a rasteriser's rounding may move an edge, and how far a sample lies from the centre. */
const [ROUNDING, SAMPLE_SPREAD] = [0.05, 0.75];

/** @typedef {{ x: number, y: number, slack: number }} Spot */

/** @param {Mesh} mesh @param {Float64Array} places @param {Spot} spot */
function covers(mesh, places, { x, y, slack }) {
  /** How far the spot is to the left of an edge. @param {number} from @param {number} to */
  function distance(from, to) {
    const [left, bottom] = [places[from] / places[from + 3], places[from + 1] / places[from + 3]];
    const [across, up] = [places[to] / places[to + 3] - left, places[to + 1] / places[to + 3] - bottom];
    return (across * (y - bottom) - up * (x - left)) / Math.hypot(across, up);
  }
  return somePrimitive(mesh, places, (a, b, c) => {
    const inFront = [a, b, c].filter((each) => places[each + 3] > 0).length;
    const turn = Math.sign(turnOf(places, a, b, c));
    const distances = [distance(a, b), distance(b, c), distance(c, a)];
    return inFront < 3 ? inFront > 0 : turn !== 0 && !distances.some((each) => turn * each < -slack);
  });
}

/** @param {import('./frame.js').Frame} frame @param {number} step @param {Spot} spot */
async function mayReach(frame, step, spot) {
  const { parts, part_count: partCount } = await frame.geometryOf(step);
  const parameters = (await frame.stateOf(step))?.parameters;
  const isKnown = parameters && parts.length > 0 && parts.length === partCount;
  if (!isKnown || parameters.POLYGON_MODE_WEBGL === 'LINE_WEBGL') {
    return true;
  }
  const meshes = await Promise.all(parts.map(Mesh.load));
  return meshes.some((mesh) => mesh.sides < 3 || !mesh.isWhole || mesh.outputs.length === 0 ||
    covers(mesh, mesh.windowPlaces(parameters), spot));
}

/**
 * Leaves out only the steps that cannot have touched the pixel.
 * @param {import('./frame.js').Frame} frame
 * @param {number[]} steps
 * @param {{ target: Target, point: import('./widgets/viewer.js').Point, width: number }} pixel In a picture
 *   of that width.
 */
export async function stepsThatReach(frame, steps, { target, point, width }) {
  if (steps.length < 2 || steps.length > MAX_TESTED_STEPS) {
    return steps;
  }
  const scale = target.width / width;
  const sampleSlack = target.samples > 1 ? SAMPLE_SPREAD : ROUNDING;
  const slack = scale > 1 ? 2 * scale : sampleSlack;
  const spot = { x: (point.x + 0.5) * scale, y: (point.y + 0.5) * scale, slack };
  const reaches = await Promise.all(steps.map((step) => mayReach(frame, step, spot)));
  return reaches.includes(true) ? steps.filter((_, at) => reaches[at]) : steps;
}
