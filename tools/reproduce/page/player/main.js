// The player of a page that `glreel export --format html` wrote. It makes no WebGL context of its own.
import { readBytes } from '../../../report/page/blocks.js';
import { h, notice } from '../../../report/page/dom.js';
import { Controller } from './controller.js';
import { Findings } from './findings.js';
import { Playback } from './playback.js';
import { createView } from './view/view.js';

/** @param {number} size */
async function unpackData(size) {
  const data = new Uint8Array(size);
  for (let block = 0, at = 0; at < size; block++) {
    const part = new Uint8Array(await readBytes(`data-${block}`));
    data.set(part, at);
    at += part.length;
  }
  return data.buffer;
}

async function start() {
  /** @type {import('./recording.js').Facts} */
  const facts = JSON.parse(document.getElementById('facts')?.textContent ?? '');
  const playback = new Playback(facts, await unpackData(facts.dataSize), new Findings(facts));
  const controller = new Controller(playback, () => {
    view.update();
    document.body.dataset.state = controller.hasFailed ? 'failed' : controller.activity;
  });
  const view = createView(controller);
  document.body.prepend(view.element);
  // The set-up may take long, so the interface is shown first.
  await new Promise(requestAnimationFrame);
  controller.toggle(location.hash === '#loop' ? 'looping' : 'playing');
}

start().catch((error) => {
  document.body.dataset.state = 'failed';
  document.body.prepend(notice('This page cannot start', h('p', String(error))));
});
