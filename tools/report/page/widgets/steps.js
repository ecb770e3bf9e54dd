// The rows of the list of a frame's steps.
import { h, meter } from '../dom.js';
import { compact, duration, share } from '../format.js';
import { imageName, stepProgramName, targetName } from '../names.js';

/** @type {Record<string, string | undefined>} */
const PRIMITIVES = { POINT: 'point', LINE: 'line', TRIANGLE: 'triangle' };

/** @typedef {{ step: number, isHeading?: boolean }} Row A heading starts each run with the same targets. */

/**
 * A step's targets, in an order that all steps of a pass share.
 * @param {import('../frame.js').Frame} frame
 * @param {number} step
 */
export function passTargets(frame, step) {
  return frame.targetsOf(step).sort((a, b) => a - b);
}

/** @param {import('../frame.js').Frame} frame @returns {Row[]} */
export function stepRows(frame) {
  const passes = frame.steps.map((_, step) => passTargets(frame, step).join());
  return passes.flatMap((pass, step) =>
    (pass === passes[step - 1] ? [{ step }] : [{ step, isHeading: true }, { step }]));
}

/**
 * A draw's program, or a blit's source. Empty for a clear.
 * @param {import('../frame.js').Frame} frame
 * @param {ShaderBlock} shaders
 * @param {number} step
 */
export function stepName({ steps, targets }, shaders, step) {
  const source = targets[steps[step].source];
  return source
    ? `${source.samples > 1 ? 'resolves' : 'from'} ${imageName(source)}`
    : stepProgramName(shaders, steps[step]);
}

/** @param {import('../frame.js').Frame} frame @param {ShaderBlock} shaders */
export function stepRenderer(frame, shaders) {
  const slowest = frame.steps.map(({ call }) => frame.figuresOf(call)?.nanoseconds ?? 0)
    .reduce((most, time) => Math.max(most, time));

  /** @param {Row} row */
  return ({ step, isHeading }) => {
    if (isHeading) {
      const [first, ...others] = passTargets(frame, step);
      return h('div.heading', targetName(frame.targets[first]),
        others.length > 0 && `, and ${others.length} more`);
    }
    const { call } = frame.steps[step];
    const { text = '', error } = frame.call(call) ?? {};
    const { assembled, nanoseconds } = frame.figuresOf(call) ?? {};
    const [name, args] = text.split(/[()]/);
    const primitive = PRIMITIVES[/^[A-Z]+?(?=S?[_,])/.exec(args)?.[0] ?? ''] ?? 'primitive';
    const amount = assembled != null && `${compact(assembled)} ${primitive}${assembled === 1 ? '' : 's'}`;
    const note = error ?? [amount, stepName(frame, shaders, step)].filter(Boolean).join(' · ');
    const dot = error ? h('i.dot.bad') : frame.findingsOf(call).length > 0 && h('i.dot');
    return h('div.step',
      h('span.number', String(call)),
      h('div', h('b', name.replace(/(ANGLE|WEBGL)$/, ''), dot),
        h('small', note || args.replaceAll('_BUFFER_BIT', ''))),
      nanoseconds != null &&
        h('div.cost', h('small', duration(nanoseconds)), meter(share(nanoseconds, slowest))));
  };
}
