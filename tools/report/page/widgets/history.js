// The steps that changed one pixel, and what a pixel holds.
import { badge, button, h, section } from '../dom.js';
import { count } from '../format.js';
import { describeColor } from './viewer.js';

const MAX_HISTORY = 50;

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
  const hasGaps = frame.steps.some(({ shots }) =>
    shots.some((shot) => shot.target === target && !shot.picture));
  return section(`History of pixel ${point.x}, ${point.y}`,
    hasGaps &&
      h('p.hint', 'Not every step has a picture, so a change may come from shortly before its call.'),
    history.length === 0 && h('p.hint', 'Nothing in this frame changes it.'),
    history.length > MAX_HISTORY &&
      h('p.hint', `The last ${MAX_HISTORY} of ${count(history.length)} changes.`),
    h('ol.history', history.slice(-MAX_HISTORY).map(({ step, bytes }) => h('li',
      button('button.link', () => select(step), String(frame.steps[step].call)),
      step === current ? badge('this step', 'accent') : h('small', nameOf(step)),
      describePixel(bytes, frame.targets[source])))));
}
