// The state of a step, with what differs from the step before it marked.
import { badge, h, section } from '../dom.js';
import { plural, size } from '../format.js';
import { thumbnail } from '../patches.js';

const MAX_UNIFORM_ELEMENTS = 16;
const MAX_SAMPLERS = 32;

/** @typedef {{ label: string, value: string, columns?: number }} Row With columns, spaces part its cells. */

/** @param {unknown} value @returns {string} */
function text(value) {
  if (Array.isArray(value)) {
    return value.map(text).join(' ');
  }
  const isFraction = typeof value === 'number' && !Number.isInteger(value);
  return String(isFraction ? Number(value.toPrecision(5)) : value);
}

/** @param {Record<string, unknown>} parameters @returns {Row[]} */
function fixedFunctionRows(parameters) {
  /** @param {...string} names */
  const values = (...names) => names.map((name) => text(parameters[name])).join(', ');
  /** @param {string} capability @param {string} description */
  const when = (capability, description) => (parameters[capability] ? description : 'off');
  const colorBlend = values('BLEND_SRC_RGB', 'BLEND_DST_RGB', 'BLEND_EQUATION');
  const alphaBlend = values('BLEND_SRC_ALPHA', 'BLEND_DST_ALPHA', 'BLEND_EQUATION_ALPHA');
  const depthUse = parameters.DEPTH_WRITEMASK ? 'writes' : 'read only';
  const mask = /** @type {boolean[]} */ (parameters.COLOR_WRITEMASK);
  return Object.entries({
    Viewport: values('VIEWPORT'),
    Scissor: when('SCISSOR_TEST', values('SCISSOR_BOX')),
    Cull: when('CULL_FACE', `${values('CULL_FACE_MODE')}, front is ${values('FRONT_FACE')}`),
    Depth: when('DEPTH_TEST', `${values('DEPTH_FUNC')}, ${depthUse}`),
    Offset: when('POLYGON_OFFSET_FILL', values('POLYGON_OFFSET_FACTOR', 'POLYGON_OFFSET_UNITS')),
    Stencil: when('STENCIL_TEST', values('STENCIL_FUNC', 'STENCIL_REF', 'STENCIL_FAIL',
      'STENCIL_PASS_DEPTH_FAIL', 'STENCIL_PASS_DEPTH_PASS')),
    Blend: when('BLEND', colorBlend === alphaBlend ? colorBlend : `${colorBlend}; alpha ${alphaBlend}`),
    Writes: [...'RGBA'].filter((_, index) => mask[index]).join('') || 'no colour',
  }).map(([label, value]) => ({ label, value }));
}

/** @param {State} state @returns {Row[]} */
function clearRows({ parameters }) {
  return [['Colour', 'COLOR_CLEAR_VALUE'], ['Depth', 'DEPTH_CLEAR_VALUE'], ['Stencil', 'STENCIL_CLEAR_VALUE']]
    .map(([label, name]) => ({ label, value: text(parameters[name]) }));
}

/** @param {State} state @returns {Row[]} */
function attachmentRows({ framebuffers, framebuffer_status: status }) {
  const rows = (framebuffers[0]?.attachments ?? []).map(({ point, texture, renderbuffer }) => ({
    label: point.replace(/_ATTACHMENT|_WEBGL/g, ''),
    value: texture ? `texture#${texture}` : `renderbuffer#${renderbuffer}`,
  }));
  return status === 'FRAMEBUFFER_COMPLETE' ? rows : [{ label: 'Status', value: status }, ...rows];
}

/** @param {State} state @returns {Row[]} */
function vertexRows({ programs, vertex_arrays: [array], buffers, attribute_values: constants }) {
  /** @param {number | null} id */
  function buffer(id) {
    const found = buffers.find((each) => each.id === id);
    return found ? `buffer#${id} (${size(found.bytes)})` : 'no buffer';
  }
  const rows = (programs[0]?.attributes ?? []).map(({ name, location }) => {
    const source = array.attributes.find((each) => each.index === location && each.enabled);
    const parts = source
      ? [`${source.size} × ${source.type}`, source.normalized && 'normalized', buffer(source.buffer),
        `stride ${source.stride}`, `offset ${source.offset}`, source.divisor && `divisor ${source.divisor}`]
      : [`constant ${text(constants[location])}`];
    return { label: name, value: parts.filter(Boolean).join(', ') };
  });
  return array.element_buffer ? [...rows, { label: '(indices)', value: buffer(array.element_buffer) }] : rows;
}

/** @param {UniformState} uniform */
const isSampler = (uniform) => uniform.type.startsWith('SAMPLER');

/**
 * Matrices are shown as they are written in mathematics.
 * @param {UniformState} uniform
 * @returns {Row[]}
 */
function uniformRows({ name, type, size: length, value }) {
  const components = value.length / length;
  const columns = type.includes('MAT') ? Math.sqrt(components) : undefined;
  const rows = Array.from({ length: Math.min(length, MAX_UNIFORM_ELEMENTS) }, (_, element) => {
    const own = value.slice(element * components, (element + 1) * components);
    const ordered = columns
      ? own.map((_, at) => own[(at % columns) * columns + Math.floor(at / columns)])
      : own;
    return { label: length > 1 ? `${name}[${element}]` : name, value: text(ordered), columns };
  });
  const rest = length - rows.length;
  return rest > 0 ? [...rows, { label: `${name}[…]`, value: `and ${plural(rest, 'more element')}` }] : rows;
}

/** @param {State} state */
function allUniformRows({ programs }) {
  return (programs[0]?.uniforms ?? []).filter((uniform) => !isSampler(uniform)).flatMap(uniformRows);
}

/** @param {State} state @returns {Row[]} */
function parameterRows({ parameters }) {
  return Object.entries(parameters).map(([label, value]) => ({ label, value: text(value) }));
}

/** @param {Row[]} rows @param {Row[]} earlier */
function rowList(rows, earlier) {
  const before = new Map(earlier.map(({ label, value }) => [label, value]));
  return h('dl.rows-of-state', rows.map(({ label, value, columns }) => {
    const was = before.get(label) ?? value;
    const cell = columns
      ? h(`dd.matrix.of-${columns}`, value.split(' ').map((each) => h('span', each)))
      : h('dd', value);
    const row = h(was === value ? 'div' : 'div.changed', h('dt', label), cell);
    row.classList.toggle('off', value === 'off');
    row.title = was === value ? '' : `Was ${was}`;
    return row;
  }));
}

/** @param {string} name @param {number} unit @param {TextureState | undefined} texture */
function textureCard(name, unit, texture) {
  const faces = texture?.images.filter((image) => image.level === 0) ?? [];
  const [image] = faces;
  const sampling = texture && [texture.min_filter, texture.mag_filter, texture.wrap_s, texture.wrap_t];
  return h('div.texture',
    h('div.faces', faces.map((face) => thumbnail(face.picture ?? 0, 'both'))),
    h('div', h('b', name), h('small', `unit ${unit}, ${texture ? `texture#${texture.id}` : 'no texture'}`),
      image && h('small', `${image.width} × ${image.height} ${image.format} ${image.type}`),
      sampling && h('small', [...new Set(sampling)].join(', ')),
      !texture?.complete && badge('incomplete: samples black', 'bad'),
      texture?.missing && badge('not in the trace', 'warn')));
}

/** @param {State} state */
function textureCards({ programs, texture_units: units, textures }) {
  const samplers = (programs[0]?.uniforms ?? []).filter(isSampler);
  return samplers.flatMap(({ name, type, value }) => value.slice(0, MAX_SAMPLERS).map((unit, element) => {
    const bound = units.find((each) => each.unit === unit);
    const id = type === 'SAMPLER_2D' ? bound?.texture_2d : bound?.texture_cube;
    const label = value.length > 1 ? `${name}[${element}]` : name;
    return textureCard(label, Number(unit), textures.find((each) => each.id === id));
  }));
}

/** @param {State} state @param {State | undefined} previous @param {boolean} isDraw */
export function stateSections(state, previous, isDraw) {
  if (!state.parameters) {
    return [section('State', h('p.hint', 'The context is lost.'))];
  }
  const earlier = previous?.parameters ? previous : state;
  const ofSameProgram = earlier.programs[0]?.id === state.programs[0]?.id ? earlier : state;
  /** @param {string} title @param {(state: State) => Row[]} rowsOf */
  function part(title, rowsOf, comparedWith = earlier) {
    const rows = rowsOf(state);
    return rows.length > 0 && section(title, rowList(rows, rowsOf(comparedWith)));
  }
  const cards = isDraw ? textureCards(state) : [];
  return [
    !isDraw && part('Clears to', clearRows),
    cards.length > 0 && section('Textures', cards),
    part('Fixed function', ({ parameters }) => fixedFunctionRows(parameters)),
    isDraw && part('Uniforms', allUniformRows, ofSameProgram),
    isDraw && part('Vertex input', vertexRows, ofSameProgram),
    part('Attachments', attachmentRows),
    h('details', h('summary', 'All parameters'), rowList(parameterRows(state), parameterRows(earlier))),
  ];
}
