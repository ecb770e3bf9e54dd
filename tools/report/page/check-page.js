// The page of a failed check: each difference, and for pixels the expected, actual and difference pictures.
import { badge, definitions, fill, h, notice, table } from './dom.js';
import { count, plural, words } from './format.js';
import { startShell } from './shell.js';
import { callCode } from './widgets/code.js';
import { comparison, comparisonHelp, pixelTiles } from './widgets/comparison.js';
import { List } from './widgets/list.js';

const PICTURES = ['expected', 'actual', 'difference'];
const HELP = comparisonHelp('difference', PICTURES);

/** @param {CheckBlock['trace']} trace */
function totals({ compared, differing, tolerance, renderer, recorded_renderer: recorded }) {
  return h('section.totals',
    definitions(Object.entries(compared).map(([key, all]) =>
      [words(key), `${count(differing[key])} of ${count(all)} differ`])),
    definitions([['tolerance', tolerance], ['replayed on', renderer], ['recorded on', recorded]]));
}

/** @param {Record<string, number>} numbers */
const hasPictures = (numbers) => Object.keys(numbers).length > 0;

/** @param {Difference} difference */
function writerTable({ writers, other_pixels: others }) {
  const headings = ['Call', 'Last wrote the pixels that differ', 'Program', 'Pixels'];
  return writers && h('section.writers', table(headings, [
    ...writers.map(({ call, call_text: text, program, pixels }) =>
      [String(call), callCode({ text, kind: 'draw' }), program > 0 && `#${program}`, count(pixels)]),
    ...(others ? [['', 'other calls', '', count(others)]] : []),
  ]));
}

/** @param {CheckBlock['trace']} trace @param {number} frame */
function commands({ report_command: report, bisect_command: bisect }, frame) {
  return [
    report && h('footer.bar', 'To step through the frame:',
      h('code', `${report} --frames ${frame} -o frame-${frame}.html`)),
    bisect && h('footer.bar', 'To find the first call that goes wrong:', h('code', bisect)),
  ];
}

/** @param {CheckBlock} block */
export function startCheckPage({ trace, further, total, pictures }) {
  const all = [...trace.differences, ...further]
    .map((difference, index) => ({ ...difference, numbers: pictures[index] ?? {} }))
    .sort((one, other) => one.frame - other.frame || one.call - other.call);
  const shown = h('div.pane');
  /** @type {Keys} */
  let pictureKeys = {};

  /** @param {number} index */
  function show(index) {
    const { kind, frame, call, call_text: text, message, pixels, numbers } = all[index];
    const compared = hasPictures(numbers) ? comparison(PICTURES, numbers, pixels) : undefined;
    const place = `Frame ${frame}, ${kind === 'picture' ? 'after ' : ''}call ${call}`;
    pictureKeys = compared?.keys ?? {};
    fill(shown,
      h('header.bar', h('div.title', h('b', place), ' ',
        text && callCode({ text, kind })), compared?.controls),
      h('p.callout.bad.message', message),
      compared?.element ??
        notice(pixels ? 'Only the first difference of a kind keeps its pictures' : `The ${kind} differs`),
      pixels && pixelTiles(pixels),
      writerTable(all[index]),
      commands(trace, frame));
  }

  /** @type {List<number>} */
  const list = new List({
    label: 'Differences',
    rowHeight: 48,
    selected: show,
    render(index) {
      const { kind, frame, call, call_text: text } = all[index];
      return h('div.difference',
        h('div', h('b', `Frame ${frame}, call ${call}`), h('small', text ?? 'the drawing buffer')),
        badge(words(kind), 'bad'));
    },
  });
  list.setItems([...all.keys()], all.findIndex(({ numbers }) => hasPictures(numbers)));
  const unlisted = total > all.length && h('section', `and ${plural(total - all.length, 'more difference')}`);
  const facts = [badge(trace.verdict, 'bad'), trace.message];
  document.body.prepend(h('div.page',
    startShell({ title: trace.path, facts, help: HELP, keys: () => ({ ...list.keys, ...pictureKeys }) }),
    h('main', h('div.panes.with-list', h('aside.pane', list.element, unlisted, totals(trace)), shown))));
}
