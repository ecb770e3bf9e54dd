// A scene's wireframe, which can be turned, moved and zoomed, and whose vertices can be picked.
import { h, set } from '../dom.js';
import { somePrimitive } from '../mesh.js';
import { Raster } from '../raster.js';
import { followGestures } from './gestures.js';

const MARGIN = 16;
const PICKING_DISTANCE = 14;
const RADIANS_A_PIXEL = 0.01;
const [LEAST_ZOOM, MOST_ZOOM] = [1e-4, 1e5];
const [INK, CULLED_INK] = [0.8, 0.07];

/** @typedef {{ mesh: import('../mesh.js').Mesh, vertex: number }} Vertex Counted through the instances. */

export class Wireframe {
  /** @type {import('../scenes.js').Scene | undefined} */
  #scene;
  /** The scene's point at the middle of the view, and the angles from which it is seen. */
  #view = { x: 0, y: 0, zoom: 1, yaw: 0, pitch: 0 };
  /** @type {Float64Array[]} */
  #places = [];
  /** @type {Vertex | undefined} */
  #marked;
  #isDue = false;
  #backdrop = document.createElement('canvas');
  #lines = document.createElement('canvas');
  #marker = h('i.vertex');
  #message = h('p.hint');

  /** @param {string} label @param {(vertex: Vertex) => void} picked */
  constructor(label, picked) {
    this.element = set(h('div.wireframe', this.#backdrop, this.#lines, this.#marker, this.#message),
      { role: 'img', 'aria-label': label });
    followGestures(this.element, {
      dragged: (across, down, event) => this.#drag(across, down, event.shiftKey),
      zoomed: (factor, event) => this.zoom(factor, event),
    });
    this.element.addEventListener('click', (event) => {
      const nearest = this.#nearestTo(event);
      if (nearest) {
        picked(nearest);
      }
    });
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** @param {import('../scenes.js').Scene | string} scene Or why there is none. */
  show(scene) {
    this.#scene = typeof scene === 'string' ? undefined : scene;
    this.#message.textContent = typeof scene === 'string' ? scene : '';
    this.#marked = undefined;
    this.fit();
  }

  /** @param {number[]} [box] Left, bottom, width and height; by default the scene's own. */
  fit(box = this.#scene?.box ?? [0, 0, 1, 1]) {
    const [yaw, pitch] = this.#scene?.angles ?? [0, 0];
    const zoom = this.#scaleFor(box) / this.#scaleFor(this.#scene?.box ?? box) || 1;
    this.#view = { x: box[0] + box[2] / 2, y: box[1] + box[3] / 2, zoom, yaw, pitch };
    this.#draw();
  }

  /** Fits the vertices that are in front of the eye. */
  fitVertices() {
    const [low, high] = [[Infinity, Infinity], [-Infinity, -Infinity]];
    for (const places of this.#scene?.place(0, 0) ?? []) {
      places.forEach((value, at) => {
        const [axis, w] = [at % 4, places[at | 3]];
        if (axis < 2 && w > 0 && Number.isFinite(value / w)) {
          low[axis] = Math.min(low[axis], value / w);
          high[axis] = Math.max(high[axis], value / w);
        }
      });
    }
    if (low[0] <= high[0] && low[1] <= high[1]) {
      this.fit([low[0] - 1, low[1] - 1, high[0] - low[0] + 2, high[1] - low[1] + 2]);
    }
  }

  /** @param {number} factor @param {MouseEvent} [event] What is under it stays there. */
  zoom(factor, event) {
    const view = this.#view;
    const before = this.#scale;
    view.zoom = Math.min(Math.max(view.zoom * factor, LEAST_ZOOM), MOST_ZOOM);
    if (event) {
      const [x, y] = this.#pointOf(event);
      view.x += (x - this.element.clientWidth / 2) * (1 / before - 1 / this.#scale);
      view.y -= (y - this.element.clientHeight / 2) * (1 / before - 1 / this.#scale);
    }
    this.#drawSoon();
  }

  /** @param {Vertex | undefined} marked */
  mark(marked) {
    this.#marked = marked;
    const places = marked && this.#places[this.#scene?.meshes.indexOf(marked.mesh) ?? -1];
    const [x, y] = marked && places ? this.#screenPlace(places, 4 * marked.vertex) : [NaN, NaN];
    this.#marker.hidden = !Number.isFinite(x + y);
    Object.assign(this.#marker.style, { left: `${x}px`, top: `${y}px` });
  }

  /** @param {number[]} box */
  #scaleFor([, , width, height]) {
    const { clientWidth, clientHeight } = this.element;
    return Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
  }

  /** CSS pixels for one of the scene's units. */
  get #scale() {
    return this.#scaleFor(this.#scene?.box ?? [0, 0, 1, 1]) * this.#view.zoom;
  }

  /** @param {MouseEvent} event */
  #pointOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** In CSS pixels; NaN behind the eye. @param {Float64Array} places @param {number} at */
  #screenPlace(places, at) {
    const w = places[at + 3] > 0 ? places[at + 3] * devicePixelRatio : NaN;
    return [places[at] / w, places[at + 1] / w];
  }

  /** @param {number} across @param {number} down @param {boolean} onlyMoves */
  #drag(across, down, onlyMoves) {
    const view = this.#view;
    if (this.#scene?.angles && !onlyMoves) {
      view.yaw += across * RADIANS_A_PIXEL;
      view.pitch += down * RADIANS_A_PIXEL;
    } else {
      view.x -= across / this.#scale;
      view.y += down / this.#scale;
    }
    this.#drawSoon();
  }

  /** @param {MouseEvent} event */
  #nearestTo(event) {
    const [x, y] = this.#pointOf(event);
    let least = PICKING_DISTANCE;
    /** @type {Vertex | undefined} */
    let nearest;
    this.#scene?.meshes.forEach((mesh, index) => {
      const places = this.#places[index] ?? [];
      for (let at = 0; at < places.length; at += 4) {
        const [ownX, ownY] = this.#screenPlace(places, at);
        const distance = Math.hypot(ownX - x, ownY - y);
        if (distance < least) {
          [least, nearest] = [distance, { mesh, vertex: at / 4 }];
        }
      }
    });
    return nearest;
  }

  #drawSoon() {
    if (!this.#isDue) {
      this.#isDue = true;
      requestAnimationFrame(() => this.#draw());
    }
  }

  #draw() {
    const scene = this.#scene;
    const width = Math.round(this.element.clientWidth * devicePixelRatio);
    const height = Math.round(this.element.clientHeight * devicePixelRatio);
    const scale = this.#scale * devicePixelRatio;
    const [left, top] = [width / 2 - this.#view.x * scale, height / 2 + this.#view.y * scale];
    this.#isDue = false;
    [this.#backdrop, this.#lines].forEach((canvas) => Object.assign(canvas, { width, height }));
    this.#places = [];
    if (scene && scale > 0) {
      const placed = scene.place(this.#view.yaw, this.#view.pitch);
      const [offsets, factors] = [[left, top, 0, 1], [scale, -scale, scale, 0]];
      this.#places = placed.map((places) =>
        places.map((value, at) => offsets[at % 4] * places[at | 3] + factors[at % 4] * value));
      this.#drawBackdrop(scene, new DOMMatrix([scale, 0, 0, -scale, left, top]));
      this.#drawLines(scene, placed, new Raster(width, height));
    }
    this.mark(this.#marked);
  }

  /** @param {import('../scenes.js').Scene} scene @param {DOMMatrix} toCanvas */
  #drawBackdrop({ target, box }, toCanvas) {
    const context = this.#backdrop.getContext('2d');
    if (!target || !context) {
      return;
    }
    const [left, bottom, width, height] = target.viewport;
    Object.assign(context, { strokeStyle: '#f5b84f', lineWidth: devicePixelRatio / toCanvas.a });
    context.setTransform(toCanvas);
    context.strokeRect(left, bottom, width, height);
    if (target.picture) {
      Object.assign(context, { globalAlpha: 0.45, imageSmoothingEnabled: toCanvas.a < 2 });
      context.scale(1, -1);
      context.drawImage(target.picture, 0, -box[3], box[2], box[3]);
    }
  }

  /** @param {import('../scenes.js').Scene} scene @param {Float64Array[]} placed @param {Raster} raster */
  #drawLines({ meshes, angles, isCulled }, placed, raster) {
    const radius = Math.round(2 * devicePixelRatio);
    meshes.forEach((mesh, index) => {
      const places = this.#places[index];
      if (angles && mesh.sides === 3) {
        somePrimitive(mesh, places, (a, b, c) => raster.fill(places, a, b, c));
      }
      somePrimitive(mesh, places, (a, b, c) => {
        if (mesh.sides === 1) {
          raster.dot(places, a, radius);
        } else if (mesh.sides === 2) {
          raster.line(places, a, b, 2 * INK);
        } else {
          const ink = isCulled?.(placed[index], a, b, c) ? CULLED_INK : INK;
          raster.line(places, a, b, ink);
          raster.line(places, b, c, ink);
          raster.line(places, c, a, ink);
        }
        return raster.isExhausted;
      });
    });
    this.#message.textContent = raster.isExhausted ? 'There are too many long lines to draw them all.' : '';
    this.#lines.getContext('2d')?.putImageData(raster.toImage(), 0, 0);
  }
}
