// A detailed frame, and the pictures and states of its steps.
import { readJson, readText } from './blocks.js';
import { completeArrays } from './long-arrays.js';
import { applyPatch, colorIn, loadPatch } from './patches.js';

const CHANNELS = 4;
/** The targets whose pixels are kept between steps: a picture, and its values. */
const PAINTED_TARGETS = 2;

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
  /** @type {{ target: number, applied: number, pixels?: Pixels }[]} The latest first. */
  #painted = [];
  /** @type {Promise<unknown>} */
  #painting = Promise.resolve();
  /** @type {Record<string, Promise<string[]> | undefined>} The blocks that have a line for each step. */
  #lines = {};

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
    this.textures = block.textures;
    this.textureUses = block.texture_uses;
    this.heatMaps = measures.heat_maps;
    this.analysis = measures.analysis;
    measures.analysis.measured_draws.forEach((draw) => addTo(this.#draws, draw.call, draw));
    for (const finding of measures.analysis.findings) {
      new Set(finding.calls).forEach((call) => addTo(this.#findings, call, finding));
    }
    block.steps.forEach(({ shots }, step) => shots.forEach(({ target, base, picture }) => {
      if (base) {
        addTo(this.#patches, target, { step: step - 0.5, picture: base });
      }
      if (picture) {
        addTo(this.#patches, target, { step, picture });
      }
    }));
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

  /**
   * The indices of a step's targets, the one to show first.
   * @param {number} step
   */
  targetsOf(step) {
    return (this.steps[step]?.shots ?? []).map(({ target }) => target)
      .filter((each) => !this.targets[each].values);
  }

  /**
   * The index of the target that has the values of one of a step's integer targets.
   * @param {number} step
   * @param {number} target
   */
  valuesOf(step, target) {
    const { shots } = this.steps[step];
    const next = shots[shots.findIndex((shot) => shot.target === target) + 1]?.target;
    return this.targets[next]?.values ? next : undefined;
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

  /** @param {string} kind @param {number} step */
  async #lineOf(kind, step) {
    this.#lines[kind] ??= readText(`${kind}-${this.outline.frame}`).then((text) => text.split('\n'));
    const line = (await this.#lines[kind])[step];
    return line ? JSON.parse(line) : undefined;
  }

  /** @param {number} step @returns {Promise<State | undefined>} */
  async stateOf(step) {
    const state = await this.#lineOf('states', step);
    return state && completeArrays(state);
  }

  /** @param {number} step @returns {Promise<StepGeometry>} */
  geometryOf(step) {
    return this.#lineOf('geometry', step);
  }

  /** @param {number} texture An index. */
  callsSampling(texture) {
    return [...new Set(this.textureUses.filter(([, index]) => index === texture).map(([call]) => call))];
  }

  /**
   * The index of the texture that a place means: as its call samples it, where that is known.
   * @param {Place} place
   */
  textureAt({ call, texture: id }) {
    const uses = this.textureUses.filter(([, index]) => id === undefined || this.textures[index].id === id);
    return (uses.find((use) => use[0] === call) ?? uses[0])?.[1] ?? 0;
  }

  /**
   * The steps that paint a target after one picture, up to another.
   * @param {number} target
   * @param {number} earlier
   * @param {number} step
   */
  #stepsBetween(target, earlier, step) {
    const first = Math.floor(earlier) + 1;
    return this.steps.slice(first, Math.floor(step) + 1)
      .flatMap(({ shots }, at) => (shots.some((shot) => shot.target === target) ? [first + at] : []));
  }

  /**
   * A target as it was at the last picture up to a step, which is `step` in the result. The next call for
   * that target reuses the pixels.
   * @param {number} step
   * @param {number} target
   */
  pictureOf(step, target) {
    const picture = this.#painting.then(() => this.#paint(step, target));
    this.#painting = picture.catch(() => {});
    return picture;
  }

  /** @param {number} step @param {number} target */
  async #paint(step, target) {
    const patches = (this.#patches.get(target) ?? []).filter((each) => each.step <= step);
    const painted = this.#painted.find((each) => each.target === target && each.applied <= patches.length) ??
      { target, applied: 0 };
    const others = this.#painted.filter((each) => each.target !== target);
    this.#painted = [painted, ...others].slice(0, PAINTED_TARGETS);
    for (const { picture } of patches.slice(painted.applied)) {
      painted.pixels = applyPatch(await loadPatch(picture), painted.pixels);
      painted.applied++;
    }
    const last = patches.at(-1);
    if (!last || !painted.pixels) {
      return undefined;
    }
    const covers = this.#stepsBetween(target, patches.at(-2)?.step ?? -1, last.step).length;
    const changes = await loadPatch(last.picture);
    return { pixels: painted.pixels, step: last.step, changes, covers, isFirst: patches.length === 1 };
  }

  /**
   * Each time that a pixel of a target has new bytes, which are 4 of a colour or 16 of values, with the steps
   * since the picture before.
   * @param {number} target
   * @param {number} pixel
   */
  async historyOf(target, pixel) {
    const span = this.targets[target].values ? CHANNELS : 1;
    const bytes = new Uint8Array(4 * span);
    const history = [];
    const patches = this.#patches.get(target) ?? [];
    for (const [at, { step, picture }] of patches.entries()) {
      const patch = await loadPatch(picture);
      const parts = Array.from({ length: span }, (_, part) => colorIn(patch, span * pixel + part));
      parts.forEach((part, index) => part && bytes.set(part, 4 * index));
      const steps = this.#stepsBetween(target, patches[at - 1]?.step ?? -1, step);
      if (parts.some(Boolean) && steps.length > 0) {
        history.push({ steps, bytes: bytes.slice() });
      }
    }
    return history;
  }
}
