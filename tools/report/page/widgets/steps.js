// The list of a frame's steps, in their order or by their time.
import { choice, h, meter } from '../dom.js';
import { duration, plural, share } from '../format.js';
import { imageName, stepProgramName, targetName } from '../names.js';
import { List } from './list.js';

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

/** @param {import('../frame.js').Frame} frame @param {number[]} steps @returns {Row[]} */
function rowsByPass(frame, steps) {
  const passes = steps.map((step) => passTargets(frame, step).join());
  return steps.flatMap((step, at) =>
    (passes[at] === passes[at - 1] ? [{ step }] : [{ step, isHeading: true }, { step }]));
}

/** @param {import('../frame.js').Frame} frame @param {number[]} steps @returns {Row[]} */
function rowsByTime(frame, steps) {
  return steps.map((step) => ({ step, time: frame.figuresOf(frame.steps[step].call)?.nanoseconds ?? -1 }))
    .sort((a, b) => b.time - a.time);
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
function stepRenderer(frame, shaders) {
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
    const amount = assembled != null && plural(assembled, primitive);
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

export class StepList {
  /** The one that is selected. */
  step = -1;
  /** @type {number[]} */
  #steps;

  /**
   * @param {import('../reader.js').Reader} reader
   * @param {import('../frame.js').Frame} frame
   * @param {ShaderBlock} shaders
   * @param {{ onlyDraws?: boolean, selected: (step: number) => void, opened: () => void }} options
   */
  constructor(reader, frame, shaders, { onlyDraws, selected, opened }) {
    this.reader = reader;
    this.frame = frame;
    this.#steps = [...frame.steps.keys()]
      .filter((step) => !onlyDraws || frame.call(frame.steps[step].call)?.kind === 'draw');
    /** @type {List<Row>} */
    this.list = new List({
      label: onlyDraws ? 'Draws' : 'Draws, clears and blits',
      rowHeight: 40,
      render: stepRenderer(frame, shaders),
      isHeading: (row) => row.isHeading === true,
      selected: ({ step }) => {
        const { call, program } = frame.steps[step];
        this.step = step;
        reader.note({ call, program: program < 0 ? undefined : program });
        selected(step);
      },
      opened,
    });
    const order = choice(['In order', 'By time'], Number(this.#isByTime), (index) => {
      reader.note({ order: index === 1 ? 'time' : undefined });
      this.#fill(index === 1 ? undefined : this.step);
    });
    this.element = h('aside.pane',
      h('header.bar', h('div.title', plural(this.#steps.length, onlyDraws ? 'draw' : 'step')), order.element),
      this.list.element);
    this.keys = { ...this.list.keys, d: () => order.buttons[Number(!this.#isByTime)].click() };
  }

  get #isByTime() {
    return this.reader.place.order === 'time';
  }

  /** Selects the step that the reader's call leads to, or else the last. */
  start() {
    const wanted = this.frame.stepAt(this.reader.place.call ?? Infinity);
    const isFree = this.#isByTime && this.reader.place.call === undefined;
    this.#fill(isFree ? undefined : this.#steps.find((step) => step >= wanted) ?? this.#steps.at(-1));
  }

  /** @param {number} step */
  select(step) {
    this.list.select(this.list.items.findIndex((row) => row.step === step && !row.isHeading));
  }

  /** @param {number | undefined} step To select; by default the first row. */
  #fill(step) {
    const rows = (this.#isByTime ? rowsByTime : rowsByPass)(this.frame, this.#steps);
    this.list.setItems(rows, rows.findIndex((row) => row.step === step && !row.isHeading));
  }
}
