// Two pictures and their difference.
import { choice, fill, h, swatch, tile } from '../dom.js';
import { count, percent, rough } from '../format.js';
import { loadPicture } from '../patches.js';
import { colorAt, describeColor, Viewer, viewerControls } from './viewer.js';

/**
 * The keys of a page that has a list beside a comparison.
 * @param {string} item What the list holds.
 * @param {string[]} pictures
 * @returns {[string, string][]}
 */
export function comparisonHelp(item, pictures) {
  return [
    ['↓ ↑ j k', `The next or previous ${item}`],
    ['1 2 3 4', `Side by side, ${pictures.join(', ')}`],
    ['+ - 0', 'Zoom in on the picked pixel, zoom out, fit'],
    ['p', 'Move the picked pixel with the arrows'],
  ];
}

function legend() {
  /** @type {[number[], string][]} */
  const keys = [
    [[255, 247, 0], 'differs by 1 level of 255'],
    [[255, 128, 0], 'by 16'],
    [[255, 0, 0], 'by 32 or more'],
    [[42, 42, 42], 'the same, or within the margin, shown dimmed'],
  ];
  return h('div.difference-legend', 'In the difference:',
    keys.map(([color, text]) => h('span', swatch(color), text)));
}

/**
 * Three viewers that point, pick, zoom and scroll together.
 * @param {string[]} pictures Their names. The last is "difference".
 * @param {Record<string, number>} numbers Of the blocks of those that there are.
 * @param {Difference['pixels']} pixels
 */
export function comparison(pictures, numbers, pixels) {
  const names = pictures.filter((name) => numbers[name]);
  const readouts = names.map(() => h('span.readout'));
  /** @type {Viewer[]} */
  const viewers = names.map((name) => new Viewer(`The ${name} picture`, {
    pointed: (point) => viewers.forEach((viewer, index) => fill(readouts[index], point &&
      (names[index] === 'difference'
        ? `at ${point.x}, ${point.y}`
        : describeColor(colorAt(viewer.pixels, point))))),
    picked: (point) => viewers.forEach((viewer) => viewer.mark(point)),
  }));
  const figures = viewers.map((viewer, index) =>
    h('figure.pane', h('figcaption.bar', h('b', names[index]), readouts[index]), viewer.element));
  viewers.forEach(async (viewer, index) => {
    viewer.element.addEventListener('scroll', () => viewers.forEach(({ element }) =>
      element.scrollTo(viewer.element.scrollLeft, viewer.element.scrollTop)));
    viewer.mark(pixels && { x: pixels.x, y: pixels.y });
    viewer.show(await loadPicture(numbers[names[index]]));
  });
  const element = h('div.comparison', figures);
  const layouts = choice(['side by side', ...names], 0, (chosen) => {
    element.classList.toggle('stacked', chosen > 0);
    figures.forEach((figure, index) => figure.classList.toggle('behind', chosen > 0 && index !== chosen - 1));
  });
  const controls = viewerControls(...viewers);
  const keys = Object.fromEntries(layouts.buttons.map((each, index) => [index + 1, () => each.click()]));
  return {
    element: [element, names.includes('difference') && legend()],
    controls: [layouts.element, controls.element],
    keys: { ...keys, ...controls.keys },
  };
}

/** @param {NonNullable<Difference['pixels']>} pixels */
export function pixelTiles({ total, differing, largest, psnr, x, y }) {
  return h('section.tiles',
    tile('Pixels that differ', count(differing), `${percent(differing, total)} of ${count(total)}`),
    tile('Largest difference', rough(largest), `levels of 255, at ${x}, ${y}`),
    psnr !== null && tile('PSNR', `${rough(psnr)} dB`, 'over four channels'));
}
