import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { test } from 'node:test';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { WebSocketServer } from 'ws';
import { info, listen, makeCertificate } from '../../proxy/support.js';
import { sharedChromium } from '../support/chromium.js';
import { glreelJson, scratchFolder, startRecorder, until } from '../support/program.js';
import { recordPage } from '../support/recording.js';
import { DRAWING_SCRIPT } from './page.js';

const openPage = sharedChromium();
const INLINE = `<script nonce="own">${DRAWING_SCRIPT}</script>`;

async function assertRecorded(trace) {
  const { frames, complete } = await glreelJson('info', trace);
  assert.deepEqual({ frames, complete }, { frames: 3, complete: true });
}

async function record(target, options) {
  const { trace, result } = await recordPage(openPage, target, '', options);
  await assertRecorded(trace);
  assert.deepEqual(result.violations, []);
  return result;
}

async function serve(t, page, headers = {}) {
  const server = createServer((request, response) => {
    response.writeHead(200, { 'Content-Type': 'text/html', ...headers }).end(page);
  });
  return { server, address: `http://127.0.0.1:${await listen(t, server)}/` };
}

test('the doctype and the charset still hold', async () => {
  const page = (head) => `<!-- <head> --><!DOCTYPE HTML>${head}<TITLE>größe</TITLE>${INLINE}`;
  for (const html of [
    Buffer.from(page('<HEAD><META CHARSET="windows-1252">'), 'latin1'),
    Buffer.from(`\ufeff${page('')}`),
    Buffer.from(`\ufeff${page('')}`, 'utf16le').swap16(),
  ]) {
    const { title, compatMode } = await record(scratchFolder({ 'index.html': html }));
    assert.deepEqual([title, compatMode], ['größe', 'CSS1Compat']);
  }
});

test('XHTML and compressed pages are recorded', async (t) => {
  const xhtml = `<?xml version="1.0"?><!DOCTYPE html [<!ENTITY name "game">]>
    <html xmlns="http://www.w3.org/1999/xhtml"><head><title>&name;</title>
    <meta http-equiv="Content-Security-Policy" content="default-src 'unsafe-inline'"/></head>
    <body><script><![CDATA[${DRAWING_SCRIPT}]]></script></body></html>`;
  assert.equal((await record(scratchFolder({ 'game.xhtml': xhtml }))).title, 'game');
  await record((await serve(t, xhtml, { 'Content-Type': 'application/xhtml+xml' })).address);
  const site = scratchFolder({ 'game.html.gz': gzipSync(INLINE) });
  await assertRecorded((await recordPage(openPage, site, 'game.html.gz')).trace);
});

test('a policy in a meta tag lets the shim in, and still stops the rest', async () => {
  const policy = "default-src 'none'; script-src 'unsafe-inline'";
  const html = `<meta http-equiv="Content-Security-Policy" content="${policy}">${INLINE}`;
  await record(scratchFolder({ 'index.html': html }), {
    async act(page) {
      await page.evaluate(async () => (window.result = structuredClone(await window.result)));
      await assert.rejects(page.evaluate(() => fetch('/index.html')), /Failed to fetch/);
    },
  });
});

for (const policy of [
  "default-src 'none'; script-src 'nonce-own'; upgrade-insecure-requests",
  "script-src 'nonce-own' 'strict-dynamic'; connect-src 'none'; require-trusted-types-for 'script'",
]) {
  test(`the header ${policy} lets the shim in`, async (t) => {
    const headers = { 'Content-Security-Policy': policy, 'Content-Encoding': 'gzip' };
    await record((await serve(t, gzipSync(INLINE), headers)).address);
  });
}

test("a policy that names the site's own origin, or only https:, holds through the front", async (t) => {
  const server = createSecureServer(makeCertificate('DNS:localhost'), (request, response) => {
    const { pathname, search } = new URL(request.url, origin);
    const policy = decodeURIComponent(search.slice(1));
    if (pathname === '/code/game.js') {
      response.writeHead(200, { 'Content-Type': 'text/javascript' }).end(DRAWING_SCRIPT);
    } else {
      const meta = `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
      response.writeHead(200, { 'Content-Type': 'text/html', 'Content-Security-Policy': policy });
      response.end(`${meta}<link rel="icon" href="/code/game.js"><script src="/code/game.js"></script>`);
    }
  });
  const origin = `https://localhost:${await listen(t, server)}`;
  const fetchOutside = (page) => page.evaluate(() => fetch('/outside').then(() => true, () => false));
  for (const [sources, allowsOutside] of [['https:', true], [origin, true], [`${origin}/code/`, false]]) {
    await record(`${origin}/?${encodeURIComponent(`default-src ${sources}`)}`, {
      options: ['--insecure'],
      async act(page) {
        await page.evaluate(async () => (window.result = structuredClone(await window.result)));
        assert.equal(await fetchOutside(page), allowsOutside);
      },
    });
  }
});

test("a dev server's websocket and cookies work through the proxy", async (t) => {
  const { server, address } = await serve(t, INLINE, { 'Set-Cookie': 'a=1; Domain=games.test; Secure' });
  new WebSocketServer({ server }).on('connection', (socket, request) => socket.send(request.headers.cookie));
  const listenOnce = () =>
    new Promise((resolve) => {
      new WebSocket(`ws://${location.host}/updates`).onmessage = (event) => resolve(event.data);
    });
  await record(address, {
    options: ['--token'],
    act: async (page) => assert.equal(await page.evaluate(listenOnce), 'a=1'),
  });
});

test('--isolate gives an isolated page, which can compile a compressed module as it streams', async () => {
  const emptyModule = Buffer.from('\0asm\x01\0\0\0');
  const site = scratchFolder({ 'index.html': INLINE, 'game.wasm.br': brotliCompressSync(emptyModule) });
  const compile = async () => String(await WebAssembly.compileStreaming(fetch('game.wasm.br')));
  const { isolated } = await record(site, {
    options: ['--isolate'],
    act: async (page) => assert.equal(await page.evaluate(compile), '[object WebAssembly.Module]'),
  });
  assert.equal(isolated, true);
});

test('a page on another origin opts in with a script tag, or Playwright adds the script', async (t) => {
  const recorder = await startRecorder(null, ['--token']);
  const tagged = await serve(t, `<script src="${recorder.script}"></script>${INLINE}`);
  const untouched = await serve(t, INLINE);
  const content = await (await fetch(recorder.script)).text();
  const pages = [];
  for (const [address, prepare] of [
    [tagged.address],
    [untouched.address, (page) => page.addInitScript({ content })],
  ]) {
    pages.push(await openPage(address, prepare));
    await pages.at(-1).evaluate(() => window.result);
  }
  await recorder.says(/recording to [^]*recording to /);
  const { status, stderr, traces } = await recorder.stop();
  await Promise.all(pages.map((page) => page.close()));
  assert.deepEqual([status, traces.length], [0, 2], stderr);
  await Promise.all(traces.map((trace) => assertRecorded(trace.path)));
});

test('a tab that is killed keeps what it drew, in an incomplete trace', async () => {
  const recorder = await startRecorder(scratchFolder({ 'index.html': INLINE }));
  const page = await openPage(recorder.address);
  const stored = async () => existsSync(recorder.trace) && (await info(recorder.trace)).frames === 3;
  await until(stored, 'the frames to reach the file unasked');
  const crashed = page.waitForEvent('crash');
  page.goto('chrome://kill').catch(() => {});
  await crashed;
  const { status, traces } = await recorder.stop();
  await page.close();
  assert.deepEqual([status, traces[0].frames, traces[0].complete], [3, 3, false]);
});
