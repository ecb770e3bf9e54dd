// The browser of the page benchmark. It is launched plainly, because DevTools slows its websockets tenfold.
// One tab goes through all runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { plainChromiumCommand, CHROMIUM_ENVIRONMENT } from '../../browser/support/chromium.js';
import { atExit } from '../../browser/support/program.js';
import { buildSite, sceneSite, serveFolder } from '../../browser/support/site.js';

const RUN_TIMEOUT_MILLISECONDS = 300_000;

/** An isolated page has a clock of 5 microseconds, instead of 100. */
const ISOLATION = new Map([
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Embedder-Policy', 'require-corp'],
  ['Cross-Origin-Resource-Policy', 'cross-origin'],
]);

/** Starts the browser and its server. `run(host, query)` resolves to what part.html reports. */
export async function startBench(moreFlags = []) {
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
    const address = `http://${host}:${server.address().port}/bench/part.html?${new URLSearchParams(query)}`;
    if (!browser) {
      const [program, ...flags] = plainChromiumCommand(address);
      const options = { env: CHROMIUM_ENVIRONMENT, stdio: ['ignore', 'ignore', 'pipe'] };
      browser = spawn(program, [...moreFlags, ...flags], options);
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
