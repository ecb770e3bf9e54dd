// The frames, each with its verdict, and the steps of the one that is shown.
import { button, fill, h, set } from '../../../../report/page/dom.js';
import { plural } from '../../../../report/page/format.js';

/** @typedef {import('../controller.js').Controller} Controller */
/** @typedef {import('../recording.js').Step} Step */

/** A frame with more steps lists only so many, around the current one. */
const MOST_ROWS = 400;

/** @param {Step} step */
export function targetName({ target }) {
  return target ? `Framebuffer ${target.id}` : 'Canvas';
}

/** @param {Controller['playback']} playback @param {number} frame */
function toneOf(playback, frame) {
  const verdicts = playback.references[frame].map((each) => playback.comparisons.get(each)?.verdict);
  if (verdicts.includes('different') || verdicts.includes('resized')) {
    return 'warn';
  }
  return verdicts.includes('close') ? 'info' : verdicts.includes('same') ? 'good' : 'plain';
}

/** @param {Controller} controller @param {number} first @param {number} length */
function stepRows(controller, first, length) {
  const { facts: { steps }, step: current } = controller.playback;
  const wanted = (current ?? first) - MOST_ROWS / 2;
  const start = Math.max(first, Math.min(wanted, first + length - MOST_ROWS));
  const shown = steps.slice(start, Math.min(start + MOST_ROWS, first + length));
  return shown.flatMap((step, offset) => {
    const index = start + offset;
    const [, name, parameters] = /^(\w+)\((.*)\)$/.exec(step.text) ?? ['', step.text, ''];
    const row = button('button.step', () => controller.goTo(step.frame, index),
      h('span.number', String(step.call)),
      h('div', h('b', name), h('small', parameters, step.program ? ` · program ${step.program}` : '')));
    set(row, { 'aria-current': index === current, title: step.text });
    const before = shown[offset - 1];
    const isNewTarget = !before || before.context !== step.context || targetName(before) !== targetName(step);
    return isNewTarget ? [h('h3', targetName(step)), row] : [row];
  });
}

/** @param {Controller} controller */
export function createOutline(controller) {
  const { playback } = controller;
  const chips = playback.frames.map(({ number }, frame) => {
    const chip = button('button.toggle', () => controller.goTo(frame), String(number));
    return set(chip, { 'aria-label': `Frame ${number}` });
  });
  const heading = h('span.title');
  const slider = set(document.createElement('input'), { type: 'range', min: 1, 'aria-label': 'Draw' });
  const list = h('div.steps');
  let first = 0;
  let listed = '';
  slider.addEventListener('change', () => controller.goTo(playback.frame, first + slider.valueAsNumber - 1));

  function updateSteps() {
    const { facts: { steps }, frame, step } = playback;
    const length = steps.filter((each) => each.frame === frame).length;
    first = steps.findIndex((each) => each.frame === frame);
    fill(heading, h('b', plural(length, 'draw or clear', 'draws and clears')));
    const value = step === null ? length : step - first + 1;
    Object.assign(slider, { max: length, value, disabled: !length });
    const scroll = list.scrollTop;
    fill(list, length ? stepRows(controller, first, length) : null).scrollTop = scroll;
    list.querySelector('[aria-current="true"]')?.scrollIntoView({ block: 'nearest' });
  }

  return {
    element: h('div.pane',
      h('section.frames', h('h3', 'Frames'), h('div', chips)), h('header.bar', heading, slider), list),
    update() {
      chips.forEach((chip, frame) => {
        set(chip, { class: `toggle ${toneOf(playback, frame)}`, 'aria-pressed': frame === playback.frame });
      });
      // Listing them anew for each frame that goes by would slow the playing down.
      const place = `${playback.frame} ${playback.step}`;
      if (place !== listed && (controller.activity === 'idle' || !listed)) {
        listed = place;
        updateSteps();
      }
    },
  };
}
