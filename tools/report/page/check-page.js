// The page of a failed check: each difference, and for pixels the expected, actual and difference pictures.
import { badge, choice, definitions, fill, h, notice, tile } from './dom.js';
import { count, detailCommand, percent, rough, words } from './format.js';
import { loadPicture } from './patches.js';
import { startShell } from './shell.js';
import { callCode } from './widgets/code.js';
import { List } from './widgets/list.js';
import { colorAt, describeColor, Viewer, viewerControls } from './widgets/viewer.js';

const PICTURES = ['expected', 'actual', 'difference'];

/** @type {[string, string][]} */
const HELP = [
  ['↓ ↑ j k', 'The next or previous difference'],
  ['1 2 3 4', 'Side by side, expected, actual, difference'],
  ['+ - 0', 'Zoom in on the picked pixel, zoom out, fit'],
  ['p', 'Move the picked pixel with the arrows'],
];

/**
 * Three viewers that point, pick, zoom and scroll together.
 * @param {Difference} difference
 * @param {Record<string, number>} numbers
 */
function comparison({ pixels }, numbers) {
  const names = PICTURES.filter((name) => numbers[name]);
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
  return { element, controls: [layouts.element, controls.element], keys: { ...keys, ...controls.keys } };
}

/** @param {NonNullable<Difference['pixels']>} pixels */
function pixelTiles({ total, differing, largest, psnr, x, y }) {
  return h('section.tiles',
    tile('Pixels that differ', count(differing), `${percent(differing, total)} of ${count(total)}`),
    tile('Largest difference', rough(largest), `levels of 255, at ${x}, ${y}`),
    psnr !== null && tile('PSNR', `${rough(psnr)} dB`, 'over four channels'));
}

/** @param {CheckBlock['trace']} trace */
function totals({ compared, differing, tolerance, renderer, recorded_renderer: recorded }) {
  return h('section.totals',
    definitions(Object.entries(compared).map(([key, all]) =>
      [words(key), `${count(differing[key])} of ${count(all)} differ`])),
    definitions([['tolerance', tolerance], ['replayed on', renderer], ['recorded on', recorded]]));
}

/** @param {Record<string, number>} numbers */
const hasPictures = (numbers) => Object.keys(numbers).length > 0;

/** @param {CheckBlock} block */
export function startCheckPage({ trace, pictures }) {
  const shown = h('div.pane');
  /** @type {Keys} */
  let pictureKeys = {};

  /** @param {number} index */
  function show(index) {
    const difference = trace.differences[index];
    const { kind, frame, call, call_text: text, message, pixels } = difference;
    const compared = hasPictures(pictures[index]) ? comparison(difference, pictures[index]) : undefined;
    const place = `Frame ${frame}, ${kind === 'picture' ? 'after ' : ''}call ${call}`;
    pictureKeys = compared?.keys ?? {};
    fill(shown,
      h('header.bar', h('div.title', h('b', place), ' ',
        text && callCode({ text, kind })), compared?.controls),
      h('p.callout.bad.message', message),
      compared?.element ??
        notice(pixels ? 'Only the first difference of a kind keeps its pictures' : `The ${kind} differs`),
      pixels && pixelTiles(pixels),
      h('footer.bar', 'To step through the frame:', h('code', detailCommand(trace.path, frame))));
  }

  /** @type {List<number>} */
  const list = new List({
    label: 'Differences',
    rowHeight: 48,
    selected: show,
    render(index) {
      const { kind, frame, call, call_text: text } = trace.differences[index];
      return h('div.difference',
        h('div', h('b', `Frame ${frame}, call ${call}`), h('small', text ?? 'the drawing buffer')),
        badge(words(kind), 'bad'));
    },
  });
  list.setItems([...trace.differences.keys()], pictures.findIndex(hasPictures));
  const facts = [badge(trace.verdict, 'bad'), trace.message];
  document.body.prepend(h('div.page',
    startShell({ title: trace.path, facts, help: HELP, keys: () => ({ ...list.keys, ...pictureKeys }) }),
    h('main', h('div.panes.with-list', h('aside.pane', list.element, totals(trace)), shown))));
}
