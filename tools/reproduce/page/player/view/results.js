// What a bug report needs: the findings, the comparison, the times, and the two browsers.
import { badge, callout, definitions, fill, h, section, tile } from '../../../../report/page/dom.js';
import { count, duration, percent, plural, rough } from '../../../../report/page/format.js';

/** @typedef {import('../controller.js').Controller} Controller */
/** @typedef {import('../comparison.js').Comparison} Comparison */

const MOST_BARS = 120;
const FRESH_START_HINT = 'The frames cannot repeat in place, so each round began on fresh contexts. ' +
  'The times include what a driver does at the first use of a shader or texture.';

/** @param {Comparison} comparison @param {boolean} isCopy */
function describeComparison(comparison, isCopy) {
  const { verdict, replayedOn, isCoarse, differing = 0, total = 0, largest = 0, psnr = NaN } = comparison;
  const source = replayedOn ? `a replay on ${replayedOn}` : 'the recording';
  if (verdict === 'unknown') {
    return [callout('plain', 'No reference', 'The trace has no picture of this frame.')];
  }
  if (verdict === 'same') {
    return [callout('good', 'Identical', `Every pixel is as in ${source}.`)];
  }
  if (verdict === 'resized') {
    return [callout('warn', 'Another size', `The picture of ${source} cannot be compared with this one.`)];
  }
  const caution = isCopy ? ' That one went through a 2D canvas, which may have changed it.' : '';
  return [
    verdict === 'close'
      ? callout('info', 'Close', `The picture differs from ${source} as little as rounding does.`)
      : callout('warn', 'Different', `The picture is not that of ${source}.${caution}`),
    definitions([
      [`${isCoarse ? 'Cells' : 'Pixels'} that differ`, `${count(differing)} (${percent(differing, total)})`],
      ['Largest difference', `${plural(largest, 'level')} of 255`],
      ['PSNR', Number.isFinite(psnr) && `${rough(psnr)} dB`],
    ]),
  ];
}

/** @param {Controller['playback']} playback */
function comparisonSections({ references, comparisons, frames, frame }) {
  return (references[frame] ?? []).map((reference, _, all) => {
    const comparison = comparisons.get(reference);
    const title = `Frame ${frames[frame].number}${all.length > 1 ? `, context ${reference.context}` : ''}`;
    return comparison && section(title, describeComparison(comparison, reference.isCopy));
  });
}

/** @param {number[]} milliseconds @param {number} share */
function percentile(milliseconds, share) {
  const sorted = [...milliseconds].sort((a, b) => a - b);
  return duration(sorted[Math.round((sorted.length - 1) * share)] * 1e6);
}

/** @param {number[]} milliseconds */
function chart(milliseconds) {
  const highest = Math.max(...milliseconds);
  return h('div.chart', milliseconds.map((time) => {
    const bar = h('i');
    bar.style.height = `${100 * time / highest}%`;
    return bar;
  }));
}

/** @param {Controller} controller */
function timeSection({ times, playback }) {
  const wholes = times.map(({ whole }) => whole);
  return times.length > 0 && section('Time of a frame',
    h('div.tiles',
      tile('Median', percentile(wholes, 0.5), 'until the GPU is done'),
      tile('Making the calls', percentile(times.map(({ calls }) => calls), 0.5), 'a part of that')),
    chart(wholes.slice(-MOST_BARS)),
    definitions([
      ['Fastest', percentile(wholes, 0)],
      ['95th percentile', percentile(wholes, 0.95)],
      ['Slowest', percentile(wholes, 1)],
      ['Frames timed', count(times.length)],
    ]),
    !playback.repeatsInPlace && h('p.hint', FRESH_START_HINT));
}

/** @param {Controller['playback']} playback */
function needsSection({ facts, findings }) {
  const unused = [...findings.extensions.keys()]
    .filter((name) => !findings.extensions.get(name) && !facts.extensions.includes(name));
  const extensions = facts.extensions.map((name) => {
    const isThere = findings.extensions.get(name);
    return badge(name, isThere === undefined ? 'plain' : isThere ? 'good' : 'bad');
  });
  const limits = definitions(facts.limits.map(({ name, least, most }) => {
    const { value, isMet = true } = findings.limits.get(name) ?? {};
    const need = most ? `at most ${count(most)}` : count(least);
    return [name, h(isMet ? 'span' : 'b.unmet', `${need}, has ${count(value)}`)];
  }));
  return h('details', h('summary', 'What the frames need'),
    extensions.length > 0 && h('div.links', extensions),
    limits,
    unused.length > 0 && h('p.hint', `Also absent, but used by no draw: ${unused.join(', ')}.`));
}

/** @param {string} title @param {string | null} renderer @param {string | null} userAgent */
function browserSection(title, renderer, userAgent) {
  return section(title, h('p', renderer ?? 'An unknown renderer'), userAgent && h('small', userAgent));
}

/** @param {Controller} controller */
export function createResults(controller) {
  const { playback } = controller;
  const { facts, findings } = playback;
  const changing = h('div');
  const lasting = h('div');
  let known = '';
  return {
    element: h('div.pane.inspector.scrolls', changing, lasting),
    update() {
      const callouts = [...findings.all].map(([title, { tone, text }]) => callout(tone, title, text));
      fill(changing, callouts.length > 0 && section('Findings', callouts), comparisonSections(playback),
        timeSection(controller));
      // These stay as they are during a loop, so that they can be opened and copied.
      const knowledge = `${findings.renderer} ${findings.extensions.size} ${findings.limits.size}`;
      if (knowledge !== known) {
        known = knowledge;
        fill(lasting, browserSection('This browser', findings.renderer, navigator.userAgent),
          browserSection('Recorded on', facts.renderer, facts.userAgent), needsSection(playback));
      }
    },
  };
}
