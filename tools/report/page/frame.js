// A detailed frame, and the pictures and states of its steps.
import { readJson, readText } from './blocks.js';
import { applyPatch, colorIn, loadPatch } from './patches.js';

/**
 * @template T
 * @param {Map<number, T[]>} groups
 * @param {number} key
 * @param {T} item
 */
function addTo(groups, key, item) {
  const group = groups.get(key) ?? [];
  group.push(item);
  groups.set(key, group);
}

export class Frame {
  /** @type {Map<number, MeasuredDraw[]>} By call; a multi-draw call has several. */
  #draws = new Map();
  /** @type {Map<number, Finding[]>} */
  #findings = new Map();
  /** @type {Map<number, { step: number, picture: number }[]>} By target. A base is half a step early. */
  #patches = new Map();
  /** @type {{ target: number, applied: number, pixels?: Pixels }} */
  #painted = { target: -1, applied: 0 };
  /** @type {Promise<unknown>} */
  #painting = Promise.resolve();
  /** @type {Promise<string[]> | undefined} */
  #states;

  /** @param {StripFrame} outline */
  static async load(outline) {
    const [block, measures] = await Promise.all(
      ['frame', 'measures'].map((kind) => readJson(`${kind}-${outline.frame}`)));
    return new Frame(outline, block, measures);
  }

  /** @param {StripFrame} outline @param {FrameBlock} block @param {MeasuresBlock} measures */
  constructor(outline, block, measures) {
    this.outline = outline;
    this.calls = block.calls;
    this.steps = block.steps;
    this.targets = block.targets;
    this.heatMaps = measures.heat_maps;
    this.analysis = measures.analysis;
    measures.analysis.measured_draws.forEach((draw) => addTo(this.#draws, draw.call, draw));
    for (const finding of measures.analysis.findings) {
      new Set(finding.calls).forEach((call) => addTo(this.#findings, call, finding));
    }
    block.steps.forEach(({ target, base, picture }, step) => {
      if (base) {
        addTo(this.#patches, target, { step: step - 0.5, picture: base });
      }
      if (picture) {
        addTo(this.#patches, target, { step, picture });
      }
    });
  }

  /** @param {number} number @returns {Call | undefined} */
  call(number) {
    return this.calls[number - this.outline.first_call];
  }

  /**
   * The step that a call leads to, or else the last.
   * @param {number} call
   */
  stepAt(call) {
    const index = this.steps.findIndex((step) => step.call >= call);
    return index < 0 ? this.steps.length - 1 : index;
  }

  /**
   * The step that is this call, unless the report left it out.
   * @param {number} call
   */
  stepOf(call) {
    return this.steps.find((step) => step.call === call);
  }

  /** @param {number} call */
  findingsOf(call) {
    return this.#findings.get(call) ?? [];
  }

  /**
   * A call's figures, summed over its parts.
   * @param {number} call
   */
  figuresOf(call) {
    const parts = this.#draws.get(call)?.map((draw) => draw.figures);
    return parts?.reduce((sum, part) => Object.fromEntries(Object.entries(sum).map(([key, value]) => {
      const added = part[key];
      return [key, value === null || added === null ? null : value + added];
    })));
  }

  /** @param {number} step @returns {Promise<State | undefined>} */
  async stateOf(step) {
    this.#states ??= readText(`states-${this.outline.frame}`).then((text) => text.split('\n'));
    const line = (await this.#states)[step];
    return line ? JSON.parse(line) : undefined;
  }

  /**
   * A step's target as it was at the last picture up to that step, which is `step` in the result. The next
   * call reuses the pixels.
   * @param {number} step
   */
  pictureOf(step) {
    const picture = this.#painting.then(() => this.#paint(step));
    this.#painting = picture.catch(() => {});
    return picture;
  }

  /** @param {number} step */
  async #paint(step) {
    const { target } = this.steps[step];
    const patches = (this.#patches.get(target) ?? []).filter((each) => each.step <= step);
    if (this.#painted.target !== target || this.#painted.applied > patches.length) {
      this.#painted = { target, applied: 0 };
    }
    const painted = this.#painted;
    for (const { picture } of patches.slice(painted.applied)) {
      painted.pixels = applyPatch(await loadPatch(picture), painted.pixels);
      painted.applied++;
    }
    const last = patches.at(-1);
    if (!last || !painted.pixels) {
      return undefined;
    }
    const since = Math.floor(patches.at(-2)?.step ?? -1) + 1;
    const covers = this.steps.slice(since, last.step + 1).filter((each) => each.target === target).length;
    const changes = await loadPatch(last.picture);
    return { pixels: painted.pixels, step: last.step, changes, covers, isFirst: patches.length === 1 };
  }

  /**
   * The steps after which a pixel of a target has a new colour.
   * @param {number} target
   * @param {number} pixel
   */
  async historyOf(target, pixel) {
    const history = [];
    for (const { step, picture } of this.#patches.get(target) ?? []) {
      const color = colorIn(await loadPatch(picture), pixel);
      if (color && Number.isInteger(step)) {
        history.push({ step, color });
      }
    }
    return history;
  }
}
