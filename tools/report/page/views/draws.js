// Stepping through a frame's draws and clears, with the picture and the state at each.
import { badge, button, callout, definitions, fill, h, meter, notice, section, set, toggle } from '../dom.js';
import { compact, count, duration, plural, share, shellWord } from '../format.js';
import { stepProgramName, targetName } from '../names.js';
import { forEachRun } from '../patches.js';
import { callCode } from '../widgets/code.js';
import { List } from '../widgets/list.js';
import { pipeline } from '../widgets/pipeline.js';
import { stateSections } from '../widgets/state.js';
import { colorAt, describeColor, Viewer, viewerControls } from '../widgets/viewer.js';

const MAX_HISTORY = 50;
/** @type {Record<string, string | undefined>} */
const PRIMITIVES = { POINT: 'point', LINE: 'line', TRIANGLE: 'triangle' };

/** @typedef {{ step: number, isHeading?: boolean }} Row A heading starts each run of steps on one target. */

/** These outlast a view, so that they stay as set from frame to frame. */
const settings = { showsChanges: false, showsAlpha: false };

/**
 * A copy in which only a patch's pixels keep their colour.
 * @param {Pixels} pixels
 * @param {import('../patches.js').Patch} changes
 */
function spotlight(pixels, changes) {
  const data = new Uint8Array(pixels.data.length);
  for (let at = 0; at < data.length; at += 4) {
    const grey = 24 + (pixels.data[at] + pixels.data[at + 1] + pixels.data[at + 2]) / 16;
    data[at] = data[at + 1] = data[at + 2] = data[at + 3] = grey;
  }
  forEachRun(changes, (pixel, colors) => data.set(colors, 4 * pixel));
  return { ...pixels, data };
}

class DrawsView {
  #step = 0;
  #isStale = false;
  #title = h('div.title');
  #caption = h('span.caption');
  #readout = h('span.readout');
  #pipeline = h('div');
  #summary = h('div');
  #history = h('div');
  #state = h('div');
  #scrubber = set(document.createElement('input'), { type: 'range', min: 0, 'aria-label': 'Step' });
  #viewer = new Viewer('The target after this step', {
    pointed: (point) => this.#describePixel(point),
    picked: () => this.#showHistory(),
  });

  /**
   * @param {import('../reader.js').Reader} reader
   * @param {import('../frame.js').Frame} frame
   * @param {ShaderBlock} shaders
   */
  constructor(reader, frame, shaders) {
    this.reader = reader;
    this.frame = frame;
    this.shaders = shaders;
    const times = frame.steps.map(({ call }) => frame.figuresOf(call)?.nanoseconds ?? 0);
    this.slowest = times.reduce((most, time) => Math.max(most, time));
    /** @type {Row[]} */
    this.rows = frame.steps.flatMap(({ target }, step) =>
      (target === frame.steps[step - 1]?.target ? [{ step }] : [{ step, isHeading: true }, { step }]));
    /** @type {List<Row>} */
    this.list = new List({
      label: 'Draws and clears',
      rowHeight: 40,
      render: (row) => this.#renderRow(row),
      isHeading: (row) => row.isHeading === true,
      selected: ({ step }) => this.#show(step),
      opened: () => reader.go({ view: 'calls' }),
    });
    const changes = toggle('Changes', (isOn) => this.#set({ showsChanges: isOn }), settings.showsChanges);
    const alpha = toggle('Alpha', (isOn) => this.#set({ showsAlpha: isOn }), settings.showsAlpha);
    const controls = viewerControls(this.#viewer);
    this.#scrubber.max = String(frame.steps.length - 1);
    this.#scrubber.addEventListener('input', () => this.#select(this.#scrubber.valueAsNumber));
    this.element = h('div.panes.three.draws',
      h('aside.pane', this.list.element),
      h('div.pane',
        h('header.bar', this.#title, changes, alpha, controls.element),
        this.#viewer.element,
        h('footer.bar', this.#scrubber, this.#caption, this.#readout),
        this.#pipeline),
      set(h('aside.pane.scrolls.inspector', this.#summary, this.#history, this.#state), { tabindex: 0 }));
    this.keys = {
      ...this.list.keys,
      ...controls.keys,
      c: () => changes.click(),
      a: () => alpha.click(),
      s: () => this.#openShaders(),
      n: () => this.#selectNextMarked(),
    };
    this.list.setItems(this.rows, this.#rowOf(frame.stepAt(reader.place.call ?? Infinity)));
  }

  /** @param {number} step */
  #rowOf(step) {
    return this.rows.findIndex((row) => row.step === step && !row.isHeading);
  }

  /** @param {number} step */
  #select(step) {
    this.list.select(this.#rowOf(step));
  }

  /** @param {Partial<typeof settings>} change */
  #set(change) {
    Object.assign(settings, change);
    this.#update();
  }

  #selectNextMarked() {
    const { frame } = this;
    const marked = frame.steps.flatMap(({ call }, step) =>
      (frame.call(call)?.error || frame.findingsOf(call).length > 0 ? [step] : []));
    this.#select(marked.find((step) => step > this.#step) ?? marked[0] ?? this.#step);
  }

  #openShaders() {
    const { program } = this.frame.steps[this.#step];
    if (program >= 0) {
      this.reader.go({ view: 'shaders', program });
    }
  }

  /** @param {Row} row */
  #renderRow({ step, isHeading }) {
    const { frame } = this;
    const { call, target } = frame.steps[step];
    if (isHeading) {
      return h('div.heading', targetName(frame.targets[target]));
    }
    const { text = '', error } = frame.call(call) ?? {};
    const { assembled, nanoseconds } = frame.figuresOf(call) ?? {};
    const [name, args] = text.split(/[()]/);
    const primitive = PRIMITIVES[/^[A-Z]+?(?=S?[_,])/.exec(args)?.[0] ?? ''] ?? 'primitive';
    const amount = assembled != null && `${compact(assembled)} ${primitive}${assembled === 1 ? '' : 's'}`;
    const program = stepProgramName(this.shaders, frame.steps[step]);
    const note = error ?? [amount, program].filter(Boolean).join(' · ');
    const dot = error ? h('i.dot.bad') : frame.findingsOf(call).length > 0 && h('i.dot');
    return h('div.step',
      h('span.number', String(call)),
      h('div', h('b', name.replace(/(ANGLE|WEBGL)$/, ''), dot),
        h('small', note || args.replaceAll('_BUFFER_BIT', ''))),
      nanoseconds != null &&
        h('div.cost', h('small', duration(nanoseconds)), meter(share(nanoseconds, this.slowest))));
  }

  /** @param {number} step */
  #show(step) {
    const { frame, reader } = this;
    const { call: number, program, target } = frame.steps[step];
    const call = /** @type {Call} */ (frame.call(number));
    const figures = frame.figuresOf(number);
    const programName = stepProgramName(this.shaders, frame.steps[step]);
    const facts = {
      Target: targetName(frame.targets[target]),
      Program: programName && button('button.link', () => this.#openShaders(), programName),
      Time: figures?.nanoseconds != null && `${duration(figures.nanoseconds)} (${reader.report.clock} clock)`,
    };
    this.#step = step;
    this.#scrubber.value = String(step);
    reader.note({ call: number, program: program < 0 ? undefined : program });
    fill(this.#title, callCode(call)).title = call.text;
    fill(this.#pipeline, pipeline(figures ?? this.#nothing(), reader.report.figure_names));
    fill(this.#summary, section(`Call ${number}`,
      definitions(Object.entries(facts)),
      call.error && callout('bad', call.error, call.reason),
      call.missing && callout('warn', 'Missing data', 'The trace lacks some of what this call needs.'),
      frame.findingsOf(number).map(({ title, message }) => callout('warn', title, message))));
    this.#update();
  }

  /** The figures of a step that draws nothing. */
  #nothing() {
    return Object.fromEntries(Object.keys(this.reader.report.figure_names).map((key) => [key, 0]));
  }

  /** Holding a key down asks for steps faster than they load, so only the latest is shown. */
  async #update() {
    this.#isStale = true;
    if (this.element.ariaBusy === 'true') {
      return;
    }
    this.element.ariaBusy = 'true';
    while (this.#isStale) {
      this.#isStale = false;
      const step = this.#step;
      await this.#showPicture(step);
      await this.#showState(step);
      await this.#showHistory();
    }
    this.element.ariaBusy = 'false';
  }

  /** @param {number} step */
  async #showPicture(step) {
    const { frame } = this;
    const picture = await frame.pictureOf(step);
    const target = frame.targets[frame.steps[step].target];
    const isOwn = picture?.step === step;
    const showsChanges = isOwn && settings.showsChanges;
    const shown = showsChanges ? spotlight(picture.pixels, picture.changes) : picture?.pixels;
    this.#viewer.show(picture?.pixels, settings.showsAlpha ? 'alpha' : 'color', shown);
    const parts = [`${count(step + 1)} of ${count(frame.steps.length)}`];
    if (!picture) {
      parts.push('no picture');
    } else if (!isOwn) {
      const earlier = frame.steps[picture.step];
      parts.push(`the picture is from ${earlier ? `after call ${earlier.call}` : 'before the pass'}`);
    } else if (picture.covers > 0 && !target.depth && !picture.isFirst) {
      const changed = `${plural(picture.changes.colors.length / 4, 'pixel')} changed`;
      parts.push(picture.covers > 1 ? `${changed} in ${count(picture.covers)} steps` : changed);
    }
    if (picture && picture.pixels.width !== target.width) {
      parts.push(`scaled to ${picture.pixels.width} × ${picture.pixels.height}`);
    }
    fill(this.#caption, parts.join(' · '));
  }

  /** @param {number} step */
  async #showState(step) {
    const { frame } = this;
    const { call } = frame.steps[step];
    const state = await frame.stateOf(step);
    const wasOpen = this.#state.querySelector('details')?.open ?? false;
    fill(this.#state, state
      ? stateSections(state, await frame.stateOf(step - 1), frame.call(call)?.kind === 'draw')
      : section('State', h('p.hint', 'The frame has more state than a report holds. For this step, run:'),
        h('code.command', `glreel state ${shellWord(this.reader.report.name)} --call ${call} --bound`)));
    this.#state.querySelector('details')?.toggleAttribute('open', wasOpen);
  }

  async #showHistory() {
    const { picked, pixels } = this.#viewer;
    if (!picked || !pixels) {
      fill(this.#history);
      return;
    }
    const { steps } = this.frame;
    const { target } = steps[this.#step];
    const history = await this.frame.historyOf(target, picked.y * pixels.width + picked.x);
    if (picked === this.#viewer.picked) {
      fill(this.#history, section(`History of pixel ${picked.x}, ${picked.y}`,
        steps.some((each) => each.target === target && !each.picture) &&
          h('p.hint', 'Not every step has a picture, so a change may come from shortly before its call.'),
        history.length === 0 && h('p.hint', 'Nothing in this frame changes it.'),
        history.length > MAX_HISTORY &&
          h('p.hint', `The last ${MAX_HISTORY} of ${count(history.length)} changes.`),
        h('ol.history', history.slice(-MAX_HISTORY).map(({ step, color }) => h('li',
          button('button.link', () => this.#select(step), String(steps[step].call)),
          step === this.#step
            ? badge('this step', 'accent')
            : h('small', stepProgramName(this.shaders, steps[step]) || 'clear'),
          describeColor(color))))));
    }
  }

  /** @param {import('../widgets/viewer.js').Point | undefined} point */
  #describePixel(point) {
    fill(this.#readout, point ? [`${point.x}, ${point.y}`, describeColor(colorAt(this.#viewer.pixels, point))]
      : 'Click a pixel for its history');
  }
}

/** @param {import('../reader.js').Reader} reader @param {import('../frame.js').Frame} frame */
export async function drawsView(reader, frame) {
  return frame.steps.length > 0
    ? new DrawsView(reader, frame, await reader.shaders())
    : { element: notice('This frame has no draw or clear') };
}
