// The blocks of the page that `glreel diff` writes.

/** "diff-0". The members after `warning` are absent when pictures were not compared. */
interface DiffBlock {
  old: string;
  new: string;
  calls: string;
  failed: boolean;
  verdict: string;
  warning: string | null;
  renderer?: string;
  differing_frames?: number;
  frames?: ListedFrame[];
}

interface ListedFrame {
  frame: number;
  differing: number;
  changes: number;
}

interface StepPlace {
  call: number;
  draw?: number;
}

interface StepChange {
  change: 'changed' | 'added' | 'lost' | 'moved';
  step: string;
  frame: number;
  old: StepPlace | null;
  new: StepPlace | null;
  program: string | null;
  text: string;
  differences: { kind: string; name: string; old: string | null; new: string | null }[];
  more_differences: number;
}

/** "frame-N": an entry of `frame_details` in `glreel diff --json`, with its pictures. */
interface DifferingFrame {
  frame: number;
  message: string;
  pixels: Difference['pixels'];
  draws: { old: number; new: number };
  aligned: boolean;
  changes: StepChange[];
  more_changes: number;
  pictures: Record<string, number>;
  textures: { name: string; old?: number; new?: number }[];
}
