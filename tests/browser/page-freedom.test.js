// A page may replace whatever is built in, and look at its own document, while it is recorded.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedChromium } from './support/chromium.js';
import { assertReplaysAsRead, pagesSite } from './support/pages.js';
import { glreelJson, scratchFolder, startRecorder } from './support/program.js';
import { recordPage } from './support/recording.js';

const openPage = sharedChromium();
const site = pagesSite();

const SPIED_CASES = [
  'hiddenAndShown',
  'lostAndRestored',
  'uniformArrays',
  'everyFormat',
  'scaledImages',
  'resizedByAttributes',
  'blobWorker',
  'sharedWorker',
  'iframeInShadowRoot',
  'popup',
  'everyFormatOfWebgl2',
  'blitsAndBufferClears',
];

/** Without workers the socket is on the page's thread, as it is in Firefox. */
const withoutHubWorker = (page) => page.addInitScript(() => delete window.Worker);

async function assertShimUsesNothing(name, options, prepare) {
  const recorder = await startRecorder(site, options);
  const page = await openPage(`${recorder.address}?case=${name}&spy`, prepare);
  const result = await page.evaluate(() => window.result);
  await recorder.says(/recording to/);
  const { status, stderr } = await recorder.stop();
  const used = await page.evaluate(() => window.usedByShim());
  await page.close();

  assert.deepEqual(used, []);
  assert.equal(status, 0, stderr);
  await assertReplaysAsRead(recorder.trace, result);
}

for (const name of SPIED_CASES) {
  test(`${name}: the shim uses no global or method that the page has replaced`, async () => {
    await assertShimUsesNothing(name, []);
  });
}

test('nor does it with digests, error checks and the socket on the same thread', async () => {
  await assertShimUsesNothing('everyFormat', ['--digests', '--check-errors'], withoutHubWorker);
});

test('the spy would notice a use', async () => {
  const body = 'window.use = () => [1].map(Math.abs);';
  const recorder = await startRecorder(site);
  const page = await openPage(`${recorder.address}?case=neverCleared&spy`);
  await page.route('**/other/glreel.js', (route) => route.fulfill({ body }));
  await page.addScriptTag({ url: 'other/glreel.js' });
  const used = await page.evaluate(() => window.use() && window.usedByShim());
  await recorder.stop();
  await page.close();
  assert.deepEqual(used, ['Math', 'Array.prototype.map']);
});

test("the document is as its author wrote it, and wrapped functions print as the browser's", async () => {
  const html = '<html><head><script type="x-shader">void main() {}</script></head><body></body></html>';
  const recorder = await startRecorder(scratchFolder({ 'index.html': `<!doctype html>${html}` }));
  const page = await openPage(recorder.address);
  const seen = await page.evaluate(() => {
    const functions = [WebGLRenderingContext.prototype.clear, Worker, open, Function.prototype.toString];
    return [document.documentElement.outerHTML, ...functions.map(String)];
  });
  await recorder.stop();
  await page.close();
  const names = ['clear', 'Worker', 'open', 'toString'];
  assert.deepEqual(seen, [html, ...names.map((name) => `function ${name}() { [native code] }`)]);
});

const OLD_SAFARIS = {
  'no WebGL on an OffscreenCanvas': () => (OffscreenCanvas.prototype.getContext = () => null),
  'no OffscreenCanvas': () => delete window.OffscreenCanvas,
};

for (const [lack, script] of Object.entries(OLD_SAFARIS)) {
  test(`a browser with ${lack} still has a private context`, async () => {
    const open = (address) => openPage(address, (page) => page.addInitScript(script));
    const { trace, result } = await recordPage(open, site, '?case=everyFormat');
    await assertReplaysAsRead(trace, result);
  });
}

test("the trace has the page's origin and path, and none of its query or fragment", async () => {
  const { trace } = await recordPage(openPage, site, 'index.html?case=neverCleared&token=a#token=b');
  const { page } = await glreelJson('info', trace);
  assert.match(page.url, /^http:\/\/[^/]+\/index\.html$/);
});
