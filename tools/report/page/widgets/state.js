// The state of a step, with what differs from the step before it marked.
import { h, section } from '../dom.js';
import { count } from '../format.js';
import { rowList, text } from './rows.js';
import { textureCards } from './textures.js';
import { blockSections, plainUniformRows } from './uniforms.js';

/** @typedef {import('./rows.js').Row} Row */

/** @param {Record<string, unknown>} parameters @param {string[]} names */
const valuesOf = (parameters, names) => names.map((name) => text(parameters[name])).join(', ');

/** @param {Record<string, unknown>} parameters */
function blending(parameters) {
  const color = valuesOf(parameters, ['BLEND_SRC_RGB', 'BLEND_DST_RGB', 'BLEND_EQUATION']);
  const alpha = valuesOf(parameters, ['BLEND_SRC_ALPHA', 'BLEND_DST_ALPHA', 'BLEND_EQUATION_ALPHA']);
  const mask = /** @type {boolean[]} */ (parameters.COLOR_WRITEMASK);
  const factors = color === alpha ? color : `${color}; alpha ${alpha}`;
  return {
    Blend: parameters.BLEND ? factors : 'off',
    Writes: [...'RGBA'].filter((_, index) => mask[index]).join('') || 'no colour',
  };
}

/** @param {State} state @param {string} binding */
function framebufferAt({ framebuffers, parameters }, binding) {
  return framebuffers.find(({ id }) => id === parameters[binding]);
}

/** @param {State} state */
function drawFramebuffer(state) {
  return framebufferAt(state, 'DRAW_FRAMEBUFFER_BINDING') ?? framebufferAt(state, 'FRAMEBUFFER_BINDING');
}

/**
 * With OES_draw_buffers_indexed, each buffer that is drawn to has its own.
 * @param {State} state
 * @returns {[string, string][]}
 */
function blendEntries(state) {
  const own = state.draw_buffer_parameters;
  const points = drawFramebuffer(state)?.attachments.filter(({ drawn }) => drawn).map(({ point }) => point);
  if (!own || !points) {
    return Object.entries(blending(own?.[0] ?? state.parameters));
  }
  return points.map((point) => Number(/\d+/.exec(point))).flatMap((index) =>
    Object.entries(blending(own[index])).map(([label, value]) =>
      /** @type {[string, string]} */ ([`${label} ${index}`, value])));
}

/** @param {State} state @returns {Row[]} */
function fixedFunctionRows(state) {
  const { parameters } = state;
  /** @param {...string} names */
  const values = (...names) => valuesOf(parameters, names);
  /** @param {string} capability @param {string} description */
  const when = (capability, description) => (parameters[capability] ? description : 'off');
  const depthUse = parameters.DEPTH_WRITEMASK ? 'writes' : 'read only';
  const entries = Object.entries({
    ...(parameters.RASTERIZER_DISCARD === true && { Rasteriser: 'discards everything' }),
    Viewport: values('VIEWPORT'),
    Scissor: when('SCISSOR_TEST', values('SCISSOR_BOX')),
    Cull: when('CULL_FACE', `${values('CULL_FACE_MODE')}, front is ${values('FRONT_FACE')}`),
    Depth: when('DEPTH_TEST', `${values('DEPTH_FUNC')}, ${depthUse}`),
    Offset: when('POLYGON_OFFSET_FILL', values('POLYGON_OFFSET_FACTOR', 'POLYGON_OFFSET_UNITS')),
    Stencil: when('STENCIL_TEST', values('STENCIL_FUNC', 'STENCIL_REF', 'STENCIL_FAIL',
      'STENCIL_PASS_DEPTH_FAIL', 'STENCIL_PASS_DEPTH_PASS')),
  });
  return [...entries, ...blendEntries(state)].map(([label, value]) => ({ label, value }));
}

/** @param {State} state @returns {Row[]} */
function clearRows({ parameters }) {
  return [['Colour', 'COLOR_CLEAR_VALUE'], ['Depth', 'DEPTH_CLEAR_VALUE'], ['Stencil', 'STENCIL_CLEAR_VALUE']]
    .map(([label, name]) => ({ label, value: text(parameters[name]) }));
}

/** @param {State} state @param {AttachmentState} attachment @returns {Row} */
function attachmentRow({ renderbuffers }, { point, texture, renderbuffer, level, layer, views, drawn }) {
  const samples = renderbuffers.find(({ id }) => id === renderbuffer)?.samples;
  const parts = [texture ? `texture#${texture}` : `renderbuffer#${renderbuffer}`, level && `level ${level}`,
    layer !== undefined && `layer ${layer}`, views && `${views} views`, samples && `${samples} samples`,
    drawn === false && 'not drawn to'];
  return { label: point.replace(/_ATTACHMENT|_WEBGL/g, ''), value: parts.filter(Boolean).join(', ') };
}

/** @param {State} state @returns {Row[]} */
function attachmentRows(state) {
  const status = state.framebuffer_status;
  const rows = (drawFramebuffer(state)?.attachments ?? []).map((each) => attachmentRow(state, each));
  return status === 'FRAMEBUFFER_COMPLETE' ? rows : [{ label: 'Status', value: status }, ...rows];
}

/** @param {State} state @returns {Row[]} */
function sourceRows(state) {
  const attachments = framebufferAt(state, 'READ_FRAMEBUFFER_BINDING')?.attachments ?? [];
  return attachments.map((each) => attachmentRow(state, { ...each, drawn: undefined }));
}

/** @param {State} state @returns {Row[]} */
function feedbackRows({ transform_feedbacks: [feedback] = [], programs: [program] }) {
  if (!feedback || feedback.paused) {
    return [];
  }
  const names = (program?.captured ?? []).map(({ name }) => name);
  const outputs = program?.capture_mode === 'SEPARATE_ATTRIBS' ? names : [names.join(', ')];
  const rows = feedback.buffers.filter(({ index }) => index < outputs.length)
    .map(({ index, buffer, offset }) =>
      ({ label: outputs[index], value: `buffer#${buffer}, offset ${offset}` }));
  return [...rows, { label: '(vertices)', value: `${count(feedback.vertices)} so far` }];
}

/** @param {State} state @returns {Row[]} */
function vertexRows({ programs, vertex_arrays: [array], buffers, attribute_values: constants }) {
  /** @param {number | null} id */
  function buffer(id) {
    const found = buffers.find((each) => each.id === id);
    const origin = found?.drawn ? ', written by the GPU' : '';
    return found ? `buffer#${id} (${count(found.bytes)} B${origin})` : 'no buffer';
  }
  const rows = (programs[0]?.attributes ?? []).map(({ name, location }) => {
    const source = array.attributes.find((each) => each.index === location && each.enabled);
    const parts = source
      ? [`${source.size} × ${source.type}`, source.normalized && 'normalized',
        source.integer && 'as integers', buffer(source.buffer), `stride ${source.stride}`,
        `offset ${source.offset}`, source.divisor && `divisor ${source.divisor}`]
      : [`constant ${text(constants[location])}`];
    return { label: name, value: parts.filter(Boolean).join(', ') };
  });
  return array.element_buffer ? [...rows, { label: '(indices)', value: buffer(array.element_buffer) }] : rows;
}

/** @param {State} state @returns {Row[]} */
function parameterRows({ parameters }) {
  return Object.entries(parameters).map(([label, value]) => ({ label, value: text(value) }));
}

/**
 * @param {State} state
 * @param {State | undefined} previous
 * @param {Call} call
 * @param {(id: number) => void} openTexture
 */
export function stateSections(state, previous, call, openTexture) {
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
  const isDraw = call.kind === 'draw';
  const cards = isDraw ? textureCards(state, openTexture) : [];
  return [
    call.text.startsWith('clear(') && part('Clears to', clearRows),
    cards.length > 0 && section('Textures', cards),
    call.kind === 'blit' ? part('Reads from', sourceRows) : part('Fixed function', fixedFunctionRows),
    isDraw && part('Uniforms', plainUniformRows, ofSameProgram),
    ...(isDraw ? blockSections(state, earlier) : []),
    isDraw && part('Vertex input', vertexRows, ofSameProgram),
    isDraw && part('Transform feedback', feedbackRows),
    part('Attachments', attachmentRows),
    h('details', h('summary', 'All parameters'), rowList(parameterRows(state), parameterRows(earlier))),
  ];
}
