// What a page hears and reads under `run`, and by which way.
/* global start, fill, readPixel, blend, gl, program, gc */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { launchFirefox } from '../browser/support/firefox.js';
import { glreel, glreelJson, scratchFolder, scratchPath, until } from '../browser/support/program.js';
import { buildSite, serveFolder } from '../browser/support/site.js';
import { bareAddress, pixelAt, startRun, untilShown, visit } from './support.js';

const YELLOW = [255, 255, 0, 255];

const openPage = sharedChromium({ flags: ['--js-flags=--expose-gc'] });
const site = path.join(import.meta.dirname, 'page');

async function openRun(t, options, target = site) {
  const run = await startRun(t, target, options);
  return { run, page: await visit(t, openPage, run.address) };
}

function showsColour(page, colour) {
  return untilShown(page, (picture) => `${pixelAt(picture, 5, 5)}` === `${colour}`, `the colour ${colour}`);
}

/** Runs in the page. */
async function askEverything() {
  start({}, 'webgl2');
  const large = new Uint8Array(3 * 2 ** 20).map((_, index) => index * 7);
  const back = new Uint8Array(large.length + 2);
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
  gl.bufferData(gl.COPY_READ_BUFFER, large, gl.STATIC_READ);
  gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, back, 1, large.length);
  gl.enable(1);
  const errors = [gl.getError(), gl.getError()];
  const sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  const isSignaled = () => gl.getSyncParameter(sync, gl.SYNC_STATUS) === gl.SIGNALED;
  const signaled = [isSignaled(), await new Promise((resolve) => setTimeout(() => resolve(isSignaled())))];
  const thrown = [
    () => gl.bindBuffer(gl.ARRAY_BUFFER, program),
    () => gl.clear(),
    () => gl.uniform1fv(null, 1),
  ];
  const { UNMASKED_RENDERER_WEBGL } = gl.getExtension('WEBGL_debug_renderer_info');
  return {
    isolated: crossOriginIsolated,
    renderer: gl.getParameter(UNMASKED_RENDERER_WEBGL).slice(0, 16),
    blended: blend(),
    cameBack: large.every((byte, index) => byte === back[index + 1]) && back[0] + back.at(-1) === 0,
    isSameBuffer: gl.getParameter(gl.COPY_READ_BUFFER_BINDING) === buffer && buffer instanceof WebGLBuffer,
    uniform: gl.getActiveUniform(program, 0).name,
    errors,
    signaled,
    exceptions: await Promise.all(thrown.map((call) => Promise.try(call).catch((error) => error.name))),
  };
}

const EVERYTHING = {
  renderer: 'glreel (llvmpipe',
  blended: YELLOW,
  cameBack: true,
  isSameBuffer: true,
  uniform: 'colour',
  errors: [0x0500, 0],
  signaled: [false, true],
  exceptions: ['TypeError', 'TypeError', 'TypeError'],
};

for (const [way, options] of [['shared memory', []], ['requests', ['--no-isolate']]]) {
  test(`answers come from the back end through ${way}, and the trace has them`, async (t) => {
    const trace = scratchPath('asked.reel');
    const { run, page } = await openRun(t, [...options, '-o', trace]);
    assert.deepEqual(await page.evaluate(askEverything), { ...EVERYTHING, isolated: options.length === 0 });
    await showsColour(page, YELLOW);
    assert.equal((await run.stop()).status, 0);
    const { traces: [{ verdict, compared }] } = await glreelJson('check', trace, '--out', scratchFolder());
    assert.equal(verdict, 'passed');
    assert.deepEqual([compared.errors, compared.pixel_reads, compared.pictures], [1, 1, 1]);
    await page.waitForFunction(() => gl.isContextLost());
  });
}

test('Firefox gets its answers, from a fronted server with a strict policy', async (t) => {
  const script = `(${askEverything})().catch(String).then((result) => {
    fetch('/report', { method: 'POST', body: JSON.stringify(result) });
  });`;
  const folder = buildSite({ 'kit.js': 'tests/run/page/kit.js' }, scratchFolder({
    'index.html': '<canvas></canvas><script src="kit.js"></script><script src="ask.js"></script>',
    'ask.js': script,
  }));
  const server = await serveFolder(folder, {
    '/report': async (request, response) => server.emit('report', await json(request), response.end()),
  });
  server.prependListener('request', (_, response) => {
    response.setHeader('Content-Security-Policy', "default-src 'self'");
  });
  t.after(() => server.close().closeAllConnections());
  const run = await startRun(t, `http://127.0.0.1:${server.address().port}/`, ['--keep-host']);
  const report = once(server, 'report');
  t.after(await launchFirefox(run.address));
  const [{ isolated, ...answers }] = await report;
  assert.deepEqual(answers, EVERYTHING, `isolated: ${isolated}`);
});

test('only calls whose answer may have changed make a trip', async (t) => {
  const trace = scratchPath('trips.reel');
  const { run, page } = await openRun(t, ['-o', trace]);
  await page.evaluate(() => {
    start();
    for (let turn = 0; turn < 5; turn++) {
      gl.getParameter(gl.MAX_TEXTURE_SIZE);
      gl.getParameter(gl.VIEWPORT)[0]++;
      fill(1, 1, 1, 1);
      gl.getError();
      gl.getError();
    }
    gl.linkProgram(program);
    fill(1, 1, 0, 1);
  });
  await showsColour(page, YELLOW);
  await run.stop();
  const { stdout } = await glreel('dump', trace);
  const count = (text) => stdout.split(text).length - 1;
  const counts = ['MAX_TEXTURE_SIZE)', 'VIEWPORT)', 'getError(', 'getUniformLocation('].map(count);
  assert.deepEqual(counts, [1, 5, 5, 2]);
});

test("the canvas's readers get the back end's pixels, and the screen has its alpha and CSS", async (t) => {
  const { page } = await openRun(t);
  const seen = await page.evaluate(async () => {
    start();
    const { canvas } = gl;
    const through2d = (source) => {
      const flat = new OffscreenCanvas(8, 8).getContext('2d');
      flat.drawImage(source, 0, 0);
      return [...flat.getImageData(5, 5, 1, 1).data];
    };
    const readers = [
      () => canvas,
      () => createImageBitmap(canvas),
      () => new VideoFrame(canvas, { timestamp: 0 }),
      () => new Promise((resolve) => canvas.toBlob(resolve)).then(createImageBitmap),
      () => fetch(canvas.toDataURL()).then((response) => response.blob()).then(createImageBitmap),
      () => {
        const other = new OffscreenCanvas(1, 1).getContext('webgl');
        const [texture, pixel] = [other.createTexture(), new Uint8ClampedArray(4 * 64)];
        other.bindTexture(other.TEXTURE_2D, texture);
        other.texImage2D(other.TEXTURE_2D, 0, other.RGBA, other.RGBA, other.UNSIGNED_BYTE, canvas);
        other.bindFramebuffer(other.FRAMEBUFFER, other.createFramebuffer());
        other.framebufferTexture2D(other.FRAMEBUFFER, other.COLOR_ATTACHMENT0, other.TEXTURE_2D, texture, 0);
        other.readPixels(0, 0, 8, 8, other.RGBA, other.UNSIGNED_BYTE, pixel);
        return createImageBitmap(new ImageData(pixel, 8));
      },
    ];
    const reds = [];
    for (const [index, read] of readers.entries()) {
      fill((10 * (index + 1)) / 255, 0, 0, 1);
      reds.push(through2d(await read())[0]);
    }
    canvas.style.width = '128px';
    fill(0.2, 0, 0, 0.2);
    return reds;
  });
  assert.deepEqual(seen, [10, 20, 30, 40, 50, 60]);
  const { width, height } = await showsColour(page, [51, 0, 204, 255]);
  assert.deepEqual([width, height], [128, 64]);
});

test('a page that resizes its canvas in every frame is still seen', async (t) => {
  const { page } = await openRun(t);
  await page.evaluate(() => {
    start();
    requestAnimationFrame(function draw() {
      gl.canvas.width += 0;
      fill(1, 1, 0, 1);
      requestAnimationFrame(draw);
    });
  });
  await showsColour(page, YELLOW);
});

test('a profile caps what the page is offered, and what it may do', async (t) => {
  const { page } = await openRun(t, ['--profile', 'minimum']);
  const offered = await page.evaluate(() => {
    start();
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4096, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.canvas.width = 4096;
    return [
      gl.getError(),
      [gl.drawingBufferWidth, gl.drawingBufferHeight],
      [gl.MAX_TEXTURE_SIZE, gl.MAX_VERTEX_TEXTURE_IMAGE_UNITS].map((name) => gl.getParameter(name)),
      gl.getSupportedExtensions(),
      gl.getExtension('OES_texture_float'),
      document.createElement('canvas').getContext('webgl2'),
    ];
  });
  assert.deepEqual(offered, [0x0501, [2048, 16], [2048, 0], [], null, null]);
});

test('two tabs each have a back end of their own', async (t) => {
  const { run, page } = await openRun(t);
  const other = await visit(t, openPage, run.address);
  for (const [tab, green] of [[page, 0], [other, 1]]) {
    await tab.evaluate((level) => [start({ preserveDrawingBuffer: true }), fill(1, level, 0, 1)], green);
  }
  const pixels = [await page.evaluate(() => readPixel()), await other.evaluate(() => readPixel())];
  assert.deepEqual(pixels, [[255, 0, 0, 255], YELLOW]);
  assert.equal((await run.stop()).traces.length, 2);
});

test('an object that the page drops is released, unless it is in use', async (t) => {
  const trace = scratchPath('dropped.reel');
  const { page } = await openRun(t, ['-o', trace]);
  await page.evaluate(() => {
    start();
    for (const label of ['dropped', 'bound']) {
      gl.bindTexture(gl.TEXTURE_2D, Object.assign(gl.createTexture(), { label }));
    }
    fill(1, 1, 0, 1);
  });
  await showsColour(page, YELLOW);
  await until(async () => {
    await page.evaluate(() => gc());
    return /release\(/.test((await glreel('dump', trace)).stdout);
  }, 'a release');
  assert.equal(await page.evaluate(() => gl.getParameter(gl.TEXTURE_BINDING_2D).label), 'bound');
});

test("isolation leaves foreign images, frames and popups alone, and gives way to cookies", async (t) => {
  const elsewhere = await bareAddress(scratchFolder({
    'hello.html': '<script>(opener ?? parent).postMessage("hello", "*")</script>',
    'open.js': 'window.loaded = "open"',
  }), {
    '/log-in': (_, response) => response.writeHead(200, { 'Set-Cookie': 'member=1' }).end(),
    '/members.js': ({ headers: { cookie = '' } }, response) => {
      const status = cookie.includes('member=1') ? 200 : 403;
      response.writeHead(status, { 'Content-Type': 'text/javascript' }).end('window.loaded = "members"');
    },
  });
  const folder = scratchFolder({
    'index.html': `<script src="${elsewhere}open.js"></script><script src="${elsewhere}missing.js"></script>`,
    'members.html': `<script src="${elsewhere}members.js"></script>`,
  });
  const { run, page } = await openRun(t, [], folder);
  t.after(() => page.context().clearCookies());
  const heard = await page.evaluate(async (address) => {
    const hear = () => new Promise((resolve) => addEventListener('message', ({ data }) => resolve(data)));
    document.head.append(Object.assign(document.createElement('iframe'), { src: address }));
    const fromFrame = await hear();
    const popup = open(address);
    return [crossOriginIsolated, window.loaded, fromFrame, await hear().finally(() => popup.close())];
  }, `${elsewhere}hello.html`);
  assert.deepEqual(heard, [true, 'open', 'hello', 'hello']);

  await page.goto(`${elsewhere}log-in`);
  await page.goto(`${run.address}members.html`, { waitUntil: 'commit' });
  await page.waitForFunction(() => window.loaded === 'members');
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
});

test('requests for answers pass the same guards as the socket', async (t) => {
  const run = await startRun(t, site, ['--token']);
  const { origin, search } = new URL(run.address);
  const post = async (query, headers, size = 24) => {
    const options = { method: 'POST', headers, body: new Uint8Array(size) };
    return (await fetch(`${origin}/glreel-socket${query}`, options)).status;
  };
  const statuses = [
    await post(search, {}),
    await post('', {}),
    await post(search, { Origin: 'http://example.test' }),
    await post(search, {}, 3),
  ];
  assert.deepEqual(statuses, [200, 403, 403, 400]);
});
