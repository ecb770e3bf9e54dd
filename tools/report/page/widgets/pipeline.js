// How much of a draw gets through each stage of the pipeline.
import { gauge, h } from '../dom.js';
import { count, share } from '../format.js';

const STAGE_TONES = ['info', 'good', 'accent'];

/**
 * A column for each unit that the figures have. Its bars are shares of the first.
 * @param {Figures} figures
 * @param {Names} names
 */
export function pipeline(figures, names) {
  /** @type {Map<string, string[]>} */
  const stages = new Map();
  for (const [key, { unit }] of Object.entries(names).filter(([name]) => name !== 'nanoseconds')) {
    stages.set(unit, [...(stages.get(unit) ?? []), key]);
  }
  return h('div.pipeline', [...stages].map(([unit, keys], index) => {
    const whole = Math.max(...keys.map((key) => figures[key] ?? 0));
    return h('section', h('h3', unit), keys.map((key) =>
      gauge(names[key].title, count(figures[key]), share(figures[key] ?? 0, whole), STAGE_TONES[index])));
  }));
}
