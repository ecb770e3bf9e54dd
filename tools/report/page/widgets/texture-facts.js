// What the inspector says of a texture's image, and of one texel.
import { callout, definitions, h, section, table } from '../dom.js';
import { count, float32, plural } from '../format.js';

const MAX_LISTED_USES = 60;

/** @param {TextureLevel} level @param {number} channel */
export const channelName = (level, channel) => (level.depth ? 'Depth' : 'RGBA'[channel]);

/** @param {TextureLevel} level @param {number} value */
export const describeValue = (level, value) => (level.values === 'float' ? float32(value) : String(value));

/** @param {TextureLevel} level */
export function describeFormat({ format, type }) {
  return type && type !== 'UNSIGNED_BYTE' ? `${format} ${type}` : format;
}

/**
 * It has its rows without a texel too, so that nothing jumps as the pointer comes and goes.
 * @param {import('../texels.js').Texels} texels
 * @param {import('./viewer.js').Point | undefined} texel
 */
export function texelSection(texels, texel) {
  const { level } = texels;
  /** @param {number} part @param {number} whole */
  const fraction = (part, whole) => float32(Math.fround(part / whole));
  const isBytes = level.values === 'byte';
  const rows = level.channels.map((channel) => [
    channelName(level, channel),
    texel && describeValue(level, texels.valueAt(texel, channel)),
    ...(isBytes ? [texel && fraction(texels.valueAt(texel, channel), 255)] : []),
  ]);
  const centre = texel && `${fraction(texel.x + 0.5, level.width)}, ${fraction(texel.y + 0.5, level.height)}`;
  return section(texel ? `Texel ${texel.x}, ${texel.y}` : 'Texel',
    definitions([['Centre', centre ?? '–']]),
    table(['Channel', 'Value', ...(isBytes ? ['Over 255'] : [])], rows));
}

/** @param {import('../texels.js').Texels} texels */
export function rangeSection({ level, ranges }) {
  const rows = [...ranges].map(([channel, { low, high }]) => [
    channelName(level, channel),
    ...[low, high].map((end) => (low <= high ? describeValue(level, end) : 'none')),
  ]);
  const notFinite = [...ranges.values()].reduce((sum, range) => sum + range.notFinite, 0);
  return section('Values',
    notFinite > 0 && callout('bad', `${plural(notFinite, 'value')} NaN or infinite`, 'They are magenta.'),
    table(['Channel', 'Lowest', 'Highest'], rows));
}

/** @param {SampledTexture} texture @param {TextureLevel | undefined} level */
export function imageSection(texture, level) {
  return section('Image',
    definitions([
      ['Target', texture.target],
      ['Format', level ? describeFormat(level) : 'none: it has no image'],
      ['Size', level && `${level.width} × ${level.height}`],
      ['Levels', count(texture.levels.length)],
    ]),
    level?.may_be_stale && callout('warn', 'Outside the base and last level', 'The draw cannot sample it. ' +
      'The report replays only what its frames need, so it may lack what earlier frames wrote here.'),
    texture.missing && callout('warn', 'Missing data', 'The trace lacks some of its texels.'));
}

/** @param {import('../reader.js').Reader} reader @param {number[]} calls */
export function useSection(reader, calls) {
  return section(`Sampled by ${plural(calls.length, 'draw')}`, h('p.links',
    calls.slice(0, MAX_LISTED_USES).map((call) => h('span.chip', reader.callLink(call, 'draws'))),
    calls.length > MAX_LISTED_USES && `and ${count(calls.length - MAX_LISTED_USES)} more`));
}
