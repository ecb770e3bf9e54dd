// Games in three engines, played once, make the same calls whenever that input is played into them.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import {
  assertSameCalls, playCoins, recordHeadless, recordPlayer, waitSteps,
} from '../../games/recording.js';
import { GAMES, gameSite, serveSlowly } from '../../games/site.js';
import { sharedChromium } from '../support/chromium.js';
import { glreel, glreelJson } from '../support/program.js';

const openPage = sharedChromium();
const site = gameSite();

async function play(page) {
  await waitSteps(page, 10);
  await playCoins(page);
}

for (const game of GAMES) {
  test(`the ${game} game repeats itself, from a folder and from a slow server`, async (t) => {
    const page = path.join(site, `${game}.html`);
    const played = await recordPlayer(openPage, page, play, { steps: 25 });
    const quick = await recordHeadless(page, '--inputs', played.trace);
    const slow = await recordHeadless(`${await serveSlowly(t, site)}/${game}.html`, '--inputs', quick.trace);
    assert.doesNotMatch(quick.stderr, /not repeatable/);
    await assertSameCalls(quick.trace, slow.trace);

    const { frames } = await glreelJson('info', played.trace);
    assert.equal((await glreelJson('info', slow.trace)).frames, frames);
    const later = `10-${frames - 1}`;
    const uploads = await glreel('dump', slow.trace, '--function', 'tex*Image2D', '--frames', later);
    assert.match(uploads.stdout, /48x20/, 'the sky arrives while the game runs');
    const unplayed = await recordHeadless(page, '--frames', frames, '--window-size', '640x400');
    const { status } = await glreel('diff', quick.trace, unplayed.trace, '--no-gl');
    assert.equal(status, 1, 'the input makes a difference');
  });
}
