// The page of two traces compared: the frames that differ, with their pictures and changed draws.
import { readJson } from './blocks.js';
import { badge, definitions, fill, h, notice, section, table } from './dom.js';
import { count, detailCommand, plural } from './format.js';
import { thumbnail } from './patches.js';
import { startShell } from './shell.js';
import { callCode } from './widgets/code.js';
import { comparison, comparisonHelp } from './widgets/comparison.js';
import { List } from './widgets/list.js';

const PICTURES = ['old', 'new', 'difference'];
const HELP = comparisonHelp('frame', PICTURES);
const TONES = { changed: 'warn', added: 'good', lost: 'bad', moved: 'info' };

/** @param {string} side @param {StepPlace | null} place */
function placeText(side, place) {
  return place && `${side}: ${place.draw === undefined ? '' : `draw ${place.draw}, `}call ${place.call}`;
}

/** @param {StepChange} change @param {number} frame The one that is shown. */
function changeCard(change, frame) {
  const draw = (change.new ?? change.old)?.draw;
  const name = draw === undefined ? `A ${change.step}` : `Draw ${draw} of program ${change.program}`;
  const rows = change.differences.map((each) => [each.name, each.old ?? '—', each.new ?? '—']);
  return h('div.change',
    h('header',
      badge(change.change, TONES[change.change]),
      change.frame !== frame && badge(`in frame ${change.frame}`, 'accent'),
      h('b', name),
      callCode({ text: change.text, kind: change.step }),
      h('small', [placeText('old', change.old), placeText('new', change.new)].filter(Boolean).join(' · '))),
    rows.length > 0 && table(['What', 'Old', 'New'], rows),
    change.more_differences > 0 && h('small', `and ${plural(change.more_differences, 'more difference')}`));
}

/** @param {string} side @param {number | undefined} number Of the picture's block. */
function textureFigure(side, number) {
  return h('figure', number ? thumbnail(number, 'both') : h('small', 'no picture'), h('figcaption', side));
}

/** @param {DifferingFrame['textures'][number]} texture */
function textureCard(texture) {
  return h('div.change.textures', h('code', texture.name), textureFigure('old', texture.old),
    textureFigure('new', texture.new));
}

/** @param {DifferingFrame} shown */
function changeList({ frame, draws, aligned, changes, more_changes: more, textures }) {
  return h('div.changes.scrolls',
    h('h3', `The draws: ${count(draws.old)} in the old frame, ${count(draws.new)} in the new`),
    textures.filter((texture) => texture.old || texture.new).map(textureCard),
    changes.map((change) => changeCard(change, frame)),
    more > 0 && h('p', `And ${plural(more, 'more change')}.`),
    changes.length === 0 && h('p', aligned ? 'None of them differs.' : 'They are too many to align.'));
}

/** @param {DiffBlock} block @param {ListedFrame[]} frames */
function frameBrowser(block, frames) {
  const shown = h('div.pane');
  /** @type {Keys} */
  let pictureKeys = {};

  /** @param {ListedFrame} listed */
  async function show(listed) {
    /** @type {DifferingFrame} */
    const details = await readJson(`frame-${listed.frame}`);
    if (frames[list.selected] !== listed) {
      return;
    }
    const compared = comparison(PICTURES, details.pictures, details.pixels);
    pictureKeys = compared.keys;
    fill(shown,
      h('header.bar', h('div.title', h('b', `Frame ${details.frame}`)), compared.controls),
      h('p.callout.bad.message', details.message),
      compared.element,
      changeList(details),
      h('footer.bar', 'To step through the frame:', h('code', detailCommand(block.new, details.frame))));
  }

  /** @type {List<ListedFrame>} */
  const list = new List({
    label: 'Frames that differ',
    rowHeight: 48,
    selected: show,
    render: ({ frame, differing, changes }) => h('div',
      h('div', h('b', `Frame ${frame}`), differing > 0 && h('small', plural(differing, 'pixel'))),
      badge(plural(changes, 'change'), 'bad')),
  });
  list.setItems(frames);
  const all = block.differing_frames ?? 0;
  const totals = h('section.totals', definitions([
    ['shown here', frames.length < all && `${count(frames.length)} of ${count(all)} frames`],
    ['replayed on', block.renderer],
  ]));
  const calls = section('The calls', h('pre', block.calls));
  calls.classList.add('calls');
  return {
    element: h('div.panes.with-list', h('aside.pane', list.element, calls, totals), shown),
    keys: () => ({ ...list.keys, ...pictureKeys }),
  };
}

/** @param {DiffBlock} block */
export function startDiffPage(block) {
  const { element, keys } = block.frames?.length
    ? frameBrowser(block, block.frames)
    : { element: h('div.panes', notice(block.verdict, h('pre', block.calls))), keys: () => ({}) };
  const facts = [block.failed ? badge('failed', 'bad') : badge('passed', 'good'), block.verdict];
  document.body.prepend(h('div.page.diff',
    startShell({ title: `${block.old} → ${block.new}`, facts, help: HELP, keys }),
    block.warning && h('p.warning', block.warning),
    h('main', element)));
}
