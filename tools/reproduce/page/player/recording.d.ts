// What glreel writes into the page for its player. Frames and steps are numbered by their place in the page.
import type { Page } from './page.js';

declare global {
  /** Makes no WebGL call itself. Each call gives frames that share objects of their own. */
  function recording(page: Page, data: ArrayBuffer): Frame[];
}

export interface Frame {
  /** In the original trace. */
  number: number;
  setUp?(): void;
  /** Yields the number of each step after making it. */
  draw(): Generator<number, void>;
}

/** An offset and a size in the data. */
export type Span = [number, number];

/** RGBA8, with the bottom row first. */
export interface Picture {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** The first colour buffer of a framebuffer. */
export interface Target {
  id: number;
  width: number;
  height: number;
  readAs: 'bytes' | 'floats' | null;
  multisampledFormat?: number;
}

/** A draw, a clear or a blit. */
export interface Step {
  frame: number;
  context: number;
  /** Its number in the original trace. */
  call: number;
  text: string;
  program?: number;
  /** Absent for the canvas. */
  target?: Target;
}

/** What a context showed at the end of a frame. docs/format.md describes a digest. */
export interface Reference {
  frame: number;
  context: number;
  /** The driver that drew the picture, or without one the digest. Null when the recording's browser did. */
  replayedOn: string | null;
  isCopy: boolean;
  picture?: { width: number; height: number; pixels: Span };
  digest?: { width: number; height: number; hash: number; cells: Span };
}

export interface Limit {
  name: string;
  constant: number;
  least?: number;
  most?: number;
}

export interface Facts {
  title: string | null;
  userAgent: string | null;
  renderer: string | null;
  /** Of glreel. */
  version: string;
  calls: number;
  /** Those whose data the trace lacks. */
  missingCalls: number;
  /** The frames cannot run twice on the same contexts. */
  needsFreshStart: boolean;
  dataSize: number;
  /** The GL errors that the recording raised too. */
  errors: number[];
  /** Those that the draws use, as are the limits. */
  extensions: string[];
  limits: Limit[];
  references: Reference[];
  steps: Step[];
}
