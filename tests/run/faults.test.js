// A faulty, slow, crashed or hung back end, as the page and the player meet it.
/* global start, blend, gl */
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { glreel, scratchPath, until } from '../browser/support/program.js';
import { faultyDriver } from '../cli/check/support.js';
import { pixelAt, startRun, untilShown, visit } from './support.js';

const openPage = sharedChromium();
const site = path.join(import.meta.dirname, 'page');
const driver = faultyDriver();

async function openWithFault(t, fault, options = []) {
  const run = await startRun(t, site, ['--gles', driver, ...options], { FAULT: fault });
  const page = await visit(t, openPage, run.address);
  await page.evaluate(() => start({ alpha: false }));
  return { run, page };
}

for (const [fault, colour] of [['no-draw', [0, 0, 0, 255]], ['no-blend', [0, 255, 0, 255]]]) {
  test(`${fault}: the page reads the fault, and the player sees it`, async (t) => {
    const { page } = await openWithFault(t, fault);
    assert.deepEqual(await page.evaluate(() => blend()), colour);
    await untilShown(page, (picture) => `${pixelAt(picture, 5, 5)}` === `${colour}`, 'the wrong colour');
  });
}

const ENDINGS = {
  crash: [[], /the back end was ended by signal 11 .* in frame 0, call \d+ \(drawArrays\)/],
  hang: [['--patience', 2], /time limit of 2 s ran out in frame 0, call \d+ \(drawArrays\); --patience/],
  exit: [['--no-isolate'], /the back end exited with status 0 in frame 0, call \d+ \(drawArrays\)/],
};

for (const [fault, [options, message]] of Object.entries(ENDINGS)) {
  test(`${fault}: the context is lost, the call is named and recorded, and a reload works`, async (t) => {
    const trace = scratchPath('lost.reel');
    const { run, page } = await openWithFault(t, fault, [...options, '-o', trace]);
    const met = await page.evaluate(async () => {
      const event = new Promise((resolve) => gl.canvas.addEventListener('webglcontextlost', resolve));
      gl.drawArrays(gl.POINTS, 0, 1);
      gl.lineWidth(1);
      const answers = [gl.getError(), gl.getError(), gl.getParameter(gl.VIEWPORT), gl.isContextLost()];
      return [...answers, (await event).type];
    });
    assert.deepEqual(met, [0x9242, 0, null, true, 'webglcontextlost']);
    await run.says(message);
    await until(() => page.messages.some((text) => message.test(text)), "the message in the page's console");

    await page.reload();
    assert.deepEqual(await page.evaluate(() => [start(), blend()][1]), [255, 255, 0, 255]);
    const { status, traces } = await run.stop();
    assert.deepEqual([status, traces.map(({ complete }) => complete)], [1, [false, true]]);
    assert.match((await glreel('dump', trace)).stdout, /drawArrays\(POINTS, 0, 1\)\n(?!.*lineWidth)/);
  });
}

test('a slow back end holds animation frames back, to within two of the screen', async (t) => {
  const run = await startRun(t, site, ['--gles', driver], { FAULT: 'slow' });
  // This runs before the shim, so it sees only the draws that put a frame on the screen.
  const page = await openPage(run.address, (tab) => tab.addInitScript(() => {
    const { drawArrays } = WebGLRenderingContext.prototype;
    window.shown = 0;
    WebGLRenderingContext.prototype.drawArrays = function (...args) {
      window.shown++;
      drawArrays.apply(this, args);
    };
  }));
  t.after(() => page.close());
  const ahead = await page.evaluate(async () => {
    start();
    const gaps = [];
    for (let drawn = 1; drawn <= 8; drawn++) {
      await new Promise(requestAnimationFrame);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gaps.push(drawn - window.shown);
    }
    return gaps;
  });
  assert.equal(Math.max(...ahead), 2, `${ahead}`);
});

test('a browser that is suspended while it waits for an answer keeps its context', async (t) => {
  const run = await startRun(t, site);
  // The shim takes this clock, on which a minute can pass between any two readings.
  const page = await openPage(run.address, (tab) => tab.addInitScript(() => {
    const read = performance.now.bind(performance);
    let missed = 0;
    performance.now = () => read() + (missed += window.isSuspended ? 60_000 : 0);
  }));
  t.after(() => page.close());
  const seen = await page.evaluate(() => {
    start();
    window.isSuspended = true;
    const colour = blend();
    window.isSuspended = false;
    return [crossOriginIsolated, colour, gl.isContextLost()];
  });
  assert.deepEqual(seen, [true, [255, 255, 0, 255], false]);
});

test('a page that sends faster than the back end runs is made to wait', async (t) => {
  const trace = scratchPath('flood.reel');
  const { run, page } = await openWithFault(t, 'hang', ['--patience', 2, '-o', trace]);
  const sent = await page.evaluate(() => {
    const mebibyte = new Uint8Array(2 ** 20);
    gl.drawArrays(gl.POINTS, 0, 1);
    let count = 0;
    for (; count < 1000 && !gl.isContextLost(); count++) {
      gl.bufferData(gl.ARRAY_BUFFER, mebibyte, gl.STATIC_DRAW);
    }
    return count;
  });
  assert.ok(sent >= 30 && sent <= 34, `${sent} MiB were sent`);
  assert.equal((await run.stop()).status, 1);
});

test('the last calls of a page that goes away reach the trace', async (t) => {
  const trace = scratchPath('left.reel');
  const run = await startRun(t, site, ['-o', trace]);
  const page = await visit(t, openPage, run.address);
  await page.evaluate(() => {
    start();
    blend();
    gl.bufferData(gl.ARRAY_BUFFER, new Uint8Array(20 * 2 ** 20).fill(3), gl.STATIC_DRAW);
    gl.lineWidth(2);
    location.assign('kit.js');
  });
  await page.waitForURL(/kit/);
  await run.says(/wrote/);
  assert.match((await glreel('dump', trace)).stdout, /lineWidth\(2\)/);
});

test('a page that waits for a back end that is long gone is let go', { timeout: 60_000 }, async (t) => {
  const run = await startRun(t, site);
  // The page's id, its place in the stream, "wait until an answer is sent", and the number of that answer.
  const body = new Uint32Array([7, 7, 0, 0, 2, 1]);
  const response = await fetch(new URL('/glreel-socket', run.address), { method: 'POST', body });
  assert.deepEqual([response.status, await response.text()], [200, '']);
});

test('a back end that cannot be opened is refused before anything is served', async () => {
  const { status, stdout, stderr } = await glreel('run', site, '--backend', scratchPath('none.so'));
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(stderr, /cannot load the back end .*none\.so/);
});

test('a context that the browser refuses is not put down to the back end', async (t) => {
  const run = await startRun(t, site);
  const page = await visit(t, openPage, run.address);
  const context = await page.evaluate(() => {
    const canvas = document.createElement('canvas');
    canvas.getContext('2d');
    return canvas.getContext('webgl');
  });
  assert.equal(context, null);
  await run.says(/the browser gave no context to show the frames in: \w/);
});
