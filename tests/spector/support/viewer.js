// The real Spector.js viewer.
import { SPECTOR_BUNDLE } from './captures.js';
/* global SPECTOR */

/** Runs in the page: opens a capture and visits each part of the viewer. */
async function visit(chooser) {
  const count = (selector) => document.querySelectorAll(selector).length;
  // The viewer renders a moment after each step.
  const until = async (selector) => {
    for (let tries = 0; count(selector) === 0; tries++) {
      if (tries > 1000) {
        throw new Error(`the viewer never showed ${selector}`);
      }
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  };
  const click = async (selector, shown) => {
    document.querySelectorAll(shown).forEach((element) => element.classList.add('stale'));
    document.querySelector(selector).click();
    await until(`${shown}:not(.stale)`);
  };
  const viewer = new SPECTOR.Spector().getResultUI();
  viewer.display();
  viewer.addCapture(JSON.parse(await chooser.files[0].text()));
  await until('.commandListComponent li');
  const seen = {
    lines: [...document.querySelectorAll('.commandListComponent li')].map((line) => line.textContent),
    pictures: count('.visualStateListComponent img'),
    redundant: count('.commandListComponent .redundant'),
  };
  await click('.commandListComponent li a', '.sourceCodeComponent');
  seen.groups = [
    ...document.querySelectorAll('.jsonGroupComponentTitle'),
  ].map((title) => title.textContent.trim());
  for (const tab of ['Information', 'InitState', 'EndState']) {
    await click(`[commandname=on${tab}Clicked]`, '.jsonGroupComponent');
  }
  await click('[commandname=onCommandsClicked]', '.commandListComponent');
  return { ...seen, hijacked: 'hijacked' in window };
}

/** Resolves to what the viewer showed of a capture, with the exceptions that it threw. */
export async function viewCapture(openPage, file) {
  const page = await openPage('about:blank');
  await page.setContent('<input type="file">');
  await page.setInputFiles('input', file);
  await page.addScriptTag({ path: SPECTOR_BUNDLE });
  const seen = await page.locator('input').evaluate(visit);
  await page.close();
  return { ...seen, failures: page.failures };
}

/** Presses Spector's buttons to capture the page's canvas and save the capture. */
export async function captureWithButtons(page, file) {
  const press = (selector) => page.locator(selector).first().dispatchEvent('click');
  await press('[commandname=onCanvasSelection]');
  await press('.canvasListComponent li');
  await page.waitForSelector('.canvasListComponent li', { state: 'hidden' });
  await press('[commandname=onCaptureRequested]');
  const download = page.waitForEvent('download');
  await press('.captureListItemSave');
  await (await download).saveAs(file);
}
