// The vertices of a step. Members that name a content are the numbers of tables.

/** An attribute, or a column of one, with a row for each vertex; or an output, for each of each instance. */
interface VertexVariable {
  name: string;
  column?: number;
  /** As vertexAttribPointer takes it. */
  type: string;
  components: number;
  normalized?: boolean;
  /** With one, it has a row for every so many instances. */
  divisor?: number;
  /** It has one row. */
  constant?: boolean;
  /** Outputs other than the position may have only their first rows. */
  content: number;
}

/** One draw of a call. Each vertex that it uses has a row, in the order of first use. */
interface GeometryPart {
  mode: number;
  count: number;
  instances: number;
  kept_count: number;
  kept_instances: number;
  rows: number;
  /** Of a draw with indices: the row of each, with 2^32 - 1 for a restart, and the index of each row. */
  elements?: number;
  indices?: number;
  /** Of any other. */
  first?: number;
  inputs: VertexVariable[];
  /** The first is gl_Position. There are none when there is an obstacle. */
  outputs: VertexVariable[];
  obstacle: string | null;
  lacks_outputs: boolean;
}

/** A line of "geometry-N". */
interface StepGeometry {
  parts: GeometryPart[];
  /** With those that found no room. */
  part_count: number;
  unreadable: boolean;
}
