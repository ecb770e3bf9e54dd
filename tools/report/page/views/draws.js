// Stepping through a frame's draws, clears and blits, with the picture and the state at each.
import {
  button, callout, choice, definitions, fill, h, latestOnly, notice, section, set, toggle,
} from '../dom.js';
import { count, duration, plural, shellWord } from '../format.js';
import { formatName, imageName, stepProgramName, targetName } from '../names.js';
import { forEachRun } from '../patches.js';
import { callCode } from '../widgets/code.js';
import { findingCallouts } from '../widgets/finding.js';
import { describePixel, historySection } from '../widgets/history.js';
import { pipeline } from '../widgets/pipeline.js';
import { stateSections } from '../widgets/state.js';
import { passTargets, StepList, stepName } from '../widgets/steps.js';
import { colorAt, describeColor, Viewer, viewerControls } from '../widgets/viewer.js';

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
  /** The index of the target that is shown, or -1. */
  #target = -1;
  /** @type {{ pixels: Pixels, target: Target } | undefined} Of an integer target. */
  #values;
  #chooser = h('div.bar.targets');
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
    this.steps = new StepList(reader, frame, shaders, {
      selected: (step) => this.#show(step),
      opened: () => reader.go({ view: 'calls' }),
    });
    const changes = toggle('Changes', (isOn) => this.#set({ showsChanges: isOn }), settings.showsChanges);
    const alpha = toggle('Alpha', (isOn) => this.#set({ showsAlpha: isOn }), settings.showsAlpha);
    const controls = viewerControls(this.#viewer);
    this.#viewer.followGestures();
    this.#scrubber.max = String(frame.steps.length - 1);
    this.#scrubber.addEventListener('input', () => this.steps.select(this.#scrubber.valueAsNumber));
    this.element = h('div.panes.three.draws',
      this.steps.element,
      h('div.pane',
        h('header.bar', this.#title, changes, alpha, controls.element),
        this.#chooser,
        this.#viewer.element,
        h('footer.bar', this.#scrubber, this.#caption, this.#readout),
        this.#pipeline),
      set(h('aside.pane.scrolls.inspector', this.#summary, this.#history, this.#state), { tabindex: 0 }));
    this.keys = {
      ...this.steps.keys,
      ...controls.keys,
      c: () => changes.click(),
      a: () => alpha.click(),
      o: () => this.#showNextTarget(),
      s: () => this.#openShaders(),
      g: () => reader.go({ view: 'geometry' }),
      n: () => this.#selectNextMarked(),
    };
    this.update = latestOnly(this.element, () => this.#load());
    this.steps.start();
  }

  #showNextTarget() {
    const targets = passTargets(this.frame, this.#step);
    this.#showTarget(targets[(targets.indexOf(this.#target) + 1) % targets.length] ?? -1);
  }

  /** @param {Partial<typeof settings>} change */
  #set(change) {
    Object.assign(settings, change);
    this.update();
  }

  #selectNextMarked() {
    const { frame } = this;
    const marked = frame.steps.flatMap(({ call }, step) =>
      (frame.call(call)?.error || frame.findingsOf(call).length > 0 ? [step] : []));
    this.steps.select(marked.find((step) => step > this.#step) ?? marked[0] ?? this.#step);
  }

  #openShaders() {
    const { program } = this.frame.steps[this.#step];
    if (program >= 0) {
      this.reader.go({ view: 'shaders', program });
    }
  }

  /**
   * Keeps to the chosen target while the steps paint it.
   * @param {number} step
   */
  #show(step) {
    const { frame, reader } = this;
    const { call: number } = frame.steps[step];
    const call = /** @type {Call} */ (frame.call(number));
    const targets = frame.targetsOf(step);
    this.#step = step;
    this.#scrubber.value = String(step);
    fill(this.#title, callCode(call)).title = call.text;
    fill(this.#pipeline, pipeline(frame.figuresOf(number) ?? this.#nothing(), reader.report.figure_names));
    const keepsTarget = call.kind === 'draw' && targets.includes(this.#target);
    this.#showTarget(keepsTarget ? this.#target : targets[0] ?? -1);
  }

  /** @param {number} index */
  #showTarget(index) {
    const targets = passTargets(this.frame, this.#step);
    const names = targets.map((each) => imageName(this.frame.targets[each]));
    this.#target = index;
    this.#chooser.hidden = targets.length < 2;
    fill(this.#chooser, choice(names, targets.indexOf(index), (at) => this.#showTarget(targets[at])).element);
    this.#showSummary();
    this.update();
  }

  #showSummary() {
    const { frame, reader } = this;
    const step = frame.steps[this.#step];
    const call = /** @type {Call} */ (frame.call(step.call));
    const nanoseconds = frame.figuresOf(step.call)?.nanoseconds;
    const programName = stepProgramName(this.shaders, step);
    const [target, source] = [frame.targets[this.#target], frame.targets[step.source]];
    const facts = {
      Target: targetName(target),
      Format: target && formatName(target),
      Source: source && `${targetName(source)} · ${formatName(source)}`,
      Program: programName && button('button.link', () => this.#openShaders(), programName),
      Vertices: call.kind === 'draw' &&
        button('button.link', () => reader.go({ view: 'geometry' }), 'Wireframe and values'),
      Time: nanoseconds != null && `${duration(nanoseconds)} (${reader.report.clock} clock)`,
    };
    fill(this.#summary, section(`Call ${step.call}`,
      definitions(Object.entries(facts)),
      call.error && callout('bad', call.error, call.reason),
      call.missing && callout('warn', 'Missing data', 'The trace lacks some of what this call needs.'),
      findingCallouts(frame, step.call)));
  }

  /** The figures of a step that draws nothing. */
  #nothing() {
    return Object.fromEntries(Object.keys(this.reader.report.figure_names).map((key) => [key, 0]));
  }

  async #load() {
    const step = this.#step;
    await this.#showPicture(step, this.#target);
    await this.#showState(step);
    await this.#showHistory();
  }

  /** @param {number} step @param {number} index */
  async #showPicture(step, index) {
    const { frame } = this;
    const picture = await frame.pictureOf(step, index);
    const target = frame.targets[index];
    const valuesIndex = frame.valuesOf(step, index) ?? -1;
    const values = await frame.pictureOf(step, valuesIndex);
    this.#values = values && { pixels: values.pixels, target: frame.targets[valuesIndex] };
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
    if (values) {
      parts.push('a colour for each value');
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
    const wasOpen = this.#state.querySelector(':scope > details')?.hasAttribute('open') ?? false;
    fill(this.#state, state
      ? stateSections(state, await frame.stateOf(step - 1), /** @type {Call} */ (frame.call(call)),
        (texture) => this.reader.go({ view: 'textures', texture }))
      : section('State', h('p.hint', 'The frame has more state than a report holds. For this step, run:'),
        h('code.command', `glreel state ${shellWord(this.reader.report.name)} --call ${call} --bound`)));
    this.#state.querySelector(':scope > details')?.toggleAttribute('open', wasOpen);
  }

  async #showHistory() {
    const { picked, pixels } = this.#viewer;
    if (!picked || !pixels) {
      fill(this.#history);
      return;
    }
    const place = { step: this.#step, target: this.#target, point: picked, width: pixels.width };
    const history = this.#target >= 0 && await historySection(this.frame, place, {
      nameOf: (step) => stepName(this.frame, this.shaders, step) || 'clear',
      select: (step) => this.steps.select(step),
    });
    if (picked === this.#viewer.picked) {
      fill(this.#history, history);
    }
  }

  /** @param {import('../widgets/viewer.js').Point} point */
  #contentsAt(point) {
    if (!this.#values) {
      return describeColor(colorAt(this.#viewer.pixels, point));
    }
    const { pixels, target } = this.#values;
    return describePixel(pixels.data.subarray(16 * (point.y * target.width + point.x)), target);
  }

  /** @param {import('../widgets/viewer.js').Point | undefined} point */
  #describePixel(point) {
    fill(this.#readout, point ? [`${point.x}, ${point.y}`, this.#contentsAt(point)]
      : 'Click a pixel for its history');
  }
}

/** @param {import('../reader.js').Reader} reader @param {import('../frame.js').Frame} frame */
export async function drawsView(reader, frame) {
  return frame.steps.length > 0
    ? new DrawsView(reader, frame, await reader.shaders())
    : { element: notice('This frame has no draw or clear') };
}
