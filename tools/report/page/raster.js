// Draws wireframes by hand, since a canvas's paths take seconds for a mesh of a game.

const NEAREST_W = 1e-9;
/** Work past this is left out, so that a mesh of huge triangles cannot stop the page. */
const MAX_FILLED_PIXELS = 40e6;
const MAX_LINE_PIXELS = 80e6;
const HIDDEN_INK = 0.03;
const [INK, DENSE_INK, SURFACE] = [[150, 225, 255], [255, 255, 255], [96, 92, 168]];

/** Vertices are four numbers: x and y in pixels from the top left, times w; nearness; and w. */
export class Raster {
  #filled = 0;
  #inked = 0;

  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.ink = new Float32Array(width * height);
    this.light = new Float32Array(width * height);
    this.nearness = new Float32Array(width * height).fill(-Infinity);
  }

  get isExhausted() {
    return this.#inked > MAX_LINE_PIXELS;
  }

  /**
   * A lit triangle, which hides the lines behind it. Each w must be 1.
   * @param {Float64Array} places
   * @param {number} a
   * @param {number} b
   * @param {number} c
   */
  fill(places, a, b, c) {
    const [x, y, z] = [places[a], places[a + 1], places[a + 2]];
    const [bx, by, bz] = [places[b] - x, places[b + 1] - y, places[b + 2] - z];
    const [cx, cy, cz] = [places[c] - x, places[c + 1] - y, places[c + 2] - z];
    const area = bx * cy - cx * by;
    const [slopeX, slopeY] = [(bz * cy - cz * by) / area, (cz * bx - bz * cx) / area];
    const towardsLamp = Math.max(0.35 * slopeX + 0.5 * slopeY + 0.8, 0) / Math.hypot(slopeX, slopeY, 1);
    const light = 0.25 + 0.75 * towardsLamp;
    // Pushed back by a pixel's slope, so that it does not hide its own edges.
    const start = z - 1 - Math.abs(slopeX) - Math.abs(slopeY);
    const left = Math.max(Math.floor(x + Math.min(0, bx, cx)), 0);
    const right = Math.min(x + Math.max(0, bx, cx), this.width - 1);
    const bottom = Math.min(y + Math.max(0, by, cy), this.height - 1);
    for (let row = Math.max(Math.floor(y + Math.min(0, by, cy)), 0);
      row <= bottom && light > 0 && this.#filled < MAX_FILLED_PIXELS; row++) {
      this.#filled += Math.max(right - left, 0);
      for (let column = left, at = row * this.width + left; column <= right; column++, at++) {
        const [dx, dy] = [column + 0.5 - x, row + 0.5 - y];
        const [ofB, ofC] = [(dx * cy - cx * dy) / area, (bx * dy - dx * by) / area];
        const nearness = start + dx * slopeX + dy * slopeY;
        if (ofB >= 0 && ofC >= 0 && ofB + ofC <= 1 && nearness > this.nearness[at]) {
          this.nearness[at] = nearness;
          this.light[at] = light;
        }
      }
    }
  }

  /** @param {number} x @param {number} y @param {number} z @param {number} amount */
  #plot(x, y, z, amount) {
    if (x >= 0 && y >= 0 && x < this.width && y < this.height) {
      const at = y * this.width + x;
      this.ink[at] += z < this.nearness[at] ? HIDDEN_INK * amount : amount;
    }
  }

  /** @param {Float64Array} places @param {number} a @param {number} radius */
  dot(places, a, radius) {
    const w = places[a + 3];
    const [x, y] = [Math.floor(places[a] / w), Math.floor(places[a + 1] / w)];
    for (let dy = -radius; w > 0 && dy <= radius; dy++) {
      for (let dx = -radius; dx <= radius; dx++) {
        this.#plot(x + dx, y + dy, Infinity, 2 * Math.max(radius + 0.5 - Math.hypot(dx, dy), 0));
      }
    }
  }

  /**
   * The shares of the way from a to b between which a line is in sight.
   * @param {Float64Array} places
   * @param {number} a
   * @param {number} b
   */
  #clip(places, a, b) {
    let [from, to] = [0, 1];
    /** Takes how far inside a plane the two ends are. @param {number} ofA @param {number} ofB */
    function cut(ofA, ofB) {
      if (!(ofA >= 0)) {
        from = ofB >= 0 ? Math.max(from, ofA / (ofA - ofB)) : Infinity;
      } else if (!(ofB >= 0)) {
        to = Math.min(to, ofA / (ofA - ofB));
      }
    }
    cut(places[a + 3] - NEAREST_W, places[b + 3] - NEAREST_W);
    cut(places[a], places[b]);
    cut(places[a + 1], places[b + 1]);
    cut(this.width * places[a + 3] - places[a], this.width * places[b + 3] - places[b]);
    cut(this.height * places[a + 3] - places[a + 1], this.height * places[b + 3] - places[b + 1]);
    return [from, to];
  }

  /** @param {Float64Array} places @param {number} a @param {number} b @param {number} strength */
  line(places, a, b, strength) {
    const [from, to] = this.#clip(places, a, b);
    if (!(from < to)) {
      return;
    }
    /** @param {number} axis @param {number} share */
    const mix = (axis, share) => places[a + axis] + share * (places[b + axis] - places[a + axis]);
    /** @param {number} axis @param {number} share */
    const end = (axis, share) => mix(axis, share) / mix(3, share);
    const [x, y, z] = [end(0, from), end(1, from), end(2, from)];
    const [across, down, nearer] = [end(0, to) - x, end(1, to) - y, end(2, to) - z];
    const steps = Math.min(Math.ceil(Math.max(Math.abs(across), Math.abs(down))), this.width + this.height);
    const amount = (strength * Math.hypot(across, down)) / steps;
    const [sideX, sideY] = Math.abs(across) > Math.abs(down) ? [0, 1] : [1, 0];
    for (let step = 0.5; step < steps; step++) {
      const atX = x + (across * step) / steps - sideX / 2;
      const atY = y + (down * step) / steps - sideY / 2;
      const [column, row, nearness] = [Math.floor(atX), Math.floor(atY), z + (nearer * step) / steps];
      const past = sideX ? atX - column : atY - row;
      this.#plot(column, row, nearness, amount * (1 - past));
      this.#plot(column + sideX, row + sideY, nearness, amount * past);
    }
    this.#inked += steps || 0;
  }

  /** A dense mesh is exposed for less, and its ink whitens where it gathers, so that it keeps its shape. */
  toImage() {
    const image = new ImageData(this.width, this.height);
    const inked = this.ink.filter((ink) => ink > 0);
    const full = Math.max((4 * inked.reduce((sum, ink) => sum + ink, 0)) / (inked.length || 1), 1.5);
    this.ink.forEach((ink, at) => {
      const light = this.light[at];
      if (ink > 0 || light > 0) {
        const cover = Math.min(Math.log1p(ink) / Math.log1p(full), 1) * (light > 0 ? 0.8 : 1);
        const whiteness = ink / (ink + 3 * full);
        for (let channel = 0; channel < 3; channel++) {
          const line = INK[channel] + whiteness * (DENSE_INK[channel] - INK[channel]);
          image.data[4 * at + channel] =
            light > 0 ? light * SURFACE[channel] * (1 - cover) + (0.3 + 0.7 * light) * line * cover : line;
        }
        image.data[4 * at + 3] = light > 0 ? 255 : 255 * cover;
      }
    });
    return image;
  }
}
