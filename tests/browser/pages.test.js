// Each kind of page is recorded in Chromium, and must replay to the pixels that the page itself read.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedChromium } from './support/chromium.js';
import { assertReplaysAsRead, pagesSite } from './support/pages.js';
import { glreelJson, startRecorder } from './support/program.js';
import { recordPage } from './support/recording.js';

const openPage = sharedChromium();
const site = pagesSite();

// A reference picture makes the shim measure whether the buffer is cleared. Without any, it must predict.
const options = ['--reference-every', 0];

const CASES = {
  neverCleared: 'a page that leaves clearing to the browser',
  preservedBuffer: 'preserveDrawingBuffer',
  experimentalName: 'experimental-webgl',
  hiddenAndShown: 'a canvas that is hidden, scrolled away and detached',
  partlyCleared: 'clears that leave a part of the buffer',
  resized: 'resizing in the middle of a frame',
  lostAndRestored: 'a context that is lost and restored',
  severalCanvases: 'several canvases',
  offscreenBitmaps: 'an OffscreenCanvas that gives bitmaps',
  offscreenWithPlaceholder: 'an OffscreenCanvas with a placeholder',
  drawnFromPromises: 'drawing from timers and promises',
  twoAnimationCallbacks: 'two animation callbacks in a frame',
  drawnOnResize: 'drawing in a resize callback',
  boundEarly: 'functions that are bound early',
  uniformArrays: 'uniform arrays addressed as u, u[0] and u[2]',
  unboundAttributes: 'attributes with no bound location',
  detachedShaders: 'shaders that are detached after linking',
  viewsOfAHeap: 'small views of a large heap',
  imagesAndCanvases: 'uploads of images and canvases, with all unpack flags',
  bitmaps: 'ImageBitmaps, which ignore the unpack flags',
  everyFormat: 'an image in every format and type',
  premultipliedHalfFloats: 'an array of half floats that is premultiplied',
  scaledImages: 'images with a density, and SVG',
  playingVideo: 'a playing video',
  playingVideoInOtherFormats: 'a playing video in 16-bit formats and as luminance',
  pausedVideo: 'a video in 16-bit formats, as a whole texture and as a part',
  classicWorker: 'an OffscreenCanvas in a worker',
  moduleWorker: 'an OffscreenCanvas in a module worker',
  blobWorker: 'an OffscreenCanvas in a worker from a blob',
  importOnlyWorker: 'a module worker from a blob that only imports',
  nestedWorker: 'a worker that a worker starts',
  dataWorker: 'a worker from a data: address',
  sharedWorker: 'a shared worker',
  sharedModuleWorker: 'a shared module worker',
  iframeInShadowRoot: 'an iframe in a closed shadow root',
  replacedSrcdoc: 'an iframe whose srcdoc is replaced',
  popup: 'a blank popup',
  resizedByAttributes: 'resizing through attribute nodes',
  refusedUploads: 'uploads that the browser refuses',
  stretchedVideo: 'a video and a video frame whose pixels are not square',
  playingStretchedVideo: 'such a video while it plays',
  servedIframe: 'a same-origin iframe',
  srcdocIframe: 'a srcdoc iframe',
  reloadedIframe: 'an iframe that is reloaded, in a page with no context of its own',
  blankIframe: 'a blank iframe',
  bothVersions: 'WebGL 1 and 2 in a page, and WebGL 2 in its iframe',
  webgl2InWorker: 'WebGL 2 in a worker',
  blitsAndBufferClears: 'frames of only a blit or a clearBuffer',
  ignoredClears: 'clears that the state of WebGL 2 holds back',
  everyFormatOfWebgl2: 'parts of an image in every format and type of WebGL 2, also as layers',
  canvasInEveryFormatOfWebgl2: 'the same from a canvas',
  layersOfATallCanvas: 'layers from a canvas that is higher than a texture can be',
};

for (const [name, description] of Object.entries(CASES)) {
  test(description, async () => {
    const { trace, result } = await recordPage(openPage, site, `?case=${name}`, { options });
    await assertReplaysAsRead(trace, result);
  });
}

for (const name of ['animatingWorker', 'popup']) {
  test(`${name}: the reference pictures are taken before the canvas is composited`, async () => {
    const { trace, result } = await recordPage(openPage, site, `?case=${name}`);
    await assertReplaysAsRead(trace, result);
  });
}

test('drawing once, on a click', async () => {
  const act = (page) => page.click('canvas');
  const { trace, result } = await recordPage(openPage, site, '?case=drawnOnceOnClick', { act });
  await assertReplaysAsRead(trace, result);
});

test('a reload and a second tab each get a whole trace of their own', async () => {
  const recorder = await startRecorder(site);
  const resultOf = (page) => page.evaluate(() => window.result);
  const firstTab = await openPage(`${recorder.address}?case=preservedBuffer`);
  const results = [await resultOf(firstTab)];
  await recorder.says(/page\.reel/);
  await firstTab.reload();
  results.push(await resultOf(firstTab));
  await recorder.says(/page-2\.reel/);
  const secondTab = await openPage(`${recorder.address}?case=uniformArrays`);
  results.push(await resultOf(secondTab));
  await recorder.says(/page-3\.reel/);
  const { traces, stderr } = await recorder.stop();
  await Promise.all([firstTab.close(), secondTab.close()]);

  assert.deepEqual(traces.map(({ complete }) => complete), [true, true, true], stderr);
  for (const [index, { path }] of traces.entries()) {
    await assertReplaysAsRead(path, results[index]);
  }
});

test('the frame limit counts the frames of the page and its workers together', async () => {
  const recorder = await startRecorder(site, ['--frames', 3]);
  const page = await openPage(`${recorder.address}?case=classicWorker`);
  const { status, stderr } = await recorder.finished;
  const pictures = await page.evaluate(() => window.result);
  await page.close();

  assert.equal(status, 0, stderr);
  assert.equal((await glreelJson('info', recorder.trace)).frames, 3);
  await assertReplaysAsRead(recorder.trace, pictures.slice(0, 3));
});

test('with --no-webgl2 a page that needs WebGL 2 gets none, and the user is told', async () => {
  const recorder = await startRecorder(site, ['--no-webgl2']);
  const page = await openPage(`${recorder.address}blank.html`);
  const context = await page.evaluate(() => document.createElement('canvas').getContext('webgl2'));
  await recorder.says(/WebGL 2.*without --no-webgl2/);
  const { status } = await recorder.stop();
  await page.close();

  assert.equal(context, null);
  assert.equal(status, 2);
});
