// Both directions, with the real Spector.js in real Chromium. One file, so that the scenes are run only once.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { PNG } from 'pngjs';
import { sharedChromium } from '../browser/support/chromium.js';
import { assertSamePicture, countColours } from '../browser/support/pictures.js';
import { BUILD, GLREEL, ROOT, glreelJson, scratchFolder, scratchPath } from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';
import { SCENES, serveFolder } from '../browser/support/site.js';
import { expectRun } from '../support/expect.js';
import {
  SPECTOR_BUNDLE,
  assertWholeImport,
  captureScene,
  decodePicture,
  importCapture,
  meanDifference,
  readCapture,
  replayLast,
  saveCapture,
  scratchFile,
  spectorSite,
} from './support/captures.js';
import { compareCaptures } from './support/parity.js';
import { captureWithButtons, viewCapture } from './support/viewer.js';

const openPage = sharedChromium();
const site = spectorSite();
const server = await serveFolder(site);
after(() => server.close());

const capture = (query, options) => captureScene(openPage, server, query, options);
const drawsOf = ({ commands }) => commands.filter((command) => command.DrawCall);
const withoutExtra = (full) => ({ ...full, glreel: undefined });

async function run(expectedStatus, ...args) {
  const { stdout, stderr } = await expectRun(args, expectedStatus);
  return stdout + stderr;
}

/** Turns a part of each picture of the canvas black. */
function withSpoiledPictures(original) {
  const spoiled = structuredClone(original);
  const [attachment] = spoiled.endState.VisualState.Attachments;
  const picture = decodePicture(attachment.src);
  for (let y = 60; y < 80; y++) {
    for (let x = 100; x < 120; x++) {
      picture.data.set([0, 0, 0, 255], (y * picture.width + x) * 4);
    }
  }
  attachment.src = `data:image/png;base64,${PNG.sync.write(picture).toString('base64')}`;
  return spoiled;
}

for (const scene of SCENES) {
  describe(`the ${scene} scene`, () => {
    let theirs;
    let picture;
    const exported = scratchFile('json');
    before(async () => {
      ({ capture: theirs, picture } = await capture(`scene=${scene}`, { companion: true }));
      await recordPage(openPage, site, `?scene=${scene}`, { options: ['--spector', exported] });
      assert.ok(countColours(picture) > 100);
    });

    test('is exported as Spector captures it', () => {
      const { differences, fields, pictures } = compareCaptures(readCapture(exported), theirs);
      assert.deepEqual(differences.slice(0, 10), []);
      assert.ok(fields > 100 * drawsOf(theirs).length, `${fields} fields`);
      assert.ok(pictures >= 5, `${pictures} pictures`);
    });

    test('opens in the viewer', async () => {
      const seen = await viewCapture(openPage, exported);
      assert.deepEqual(seen.failures, []);
      assert.equal(seen.lines.length, theirs.commands.length);
      assert.equal(seen.redundant, theirs.commands.filter(({ status }) => status === 30).length);
      assert.ok(seen.pictures >= drawsOf(theirs).length - 2);
      assert.ok(seen.groups.includes('Draw Call') && seen.groups.includes('Blend State'), seen.groups.join());
    });

    test('comes back from its export with the same pixels', () => assertWholeImport(exported, picture));

    test('is replayed with the companion', () => assertWholeImport(saveCapture(theirs), picture));

    test('has stand-ins for what a stock capture lacks', async () => {
      const { status, summary } = await importCapture(saveCapture(withoutExtra(theirs)));
      const draws = drawsOf(theirs).length;
      assert.deepEqual([status, summary.draws, summary.replayed_draws], [3, draws, 0]);
      assert.ok(summary.missing.vertices > 0 && summary.stand_ins > 0);
    });
  });
}

describe('the companion', () => {
  test('adds what cannot be read back, in a quick capture', async () => {
    const { capture: quick, picture } = await capture('scene=awkward&mode=quick', { companion: true });
    await run(0, 'check', await assertWholeImport(saveCapture(quick), picture));
    const { summary } = await importCapture(saveCapture(withoutExtra(quick)));
    assert.deepEqual([summary.replayed_draws, summary.stand_ins, summary.references], [0, 0, 0]);
  });

  // Without spyCanvases(), so Spector itself knows nothing of what was made before the frame.
  test("is in the file that Spector's buttons save, when it is loaded as the manual says", async () => {
    const [, scripts] = readFileSync(path.join(ROOT, 'docs/spector.md'), 'utf8').match(/```html(.*?)```/s);
    const body = '<canvas></canvas><script type="module" src="loop.js"></script>';
    writeFileSync(path.join(site, 'manual.html'), `<!doctype html><head>${scripts}</head>${body}`);
    copyFileSync(SPECTOR_BUNDLE, path.join(site, 'spector.bundle.js'));
    await run(0, 'companion', '-o', path.join(site, 'glreel-companion.js'));
    const page = await openPage(`http://127.0.0.1:${server.address().port}/manual.html`);
    const file = scratchFile('json');
    await captureWithButtons(page, file).finally(() => page.close());
    assert.deepEqual(page.failures, []);
    assert.match(await run(0, 'check', file, '--tolerance', 'exact'), /compared 1 picture/);
  });
});

describe('a stock capture', () => {
  let completed;
  let whole;
  let frame;
  before(async () => {
    completed = await capture('scene=small&mode=load', { companion: true });
    whole = { ...completed, capture: withoutExtra(completed.capture) };
    frame = await capture('scene=small&mode=full');
  });

  test('from page load replays a small scene, and checks it against the last picture', async () => {
    const file = saveCapture(whole.capture);
    await assertWholeImport(file, whole.picture);
    assert.match(await run(0, 'info', file), /2 of 2 draws really replayed/);
    await run(0, 'check', file, '--out', scratchFolder());
    await run(1, 'check', saveCapture(withSpoiledPictures(whole.capture)), '--out', scratchFolder());
  });

  test('from page load does not clash with what the companion adds', () =>
    assertWholeImport(saveCapture(completed.capture), completed.picture));

  test('gives the same trace with sorted keys, CRLF and UTF-16 under an odd name', async () => {
    const sorted = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort().reverse()) : value;
    const odd = scratchPath('capture 12_00_00 (é) <&>.txt');
    const text = JSON.stringify(whole.capture, sorted, '\t').replaceAll('\n', '\r\n');
    writeFileSync(odd, `\ufeff${text}`, 'utf16le');
    const [usual, unusual] = [await importCapture(saveCapture(whole.capture)), await importCapture(odd)];
    assert.deepEqual(readFileSync(unusual.trace), readFileSync(usual.trace));
  });

  test('of one frame shows its stand-ins, and never passes a check', async () => {
    const file = saveCapture(frame.capture);
    const { status, picture } = await replayLast(file);
    assert.equal(status, 3);
    assertSamePicture(picture, frame.picture, 'the stand-in');
    for (const command of [
      ['info'],
      ['check', '--out', scratchFolder()],
      ['import', '-o', scratchFile('reel')],
    ]) {
      const said = await run(3, ...command, file);
      assert.match(said, /0 of 2 draws really replayed.*stand-in.*vertex data.*glreel companion/s);
    }
    assert.match(await run(3, 'dump', file), /uniform1fv.*drawElements\(TRIANGLES, 6.*standIn/s);
  });

  test('with resampled pictures is compared as a thumbnail', async () => {
    const { capture: made } = await capture('scene=small&mode=load-normal&plain');
    assert.equal(decodePicture(made.endState.VisualState.Attachments[0].src).width, 256);
    await run(0, 'check', saveCapture(made), '--tolerance', 'exact', '--out', scratchFolder());
    await run(1, 'check', saveCapture(withSpoiledPictures(made)), '--out', scratchFolder());
  });

  test('gives its shaders', async () => {
    const file = saveCapture(frame.capture);
    const folder = scratchFolder();
    await run(0, 'shaders', file, '-o', folder);
    const written = readdirSync(folder).filter((name) => /\.(vert|frag)$/.test(name));
    const sources = drawsOf(frame.capture)[0].DrawCall.shaders.map(({ source }) => source);
    const texts = written.map((name) => readFileSync(path.join(folder, name), 'utf8'));
    assert.deepEqual(texts.sort(), sources.sort());
  });
});

describe('an export', () => {
  let trace;
  const exportTo = async (...options) => {
    const { captures } = await glreelJson('export', trace, '-o', scratchFile('json'), ...options);
    return captures.map((each) => each.path);
  };
  before(async () => ({ trace } = await recordPage(openPage, site, '?scene=small')));

  test('keeps markup in shaders as text, and the fields that older scripts read', async () => {
    const [file] = await exportTo('--frames', 0);
    const seen = await viewCapture(openPage, file);
    assert.deepEqual([seen.failures, seen.hijacked], [[], false]);
    assert.ok(seen.lines.some((line) => line.includes('</span><img src=x onerror="window.hijacked=1">')));
    const { shaders } = drawsOf(readCapture(file))[0].DrawCall;
    const identities = shaders.map((entry) => [entry.SHADER_TYPE, entry.shader.__SPECTOR_Object_TAG.id]);
    assert.deepEqual(identities, [['VERTEX_SHADER', 0], ['FRAGMENT_SHADER', 1]]);
    const names = async (input) => (await glreelJson('shaders', input)).shaders.map((shader) => shader.file);
    assert.deepEqual(await names(file), await names(trace));
  });

  test('has a file for each frame, with pictures at their real size or none', async () => {
    const files = await exportTo('--frames', '0-', '--full');
    assert.deepEqual(files.map((file) => file.slice(-12)), ['-000000.json', '-000001.json']);
    const [first, last] = files.map(
      (file) => decodePicture(readCapture(file).endState.VisualState.Attachments[0].src),
    );
    assertSamePicture(last, (await replayLast(trace)).picture, 'the last picture');
    assert.ok(meanDifference(first, last) > 0.5);
    const [quick] = await exportTo('--quick');
    assert.doesNotMatch(readFileSync(quick, 'utf8'), /data:image/);
    await assertWholeImport(quick, last);
  });

  test('of many frames gives each its own trace, numbered as in the original', async () => {
    const long = scratchFile('reel');
    execFileSync(path.join(BUILD, 'bench_repeat'), [trace, long, '40']);
    const chosen = [0, 2, 3, 20, 21, 22, 23, 24, 25, 26, 27, 28, 39];
    const options = ['--frames', chosen.join(), '--quick'];
    const { captures } = await glreelJson('export', long, '-o', scratchFile('json'), ...options);
    assert.deepEqual(captures.map(({ frame }) => frame), chosen);
    for (const { path: file, frame } of [captures[0], captures[2], captures[11], captures[12]]) {
      const alone = scratchFile('reel');
      await run(0, 'trim', long, '--frames', frame, '-o', alone, '--no-gl');
      assert.equal(await run(0, 'dump', file), await run(0, 'dump', alone), `frame ${frame}`);
    }
  });

  test('can go to a pipe, and replaces nothing unasked', async () => {
    const [file] = await exportTo('--quick');
    const script = '"$0" export "$1" --quick -o /dev/stdout 2>/dev/null | cat';
    const piped = execFileSync('sh', ['-c', script, GLREEL, trace], { encoding: 'utf8' });
    assert.equal(piped, readFileSync(file, 'utf8'));
    assert.match(await run(2, 'export', trace, '-o', file), /--force/);
    assert.match(await run(2, 'export', trace, '-o', trace, '--force'), /the input itself/);
    assert.match(await run(2, 'import', file, '-o', file, '--force'), /the capture itself/);
    assert.match(await run(2, 'export', trace, '-o', file, '--force', '--context', 99), /context 99/);
  });
});
