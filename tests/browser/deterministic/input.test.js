// A player's input is stored, played again, and kept private.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { before, describe, test } from 'node:test';
import { inflateSync } from 'node:zlib';
import { recordHeadless, recordPlayer, waitSteps } from '../../games/recording.js';
import { request } from '../../proxy/support.js';
import { call, json } from '../../support/records.js';
import { STORED_TRACE, cutShort, traceOf } from '../../support/traces.js';
import { launchChromium, openWatchedPage, sharedChromium } from '../support/chromium.js';
import { glreel, glreelJson, scratchPath, startRecorder } from '../support/program.js';
import { recordPage } from '../support/recording.js';
import { inputOf, notesOf, pageSite } from './support.js';

const openPage = sharedChromium();
const site = pageSite();

/** No browser can be given a gamepad, so this stands beneath glreel's scripts. */
function addGamepad(page) {
  return page.addInitScript(() => (Navigator.prototype.getGamepads = () => [window.pad ?? null]));
}

async function useEverything(page) {
  const devTools = await page.context().newCDPSession(page);
  await page.keyboard.press('Shift+KeyA');
  await page.mouse.click(20, 30, { button: 'middle' });
  await page.mouse.wheel(0, 7);
  await devTools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x: 40, y: 50 }] });
  await devTools.send('Input.dispatchTouchEvent', { type: 'touchCancel', touchPoints: [] });
  await page.click('#name');
  await page.keyboard.type('hex');
  await page.keyboard.press('Backspace');
  await page.click('#sound', { position: { x: 5, y: 5 } });
  await page.frames()[1].click('button');
  await page.evaluate(() => (window.pad = { index: 0, id: 'Pad', mapping: '', axes: [0.25], buttons: [] }));
  await page.setViewportSize({ width: 903, height: 381 });
  await waitSteps(page, 3);
  await page.click('#lock');
  await page.waitForFunction(() => document.pointerLockElement);
  await page.mouse.move(70, 70);
}

test('each kind of input reaches a new run in the frame and at the time that it had', async (t) => {
  const browser = await launchChromium({ whole: true });
  t.after(() => browser.close());
  const screen = { viewport: { width: 641, height: 401 }, deviceScaleFactor: 1.25, hasTouch: true };
  const context = await browser.newContext(screen);
  const open = (address, prepare) => openWatchedPage(context, address, prepare);
  const page = path.join(site, 'input.html');
  const played = await recordPlayer(open, page, useEverything, { prepare: addGamepad });
  const notes = await notesOf(played.trace);
  const texts = notes.map(({ text }) => text).join('\n');
  const expected = [
    'window 641 401 1.25 1', 'keydown body KeyA 65 true', 'pointerdown canvas mouse 20 4',
    'wheel canvas [1-9]', 'touch 40 50', 'field hex\n.*field he\n', 'field true', 'inner button',
    'connected Pad', 'axis 0.25', 'resize 903 381', 'locked true\n.*mousemove canvas',
  ];
  expected.forEach((pattern) => assert.match(texts, new RegExp(pattern, 's')));

  const again = await recordHeadless(page, '--inputs', played.trace);
  assert.doesNotMatch(again.stderr, /not repeatable/);
  assert.deepEqual(await notesOf(again.trace), notes);
});

test('an ordinary recording stores no input', async () => {
  const act = (page) => page.keyboard.type('qqq');
  const { trace } = await recordPage(openPage, site, 'input.html', { act });
  assert.match((await notesOf(trace)).at(-1).text, /^keyup body q/);
  assert.deepEqual(await inputOf(trace), []);
  assert.doesNotMatch((await glreel('info', trace)).stdout, /^input/m);
});

describe('a recording of a page with password fields', () => {
  const FIELDS = 9;
  const ROW_HEIGHT = 25;
  /** A part of each stored key, which nothing else in a trace has. */
  const STORED = /KeyQ/;
  let played;

  async function typeEverywhere(page) {
    await page.keyboard.type('z');
    for (let row = 0; row <= FIELDS; row++) {
      // The key goes down in one field, and comes up in the next.
      await page.keyboard.down('z');
      await page.mouse.click(30, 8 + row * ROW_HEIGHT + 10);
      await page.keyboard.up('z');
      await page.keyboard.type(row < FIELDS ? 'zz' : 'q');
    }
    assert.equal(await page.inputValue('#plain'), 'q');
    assert.equal(await page.frames()[2].inputValue('input'), 'zzz');
  }

  before(async () => {
    const page = path.join(site, 'passwords.html');
    played = await recordPlayer(openPage, page, typeEverywhere);
  });

  test('has what was typed elsewhere, and nothing of a password', async () => {
    const typed = (await inputOf(played.trace)).filter(({ type }) => /^key|input$/.test(type));
    assert.deepEqual(typed.map(({ type, key, data }) => `${type} ${key ?? data}`),
      ['keydown q', 'keypress q', 'beforeinput q', 'keyup q']);
    assert.match(played.stderr, /input to a password field, which is never stored/);
  });

  test('is said by info to hold input, even when cut short', async () => {
    const { length } = await inputOf(played.trace);
    for (const trace of [played.trace, cutShort(played.trace, 10)]) {
      assert.equal((await glreelJson('info', trace)).inputs, length);
    }
    assert.match((await glreel('info', played.trace)).stdout, /^input +\d+ records of a player's input/m);
  });

  test('gives no input to trim, export, report or a plain dump', async () => {
    assert.match((await glreel('dump', played.trace, '--function', 'input', '--full')).stdout, STORED);
    assert.doesNotMatch((await glreel('dump', played.trace, '--full')).stdout, STORED);
    const { records } = await glreelJson('dump', played.trace, '--function', 'input', '--full');
    const { frame } = records.find(({ args }) => args.entry.code === 'KeyQ');
    const [trimmed, capture, report, imported] = ['a.reel', 'a.json', 'a.html', 'b.reel'].map((name) => {
      return scratchPath(name);
    });
    for (const [command, output] of [['trim', trimmed], ['export', capture], ['report', report]]) {
      await glreelJson(command, played.trace, '--frames', frame, '-o', output);
    }
    await glreelJson('import', capture, '-o', imported);
    assert.deepEqual([await inputOf(trimmed), await inputOf(imported)], [[], []]);
    const blocks = [...readFileSync(report, 'utf8').matchAll(/type="text\/plain" id="[^"]*">([^<]*)</g)];
    const reported = blocks.map(([, base64]) => inflateSync(Buffer.from(base64, 'base64'))).join();
    for (const text of [readFileSync(capture, 'utf8'), reported]) {
      assert.match(text, /COLOR_BUFFER_BIT/, "the frame's calls can be read");
      assert.doesNotMatch(text, /KeyQ|keydown/);
    }
  });

  test('gives its input to no page of another site', async () => {
    const recorder = await startRecorder(site, ['--inputs', played.trace]);
    const scriptFor = async (asker, target = '/glreel.js') => {
      const headers = { 'Sec-Fetch-Site': asker };
      return (await request({ address: new URL(recorder.address) }, target, { headers })).text;
    };
    assert.match(await scriptFor('same-origin'), STORED);
    assert.doesNotMatch(await scriptFor('same-site'), STORED);
    assert.doesNotMatch(await scriptFor('cross-site'), STORED);
    assert.doesNotMatch(await scriptFor('same-origin', '/glreel-worker.js'), STORED);
    await recorder.stop();
  });
});

test('--inputs refuses what it cannot play, and never replaces its own trace', async () => {
  const withInput = (entry) => traceOf([call('page', json({})), call('input', json(entry))]);
  const good = await withInput({ type: 'window', time: 0, width: 9, height: 9, pixelRatio: 1 });
  const output = scratchPath('new.reel');
  const cases = [
    [[site, '-o', output, '--inputs', STORED_TRACE], /holds no input/],
    [[site, '-o', output, '--inputs', `${good}.absent`], /cannot open/],
    [[site, '-o', output, '--inputs', await withInput([])], /an input has no type or no time/],
    [[site, '-o', output, '--inputs', await withInput({ type: 'window', time: 0, width: 1e9 })], /window's size/],
    [[site, '-o', good, '--force', '--inputs', good], /give the new trace another name/],
    [[site, '-o', output, '--inputs', good, '--headless', '--window-size', '9x9'], /leave out --window-size/],
    [['-o', output, '--inputs', good], /needs a folder/],
  ];
  for (const [args, message] of cases) {
    const { status, stderr } = await glreel('record', ...args);
    assert.equal(status, 2, stderr);
    assert.match(stderr, message);
  }
});
