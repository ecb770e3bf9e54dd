// A picture that can be zoomed, and whose pixels can be pointed at and picked.
import { button, h, set, swatch } from '../dom.js';
import { paint } from '../patches.js';
import { followGestures } from './gestures.js';

const MAX_SCALE = 32;
const MARGIN = 24;
const LONG_MOVE = 10;
/** @type {Record<string, number[] | undefined>} */
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @typedef {{ x: number, y: number }} Point From the bottom left, as in GL. */

/** @param {Pixels | undefined} pixels @param {Point} point */
export function colorAt(pixels, { x, y }) {
  const start = pixels && x < pixels.width && y < pixels.height ? 4 * (y * pixels.width + x) : -1;
  return start < 0 ? undefined : pixels?.data.slice(start, start + 4);
}

/** @param {Uint8Array | undefined} color */
export function describeColor(color) {
  return color && h('span.color', swatch(color), color.join(' '));
}

export class Viewer {
  /** @type {Pixels | undefined} */
  pixels;
  /** @type {Point | undefined} */
  picked;
  #zoom = 1;
  #canvas = document.createElement('canvas');
  #marker = h('i.marker');
  #sheet = h('div.sheet', this.#canvas, this.#marker);

  /**
   * @param {string} label
   * @param {object} listeners
   * @param {(point: Point | undefined) => void} listeners.pointed Off the picture, gets the picked pixel.
   * @param {(point: Point | undefined) => void} [listeners.picked]
   */
  constructor(label, listeners) {
    this.listeners = listeners;
    this.element = set(h('div.viewer', this.#sheet), { tabindex: 0, role: 'img', 'aria-label': label });
    this.#sheet.hidden = true;
    this.#canvas.addEventListener('pointermove', (event) => listeners.pointed(this.#pointOf(event)));
    this.#canvas.addEventListener('pointerleave', () => listeners.pointed(this.picked));
    this.#canvas.addEventListener('click', (event) => this.#pick(this.#pointOf(event)));
    this.element.addEventListener('keydown', (event) => this.#moveByKey(event));
    new ResizeObserver(() => this.#layOut()).observe(this.element, { box: 'border-box' });
  }

  /** @param {Pixels | undefined} pixels @param {'color' | 'alpha' | 'both'} [channels] */
  show(pixels, channels, shown = pixels) {
    this.pixels = pixels;
    this.#sheet.hidden = !shown;
    if (shown) {
      paint(this.#canvas, shown, channels);
    }
    this.mark(this.picked && colorAt(pixels, this.picked) && this.picked);
    this.listeners.pointed(this.picked);
  }

  /** @param {Point | undefined} point */
  mark(point) {
    this.picked = point;
    this.#layOut();
  }

  /** @param {number} factor 0 to fit. */
  zoom(factor) {
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = this.element;
    const { width, height } = this.#canvas;
    const middle = this.picked
      ? [(this.picked.x + 0.5) / width, 1 - (this.picked.y + 0.5) / height]
      : [(scrollLeft + clientWidth / 2) / scrollWidth, (scrollTop + clientHeight / 2) / scrollHeight];
    this.#setZoom(this.#zoom * factor);
    this.element.scrollTo(middle[0] * this.element.scrollWidth - clientWidth / 2,
      middle[1] * this.element.scrollHeight - clientHeight / 2);
  }

  /** One pixel of the picture on each of the page's. */
  showActualSize() {
    this.zoom(1 / (this.#fit() * this.#zoom));
  }

  /** Lets the wheel zoom around the pointer, and a drag move the picture. */
  followGestures() {
    followGestures(this.#canvas, {
      dragged: (across, down) => this.element.scrollBy(-across, -down),
      zoomed: (factor, { clientX, clientY }) => {
        const before = this.#canvas.getBoundingClientRect();
        this.#setZoom(this.#zoom * factor);
        const after = this.#canvas.getBoundingClientRect();
        const growth = after.width / before.width;
        this.element.scrollBy(after.left + (clientX - before.left) * growth - clientX,
          after.top + (clientY - before.top) * growth - clientY);
      },
    });
  }

  /** A picture that fitting would enlarge can still have its own size. @param {number} zoom 0 to fit. */
  #setZoom(zoom) {
    const fit = this.#fit();
    this.#zoom = zoom > 0 ? Math.max(Math.min(zoom, MAX_SCALE / fit), Math.min(1, 1 / fit)) : 1;
    this.#layOut();
  }

  /** Gives the viewer the keyboard, with a pixel to move. */
  startPicking() {
    this.element.focus();
    this.#pick(this.picked ?? { x: this.#canvas.width >> 1, y: this.#canvas.height >> 1 });
  }

  /** @param {Point | undefined} point */
  #pick(point) {
    this.mark(point);
    this.listeners.pointed(point);
    this.listeners.picked?.(point);
  }

  /** @param {number} x @param {number} y */
  #within(x, y) {
    const { width, height } = this.#canvas;
    return { x: Math.min(Math.max(x, 0), width - 1), y: Math.min(Math.max(y, 0), height - 1) };
  }

  /** @param {MouseEvent} event */
  #pointOf(event) {
    const box = this.#canvas.getBoundingClientRect();
    const scale = box.width / this.#canvas.width;
    return this.#within(Math.floor((event.clientX - box.left) / scale),
      Math.floor((box.bottom - event.clientY) / scale));
  }

  /** @param {KeyboardEvent} event */
  #moveByKey(event) {
    const move = MOVES[event.key];
    if (this.picked && (move || event.key === 'Escape')) {
      event.preventDefault();
      const length = event.shiftKey ? LONG_MOVE : 1;
      this.#pick(move && this.#within(this.picked.x + move[0] * length, this.picked.y + move[1] * length));
      this.#marker.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    }
  }

  #fit() {
    const { offsetWidth, offsetHeight } = this.element;
    const { width, height } = this.#canvas;
    const fit = Math.min((offsetWidth - MARGIN) / width, (offsetHeight - MARGIN) / height);
    return Math.min(Math.max(fit, 0.01), MAX_SCALE);
  }

  #layOut() {
    const { width, height } = this.#canvas;
    const scale = this.#fit() * this.#zoom;
    Object.assign(this.#sheet.style, { width: `${width * scale}px`, height: `${height * scale}px` });
    this.#canvas.style.imageRendering = scale >= 2 ? 'pixelated' : 'auto';
    this.#marker.hidden = !this.picked;
    if (this.picked) {
      Object.assign(this.#marker.style, {
        left: `${this.picked.x * scale}px`, bottom: `${this.picked.y * scale}px`, width: `${scale}px`,
        height: `${scale}px`,
      });
    }
  }
}

/**
 * Buttons and keys that zoom some viewers together, and pick in the first.
 * @param {Viewer[]} viewers
 */
export function viewerControls(...viewers) {
  /** @param {number} factor */
  const zoom = (factor) => () => viewers.forEach((viewer) => viewer.zoom(factor));
  const element = h('div.choice',
    set(button('button', zoom(0.5), '−'), { 'aria-label': 'Zoom out' }),
    button('button', zoom(0), 'Fit'),
    set(button('button', zoom(2), '+'), { 'aria-label': 'Zoom in' }));
  const keys = { '+': zoom(2), '=': zoom(2), '-': zoom(0.5), 0: zoom(0), p: () => viewers[0].startPicking() };
  return { element, keys };
}
