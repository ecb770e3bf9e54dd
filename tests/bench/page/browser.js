// The browser of the page benchmark. It is launched plainly, because DevTools slows its websockets tenfold.
// One tab goes through all runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { plainChromiumCommand, CHROMIUM_ENVIRONMENT } from '../../browser/support/chromium.js';
import { atExit, startRecorder } from '../../browser/support/program.js';
import { buildSite, sceneSite, serveFolder } from '../../browser/support/site.js';

const RUN_TIMEOUT_MILLISECONDS = 300_000;

/** An isolated page has a clock of 5 microseconds, instead of 100. */
const ISOLATION = new Map([
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Embedder-Policy', 'require-corp'],
  ['Cross-Origin-Resource-Policy', 'cross-origin'],
]);

/** Each contestant is at NAME.localhost, which the browser takes for a site of its own. */
const LOOPBACK_ONLY =
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE *.localhost, EXCLUDE localhost, EXCLUDE 127.0.0.1';

/** As a game's own server would send its compressed files. */
const ENCODINGS = { '.br': 'br', '.gz': 'gzip' };

/** Gives a function that closes the browser again. */
export function openBrowser(address, moreFlags = []) {
  const [program, ...flags] = plainChromiumCommand(address);
  const options = { env: CHROMIUM_ENVIRONMENT, stdio: ['ignore', 'ignore', 'pipe'] };
  const kept = flags.filter((flag) => !flag.startsWith('--host-resolver-rules'));
  const browser = spawn(program, [LOOPBACK_ONLY, ...moreFlags, ...kept], options);
  browser.stderr.resume();
  atExit(() => browser.kill());
  // Its children hold the pipe, and write to the profile for as long as they live.
  return async () => browser.kill() && once(browser, 'close');
}

/** Resolves to a recorder's trace, which must be whole. */
export async function wholeTrace(finished, frames) {
  const { traces, stderr } = await finished;
  if (!traces[0]?.complete || traces[0].frames < frames) {
    throw new Error(`the run was not recorded in full:\n${stderr}`);
  }
  return traces[0];
}

/**
 * Starts the browser and its server.
 *   run(host, query)                 Resolves to what part.html reports.
 *   takeTurns(turns, pages)          Resolves to the replies of each page of `site`, by its name.
 *   startRecorderFor(name, options)  A recorder that accepts the page of that name.
 */
export async function startBench(moreFlags = []) {
  const site = buildSite({
    bench: 'tests/bench/page',
    'vendor/spector.js': 'tests/node_modules/spectorjs/dist/spector.bundle.js',
  }, sceneSite());
  const server = await serveFolder(site, {
    '/report': async (request, response) => server.emit('report', JSON.parse(await text(request)), response),
  });
  server.prependListener('request', (request, response) => {
    response.setHeaders(ISOLATION);
    response.setHeader('Content-Encoding', ENCODINGS[path.extname(request.url)] ?? 'identity');
  });
  const { port } = server.address();
  const originOf = (name) => `http://${name}.localhost:${port}`;
  let closeBrowser;
  let waitingPage;
  async function run(host, query) {
    const address = `http://${host}:${port}/bench/part.html?${new URLSearchParams(query)}`;
    closeBrowser ??= openBrowser(address, moreFlags);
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
    await closeBrowser?.();
  }
  function takeTurns(turns, pages) {
    const addresses = Object.entries(pages).map(([name, page]) => [name, `${originOf(name)}/${page}`]);
    const contestants = JSON.stringify(Object.fromEntries(addresses));
    return run('127.0.0.1', { part: 'turns', turns, contestants });
  }
  const startRecorderFor = (name, options = []) => {
    return startRecorder(null, ['--allow-origin', originOf(name), ...options]);
  };
  return { run, takeTurns, startRecorderFor, close, port, site };
}
