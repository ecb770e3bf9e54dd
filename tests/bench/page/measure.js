// Measures what recording costs a page. The browser is launched plainly, because DevTools slows its
// websockets tenfold. One tab goes through all runs, with the tools taking turns.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { plainChromiumCommand, CHROMIUM_ENVIRONMENT } from '../../browser/support/chromium.js';
import { atExit, startRecorder } from '../../browser/support/program.js';
import { buildSite, sceneSite, serveFolder } from '../../browser/support/site.js';

const RUN_TIMEOUT_MILLISECONDS = 300_000;
const SPECTOR_FRAMES = 3;

/** An isolated page has a clock of 5 microseconds, instead of 100. */
const ISOLATION = new Map([
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Embedder-Policy', 'require-corp'],
]);

/** Starts the browser and its server. `run(host, query)` resolves to what timed.js measures. */
async function startBench() {
  const site = buildSite({
    bench: 'tests/bench/page',
    'vendor/spector.js': 'tests/node_modules/spectorjs/dist/spector.bundle.js',
  }, sceneSite());
  const server = await serveFolder(site, {
    '/report': async (request, response) => server.emit('report', JSON.parse(await text(request)), response),
  });
  server.prependListener('request', (_, response) => response.setHeaders(ISOLATION));
  let browser;
  let waitingPage;
  async function run(host, query) {
    const address = `http://${host}:${server.address().port}/bench/timed.html?${new URLSearchParams(query)}`;
    if (!browser) {
      const [program, ...flags] = plainChromiumCommand(address);
      browser = spawn(program, flags, { env: CHROMIUM_ENVIRONMENT, stdio: ['ignore', 'ignore', 'pipe'] });
      browser.stderr.resume();
      atExit(() => browser.kill());
    }
    waitingPage?.end(address);
    const signal = AbortSignal.timeout(RUN_TIMEOUT_MILLISECONDS);
    const [{ value, error }, response] = await once(server, 'report', { signal });
    waitingPage = response;
    if (error) {
      throw new Error(`${address}: ${error}`);
    }
    return value;
  }
  async function close() {
    server.close();
    server.closeAllConnections();
    if (browser?.kill()) {
      // Its children hold the pipe, and write to the profile for as long as they live.
      await once(browser, 'close');
    }
  }
  return { run, close, port: server.address().port };
}

/** Each run with the shim has a proxy of its own, whose trace must turn out whole. */
async function runRecorded(bench, query, options) {
  const origin = `http://localhost:${bench.port}`;
  const recorder = await startRecorder(null, ['--allow-origin', origin, ...options]);
  const value = await bench.run('localhost', { ...query, script: recorder.script });
  const { traces, stderr } = await recorder.stop();
  if (!traces[0]?.complete || traces[0].frames < query.frames) {
    throw new Error(`the run was not recorded in full:\n${stderr}`);
  }
  return { ...value, bytesPerCall: traces[0].file_size / traces[0].calls };
}

/** Resolves to each tool's values, a round at a time. */
async function interleave(rounds, tools) {
  const values = Object.fromEntries(Object.keys(tools).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(tools)) {
      values[name].push(await run());
    }
  }
  return values;
}

const rounded = (number) => Number(number.toPrecision(3));

/** For each tool, the best of one figure of its runs. */
function summarize(values, figure, best, unit) {
  const figuresOf = (name) => values[name].map((run) => run[figure]);
  const bare = best(...figuresOf('bare'));
  return Object.fromEntries(Object.keys(values).map((name) => {
    const runs = figuresOf(name);
    const chosen = best(...runs);
    return [name, { [unit]: rounded(chosen), over_bare: rounded(chosen / bare), runs: runs.map(rounded) }];
  }));
}

/**
 * Resolves to `{ call_mix, call_mix_median, scene }`, each with an entry per tool that gives its best run,
 * and `stored_bytes_per_call` of the call mix's largest trace. A part with no frames is left out. Bare runs
 * use another host name, and so never share a process with a tool.
 */
export async function measurePage(options = {}) {
  const { rounds = 5, frames = 90, sceneFrames = 90, scene = 'three', peers = true } = options;
  const bench = await startBench();
  const bareAndRecorded = (query, recordOptions = []) => ({
    bare: () => bench.run('127.0.0.1', query),
    glreel: () => runRecorded(bench, query, recordOptions),
  });
  try {
    const results = {};
    if (frames) {
      const spector = () => bench.run('localhost', { frames: SPECTOR_FRAMES, script: 'vendor/spector.js' });
      // A reference picture waits for the GPU, which is no cost of a call. The scene's frame rate has them.
      const tools = bareAndRecorded({ frames }, ['--reference-every', 0]);
      const values = await interleave(rounds, peers ? { ...tools, spector } : tools);
      results.call_mix = summarize(values, 'least', Math.min, 'ns_per_call');
      results.call_mix_median = summarize(values, 'median', Math.min, 'ns_per_call');
      results.stored_bytes_per_call = rounded(Math.max(...values.glreel.map((run) => run.bytesPerCall)));
    }
    if (sceneFrames) {
      const values = await interleave(rounds, bareAndRecorded({ frames: sceneFrames, scene }));
      results.scene = { name: scene, ...summarize(values, 'rate', Math.max, 'frames_per_second') };
    }
    return results;
  } finally {
    await bench.close();
  }
}
