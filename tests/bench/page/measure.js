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

/** Starts the browser and its server. `run(host, query)` resolves to what timed.js measures. */
async function startBench() {
  const site = buildSite({
    bench: 'tests/bench/page',
    'vendor/spector.js': 'tests/node_modules/spectorjs/dist/spector.bundle.js',
  }, sceneSite());
  const server = await serveFolder(site, {
    '/report': async (request, response) => server.emit('report', JSON.parse(await text(request)), response),
  });
  let browser;
  let waitingPage;
  async function run(host, query) {
    const address = `http://${host}:${server.address().port}/bench/timed.html?${new URLSearchParams(query)}`;
    if (!browser) {
      const [program, ...flags] = plainChromiumCommand(address);
      browser = spawn(program, flags, { env: CHROMIUM_ENVIRONMENT, stdio: 'ignore' });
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
      await once(browser, 'exit');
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
  return value;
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

function summarize(values, best, unit) {
  const bare = best(...values.bare);
  return Object.fromEntries(Object.entries(values).map(([name, runs]) => [
    name,
    { [unit]: rounded(best(...runs)), over_bare: rounded(best(...runs) / bare), runs: runs.map(rounded) },
  ]));
}

/**
 * Resolves to `{ call_mix, scene }`, each with an entry per tool that gives its best run. A part with no
 * frames is left out. Bare runs use another host name, and so never share a process with a tool.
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
      results.call_mix = summarize(values, Math.min, 'ns_per_call');
    }
    if (sceneFrames) {
      const values = await interleave(rounds, bareAndRecorded({ frames: sceneFrames, scene }));
      results.scene = { name: scene, ...summarize(values, Math.max, 'frames_per_second') };
    }
    return results;
  } finally {
    await bench.close();
  }
}
