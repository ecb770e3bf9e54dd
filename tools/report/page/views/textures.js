// The textures that a frame samples, at full size and with their exact values.
import { button, choice, fill, h, latestOnly, menu, notice, set, stepper, toggle } from '../dom.js';
import { shellWord } from '../format.js';
import { FACES } from '../names.js';
import { thumbnail } from '../patches.js';
import { hasContent } from '../tables.js';
import { ALPHA, Texels } from '../texels.js';
import { List } from '../widgets/list.js';
import {
  channelName, describeFormat, describeValue, imageSection, rangeSection, texelSection, useSection,
} from '../widgets/texture-facts.js';
import { colorAt, Viewer, viewerControls } from '../widgets/viewer.js';

/** It outlasts a view, since an engine uploads all its pictures the same way up. */
let isFlipped = false;

/** @param {SampledTexture} texture */
function baseOf({ levels, base_level: base }) {
  return levels.find(({ level }) => level === base) ?? levels.at(-1);
}

/**
 * The ways to look at an image: all its channels, its colours, and each alone.
 * @param {TextureLevel} level
 */
function channelSets({ channels, values }) {
  const colors = channels.filter((channel) => channel !== ALPHA);
  const hasOpacity = colors.length > 0 && channels.includes(ALPHA) && ['byte', 'float'].includes(values);
  const together = [...(hasOpacity ? [channels] : []), ...(colors.length > 1 ? [colors] : [])];
  return [...together, ...channels.map((each) => [each])];
}

/** @param {SampledTexture[]} textures @param {number} index */
function textureRow(textures, index) {
  const texture = textures[index];
  const version = textures.slice(0, index).filter(({ id }) => id === texture.id).length;
  const base = baseOf(texture);
  return h('div.target.sampled', thumbnail(texture.preview),
    h('div', h('b', texture.sampler.replace(/\[0\]$/, '')),
      h('small', `texture#${texture.id}`, version > 0 && `, version ${version + 1}`),
      h('small', base ? `${base.width} × ${base.height} ${describeFormat(base)}` : 'no image')));
}

class TexturesView {
  #index = 0;
  #level = 0;
  #slice = 0;
  /** @type {Texels | undefined} */
  #texels;
  /** @type {number[]} */
  #channels = [];
  /** @type {number[] | undefined} The values for black and white, once the reader has set them. */
  #span;
  #title = h('div.title');
  #images = h('div.links');
  #channelChoice = h('span');
  #limits = h('footer.bar.limit');
  #readout = h('span.readout');
  #texel = h('div');
  #facts = h('div');
  #ends = ['Black', 'White'].map((label) =>
    set(document.createElement('input'), { type: 'number', step: 'any', 'aria-label': `${label} point` }));
  #viewer = new Viewer('The texture', { pointed: (point) => this.#describeTexel(point) });

  /** @param {import('../reader.js').Reader} reader @param {import('../frame.js').Frame} frame */
  constructor(reader, frame) {
    this.reader = reader;
    this.frame = frame;
    const { textures } = frame;
    /** @type {List<number>} */
    const list = new List({
      label: 'Textures',
      rowHeight: 64,
      render: (index) => textureRow(textures, index),
      selected: (index) => this.#showTexture(index),
      opened: () => reader.go({ view: 'draws' }),
    });
    const controls = viewerControls(this.#viewer);
    const flip = toggle('Flip', (isOn) => {
      isFlipped = isOn;
      this.#viewer.mark(undefined);
      this.#paint();
    }, isFlipped);
    const fitSpan = () => this.#setSpan(this.#texels?.spanOf(this.#scaledChannels));
    this.#ends.forEach((input) => input.addEventListener('change', () =>
      this.#setSpan(this.#ends.map(({ valueAsNumber }) => valueAsNumber || 0))));
    this.#viewer.followGestures();
    this.element = h('div.panes.three.textures',
      h('aside.pane', list.element),
      h('div.pane',
        h('header.bar', this.#title, this.#channelChoice, flip,
          button('button.toggle', () => this.#viewer.showActualSize(), '1:1'), controls.element),
        h('div.bar.targets', this.#images, h('span.title'), h('label.field', 'Range', this.#ends),
          button('button.toggle', fitSpan, 'Auto')),
        this.#viewer.element,
        this.#limits,
        h('footer.bar', this.#readout)),
      set(h('aside.pane.scrolls.inspector', this.#texel, this.#facts), { tabindex: 0 }));
    this.keys = {
      ...list.keys,
      ...controls.keys,
      c: () => this.#showNextChannels(),
      f: () => flip.click(),
      r: fitSpan,
    };
    this.update = latestOnly(this.element, () => this.#load());
    list.setItems([...textures.keys()], frame.textureAt(reader.place));
  }

  get #texture() {
    return this.frame.textures[this.#index];
  }

  /** Opacity keeps its own scale. */
  get #scaledChannels() {
    return this.#channels.length > 1 ? this.#channels.filter((each) => each !== ALPHA) : this.#channels;
  }

  /** @param {number} index */
  #showTexture(index) {
    const texture = this.frame.textures[index];
    const calls = this.frame.callsSampling(index);
    const levels = [...texture.levels].reverse();
    const base = baseOf(texture);
    const held = levels.find((each) => each.level >= (base?.level ?? 0) && hasContent(each.contents[0]));
    const { call } = this.reader.place;
    this.reader.note({ texture: texture.id, call: calls.find((each) => each === call) ?? calls[0] });
    [this.#index, this.#level, this.#slice] = [index, (held ?? base)?.level ?? 0, 0];
    [this.#channels, this.#span] = [[], undefined];
    fill(this.#title, h('b', `texture#${texture.id}`));
    this.#viewer.mark(undefined);
    this.#viewer.zoom(0);
    this.#showChoosers();
    this.update();
  }

  #showChoosers() {
    const levels = [...this.#texture.levels].reverse();
    const shown = levels.find(({ level }) => level === this.#level);
    /** @param {number} slice */
    const showSlice = (slice) => {
      this.#slice = slice;
      this.update();
    };
    const names = levels.map(({ level, width, height }) => `Level ${level}: ${width} × ${height}`);
    const slices = shown?.slices ?? 0;
    this.#slice = Math.max(Math.min(this.#slice, slices - 1), 0);
    fill(this.#images,
      shown && menu('Level', names, levels.indexOf(shown), (index) => {
        this.#level = levels[index].level;
        this.#showChoosers();
        this.#images.querySelector('select')?.focus();
        this.update();
      }),
      this.#texture.target === 'TEXTURE_CUBE_MAP'
        ? choice(FACES, this.#slice, showSlice).element
        : slices > 1 && stepper('Layer', this.#slice, slices, showSlice));
  }

  async #load() {
    const level = this.#texture.levels.find((each) => each.level === this.#level);
    const isHeld = level && hasContent(level.contents[this.#slice]);
    const texels = isHeld ? await Texels.load(level, this.#slice) : undefined;
    const sets = level ? channelSets(level) : [];
    const isClear = texels?.ranges.get(ALPHA)?.high === 0;
    const kept = sets.findIndex((each) => each.join() === this.#channels.join());
    const chosen = kept < 0 ? Number(isClear && sets.length > 1 && sets[0].includes(ALPHA)) : kept;
    [this.#texels, this.#channels] = [texels, sets[chosen] ?? []];
    const names = sets.map((each) => each.map((channel) => level && channelName(level, channel)).join(''));
    fill(this.#channelChoice, sets.length > 1 && choice(names, chosen, (index) => {
      this.#channels = sets[index];
      this.#paint();
    }).element);
    this.#showLimits(level);
    fill(this.#facts, texels && rangeSection(texels), imageSection(this.#texture, level),
      useSection(this.reader, this.frame.callsSampling(this.#index)));
    this.#paint();
  }

  #showNextChannels() {
    const next = this.#channelChoice.querySelector('[aria-pressed=true] + button');
    /** @type {HTMLElement | null} */ (next ?? this.#channelChoice.querySelector('button'))?.click();
  }

  /** @param {number[] | undefined} span */
  #setSpan(span) {
    this.#span = span;
    this.#paint();
  }

  /** Depths and integers have no range that suits them all, so theirs fits their values. */
  #paint() {
    const texels = this.#texels;
    if (!texels) {
      this.#viewer.show(undefined);
      return;
    }
    const { values, depth } = texels.level;
    const usual = depth ? undefined : { byte: [0, 255], float: [0, 1] }[values];
    const span = this.#span ?? usual ?? texels.spanOf(this.#scaledChannels);
    this.#ends.forEach((input, end) => {
      input.value = describeValue(texels.level, span[end]);
    });
    this.#viewer.show(texels.toPixels(this.#channels, span, isFlipped), 'both');
  }

  /**
   * Says so when the report lacks the chosen image, or the base level's.
   * @param {TextureLevel | undefined} shown
   */
  #showLimits(shown) {
    const { reader } = this;
    /** @param {TextureLevel} level */
    const contentOf = (level) => level.contents[level === shown ? this.#slice : 0];
    const lacking = [shown, baseOf(this.#texture)].find((level) => level && !hasContent(contentOf(level)));
    const state = `glreel state ${shellWord(reader.report.name)} --call ${reader.place.call} --bound`;
    this.#limits.hidden = !lacking;
    if (lacking && contentOf(lacking) === 0) {
      fill(this.#limits, h('p', `The back end cannot read level ${lacking.level} of this texture back.`));
    } else if (lacking) {
      fill(this.#limits, h('p', `To stay small, the report leaves out this image of level ${lacking.level}. `,
        'This writes it as PNG: ', h('code', `${state} --png textures`), h('br'), reader.adviseAlone()));
    }
  }

  /** @param {import('../widgets/viewer.js').Point | undefined} point */
  #describeTexel(point) {
    const texels = this.#texels;
    const texel = texels && point && colorAt(this.#viewer.pixels, point) &&
      { x: point.x, y: isFlipped ? texels.level.height - 1 - point.y : point.y };
    const values = texel &&
      texels.level.channels.map((channel) => describeValue(texels.level, texels.valueAt(texel, channel)));
    fill(this.#readout, values
      ? [`${texel.x}, ${texel.y}`, h('span.color', values.join(' '))]
      : texels && 'Point at a texel for its value, and click to keep it');
    fill(this.#texel, texels && texelSection(texels, texel));
  }
}

/** @param {import('../reader.js').Reader} reader @param {import('../frame.js').Frame} frame */
export function texturesView(reader, frame) {
  return frame.textures.length > 0
    ? new TexturesView(reader, frame)
    : { element: notice('No draw of this frame samples a texture') };
}
