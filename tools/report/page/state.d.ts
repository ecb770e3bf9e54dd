// The state of a step.

interface SamplingState {
  id: number;
  min_filter: string;
  mag_filter: string;
  wrap_s: string;
  wrap_t: string;
  wrap_r?: string;
  compare_mode?: string;
  compare_func?: string;
}

/** Only those of the base level have pictures. */
interface ImageState {
  level: number;
  width: number;
  height: number;
  depth?: number;
  format: string;
  type: string;
  picture?: number;
  layers?: { layer: number; picture?: number }[];
}

interface TextureState extends SamplingState {
  target: string;
  missing: boolean;
  images: ImageState[];
}

/** A long array's value may have only its first elements. It is null where it is not known. */
interface UniformState {
  name: string;
  type: string;
  size: number;
  value: (number | boolean | string)[] | null;
}

interface BlockState {
  name: string;
  bytes: number;
  binding: number;
  buffer: number | null;
  offset: number;
  unknown: string | null;
  members: UniformState[];
}

interface ProgramState {
  id: number;
  attributes: { name: string; location: number }[];
  uniforms: UniformState[];
  uniform_blocks?: BlockState[];
  captured?: { name: string }[];
  capture_mode?: string;
}

interface FeedbackState {
  paused: boolean;
  vertices: number;
  buffers: { index: number; buffer: number; offset: number }[];
}

interface AttachmentState {
  point: string;
  texture?: number;
  renderbuffer?: number;
  level?: number;
  layer?: number;
  views?: number;
  drawn?: boolean;
}

type UnitBinding = 'texture_2d' | 'texture_cube' | 'texture_3d' | 'texture_2d_array' | 'sampler';

interface AttributeState {
  index: number;
  enabled: boolean;
  buffer: number | null;
  size: number;
  type: string;
  normalized: boolean;
  integer?: boolean;
  stride: number;
  offset: number;
  divisor: number;
}

/** A line of "states-N": what `glreel state --bound` prints, and the units whose textures are complete. */
interface State {
  lost?: boolean;
  framebuffer_status: string;
  parameters: Record<string, unknown>;
  draw_buffer_parameters?: Record<string, unknown>[];
  texture_units: ({ unit: number } & Partial<Record<UnitBinding, number | null>>)[];
  sampled_units: number[];
  /** For the plain uniforms, and then for each block: the tables of its long arrays, by their names. */
  long_arrays?: Record<string, number>[];
  attribute_values: number[][];
  programs: ProgramState[];
  vertex_arrays: { element_buffer: number | null; attributes: AttributeState[] }[];
  buffers: { id: number; bytes: number; drawn?: boolean }[];
  textures: TextureState[];
  samplers?: SamplingState[];
  renderbuffers: { id: number; samples?: number }[];
  framebuffers: { id: number; attachments: AttachmentState[] }[];
  transform_feedbacks?: FeedbackState[];
}
