// What a browser stores for one target reaches no other, though all are recorded on one port.
import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { listen, request as send } from '../../proxy/support.js';
import { scratchFolder } from '../support/program.js';
import { BROWSERS, LAN_NAME, openHeadlessChromium, startTour } from './tour.js';

const LIMIT = { timeout: 180_000 };
const NOTHING = { cookies: [], saved: null, databases: [] };
const SERVER_COOKIES = ['__Host-login=a', '__Secure-form=a', 'deep=a', 'session=a'];

/** Reports what it finds, and then stores something of each kind. */
function storingPage(tour, name) {
  return `<script type="module">${tour.script}
    const cookies = document.cookie.split('; ').filter(Boolean).sort();
    const databases = (await indexedDB.databases()).map((database) => database.name);
    const found = { cookies, saved: localStorage.getItem('level'), databases };
    document.cookie = 'scripted=${name}';
    localStorage.setItem('level', '${name}');
    await new Promise((resolve) => (indexedDB.open('${name}').onsuccess = resolve));
    report({ ...found, file: await (await fetch('/deep/file')).text() });
  </script>`;
}

async function startSite(t, tour, name, cookies = []) {
  const site = { received: new Set() };
  const server = createServer((request, response) => {
    request.headers.cookie?.split('; ').forEach((cookie) => site.received.add(cookie));
    if (request.url === '/deep/file') {
      response.writeHead(200, { 'Cache-Control': 'max-age=3600' }).end(name);
    } else {
      response.writeHead(200, { 'Content-Type': 'text/html', 'Set-Cookie': cookies });
      response.end(storingPage(tour, name));
    }
  });
  return Object.assign(site, { address: `http://127.0.0.1:${await listen(t, server)}` });
}

async function startSites(t, tour) {
  const cookies = [
    'session=a; Secure; HttpOnly',
    '__Host-login=a; Secure; HttpOnly; Path=/',
    '__Secure-form=a; Secure; Domain=games.test',
    'deep=a; Path=/deep',
  ];
  return [await startSite(t, tour, 'a', cookies), await startSite(t, tour, 'b')];
}

async function play(tour, target, options = [], host = '127.0.0.1') {
  const recorder = await tour.record(target, options);
  const found = await tour.visit(recorder.address.replace('127.0.0.1', host));
  await recorder.stop();
  return found;
}

async function assertSeparateOnSharedHost(t, open, options, host) {
  const tour = await startTour(t, open);
  const [a, b] = await startSites(t, tour);
  await play(tour, a.address, options, host);
  assert.deepEqual([...a.received].sort(), [...SERVER_COOKIES, 'scripted=a'].sort());
  assert.equal((await play(tour, a.address, options, host)).saved, 'a');
  assert.deepEqual(await play(tour, b.address, options, host), { ...NOTHING, file: 'b' });
  assert.deepEqual([...b.received], ['scripted=b']);
}

for (const [browser, open] of Object.entries(BROWSERS)) {
  test(`${browser}: each target keeps its own cookies, storage and cache`, LIMIT, async (t) => {
    const tour = await startTour(t, open);
    const [a, b] = await startSites(t, tour);
    await play(tour, a.address);
    assert.deepEqual(await play(tour, b.address), { ...NOTHING, file: 'b' });
    assert.deepEqual([...b.received], ['scripted=b']);

    const folders = ['c', 'd'].map((name) => {
      return scratchFolder({ 'index.html': storingPage(tour, name), 'deep/file': name });
    });
    assert.deepEqual(await play(tour, folders[0]), { ...NOTHING, file: 'c' });
    assert.deepEqual(await play(tour, folders[1]), { ...NOTHING, file: 'd' });
    assert.equal((await play(tour, `${folders[0]}/index.html`, ['--token'])).saved, 'c');

    a.received.clear();
    const { saved, databases } = await play(tour, a.address);
    assert.deepEqual([saved, databases], ['a', ['a']]);
    assert.ok(a.received.has('session=a') && a.received.has('__Host-login=a'));
  });

  test(`${browser}: the first request of the printed address has a strict login`, LIMIT, async (t) => {
    const tour = await startTour(t, open);
    // The browser starts on the target's own host, and is redirected to the printed address. That keeps it
    // a navigation that the user began.
    const server = createServer((request, response) => {
      if (request.url === '/') {
        const location = `${recorder.address}game?level=1#top`;
        response.writeHead(302, { 'Set-Cookie': 'login=a; SameSite=Strict', location }).end();
      } else {
        const found = `['${request.headers.cookie}', location.href.slice(location.origin.length)]`;
        response.setHeader('Content-Type', 'text/html');
        response.end(`<script>${tour.script} report(${found})</script>`);
      }
    });
    const recorder = await tour.record(`http://127.0.0.1:${await listen(t, server)}`);
    const { location } = (await send(recorder, '/', { headers: { 'Sec-Fetch-Mode': 'navigate' } })).headers;
    assert.deepEqual(await tour.visit(location), ['login=a', '/game?level=1#top']);
  });

  test(`${browser}: with --keep-host, another target starts from nothing`, LIMIT, (t) => {
    return assertSeparateOnSharedHost(t, open, ['--keep-host']);
  });
}

test('in a headless browser, another target starts from nothing', LIMIT, (t) => {
  return assertSeparateOnSharedHost(t, openHeadlessChromium, []);
});

test('off loopback, secure cookies work and another target starts from nothing', LIMIT, (t) => {
  return assertSeparateOnSharedHost(t, BROWSERS.Chromium, ['--allow-host', LAN_NAME, '--token'], LAN_NAME);
});

test('off loopback, a page gets the shim and a fetched HTML file does not', LIMIT, async (t) => {
  const tour = await startTour(t, BROWSERS.Chromium);
  const page = `<script type="module">${tour.script}
    const headers = { Accept: 'text/html, application/xhtml+xml' };
    report(await (await fetch('part.html', { headers })).text());
  </script>`;
  const site = scratchFolder({ 'index.html': page, 'part.html': '<p>part' });
  const recorder = await tour.record(site, ['--allow-host', LAN_NAME]);
  assert.equal(await tour.visit(recorder.address.replace('127.0.0.1', LAN_NAME)), '<p>part');
  assert.match((await recorder.stop()).stderr, /the page made no WebGL context/);
});
