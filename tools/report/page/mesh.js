// The vertices and primitives of one draw.
import { loadWords } from './tables.js';
import { loadValues } from './vertex-formats.js';

export const RESTART = 0xffffffff;

const [POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP] = [0, 1, 2, 3, 4, 5];

/** An input or an output of the vertex shader. */
export class Column {
  /** @param {VertexVariable} variable @param {Float32Array | Float64Array} values @param {number} [rows] */
  constructor(variable, values, rows) {
    this.variable = variable;
    this.name = variable.column === undefined ? variable.name : `${variable.name}[${variable.column}]`;
    this.components = variable.components;
    this.values = values;
    /** Of each instance, for an output. */
    this.rows = rows;
  }

  get isPerVertex() {
    return !this.variable.constant && !this.variable.divisor;
  }

  /**
   * A vertex's components. There are none when the report did not keep them.
   * @param {number} row
   * @param {number} instance
   */
  at(row, instance) {
    const { constant, divisor } = this.variable;
    const shared = constant ? 0 : Math.floor(instance / (divisor ?? 1));
    const start = this.components * (this.isPerVertex ? instance * (this.rows ?? 0) + row : shared);
    return this.values.subarray(start, start + this.components);
  }
}

/**
 * Adds the primitives of a run of vertices without a restart.
 * @param {number[]} corners
 * @param {number} mode
 * @param {ArrayLike<number>} run
 * @param {boolean} isWhole A loop that the report has cut short must stay open.
 */
function assemble(corners, mode, run, isWhole) {
  for (let at = 0; at < run.length; at++) {
    if (mode === POINTS) {
      corners.push(run[at]);
    } else if (mode <= LINE_STRIP && (mode === LINES ? at % 2 === 1 : at > 0)) {
      corners.push(run[at - 1], run[at]);
    } else if (mode === TRIANGLES && at % 3 === 2) {
      corners.push(run[at - 2], run[at - 1], run[at]);
    } else if (mode === TRIANGLE_STRIP && at > 1) {
      corners.push(run[at - 2 + (at % 2)], run[at - 1 - (at % 2)], run[at]);
    } else if (mode > TRIANGLE_STRIP && at > 1) {
      corners.push(run[0], run[at - 1], run[at]);
    }
  }
  if (mode === LINE_LOOP && run.length > 1 && isWhole) {
    corners.push(run[run.length - 1], run[0]);
  }
}

export class Mesh {
  /** @param {GeometryPart} part */
  static async load(part) {
    /** @param {number | undefined} content @param {number} first */
    const list = (content, first) => (content
      ? loadWords(content, 'uint')
      : Uint32Array.from({ length: part.rows }, (_, row) => first + row));
    /** @param {VertexVariable[]} variables @param {number} [rows] */
    const columns = (variables, rows) =>
      Promise.all(variables.map(async (each) => new Column(each, await loadValues(each), rows)));
    return new Mesh(part, ...await Promise.all([
      list(part.elements, 0), list(part.indices, part.first ?? 0), columns(part.inputs),
      columns(part.outputs, part.rows),
    ]));
  }

  /**
   * @param {GeometryPart} part
   * @param {Float32Array | Int32Array | Uint32Array} elements The row of each index that the draw reads.
   * @param {ArrayLike<number>} indices By row.
   * @param {Column[]} inputs
   * @param {Column[]} outputs
   */
  constructor(part, elements, indices, inputs, outputs) {
    this.part = part;
    this.elements = elements;
    this.indices = indices;
    this.inputs = inputs;
    this.outputs = outputs;
    /** The vertices of a primitive. */
    this.sides = 1 + Number(part.mode >= LINES) + Number(part.mode >= TRIANGLES);
    /** @type {number[]} The rows of each primitive in turn. */
    this.corners = [];
    for (let start = 0; start < elements.length;) {
      const restart = elements.indexOf(RESTART, start);
      const end = restart < 0 ? elements.length : restart;
      const isWhole = end < part.kept_count || end === part.count;
      assemble(this.corners, part.mode, elements.subarray(start, end), isWhole);
      start = end + 1;
    }
  }

  get isWhole() {
    return this.part.kept_count === this.part.count && this.part.kept_instances === this.part.instances;
  }

  /**
   * Where each vertex of each instance lands in the target: x and y times w, then 0, and w.
   * @param {Record<string, unknown>} parameters The draw's state.
   */
  windowPlaces(parameters) {
    const [left, bottom, width, height] = /** @type {number[]} */ (parameters.VIEWPORT);
    const upwards = parameters.CLIP_ORIGIN_EXT === 'UPPER_LEFT_EXT' ? -1 : 1;
    const clip = this.outputs[0]?.values ?? [];
    const places = new Float64Array(clip.length);
    for (let at = 0; at < clip.length; at += 4) {
      const w = clip[at + 3];
      places[at] = left * w + ((clip[at] + w) * width) / 2;
      places[at + 1] = bottom * w + ((upwards * clip[at + 1] + w) * height) / 2;
      places[at + 3] = w;
    }
    return places;
  }
}

/**
 * Visits each primitive of each instance, until `visit` gives true.
 * @param {Mesh} mesh
 * @param {Float64Array} places Four numbers for each vertex.
 * @param {(a: number, b: number, c: number) => boolean | void} visit Gets where its vertices are in `places`.
 */
export function somePrimitive({ corners, sides, part }, places, visit) {
  for (let start = 0; start < places.length; start += 4 * part.rows) {
    for (let at = 0; at < corners.length; at += sides) {
      const [a, b, c] = [corners[at], corners[at + (sides >> 1)], corners[at + sides - 1]];
      if (visit(start + 4 * a, start + 4 * b, start + 4 * c)) {
        return true;
      }
    }
  }
  return false;
}

/**
 * Positive for a triangle that runs anticlockwise, also with corners behind the eye.
 * @param {Float64Array} places
 * @param {number} a
 * @param {number} b
 * @param {number} c
 */
export function turnOf(places, a, b, c) {
  /** @param {number} from @param {number} to */
  const cross = (from, to) => places[from] * places[to + 1] - places[to] * places[from + 1];
  return cross(b, c) * places[a + 3] + cross(c, a) * places[b + 3] + cross(a, b) * places[c + 3];
}
