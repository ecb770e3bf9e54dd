// Labelled values, with those that differ from an earlier list marked.
import { h } from '../dom.js';

/** @typedef {{ label: string, value: string, columns?: number }} Row With columns, spaces part its cells. */

/** @param {unknown} value @returns {string} */
export function text(value) {
  if (Array.isArray(value)) {
    return value.map(text).join(' ');
  }
  const isFraction = typeof value === 'number' && !Number.isInteger(value);
  return String(isFraction ? Number(value.toPrecision(5)) : value);
}

/** @param {Row[]} rows @param {Row[]} earlier */
export function rowList(rows, earlier) {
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
