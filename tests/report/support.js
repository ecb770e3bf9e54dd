// Writing reports, and reading them in a browser that may load nothing else.
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { sharedChromium } from '../browser/support/chromium.js';
import { glreelJson, scratchPath } from '../browser/support/program.js';
import { traceOf } from '../support/traces.js';
import { frameEnd } from './scenes.js';

/** Resolves to what `report --json` prints. */
export function report(trace, ...options) {
  return glreelJson('report', trace, '-o', scratchPath('report.html'), ...options);
}

/** Gives a function that opens a report for a test, which fails on any exception, warning or request. */
export function reportBrowser(openPage = sharedChromium({ flags: ['--disable-gpu'] })) {
  return async (t, file, fragment = '') => {
    const address = pathToFileURL(file).href;
    const requests = [];
    const page = await openPage(address + fragment, async (opened) => {
      opened.on('request', (request) => requests.push(request.url().split('#')[0]));
      await opened.setViewportSize({ width: 900, height: 600 });
    });
    t.after(async () => {
      await page.close();
      const others = requests.filter((each) => each !== address);
      assert.deepEqual([...page.failures, ...page.messages, ...others], []);
    });
    const settle = () => page.waitForFunction(() =>
      document.querySelector('main > *') && !document.querySelector('[aria-busy=true]'));
    await settle();
    return Object.assign(page, {
      settle,
      async keys(...keys) {
        for (const key of keys) {
          await page.keyboard.press(key);
          await settle();
        }
      },
      /** The text of each element that matches, with single spaces. */
      texts: (selector) => page.evaluate((all) => [...document.querySelectorAll(all)]
        .map((each) => each.innerText.replace(/\s+/g, ' ').trim()), selector),
      text: async (selector) => (await page.texts(selector)).join(' | '),
      /** A canvas's RGBA, the top row first. */
      pixels: async (selector = '.viewer canvas') => Buffer.from(await page.evaluate((one) => {
        const canvas = document.querySelector(one);
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
        return btoa(Array.from(data, (level) => String.fromCharCode(level)).join(''));
      }, selector), 'base64'),
    });
  };
}

/** Ends the last frame of some records, and opens its report with a function that `reportBrowser` gave. */
export async function openFrameOf(open, t, records, fragment = '', ...options) {
  const trace = await traceOf([records, frameEnd()]);
  const shown = await open(t, (await report(trace, '--frames', 'last', ...options)).path, fragment);
  const corner = async (selector) => [...(await shown.pixels(selector)).subarray(0, 4)];
  return Object.assign(shown, { corner });
}
