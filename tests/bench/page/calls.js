// Measures what recording adds to a call, on the call mix.
import { startRecorder } from '../../browser/support/program.js';
import { median } from '../support/process.js';
import { startBench, wholeTrace } from './browser.js';

/** The same script runs up to a quarter faster in one process than in the next, so there are many. */
const ROUNDS = 16;
const WARM_UP_FRAMES = 20;
const FRAMES = 40;
const STORED_FRAMES = 90;
const SPECTOR_FRAMES = 4;
/** A reference picture waits for the GPU, which is no cost of a call. The frame rates have them. */
const NO_REFERENCES = ['--reference-every', 0];

/** The GPU process then draws nothing, so that llvmpipe does not compete with the page for the cores. */
const NO_DRAWING = '--disable-gl-drawing-for-tests';

const mix = (query) => `bench/part.html?${new URLSearchParams({ part: 'mix-frame', ...query })}`;

/** Resolves to the nanoseconds per call of each frame, for each contestant. */
async function timeRound(bench) {
  const [first, second] = await Promise.all(['glreel', 'glreel2'].map((name) => {
    return bench.startRecorderFor(name, NO_REFERENCES);
  }));
  const times = await bench.takeTurns(WARM_UP_FRAMES + FRAMES, {
    bare: mix({}),
    encoder: mix({ script: 'bench/encoder.js' }),
    glreel: mix({ script: first.script }),
    bare2: mix({ webgl: 2 }),
    glreel2: mix({ webgl: 2, script: second.script }),
  });
  await Promise.all([first, second].map((recorder) => wholeTrace(recorder.stop(), FRAMES)));
  return times;
}

/** Of the call mix, drawn as fast as the browser can. */
async function storedBytesPerCall() {
  const options = ['--headless', '--frames', STORED_FRAMES, ...NO_REFERENCES];
  const recorder = await startRecorder(import.meta.dirname, options);
  const trace = await wholeTrace(recorder.finished, STORED_FRAMES);
  return trace.file_size / trace.calls;
}

export async function callRows() {
  const bench = await startBench([NO_DRAWING]);
  const rounds = [];
  let spying;
  try {
    while (rounds.length < ROUNDS) {
      rounds.push(await timeRound(bench));
    }
    const pages = { bare: mix({}), spy: mix({ script: 'vendor/spector.js' }) };
    spying = await bench.takeTurns(SPECTOR_FRAMES, pages);
  } finally {
    await bench.close();
  }
  const frames = (name) => rounds.flatMap((round) => round[name].slice(WARM_UP_FRAMES));
  const added = (name, bare = 'bare') => median(frames(name)) - median(frames(bare));
  return [
    {
      name: "The page's added time per call, over that of a wrapper that only encodes",
      value: added('glreel') / added('encoder'),
      most: 1.4,
    },
    { name: 'That added time, ns', value: added('glreel'), peer: ['The wrapper', added('encoder')] },
    { name: 'The same for WebGL 2', value: added('glreel2', 'bare2'), most: 1.1 * added('glreel') },
    {
      name: "A call's whole time over bare",
      value: median(frames('glreel')) / median(frames('bare')),
      peer: ['Spector.js', median(spying.spy) / median(spying.bare)],
    },
    { name: 'Stored bytes per call, from the browser', value: await storedBytesPerCall(), most: 4 },
  ];
}
