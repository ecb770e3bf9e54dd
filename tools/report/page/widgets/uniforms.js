// The values of a program's uniforms, and of the members of its uniform blocks.
import { h, section } from '../dom.js';
import { count, plural } from '../format.js';
import { rowList, text } from './rows.js';

const UNFOLDED_ELEMENTS = 64;

/** @param {UniformState} uniform */
export const isSampler = (uniform) => uniform.type.includes('SAMPLER');

/**
 * Matrices are shown as they are written in mathematics.
 * @param {UniformState} uniform
 * @returns {import('./rows.js').Row[]}
 */
function uniformRows({ name, type, size: length, value }) {
  if (!value) {
    return [{ label: name, value: 'unknown' }];
  }
  const [, shape, first = '1', second = first] = /(VEC|MAT)(\d)(?:x(\d))?$/.exec(type) ?? [];
  const height = Number(second);
  const columns = shape === 'MAT' ? Number(first) : undefined;
  const components = height * (columns ?? 1);
  const stem = name.replace(/\[0\]$/, '');
  const rows = Array.from({ length: value.length / components }, (_, element) => {
    const own = value.slice(element * components, (element + 1) * components);
    const ordered = columns
      ? own.map((_, at) => own[(at % columns) * height + Math.floor(at / columns)])
      : own;
    return { label: length > 1 ? `${stem}[${element}]` : name, value: text(ordered), columns };
  });
  const [shown, folded] = [rows.slice(0, UNFOLDED_ELEMENTS), rows.slice(UNFOLDED_ELEMENTS)];
  const lacking = length - rows.length;
  const rest = lacking > 0
    ? { value: `${plural(lacking, 'more element')}, for which the report has no room; glreel state has them` }
    : { value: plural(folded.length, 'more element'), folded };
  return shown.length < length ? [...shown, { label: `${stem}[…]`, ...rest }] : shown;
}

/** @param {State} state */
export function plainUniformRows({ programs }) {
  return (programs[0]?.uniforms ?? []).filter((uniform) => !isSampler(uniform)).flatMap(uniformRows);
}

/**
 * Programs share blocks, so each is compared with the earlier step's block of its name.
 * @param {State} state
 * @param {State} earlier
 */
export function blockSections(state, earlier) {
  const blocks = state.programs[0]?.uniform_blocks ?? [];
  return blocks.map(({ name, bytes, binding, buffer, offset, unknown, members }) => {
    const before = earlier.programs[0]?.uniform_blocks?.find((each) => each.name === name)?.members ?? [];
    const source = buffer ? `buffer#${buffer}, ${count(bytes)} B from offset ${offset}` : 'no buffer';
    const element = section('Uniform block',
      h('p', h('b', name), h('small', `binding ${binding}, ${source}`)),
      unknown && h('p.hint', `Its values are unknown: ${unknown}.`),
      rowList(members.flatMap(uniformRows), before.flatMap(uniformRows)));
    element.classList.add('block');
    return element;
  });
}
