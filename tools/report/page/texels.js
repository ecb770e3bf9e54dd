// One image of a texture: its exact values, and a picture of some of its channels.
import { loadPicture } from './patches.js';
import { loadWords } from './tables.js';

export const ALPHA = 3;

const NOT_FINITE = [255, 0, 255, 255];

export class Texels {
  /** @param {TextureLevel} level @param {number} slice */
  static async load(level, slice) {
    const content = level.contents[slice];
    return new Texels(level, level.values === 'byte'
      ? (await loadPicture(content)).data
      : await loadWords(content, level.values, level.channels.length));
  }

  /** @param {TextureLevel} level @param {import('./tables.js').Numbers} values */
  constructor(level, values) {
    const isBytes = level.values === 'byte';
    this.level = level;
    this.values = values;
    this.stride = isBytes ? 4 : level.channels.length;
    /** Where a texel has each of red, green, blue and alpha. */
    this.offsets = [0, 1, 2, 3].map((channel) => (isBytes ? channel : level.channels.indexOf(channel)));
    /** By channel: the range of its finite values, and how many are not finite. */
    this.ranges = new Map(level.channels.map((channel) => [channel, this.#measure(channel)]));
  }

  /** @param {number} channel */
  #measure(channel) {
    const range = { low: Infinity, high: -Infinity, notFinite: 0 };
    for (let at = this.offsets[channel]; at < this.values.length; at += this.stride) {
      const value = this.values[at];
      if (Number.isFinite(value)) {
        range.low = Math.min(range.low, value);
        range.high = Math.max(range.high, value);
      } else {
        range.notFinite++;
      }
    }
    return range;
  }

  /**
   * The lowest and the highest finite value of some channels.
   * @param {number[]} channels
   */
  spanOf(channels) {
    const ranges = channels.flatMap((channel) => this.ranges.get(channel) ?? []);
    const span = [Math.min(...ranges.map(({ low }) => low)), Math.max(...ranges.map(({ high }) => high))];
    return span[0] <= span[1] ? span : [0, 1];
  }

  /** @param {{ x: number, y: number }} texel @param {number} channel */
  valueAt({ x, y }, channel) {
    return this.values[(y * this.level.width + x) * this.stride + this.offsets[channel]];
  }

  /**
   * A channel on its own is grey. With colours, alpha is opacity. What is not finite is magenta.
   * @param {number[]} channels
   * @param {number[]} span The values for black and for white.
   * @param {boolean} isFlipped
   * @returns {Pixels}
   */
  toPixels(channels, [black, white], isFlipped) {
    const { width, height } = this.level;
    const { values, stride } = this;
    const colors = channels.length > 1 ? channels.filter((each) => each !== ALPHA) : channels;
    const sources = [0, 1, 2].map((channel) => (colors.length === 1 ? colors[0] : channel))
      .map((channel) => (colors.includes(channel) ? this.offsets[channel] : -1));
    const alpha = colors.length < channels.length ? this.offsets[ALPHA] : -1;
    const [scale, alphaScale] = [255 / (white - black || 1), this.level.values === 'byte' ? 1 : 255];
    const data = new Uint8ClampedArray(4 * width * height);
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0, from = (isFlipped ? height - 1 - y : y) * width * stride; x < width; x++) {
        let isFinite = true;
        for (let channel = 0; channel < 3; channel++) {
          const value = sources[channel] < 0 ? black : values[from + sources[channel]];
          isFinite &&= Number.isFinite(value);
          data[at + channel] = (value - black) * scale;
        }
        data[at + 3] = alpha < 0 ? 255 : values[from + alpha] * alphaScale;
        if (!isFinite) {
          data.set(NOT_FINITE, at);
        }
        from += stride;
        at += 4;
      }
    }
    return { width, height, data: new Uint8Array(data.buffer) };
  }
}
