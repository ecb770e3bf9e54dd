// A trace ends whole however the player leaves, and says so when it lacks a context.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { CHROMIUM_ENVIRONMENT, plainChromiumCommand, sharedChromium } from './support/chromium.js';
import { assertReplaysAsRead, pagesSite } from './support/pages.js';
import { glreelJson, scratchFolder, startRecorder } from './support/program.js';

const openPage = sharedChromium();
const FRAMES = 30;
const SMALL_WINDOW = '--window-size=400,300';

/** Uploads 1 MiB of noise in each frame, and leaves right after the last. */
function busyPage(leave) {
  return `<!doctype html><canvas></canvas><script>
    const gl = document.querySelector('canvas').getContext('webgl');
    const noise = new Uint32Array(2 ** 18);
    let frame = 0;
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    requestAnimationFrame(function draw() {
      gl.bufferData(gl.ARRAY_BUFFER, noise.map(() => Math.random() * 2 ** 32), gl.STREAM_DRAW);
      gl.clearColor(frame / ${FRAMES}, 0, 0, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
      if (++frame === ${FRAMES}) {
        ${leave};
      }
      requestAnimationFrame(draw);
    });
  </script>`;
}

const WAYS_TO_LEAVE = { 'navigates away': "location.replace('next.txt')", 'closes its tab': 'close()' };

/** Leaves in the first frame whose picture the socket's worker reads: one a second after the third. */
function pausingPage(leave) {
  return `<!doctype html><canvas></canvas><script type="module">
    const gl = document.querySelector('canvas').getContext('webgl');
    for (const pause of [0, 100, 100, 1300]) {
      await new Promise((done) => setTimeout(() => requestAnimationFrame(done), pause));
      gl.clear(gl.COLOR_BUFFER_BIT);
    }
    ${leave};
  </script>`;
}

async function assertLeavesWholeTrace(page, frames) {
  const recorder = await startRecorder(scratchFolder({ 'index.html': page, 'next.txt': 'bye' }));
  // DevTools would slow the socket down, and no player has it attached.
  const [program, ...args] = plainChromiumCommand(recorder.address);
  const browser = spawn(program, [...args, SMALL_WINDOW], { env: CHROMIUM_ENVIRONMENT, stdio: 'ignore' });
  const exited = once(browser, 'exit');
  try {
    await recorder.says(/wrote|incomplete/);
  } finally {
    browser.kill();
    await exited;
  }
  const { status, stderr } = await recorder.stop();
  assert.equal(status, 0, stderr);
  assert.ok((await glreelJson('info', recorder.trace)).frames >= frames);
}

for (const [way, leave] of Object.entries(WAYS_TO_LEAVE)) {
  test(`a busy page that ${way} leaves a whole trace`, () => assertLeavesWholeTrace(busyPage(leave), FRAMES));
}

test('so does a page that closes its tab just as a picture is due', () => {
  return assertLeavesWholeTrace(pausingPage('close()'), 4);
});

test('a sandboxed iframe of the served site gets a trace', async () => {
  const recorder = await startRecorder(scratchFolder({
    'index.html': '<iframe sandbox="allow-scripts" src="game.html"></iframe>',
    'game.html': '<canvas></canvas><script src="game.js"></script>',
    'game.js': "document.querySelector('canvas').getContext('webgl').clear(0x4000);",
  }));
  const page = await openPage(recorder.address);
  await recorder.says(/recording to/);
  const { status, stderr } = await recorder.stop();
  await page.close();

  assert.equal(status, 0, stderr);
  assert.equal((await glreelJson('info', recorder.trace)).frames, 1);
});

test('a popup from the server gets a trace of its own', async () => {
  const recorder = await startRecorder(pagesSite());
  const page = await openPage(`${recorder.address}blank.html`);
  const result = await page.evaluate(async () => {
    const popup = open('index.html?case=preservedBuffer');
    await new Promise((resolve) => popup.addEventListener('load', resolve));
    return popup.result;
  });
  await page.close();
  await recorder.says(/recording to/);
  const { status, stderr } = await recorder.stop();

  assert.equal(status, 0, stderr);
  await assertReplaysAsRead(recorder.trace, result);
});

async function assertIncomplete(recorder, page, reason) {
  await recorder.says(/recording to/);
  const { status, stderr, traces } = await recorder.stop();
  await page.close();
  assert.deepEqual([status, traces.map(({ complete }) => complete)], [3, [false]], stderr);
  assert.match(stderr, reason);
}

test("a shared worker's context that another page's trace has makes a trace incomplete", async () => {
  const recorder = await startRecorder(pagesSite());
  const first = await openPage(`${recorder.address}?case=sharedWorker`);
  await first.evaluate(() => window.result);
  const second = await openPage(`${recorder.address}blank.html`);
  await second.evaluate(() => new SharedWorker('shared-worker.js', 'named'));
  await recorder.says(/page-2\.reel/);
  const { stderr, traces } = await recorder.stop();
  await Promise.all([first.close(), second.close()]);
  assert.deepEqual(traces.map(({ complete }) => complete), [true, false], stderr);
  assert.match(stderr, /shared worker/);
});

test('so does a context that is older than the shim', async () => {
  const recorder = await startRecorder(pagesSite());
  const makeContext = () => (window.early = new OffscreenCanvas(1, 1).getContext('webgl'));
  const page = await openPage(`${recorder.address}blank.html`, (fresh) => fresh.addInitScript(makeContext));
  await page.evaluate(() => window.early.clear(0));
  await assertIncomplete(recorder, page, /before the shim ran/);
});
