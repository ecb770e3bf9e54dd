// The engine scenes are played with the keyboard and the mouse, and the player sees the back end's frames.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launchChromium, openWatchedPage, sharedChromium } from '../browser/support/chromium.js';
import { assertSamePicture, countColours, pagePicture } from '../browser/support/pictures.js';
import { glreelJson, scratchFolder, scratchPath } from '../browser/support/program.js';
import { SCENES, WEBGL2_SCENES, sceneSite, webgl2SceneSite } from '../browser/support/site.js';
import { TINYGPU, bareAddress, screenshot, startRun, untilShown, visit } from './support.js';

const SIZE = 'width=240&height=135';
const MOVES = [
  (page) => page.keyboard.press('ArrowRight'),
  (page) => page.mouse.click(170, 50),
];

const openPage = sharedChromium();
const site = webgl2SceneSite(sceneSite());
const bare = await bareAddress(site);

/** Calls `look(page, index)` after each move has been drawn, and resolves to what it gives. */
async function play(t, address, scene, look) {
  const page = await visit(t, openPage, `${address}?scene=${scene}&${SIZE}&steered`);
  await page.evaluate(() => window.result);
  const seen = [];
  for (const [index, move] of MOVES.entries()) {
    await move(page);
    await page.waitForFunction((count) => window.drawnFrames === count, index + 1);
    seen.push(await look(page, index));
  }
  return seen;
}

for (const scene of [...SCENES, ...WEBGL2_SCENES].filter((name) => name !== 'raw')) {
  test(`the ${scene} scene looks as it does in the browser, and its trace passes the check`, async (t) => {
    const expected = await play(t, bare, scene, screenshot);
    assert.ok(countColours(expected[0]) > 500, 'the scene is drawn');
    assert.notDeepEqual(expected[0], expected[1], 'the input moves it');

    const trace = scratchPath('played.reel');
    const run = await startRun(t, site, ['-o', trace]);
    await play(t, run.address, scene, (page, index) => {
      return untilShown(page, ({ data }) => data.equals(expected[index].data), `move ${index}`);
    });
    const { status, stderr } = await run.stop();
    assert.equal(status, 0, stderr);
    const options = ['--tolerance', 'exact', '--out', scratchFolder()];
    const { traces: [check] } = await glreelJson('check', trace, ...options);
    assert.equal(check.verdict, 'passed');
    assert.ok(check.compared.pictures >= MOVES.length && check.compared.results > 0);
  });
}

test('a scene plays on tinygpu, and llvmpipe judges the play-through', async (t) => {
  const trace = scratchPath('tiny.reel');
  const run = await startRun(t, site, ['--backend', TINYGPU, '-o', trace]);
  let last;
  await play(t, run.address, 'pixi', async (page) => {
    const isNew = (picture) => countColours(picture) > 500 && !last?.data.equals(picture.data);
    last = await untilShown(page, isNew, 'a new picture');
  });
  const { status, stderr } = await run.stop();
  assert.equal(status, 0, stderr);
  assert.match(stderr, /pages run on tinygpu, with WebGL 1 only/);

  const { contexts } = await glreelJson('info', trace);
  assert.ok(contexts.length > 0 && contexts.every(({ renderer }) => renderer === 'tinygpu'));
  const { traces: [check] } = await glreelJson('check', trace, '--out', scratchFolder());
  assert.equal(check.verdict, 'passed');
  assert.equal(check.compared.pictures, MOVES.length);
});

test("in a browser on SwiftShader, the page's pixels are llvmpipe's", async (t) => {
  const browser = await launchChromium({ renderer: 'swiftshader' });
  t.after(() => browser.close());
  const run = await startRun(t, site);
  const read = async (open, address) => {
    const page = await visit(t, open, `${address}?scene=raw&${SIZE}&frames=1&read`);
    return { page, picture: pagePicture((await page.evaluate(() => window.result))[0]) };
  };
  const onSwiftShader = (address) => openWatchedPage(browser, address);
  const llvmpipe = await read(openPage, bare);
  assert.notDeepEqual((await read(onSwiftShader, bare)).picture, llvmpipe.picture);
  const played = await read(onSwiftShader, run.address);
  assertSamePicture(played.picture, llvmpipe.picture, 'what the page reads');
  await untilShown(played.page, ({ data }) => data.equals(llvmpipe.picture.data), "llvmpipe's picture");
});
