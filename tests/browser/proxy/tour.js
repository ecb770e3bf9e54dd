// Leads one tab, with one profile, through several recordings. It works alike in Chromium and Firefox: each
// page posts a report, and goes to the address that comes back.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen } from '../../proxy/support.js';
import { launchChromium } from '../support/chromium.js';
import { launchFirefox } from '../support/firefox.js';
import { startRecorder } from '../support/program.js';

/** Stands for this machine as a phone sees it: browsers do not treat it as secure. Only in Chromium. */
export const LAN_NAME = 'laptop.test';

export async function openHeadlessChromium(address, flags = []) {
  const rules = `MAP ${LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE *.localhost, EXCLUDE 127.0.0.1`;
  const browser = await launchChromium({ whole: true, flags: [`--host-resolver-rules=${rules}`, ...flags] });
  await (await browser.newPage()).goto(address, { waitUntil: 'commit' });
  return () => browser.close();
}

/** As a player's, which does not say that it is headless. */
function openChromium(address) {
  return openHeadlessChromium(address, ['--user-agent=Mozilla/5.0 AppleWebKit/537.36 Chrome/156.0.0.0']);
}

export const BROWSERS = { Chromium: openChromium, Firefox: launchFirefox };

/**
 * Gives:
 *   script                   Defines `report(value)` for a page.
 *   visit(address)           Resolves to what the page there reports. With none, waits for a report.
 *   record(target, options)  Starts a recording, always on the same port.
 */
export async function startTour(t, open) {
  const server = createServer(async (request, response) => {
    server.emit('report', await json(request), response.setHeader('Access-Control-Allow-Origin', '*'));
  });
  const guide = `http://127.0.0.1:${await listen(t, server)}/`;
  const script = `async function report(value) {
    const next = await (await fetch('${guide}', { method: 'POST', body: JSON.stringify(value) })).text();
    location.href = next;
  }`;
  let waiting;
  let port = 0;

  async function visit(address) {
    const reported = once(server, 'report', { signal: t.signal });
    if (!waiting) {
      t.after(await open(address));
    } else if (address) {
      waiting.end(address);
    }
    const [value, response] = await reported;
    waiting = response;
    return value;
  }

  async function record(target, options = []) {
    const recorder = await startRecorder(target, ['--port', port, ...options]);
    t.after(() => recorder.child.kill('SIGKILL'));
    port = new URL(recorder.address).port;
    return recorder;
  }

  return { script, visit, record };
}
