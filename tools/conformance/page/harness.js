// Runs the suite's pages in a frame, one after another. They report to `parent.webglTestHarness`. Each
// request to the runner carries a page's results, and its response is the address of the next.

const MAX_MESSAGES = 10;
const MAX_MESSAGE_LENGTH = 300;
/** A page that has thrown, and then reports nothing for this long, will never finish. */
const SILENCE_MILLISECONDS = 5000;

/** @typedef {{ passed: number, failed: number, messages: string[] }} Results */

/**
 * @param {HTMLIFrameElement} frame Its page is about to load.
 * @returns {Promise<Results>}
 */
function resultsOf(frame) {
  /** @type {Results} */
  const results = { passed: 0, failed: 0, messages: [] };
  /** @type {(results: Results) => void} */
  let finish;
  let silence = 0;

  /**
   * @param {unknown} _address
   * @param {unknown} success
   * @param {unknown} message
   */
  function reportResults(_address, success, message) {
    clearTimeout(silence);
    results[success ? 'passed' : 'failed']++;
    if (!success && results.messages.length < MAX_MESSAGES) {
      results.messages.push(String(message).slice(0, MAX_MESSAGE_LENGTH));
    }
  }

  /** @param {ErrorEvent} event */
  function onError({ message }) {
    clearTimeout(silence);
    silence = setTimeout(() => {
      reportResults('', false, message);
      finish(results);
    }, SILENCE_MILLISECONDS);
  }

  const harness = { reportResults, notifyFinished: () => finish(results) };
  // The page's first look at the harness is the earliest moment at which its window can be reached.
  Object.defineProperty(window, 'webglTestHarness', {
    configurable: true,
    get() {
      frame.contentWindow?.addEventListener('error', onError);
      return harness;
    },
  });
  return new Promise((resolve) => (finish = resolve));
}

/** @type {Results | object} */
let results = {};
for (;;) {
  const response = await fetch(location.pathname, { method: 'POST', body: JSON.stringify(results) });
  const frame = Object.assign(document.createElement('iframe'), { width: '800', height: '600' });
  frame.src = await response.text();
  // The page before has lost its contexts by now, and might say so, so it goes first.
  document.body.replaceChildren(frame);
  results = await resultsOf(frame);
}
