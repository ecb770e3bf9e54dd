import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { info, startRecord } from '../../proxy/support.js';
import { chromiumPath, findProgram } from '../support/chromium.js';
import { scratchFolder, until } from '../support/program.js';

const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

const ANIMATION = `<script>
  const canvas = document.createElement('canvas');
  const gl = canvas.getContext('webgl');
  (function draw() {
    gl.clear(gl.COLOR_BUFFER_BIT);
    requestAnimationFrame(draw);
  })();
</script>`;

async function startHeadless(t, html, args) {
  const site = scratchFolder({ 'index.html': html });
  const env = { TMPDIR: scratchFolder() };
  const browser = ['--headless', '--browser', chromiumPath(), '--browser-arg', LOOPBACK_ONLY];
  return Object.assign(await startRecord(t, [site, ...browser, ...args], { env }), { temporary: env.TMPDIR });
}

function firstChild(process) {
  return parseInt(readFileSync(`/proc/${process}/task/${process}/children`, 'utf8'));
}

test('--headless records the frames asked for, and leaves nothing behind', async (t) => {
  const recorder = await startHeadless(t, ANIMATION, ['--frames', '5', '--swiftshader']);
  assert.equal(await recorder.exited, 0, recorder.stderr);
  const { frames, complete, contexts } = await info(recorder.trace);
  assert.deepEqual([frames, complete], [5, true]);
  assert.match(contexts[0].renderer, /SwiftShader/);
  assert.deepEqual(readdirSync(recorder.temporary), []);
});

test("--deterministic records in Chromium's headless shell too", async (t) => {
  const shell = ['--browser', findProgram('chromium-headless-shell'), '--browser-arg', LOOPBACK_ONLY];
  const site = scratchFolder({ 'index.html': ANIMATION });
  const recorder = await startRecord(t, [site, '--headless', ...shell, '--deterministic', '--frames', '3']);
  assert.equal(await recorder.exited, 0, recorder.stderr);
  assert.equal((await info(recorder.trace)).frames, 3);
});

test("--headless answers dialogs, an iframe's too, and shows their text", async (t) => {
  const dialogs = `<iframe></iframe><script>
    alert(JSON.stringify([confirm('Go on?'), prompt('Name?', 'Ada'), prompt()]));
    document.querySelector('iframe').contentWindow.alert('\\x1b'.repeat(9000));
  </script>`;
  const recorder = await startHeadless(t, dialogs + ANIMATION, ['--frames', '2']);
  assert.equal(await recorder.exited, 0, recorder.stderr);
  assert.match(recorder.stderr, /confirm\(\) was answered with OK: Go on\?/);
  assert.match(recorder.stderr, /alert\(\) was answered with OK: \[true,"Ada",""\]/);
  assert.equal(recorder.stderr.match(/alert\(\)/g).length, 2);
  assert.ok(!recorder.stderr.includes('\x1b'));
});

test('killing the browser gives an incomplete trace', async (t) => {
  const recorder = await startHeadless(t, ANIMATION, []);
  await recorder.says(/recording to/);
  await until(async () => (await info(recorder.trace)).frames > 0, 'a frame');
  process.kill(firstChild(firstChild(recorder.child.pid)), 'SIGKILL');
  assert.equal(await recorder.exited, 3, recorder.stderr);
  const { status, frames, contexts } = await info(recorder.trace);
  assert.deepEqual([status, frames > 0], [3, true]);
  assert.doesNotMatch(contexts[0].renderer, /SwiftShader/);
  assert.deepEqual(readdirSync(recorder.temporary), []);
});

test('with --no-webgl2 a WebGL 2-only page is told so, with its console', async (t) => {
  const html = "<script>document.createElement('canvas').getContext('webgl2').clear(0)</script>";
  const recorder = await startHeadless(t, html, ['--no-webgl2']);
  await recorder.says(/asked for WebGL 2 and has made no WebGL 1 context/);
  assert.equal(await recorder.interrupt(), 2);
  assert.match(recorder.stderr, /console: .*Uncaught TypeError/);
  assert.deepEqual(readdirSync(recorder.folder), []);
});
