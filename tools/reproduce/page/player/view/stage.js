// The canvases of the recording, beside their references and the differences.
import { choice, fill, h, notice, swatch } from '../../../../report/page/dom.js';
import { count } from '../../../../report/page/format.js';
import { HEAT, differencePicture, referencePicture } from '../comparison.js';
import { targetName } from './outline.js';

/** @typedef {import('../controller.js').Controller} Controller */
/** @typedef {import('../recording.js').Picture} Picture */
/** @typedef {import('../../../../report/page/dom.js').Child} Child */

const VIEWS = ['Replay', 'Reference', 'Difference', 'All'];

/** A 2D canvas. @param {Picture} picture @param {'straight' | 'premultiplied' | 'ignored'} alpha */
function canvasOf({ width, height, pixels }, alpha) {
  const image = new ImageData(width, height);
  const { data } = image;
  for (let y = 0; y < height; y++) {
    data.set(pixels.subarray(y * width * 4, (y + 1) * width * 4), (height - 1 - y) * width * 4);
  }
  for (let at = 0; alpha !== 'straight' && at < data.length; at += 4) {
    if (alpha === 'ignored') {
      data[at + 3] = 255;
    } else if (data[at + 3] < 255) {
      data.set(data.subarray(at, at + 3).map((level) => level * 255 / data[at + 3]), at);
    }
  }
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * @param {string} title
 * @param {HTMLCanvasElement | string} content A canvas, or why there is none.
 * @param {...Child} notes
 */
function figure(title, content, ...notes) {
  const isCanvas = typeof content !== 'string';
  const caption = h('figcaption', h('b', title), ...notes);
  const element = h('figure', caption, isCanvas ? content : h('p.hint', content));
  element.style.setProperty('--aspect', isCanvas ? String(content.width / content.height) : '1');
  return element;
}

/** @param {{ width: number, height: number }} size */
function sizeNote({ width, height }) {
  return h('span', `${width} × ${height}`);
}

function legend() {
  return HEAT.map(({ from, color }, index) => {
    const next = HEAT[index + 1];
    return h('span', swatch(color), next ? `${from}–${next.from - 1}` : `${from} or more levels`);
  });
}

/**
 * @param {Controller['playback']} playback
 * @param {number} id
 * @param {import('../page.js').Context} context
 * @param {string} view
 */
function contextFigures(playback, id, { canvas, isPremultiplied }, view) {
  const reference = playback.references[playback.frame]?.find(({ context }) => context === id);
  const actual = reference && playback.pictures.get(reference);
  const shows = (/** @type {string} */ name) => view === name || view === 'All';
  const suffix = playback.page.contexts.size > 1 ? ` of context ${id}` : '';
  const figures = shows('Replay') ? [figure(`Canvas${suffix}`, canvas, sizeNote(canvas))] : [];
  if (shows('Reference')) {
    const picture = reference && referencePicture(reference, playback.data);
    const alpha = isPremultiplied ? 'premultiplied' : 'straight';
    const content = picture ? canvasOf(picture, alpha) : 'There is none.';
    const isCoarse = picture && !reference.picture;
    figures.push(figure(`Reference${suffix}`, content, isCoarse && h('span', 'the means of 8 × 8 pixels')));
  }
  if (shows('Difference')) {
    const picture = actual && differencePicture(actual, reference, playback.data);
    const reason = playback.step === null ? 'There is nothing to compare with.' : 'The frame has not ended.';
    const content = picture ? canvasOf(picture, 'straight') : reason;
    figures.push(figure(`Difference${suffix}`, content, ...legend()));
  }
  return figures;
}

/** @param {Controller['playback']} playback */
function targetFigure(playback) {
  const step = playback.facts.steps[playback.step ?? -1];
  if (!step?.target) {
    return null;
  }
  const picture = playback.readStepTarget();
  const content = picture ? canvasOf(picture, 'ignored') : 'It has no colour that this page can show.';
  return figure(targetName(step), content, picture && sizeNote(picture));
}

/** @param {Controller} controller */
function describePlace({ playback, activity, rounds }) {
  const { frames, frame, step, facts } = playback;
  const round = activity === 'looping' || activity === 'timing' ? `, round ${count(rounds)}` : '';
  const last = facts.steps[step ?? -1];
  return [
    frames[frame] && h('span', `Frame ${frames[frame].number}${last ? `, after call ${last.call}` : round}`),
    last && h('code', last.text),
  ];
}

/** As many columns as make the pictures largest. @param {HTMLElement} stage */
function arrange(stage) {
  const { childElementCount: total, clientWidth, clientHeight } = stage;
  const canvas = stage.querySelector('canvas');
  const aspect = canvas ? canvas.width / canvas.height : 1;
  const widths = Array.from({ length: total }, (_, index) => {
    return Math.min(clientWidth / (index + 1), aspect * clientHeight / Math.ceil(total / (index + 1)));
  });
  stage.style.setProperty('--columns', String(widths.indexOf(Math.max(...widths)) + 1));
  for (const each of stage.querySelectorAll('canvas')) {
    each.classList.toggle('enlarged', each.clientWidth >= 2 * each.width);
  }
}

/** @param {Controller} controller @param {HTMLElement[]} buttons */
export function createStage(controller, buttons) {
  const { playback } = controller;
  const shownContexts = new Set(playback.facts.references.map(({ context }) => context));
  const stage = h('div.stage', notice('Setting up…'));
  const place = h('footer.bar');
  let view = VIEWS[0];

  function update() {
    const contexts = [...playback.page.contexts].filter(([id]) => shownContexts.has(id));
    const target = (view === 'Replay' || view === 'All') && !controller.hasFailed && targetFigure(playback);
    fill(stage, target, contexts.flatMap(([id, context]) => contextFigures(playback, id, context, view)));
    arrange(stage);
    fill(place, describePlace(controller));
  }

  const views = choice(VIEWS, 0, (index) => {
    view = VIEWS[index];
    update();
  });
  window.addEventListener('resize', () => arrange(stage));
  const bar = h('header.bar', buttons, h('span.title'), views.element);
  return { element: h('div.pane', bar, stage, place), update };
}
