// The steps that changed one pixel, and what a pixel holds.
import { badge, button, h, section } from '../dom.js';
import { count } from '../format.js';
import { stepsThatReach } from '../reach.js';
import { describeColor } from './viewer.js';

const MAX_HISTORY = 50;
const MAX_SUSPECTS = 6;

/**
 * @param {Uint8Array} bytes A colour, or the four values of an integer target.
 * @param {Target} target
 */
export function describePixel(bytes, { values }) {
  if (!values) {
    return describeColor(bytes);
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const numbers = Array.from({ length: values.channels }, (_, channel) =>
    view[values.signed ? 'getInt32' : 'getUint32'](4 * channel, true));
  return h('span.color.integers', numbers.join(' '));
}

/**
 * @param {import('../frame.js').Frame} frame
 * @param {{ step: number, target: number, point: import('./viewer.js').Point, width: number }} place
 * @param {{ nameOf: (step: number) => string, select: (step: number) => void }} steps
 */
export async function historySection(frame, { step: current, target, point, width }, { nameOf, select }) {
  const source = frame.valuesOf(current, target) ?? target;
  const history = await frame.historyOf(source, point.y * width + point.x);
  const pixel = { target: frame.targets[target], point, width };
  const changes = await Promise.all(history.slice(-MAX_HISTORY).map(async ({ steps, bytes }) =>
    ({ steps: await stepsThatReach(frame, steps, pixel), bytes })));
  /** @param {number} step */
  const link = (step) => button('button.link', () => select(step), String(frame.steps[step].call));
  /** @param {number[]} steps */
  function cause(steps) {
    const [first, last] = [steps[0], steps[steps.length - 1]];
    if (steps.length === 1) {
      return [link(first), first === current ? badge('this step', 'accent') : h('small', nameOf(first))];
    }
    return steps.length > MAX_SUSPECTS
      ? h('span.links', h('small', `among ${count(steps.length)} from`), link(first), '–', link(last))
      : h('span.links', h('small', 'among'), steps.map(link));
  }
  return section(`History of pixel ${point.x}, ${point.y}`,
    history.some(({ steps }) => steps.length > 1) &&
      h('p.hint', 'The frame is too large for a picture of every step. Of the steps between two pictures, ' +
        'those that can reach this pixel are named.'),
    history.length === 0 && h('p.hint', 'Nothing in this frame changes it.'),
    history.length > MAX_HISTORY &&
      h('p.hint', `The last ${MAX_HISTORY} of ${count(history.length)} changes.`),
    h('ol.history', changes.map(({ steps, bytes }) =>
      h('li', cause(steps), describePixel(bytes, frame.targets[source])))));
}
