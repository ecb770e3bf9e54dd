// The player's interface: the header, the frames and steps, the stage with its buttons, and the results.
import { button, h, set } from '../../../../report/page/dom.js';
import { plural } from '../../../../report/page/format.js';
import { startShell } from '../../../../report/page/shell.js';
import { createOutline } from './outline.js';
import { createResults } from './results.js';
import { createStage } from './stage.js';

/** @typedef {import('../controller.js').Controller} Controller */

/** @type {[string, string][]} */
const HELP = [
  ['p', 'Play the frames once'],
  ['l', 'Loop them'],
  ['m', 'Time them'],
  ['← →', 'The frame before or after'],
  ['↑ ↓', 'The draw before or after'],
];

/** @param {Controller} controller */
function createButtons(controller) {
  const activities = /** @type {const} */ ([['Play', 'playing'], ['Loop', 'looping'], ['Time', 'timing']]);
  const toggles = activities.map(([label, activity]) => {
    return button('button.toggle', () => controller.toggle(activity), label);
  });
  /** @param {string} noun @param {() => void} back @param {() => void} on */
  const stepper = (noun, back, on) => h('div.choice.stepper',
    set(button('button', back, '‹'), { 'aria-label': `Previous ${noun}` }),
    h('span', noun),
    set(button('button', on, '›'), { 'aria-label': `Next ${noun}` }));
  return {
    elements: [
      ...toggles,
      stepper('frame', () => controller.previousFrame(), () => controller.nextFrame()),
      stepper('draw', () => controller.previousStep(), () => controller.nextStep()),
    ],
    update: () => toggles.forEach((toggle, index) => {
      set(toggle, { 'aria-pressed': controller.activity === activities[index][1] });
    }),
  };
}

/** @param {Controller} controller */
export function createView(controller) {
  const { facts, frames } = controller.playback;
  const header = startShell({
    title: facts.title || 'WebGL reproducer',
    facts: [plural(frames.length, 'frame'), plural(facts.calls, 'call'), `glreel ${facts.version}`],
    help: HELP,
    keys: () => ({
      p: () => controller.toggle('playing'),
      l: () => controller.toggle('looping'),
      m: () => controller.toggle('timing'),
      ArrowLeft: () => controller.previousFrame(),
      ArrowRight: () => controller.nextFrame(),
      ArrowUp: () => controller.previousStep(),
      ArrowDown: () => controller.nextStep(),
    }),
  });
  const buttons = createButtons(controller);
  const stage = createStage(controller, buttons.elements);
  const panes = [createOutline(controller), stage, createResults(controller)];
  return {
    element: h('div.page', header, h('main', h('div.panes.three', panes.map((pane) => pane.element)))),
    update: () => [buttons, ...panes].forEach((part) => part.update()),
  };
}
