// A list with one selected row. Only the rows in sight are in the document, so its length does not matter.
import { fill, h, set } from '../dom.js';

const SPARE_ROWS = 8;

let listCount = 0;

/** @template Item */
export class List {
  /** @type {Item[]} */
  items = [];
  selected = -1;
  #id = `list-${listCount++}`;
  #rows = h('div.rows');
  /** @type {Map<number, HTMLElement>} */
  #shown = new Map();

  /**
   * @param {object} options
   * @param {string} options.label
   * @param {number} options.rowHeight
   * @param {(item: Item) => HTMLElement} options.render
   * @param {(item: Item) => void} options.selected
   * @param {(item: Item) => void} [options.opened] On Enter or a double click.
   * @param {(item: Item) => boolean} [options.isHeading]
   */
  constructor(options) {
    this.options = options;
    this.element = h('div.list', this.#rows);
    set(this.element, { role: 'listbox', tabindex: 0, 'aria-label': options.label });
    this.element.addEventListener('scroll', () => this.#render());
    new ResizeObserver(() => this.#reveal()).observe(this.element);
  }

  /** @returns {Keys} */
  get keys() {
    const page = () => Math.max(Math.floor(this.element.clientHeight / this.options.rowHeight) - 1, 1);
    const down = () => this.select(this.selected + 1);
    const up = () => this.select(this.selected - 1, -1);
    return {
      j: down,
      ArrowDown: down,
      k: up,
      ArrowUp: up,
      PageDown: () => this.select(this.selected + page()),
      PageUp: () => this.select(this.selected - page(), -1),
      Home: () => this.select(0),
      End: () => this.select(this.items.length - 1),
      Enter: () => this.#open(),
    };
  }

  /** @param {Item[]} items */
  setItems(items, selected = 0) {
    this.items = items;
    this.selected = -1;
    this.#shown.clear();
    fill(this.#rows).style.height = `${items.length * this.options.rowHeight}px`;
    this.select(selected);
  }

  /** @param {number} index @param {number} direction Which way to go from a heading. */
  select(index, direction = 1) {
    index = Math.min(Math.max(index, 0), this.items.length - 1);
    if (index >= 0 && this.options.isHeading?.(this.items[index])) {
      index += index === 0 ? 1 : direction;
    }
    if (index !== this.selected) {
      this.selected = index;
      this.#reveal();
      this.options.selected(this.items[index]);
    }
  }

  #open() {
    if (this.selected >= 0) {
      this.options.opened?.(this.items[this.selected]);
    }
  }

  /** Scrolls to the selected row, with a row to spare. After a jump, the row is in the middle. */
  #reveal() {
    const { rowHeight } = this.options;
    const { scrollTop, clientHeight } = this.element;
    const top = this.selected * rowHeight;
    const nearest = Math.min(Math.max(scrollTop, top + 2 * rowHeight - clientHeight), top - rowHeight);
    this.element.scrollTop = Math.abs(nearest - scrollTop) > 3 * rowHeight ? top - clientHeight / 2 : nearest;
    this.#render();
  }

  /** @param {number} index */
  #createRow(index) {
    const { rowHeight, render, isHeading } = this.options;
    const row = render(this.items[index]);
    Object.assign(row.style, { top: `${index * rowHeight}px`, height: `${rowHeight}px` });
    if (isHeading?.(this.items[index])) {
      return set(row, { role: 'presentation' });
    }
    row.addEventListener('click', () => this.select(index));
    row.addEventListener('dblclick', () => this.#open());
    return set(row, {
      role: 'option', id: `${this.#id}-${index}`, 'aria-posinset': index + 1,
      'aria-setsize': this.items.length,
    });
  }

  #render() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(Math.floor(scrollTop / this.options.rowHeight) - SPARE_ROWS, 0);
    const inSight = Math.ceil(clientHeight / this.options.rowHeight);
    const end = Math.min(first + inSight + 2 * SPARE_ROWS, this.items.length);
    for (const [index, row] of this.#shown) {
      if (index < first || index >= end) {
        row.remove();
        this.#shown.delete(index);
      }
    }
    /** @type {HTMLElement | null} */
    let next = null;
    for (let index = end - 1; index >= first; index--) {
      /** @type {HTMLElement} */
      const row = this.#shown.get(index) ?? this.#rows.insertBefore(this.#createRow(index), next);
      this.#shown.set(index, set(row, { 'aria-selected': index === this.selected }));
      next = row;
    }
    set(this.element, { 'aria-activedescendant': `${this.#id}-${this.selected}` });
  }
}
