// Labelled values, with those that differ from an earlier list marked.
import { h } from '../dom.js';
import { exact } from '../format.js';

/**
 * @typedef {object} Row
 * @property {string} label
 * @property {string} value
 * @property {number} [columns] With them, spaces part its cells.
 * @property {Row[]} [folded] More rows, which it opens.
 */

/** @param {unknown} value @returns {string} */
export function text(value) {
  if (Array.isArray(value)) {
    return value.map(text).join(' ');
  }
  return typeof value === 'number' ? exact(value) : String(value);
}

/** @param {Row} row @param {Row[]} earlier */
function foldedRows({ label, value, folded = [] }, earlier) {
  const details = h('details', h('summary', `${label}: ${value}`));
  details.addEventListener('toggle', () => details.append(rowList(folded, earlier)), { once: true });
  const isChanged = folded.some(({ value: now }, at) => now !== (earlier[at]?.value ?? now));
  return h(isChanged ? 'div.folded.changed' : 'div.folded', details);
}

/** @param {Row[]} rows @param {Row[]} earlier @returns {HTMLElement} */
export function rowList(rows, earlier) {
  const before = new Map(earlier.map((row) => [row.label, row]));
  return h('dl.rows-of-state', rows.map((row) => {
    const { label, value, columns } = row;
    if (row.folded) {
      return foldedRows(row, before.get(label)?.folded ?? []);
    }
    const was = before.get(label)?.value ?? value;
    const cell = columns
      ? h(`dd.matrix.of-${columns}`, value.split(' ').map((each) => h('span', each)))
      : h('dd', value);
    const element = h(was === value ? 'div' : 'div.changed', h('dt', label), cell);
    element.classList.toggle('off', value === 'off');
    element.title = was === value ? '' : `Was ${was}`;
    return element;
  }));
}
