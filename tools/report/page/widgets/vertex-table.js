// The values of one instance's vertices, with a row for each that the draw reads.
import { fill, h } from '../dom.js';
import { float32 } from '../format.js';
import { RESTART } from '../mesh.js';
import { List } from './list.js';

const ROW_HEIGHT = 22;
const WIDEST_FLOAT = 14;
const GAP = 2;

/** @typedef {import('../mesh.js').Column} Column */

/**
 * The characters that a column's longest number may take.
 * @param {ArrayLike<number>} values
 */
function widthOf(values) {
  let [largest, decimals] = [0, 0];
  for (let at = 0; at < values.length; at++) {
    if (!Number.isInteger(16 * values[at])) {
      return WIDEST_FLOAT;
    }
    largest = Math.max(largest, Math.abs(values[at]));
    decimals = Number.isInteger(values[at]) ? decimals : 5;
  }
  return String(-Math.floor(largest) || '-0').length + decimals;
}

/** @param {string} name @param {number} characters @param {...import('../dom.js').Child} children */
function cell(name, characters, ...children) {
  const element = h(name, ...children);
  element.style.width = `${characters + GAP}ch`;
  return element;
}

/** @param {Column} column */
function noteOn({ variable: { constant, divisor } }) {
  return (constant && 'constant') || (divisor && 'by instance') || '';
}

export class VertexTable {
  #heading = h('div.vertex-heading');
  /** @type {(element: number) => HTMLElement} */
  #render = () => h('div');

  /** @param {(element: number) => void} selected */
  constructor(selected) {
    /** @type {List<number>} */
    this.list = new List({
      label: 'Vertices',
      rowHeight: ROW_HEIGHT,
      render: (element) => this.#render(element),
      selected,
    });
    this.element = this.list.element;
    this.element.classList.add('vertices');
    this.element.prepend(this.#heading);
    this.element.addEventListener('keydown', (event) => {
      const action = this.list.keys[event.key];
      if (action) {
        event.preventDefault();
        action();
      }
    });
  }

  /**
   * @param {import('../mesh.js').Mesh} mesh
   * @param {Column[]} columns
   * @param {{ instance: number, element: number }} chosen
   */
  show(mesh, columns, { instance, element: selected }) {
    const { elements, indices, part } = mesh;
    const [numberWidth, indexWidth] = [String(elements.length).length + 1, Math.max(widthOf(indices), 7)];
    const widths = columns.map((column) => Math.max(widthOf(column.values),
      Math.ceil((column.name.length + noteOn(column).length + 2) / column.components)));
    const groupWidths = columns.map((column, at) => column.components * (widths[at] + GAP) - GAP);
    fill(this.#heading,
      cell('span', numberWidth, '#'),
      cell('span', indexWidth, part.elements ? 'Index' : 'Vertex'),
      columns.map((column, at) => cell(`span.group.${column.rows ? 'output' : 'input'}`, groupWidths[at],
        column.name, h('i', noteOn(column)))));
    const total = [numberWidth, indexWidth, ...groupWidths].reduce((sum, each) => sum + each + GAP, 0);
    this.element.style.setProperty('--row-width', `${total + GAP}ch`);
    this.#render = (element) => {
      const row = elements[element];
      /** @param {Column} column @param {number} at */
      function cellsOf(column, at) {
        const values = column.at(row, instance);
        const format = values instanceof Float32Array ? float32 : String;
        return values.length === 0
          ? cell('span.group.hint', groupWidths[at], 'not kept')
          : cell('span.group', groupWidths[at], ...Array.from(values, (value) =>
            cell(Number.isFinite(value) ? 'span' : 'span.not-finite', widths[at], format(value))));
      }
      return h('div',
        cell('span.hint', numberWidth, String(element)),
        cell('span', indexWidth, row === RESTART ? 'restart' : String(indices[row])),
        row !== RESTART && columns.map(cellsOf));
    };
    this.list.setItems([...elements.keys()], selected);
  }
}
