// The blocks of data that glreel writes into a report.

type Metric = 'microseconds' | 'calls' | 'draws' | 'primitives' | 'uploaded' | 'errors';
type Names = Record<string, { title: string; unit: string }>;
type Figures = Record<string, number | null>;

interface StripFrame {
  frame: number;
  detailed: boolean;
  reason: string | null;
  thumbnail: number;
  findings: number;
  first_call: number;
  metrics: Record<Metric, number>;
}

type TimeCause = 'draws' | 'compiles' | 'uploads' | 'reads' | 'script' | 'other';

/** A bar of the timeline. Only a time has a cause, and only in a frame that is slow or loads. */
interface Column {
  frame: number;
  value: number;
  cause?: TimeCause | 'loading';
}

interface SlowFrame {
  frame: number;
  first_frame: number;
  last_frame: number;
  cause: TimeCause;
  call: number | null;
  ms: number;
  parts_ms: Record<TimeCause, number>;
  recorded_ms: number;
  replayed_ms: number | null;
}

interface LateLoad {
  frame: number;
  call: number;
  compiles: number;
  links: number;
  uploaded_bytes: number;
  ms: number;
}

interface TraceSummary {
  frames: number;
  calls: number;
  draws: number;
  seconds: number;
  incomplete_reason: string | null;
  page?: { title?: unknown };
  contexts?: { renderer?: unknown }[];
}

interface ErrorKind {
  function: string;
  error: string;
  reason: string | null;
  frame: number;
  call: number;
  count: number;
}

/** A kind of finding, with its first call. */
interface TraceFinding {
  title: string;
  count: number;
  bytes: number;
  frame: number;
  call: number;
  subject: string;
}

interface WastefulFunction {
  name: string;
  calls: number;
  redundant_calls: number;
  unused_calls: number;
  first_redundant: number | null;
  first_unused: number | null;
}

type BindingCount = 'calls' | 'state_calls' | 'redundant_calls' | 'unused_calls' | 'compared_calls' |
  'repeated_calls' | 'identical_calls' | 'pipeline_states' | 'pipeline_switches' | 'sampler_states' |
  'copies_cached' | 'copies_uncached' | 'block_uses' | 'block_switches';

interface Bindings extends Record<BindingCount, number> {
  capped: boolean;
  stages: Record<string, Record<string, number>>;
  heap: { cached: number; uncached: number; limit: number };
  functions: WastefulFunction[];
}

interface Still {
  frame: number;
  /** Since the recording began. */
  microseconds: number;
  picture: number;
}

/** Of the frames that the trace offers, it has some. */
interface MovieTrack {
  offered: number;
  stills: Still[];
}

/** "report-0" */
interface TraceReport {
  name: string;
  lacks: string | null;
  renderer: string | null;
  clock: string | null;
  shader_count: number;
  trace: TraceSummary | null;
  timeline: { frames: number; span: number; columns: Record<Metric, Column[]> };
  times: {
    usual_ms: number;
    has_page_times: boolean;
    slow_frames: number;
    late_load_frames: number;
    replayed_frames: number;
    replay_failure: string | null;
  };
  slowest_frames: SlowFrame[];
  late_loads: LateLoad[];
  opening_frame: number;
  filmstrip: StripFrame[];
  movie: { pictures: MovieTrack; digests: MovieTrack; replayed: Still[] };
  errors: ErrorKind[];
  trace_findings: TraceFinding[];
  bindings: Bindings;
  figure_names: Names;
  finding_names: Names;
  heat_colors: number[][];
}

interface Call {
  text: string;
  kind: string;
  uniform?: string | null;
  error?: string;
  reason?: string | null;
  redundant?: boolean;
  missing?: boolean;
}

/** One target of a step, before and after it. Pictures are 0 where there is none. */
interface Shot {
  target: number;
  base: number;
  picture: number;
}

/** A draw, a clear or a blit. Indices are -1 where there is none. */
interface Step {
  call: number;
  shots: Shot[];
  source: number;
  program: number;
  program_id: number;
}

/** Which image of a texture, renderbuffer or canvas. */
interface Target {
  kind: string;
  id: number;
  width: number;
  height: number;
  depth: boolean;
  format: string;
  samples: number;
  level: number;
  face?: number;
  layer?: number;
  /** Its pictures have a pixel for each channel of the integer target that it follows in a step. */
  values?: { channels: number; signed: boolean };
}

interface MeasuredDraw {
  call: number;
  target: number;
  figures: Figures;
}

interface MeasuredTarget {
  context: number;
  framebuffer: number;
  width: number;
  height: number;
  samples: number;
  format: string;
  level: number;
  layer: number;
  color_buffers: number;
  bytes: number;
  draws: number;
  overdraw: number | null;
  max_layers: number | null;
  histogram: number[] | null;
}

interface Finding {
  title: string;
  unit: string;
  message: string;
  calls: number[];
  earlier_calls: number[] | null;
  amount: number | null;
  subjects?: string[];
  amounts?: number[];
}

interface TextureLevel {
  level: number;
  width: number;
  height: number;
  /** Faces or layers. */
  slices: number;
  may_be_stale: boolean;
  format: string;
  type?: string;
  /** Bytes are a picture. The others are a table, with a word for each channel. */
  values: string;
  depth: boolean;
  /** From 0 for red to 3 for alpha. */
  channels: number[];
  /** By slice, until a limit is reached. 0 for an image that the back end cannot read. */
  contents: number[];
}

/** A texture between two of its changes. */
interface SampledTexture {
  id: number;
  target: string;
  /** The first uniform that samples it. */
  sampler: string;
  base_level: number;
  preview: number;
  missing: boolean;
  /** The smallest first. */
  levels: TextureLevel[];
}

/** "frame-N" */
interface FrameBlock {
  calls: Call[];
  steps: Step[];
  targets: Target[];
  textures: SampledTexture[];
  /** A call, and the index of a texture that it samples. */
  texture_uses: [number, number][];
}

/** "measures-N" */
interface MeasuresBlock {
  heat_maps: number[];
  analysis: { figures: Figures; measured_draws: MeasuredDraw[]; targets: MeasuredTarget[]; findings: Finding[] };
}

interface Needs {
  require: string[];
  target: string | null;
  pragmas: string[];
  features: Record<string, boolean | number>;
  draws: number;
}

interface Evidence {
  name: string;
  line: number;
  what: string;
  message?: string;
}

interface Branch {
  line: number;
  construct: string;
  kind: string;
  fetches: number;
  iterations?: number | null;
  only_discards: boolean;
  generated: boolean;
}

interface Shader extends Needs {
  file: string;
  title: string | null;
  stage: string;
  valid: boolean | null;
  approximate: boolean;
  error: { line: number; message: string } | null;
  require_lines: Evidence[];
  feature_lines: Evidence[];
  warnings: Evidence[];
  branches: Branch[];
}

interface Program extends Needs {
  shaders: number[];
  error: string | null;
}

interface ArbStage {
  shader: number;
  assembly: string | null;
  resources: { label: string; used: number; limit: number }[];
  obstacles: { line: number; message: string }[];
}

interface ArbEntry {
  program: number;
  status: string;
  stages: ArbStage[];
}

/** "shaders-0" */
interface ShaderBlock {
  shaders: Shader[];
  programs: Program[];
  game: Needs;
  arb: ArbEntry[];
  sources: string[];
  ids: number[];
}

interface Difference {
  kind: string;
  frame: number;
  call: number;
  call_text: string | null;
  message: string;
  pixels?: { total: number; differing: number; largest: number; psnr: number | null; x: number; y: number };
  writers?: { call: number; call_text: string; program: number; pixels: number }[];
  other_pixels?: number;
}

/** "check-0": an entry of `glreel check --json`, and the pictures of each difference. */
interface CheckBlock {
  trace: {
    path: string;
    verdict: string;
    message: string;
    renderer: string | null;
    recorded_renderer: string | null;
    tolerance: string;
    compared: Record<string, number>;
    differing: Record<string, number>;
    differences: Difference[];
    report_command: string | null;
    bisect_command: string | null;
  };
  /** Those after the first five of each kind. */
  further: Difference[];
  total: number;
  pictures: Record<string, number>[];
}

// What the modules pass to each other.

/** RGBA, the bottom row first. */
interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** Where the reader is. The address's fragment holds it. */
interface Place {
  view: string;
  frame: number;
  call?: number;
  program?: number;
  /** An id. */
  texture?: number;
  /** The frame that is being watched. */
  still?: number;
  /** Of the draws. */
  order?: string;
  /** Of the calls. */
  filter?: string;
  kind?: string;
}

/** What keys do, by `KeyboardEvent.key`. */
type Keys = Record<string, () => void>;

interface View {
  element: HTMLElement;
  keys?: Keys;
}
