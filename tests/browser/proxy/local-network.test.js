// Chromium lets a public page reach loopback only with the user's permission. Here a flag makes one port of
// loopback count as public.
import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { listen } from '../../proxy/support.js';
import { launchChromium, openWatchedPage } from '../support/chromium.js';
import { startRecorder } from '../support/program.js';
import { DRAWING_SCRIPT } from './page.js';

test('a public page is recorded with the permission, or without it through the front', async (t) => {
  let tag = '';
  const server = createServer((request, response) => {
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(`${tag}<script>${DRAWING_SCRIPT}</script>`);
  });
  const host = `127.0.0.1:${await listen(t, server)}`;
  const flags = [`--ip-address-space-overrides=${host}=public`];
  const browser = await launchChromium({ whole: true, flags });
  t.after(() => browser.close());

  async function framesRecorded(way, permissions) {
    const recorder = await startRecorder(way === 'front' ? `http://${host}` : null);
    const context = await browser.newContext({ permissions });
    tag = way === 'tag' ? `<script src="${recorder.script}"></script>` : '';
    if (way === 'added') {
      await context.addInitScript({ content: await (await fetch(recorder.script)).text() });
    }
    const page = await openWatchedPage(context, way === 'front' ? recorder.address : `http://${host}`);
    await page.evaluate(() => window.result);
    const { traces } = await recorder.stop();
    await context.close();
    return traces.map(({ frames }) => frames);
  }

  for (const way of ['tag', 'added']) {
    assert.deepEqual(await framesRecorded(way, []), [], way);
    assert.deepEqual(await framesRecorded(way, ['local-network-access']), [3], way);
  }
  assert.deepEqual(await framesRecorded('front', []), [3]);
});
