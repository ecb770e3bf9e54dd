// Recording a game on a fixed clock: with a player, or headless.
import assert from 'node:assert/strict';
import { chromiumPath } from '../browser/support/chromium.js';
import { glreel, scratchPath, startRecorder } from '../browser/support/program.js';

const LOOPBACK_ONLY = '--browser-arg=--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

/** Resolves when the page has run so many more steps. */
export function waitSteps(page, count) {
  return page.evaluate(async (steps) => {
    for (let step = 0; step < steps; step++) {
      await new Promise(requestAnimationFrame);
    }
  }, count);
}

/** Some of everything that the games answer to. */
export async function playCoins(page) {
  await page.keyboard.press('ArrowRight', { delay: 150 });
  await page.mouse.move(200, 60, { steps: 3 });
  await page.mouse.click(30, 100, { delay: 40 });
  await page.keyboard.press('Space', { delay: 40 });
  await page.mouse.wheel(0, 300);
}

/**
 * Records while `play(page)` gives real input, and for a few steps after. `openPage` comes from
 * `sharedChromium`, and `prepare` is as for it. Resolves to `{ trace, stderr }`.
 */
export async function recordPlayer(openPage, target, play, { prepare, trace, steps = 5 } = {}) {
  const recorder = await startRecorder(target, ['--deterministic', '--force'], trace);
  let page;
  try {
    page = await openPage(recorder.address, prepare);
    await recorder.says(/recording to/);
    await play(page);
    await waitSteps(page, steps);
    const { status, stderr } = await recorder.stop();
    assert.deepEqual(page.failures, []);
    assert.equal(status, 0, stderr);
    return { trace: recorder.trace, stderr };
  } finally {
    recorder.child.kill('SIGKILL');
    await page?.close();
  }
}

/** `options` are for `glreel record`, such as `--inputs` or `--frames`. Resolves to `{ trace, stderr }`. */
export async function recordHeadless(target, ...options) {
  const trace = scratchPath('headless.reel');
  const browser = ['--headless', '--browser', chromiumPath(), LOOPBACK_ONLY];
  const command = ['record', target, '-o', trace, '--deterministic'];
  const { status, stderr } = await glreel(...command, ...browser, ...options);
  assert.equal(status, 0, stderr);
  return { trace, stderr };
}

export async function assertSameCalls(expected, actual) {
  const { status, stdout, stderr } = await glreel('diff', expected, actual, '--no-gl');
  assert.equal(status, 0, stdout + stderr);
}
