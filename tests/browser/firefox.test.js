// Firefox as the recording browser. One tab goes through the pages, each of which gets its own trace.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { launchFirefox } from './support/firefox.js';
import { assertReplaysAsRead, pagesSite } from './support/pages.js';
import { glreelJson, scratchFolder, startRecorder } from './support/program.js';
import { SCENES, sceneSite, serveFolder, webgl2SceneSite } from './support/site.js';

const CASES = process.env.FIREFOX_CASES?.split(',') ?? [
  'neverCleared',
  'partlyCleared',
  'resized',
  'lostAndRestored',
  'offscreenWithPlaceholder',
  'drawnFromPromises',
  'uniformArrays',
  'unboundAttributes',
  'imagesAndCanvases',
  'bitmaps',
  'everyFormat',
  'classicWorker',
  'moduleWorker',
  'importOnlyWorker',
  'nestedWorker',
  'animatingWorker',
  'dataWorker',
  'sharedWorker',
  'iframeInShadowRoot',
  'popup',
  'resizedByAttributes',
  'playingVideoInOtherFormats',
  'stretchedVideo',
  'playingStretchedVideo',
  'servedIframe',
  'srcdocIframe',
  'bothVersions',
  'blitsAndBufferClears',
  'everyFormatOfWebgl2',
];

test('pages recorded in Firefox replay to the pixels that they read', { timeout: 300_000 }, async (t) => {
  const server = await serveFolder(pagesSite(), {
    '/report': async (request, response) => server.emit('report', await json(request), response),
  });
  t.after(() => server.close().closeAllConnections());
  const recorder = await startRecorder(`http://127.0.0.1:${server.address().port}`, ['--reference-every', 2]);
  t.after(() => recorder.child.kill());
  const [first, ...others] = CASES.map((name) => `${recorder.address}?case=${name}&report`);
  const closeFirefox = await launchFirefox(first);
  t.after(closeFirefox);

  const results = [];
  for (const next of [...others, null]) {
    const [result, response] = await once(server, 'report', { signal: t.signal });
    results.push(result);
    await recorder.says(results.length > 1 ? new RegExp(`page-${results.length}\\.reel`) : /page\.reel/);
    if (next) {
      response.end(next);
    }
  }
  const { traces, stderr } = await recorder.stop();
  await closeFirefox();

  assert.deepEqual(traces.map(({ complete }) => complete), CASES.map(() => true), stderr);
  for (const [index, name] of CASES.entries()) {
    await t.test(name, () => assertReplaysAsRead(traces[index].path, results[index]));
  }
});

/** Records six frames of each scene into one trace, which must pass. Resolves to its path. */
async function assertScenesPass(t, buildSceneSite, scenes) {
  const tour = `<!doctype html><iframe></iframe><script type="module">
    const frame = document.querySelector('iframe');
    for (const scene of ${JSON.stringify(scenes)}) {
      await new Promise((onload) => Object.assign(frame, { onload, src: \`/?frames=6&scene=\${scene}\` }));
      await frame.contentWindow.result;
    }
    fetch('/done');
  </script>`;
  const server = await serveFolder(buildSceneSite(scratchFolder({ 'tour.html': tour })), {
    '/done': () => server.emit('done'),
  });
  t.after(() => server.close().closeAllConnections());
  const recorder = await startRecorder(`http://127.0.0.1:${server.address().port}`);
  t.after(() => recorder.child.kill());
  t.after(await launchFirefox(`${recorder.address}tour.html`));
  await once(server, 'done', { signal: t.signal });
  assert.equal((await recorder.stop()).status, 0);

  const [result] = (await glreelJson('check', recorder.trace, '--out', scratchFolder())).traces;
  assert.deepEqual([result.verdict, result.tolerance], ['passed', 'local']);
  assert.ok(result.compared.pictures > 3 * scenes.length, 'the first three of each, and the last');
  return recorder.trace;
}

test('the scenes recorded in Firefox pass with default settings', { timeout: 300_000 }, async (t) => {
  await assertScenesPass(t, sceneSite, SCENES);
});

test('so does a scene of WebGL 2', { timeout: 300_000 }, async (t) => {
  const trace = await assertScenesPass(t, webgl2SceneSite, ['webgl2/three']);
  assert.equal((await glreelJson('info', trace)).webgl2_context_count, 1);
});
