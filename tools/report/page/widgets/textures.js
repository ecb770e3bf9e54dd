// The textures that a draw samples.
import { badge, button, h, set } from '../dom.js';
import { thumbnail } from '../patches.js';
import { isSampler } from './uniforms.js';

/** @type {[RegExp, UnitBinding][]} By the type of sampler. */
const BINDINGS = [[/CUBE/, 'texture_cube'], [/3D/, 'texture_3d'], [/ARRAY/, 'texture_2d_array']];

/** @param {SamplingState} sampling @param {boolean} isVolume */
function describeSampling(sampling, isVolume) {
  const compares = sampling.compare_mode === 'COMPARE_REF_TO_TEXTURE';
  const parts = [sampling.min_filter, sampling.mag_filter, sampling.wrap_s, sampling.wrap_t,
    isVolume && sampling.wrap_r, compares && `compares ${sampling.compare_func}`];
  return [...new Set(parts)].filter(Boolean).join(', ');
}

/** @param {ImageState} image */
function describeImage({ width, height, depth, format, type, level }) {
  const sides = [width, height, depth].filter((side) => side !== undefined).join(' × ');
  const isSized = /\d/.test(format);
  return [sides, format, !isSized && type, level > 0 && `from level ${level}`].filter(Boolean).join(' ');
}

/** @param {ImageState} image */
function previewsOf({ picture, layers, format }) {
  // An integer in the place of alpha is no opacity.
  const channels = /\dU?I$/.test(format) ? 'color' : 'both';
  if (!layers) {
    return picture === undefined ? [] : [thumbnail(picture, channels)];
  }
  return layers.filter((each) => each.picture !== undefined)
    .map((each) => Object.assign(thumbnail(each.picture ?? 0, channels), { title: `Layer ${each.layer}` }));
}

/**
 * @param {State} state
 * @param {{ name: string, type: string, unit: number }} uniform
 * @param {(id: number) => void} open
 */
function textureCard(state, { name, type, unit }, open) {
  const bound = state.texture_units.find((each) => each.unit === unit);
  const id = bound?.[BINDINGS.find(([pattern]) => pattern.test(type))?.[1] ?? 'texture_2d'];
  const texture = state.textures.find((each) => each.id === id);
  const sampler = state.samplers?.find((each) => each.id === bound?.sampler);
  const images = texture?.images ?? [];
  const base = images.find((image) => (image.layers?.[0] ?? image).picture !== undefined) ?? images[0];
  const objects = [texture ? `texture#${texture.id}` : 'no texture', sampler && `sampler#${sampler.id}`];
  return h('div.texture',
    texture
      ? set(button('button.faces', () => open(texture.id), images.flatMap(previewsOf)),
        { 'aria-label': `Open texture#${texture.id}` })
      : h('div.faces'),
    h('div', texture ? button('button.link', () => open(texture.id), name) : h('b', name),
      h('small', [`unit ${unit}`, ...objects].filter(Boolean).join(', ')),
      base && h('small', describeImage(base)),
      texture && h('small', describeSampling(sampler ?? texture, texture.target === 'TEXTURE_3D')),
      !state.sampled_units.includes(unit) && badge('incomplete: samples black', 'bad'),
      texture?.missing && badge('not in the trace', 'warn')));
}

/** @param {State} state @param {(id: number) => void} open */
export function textureCards(state, open) {
  const samplers = (state.programs[0]?.uniforms ?? []).filter(isSampler);
  return samplers.flatMap(({ name, type, size, value }) => (value ?? []).map((unit, element) => {
    const label = size > 1 ? `${name.replace(/\[0\]$/, '')}[${element}]` : name;
    return textureCard(state, { name: label, type, unit: Number(unit) }, open);
  }));
}
