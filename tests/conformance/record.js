// Runs pages of a Khronos suite through `glreel record`, all in one browser.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../browser/support/chromium.js';
import { startRecorder } from '../browser/support/program.js';

// A new tab costs a process, which is more than most pages do; an old one piles up their contexts.
const PAGES_PER_TAB = 12;
// The harness does not see a worker's context, so a page that seems to have none may yet give a trace.
const UNSEEN_CONTEXT_SECONDS = 1.5;

/** Runs in the page. The suite's pages report to `parent.webglTestHarness`, as do their own frames. */
function installHarness() {
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    const { getContext } = prototype;
    prototype.getContext = function (...args) {
      const context = getContext.apply(this, args);
      top.webglTestHarness.results.usedWebgl ||= Boolean(context?.drawArrays);
      return context;
    };
  }
  if (window !== window.top) {
    return;
  }
  const results = { passed: 0, failed: 0, messages: [], finished: false, usedWebgl: false };
  window.webglTestHarness = {
    results,
    reportResults(_address, success, message) {
      results[success ? 'passed' : 'failed']++;
      if (!success && results.messages.length < 10) {
        results.messages.push(String(message).slice(0, 300));
      }
    },
    notifyFinished(address) {
      results.finished ||= address === location.pathname;
    },
  };
}

async function runPage(tab, address, seconds) {
  const exceptions = [];
  tab.removeAllListeners('pageerror');
  tab.on('pageerror', (error) => exceptions.push(`uncaught: ${error.message}`));
  try {
    await tab.goto(address, { waitUntil: 'commit' });
    const finished = () => window.webglTestHarness.results.finished;
    await tab.waitForFunction(finished, null, { polling: 100, timeout: seconds * 1000 });
    const { passed, failed, messages, usedWebgl } = await tab.evaluate(() => window.webglTestHarness.results);
    return { status: failed === 0 && passed > 0 ? 'pass' : 'fail', passed, failed, messages, usedWebgl };
  } catch (error) {
    const messages = [error.message.split('\n')[0], ...exceptions.slice(0, 3)];
    return { status: error.name === 'TimeoutError' ? 'timeout' : 'crash', messages };
  }
}

/** A quick page is done before the shim's socket is open, and stopping then would lose all of it. */
async function waitForTrace(trace, seconds) {
  for (const deadline = Date.now() + seconds * 1000; !existsSync(trace) && Date.now() < deadline; ) {
    await sleep(25);
  }
}

/** Chromium replaces a GPU process that died, but after a few it gives pages no WebGL at all. */
async function gpuProcessOf(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  return processInfo.find(({ type }) => type === 'GPU')?.id;
}

export class SuiteRecorder {
  #browser;
  #gpuProcess;
  #context;
  #settings;
  #tab;
  #pagesInTab = 0;

  /** Takes `{ suite, out, renderer, checkErrors, seconds, versions }`. The last is a map by page. */
  constructor(settings) {
    this.#settings = settings;
  }

  /** With `quiet`, a page does not list the thousands of things that pass. */
  #addressOf(page, server) {
    const query = this.#settings.versions.get(page) === 2 ? '?webglVersion=2&quiet=1' : '';
    return new URL(page + query, server.address).href;
  }

  async #nextTab() {
    if (!this.#browser) {
      this.#browser = await launchChromium({ renderer: this.#settings.renderer });
      this.#context = await this.#browser.newContext({ viewport: { width: 800, height: 600 } });
      await this.#context.addInitScript(installHarness);
      // It answers once the GPU process runs.
      await (await this.#browser.newBrowserCDPSession()).send('SystemInfo.getInfo');
      this.#gpuProcess = await gpuProcessOf(this.#browser);
    }
    if (!this.#tab || this.#pagesInTab === PAGES_PER_TAB) {
      await this.#tab?.close();
      this.#tab = await this.#context.newPage();
      this.#pagesInTab = 0;
    }
    this.#pagesInTab++;
    return this.#tab;
  }

  /** Closes the browser if a page has left it unfit, and resolves to whether its GPU process died. */
  async #replaceIfSpoiled({ status }) {
    const gpuDied = (await gpuProcessOf(this.#browser).catch(() => null)) !== this.#gpuProcess;
    if (gpuDied || !['pass', 'fail'].includes(status)) {
      await this.close();
    }
    return gpuDied;
  }

  /** Resolves to the page's status without the shim. glreel still serves it, so nothing else differs. */
  async #runBare(page) {
    const { suite, seconds } = this.#settings;
    const tab = await this.#nextTab();
    const server = await startRecorder(suite);
    await tab.route('**/glreel.js', (route) => route.abort());
    const verdict = await runPage(tab, this.#addressOf(page, server), seconds);
    await server.stop();
    await this.#replaceIfSpoiled(verdict);
    await this.#tab?.unrouteAll(); // Not before: a tab that hangs would never answer.
    return verdict.status;
  }

  /**
   * Resolves to the page's own verdict, and its traces as paths within the output folder. A page that does
   * not pass also has `bare`, its status without the shim.
   */
  async record(page) {
    let recording = await this.#recordOnce(page);
    if (recording.gpuDied) {
      recording = await this.#recordOnce(page); // An earlier page may have been the cause.
    }
    return recording.status === 'pass' ? recording : { ...recording, bare: await this.#runBare(page) };
  }

  async #recordOnce(page) {
    const { suite, out, checkErrors, seconds } = this.#settings;
    const trace = path.join(out, 'traces', page.replace(/\.html$/, '.reel'));
    mkdirSync(path.dirname(trace), { recursive: true });
    rmSync(trace, { force: true });
    const options = ['--force', '--reference-every', 1, ...(checkErrors ? ['--check-errors'] : [])];
    const recordedAt = Date.now();
    const tab = await this.#nextTab();
    const recorder = await startRecorder(suite, options, trace);
    const verdict = await runPage(tab, this.#addressOf(page, recorder), seconds);
    await waitForTrace(trace, verdict.usedWebgl ? seconds : UNSEEN_CONTEXT_SECONDS);
    const { traces } = await recorder.stop();
    return {
      page,
      ...verdict,
      gpuDied: await this.#replaceIfSpoiled(verdict),
      traces: traces.map((recorded) => path.relative(out, recorded.path)),
      checkErrors,
      recordedAt,
      seconds: (Date.now() - recordedAt) / 1000,
    };
  }

  async close() {
    await this.#browser?.close();
    this.#browser = undefined;
    this.#tab = undefined;
  }
}
