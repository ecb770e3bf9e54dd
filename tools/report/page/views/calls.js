// A frame's calls, with a filter.
import { badge, button, callout, choice, fill, gauge, h, section, set } from '../dom.js';
import { count, share, shellWord } from '../format.js';
import { callCode } from '../widgets/code.js';
import { findingCallouts } from '../widgets/finding.js';
import { List } from '../widgets/list.js';

/** @type {Record<string, (call: Call) => boolean | undefined>} */
const KINDS = {
  All: () => true,
  Draws: (call) => ['draw', 'clear', 'blit'].includes(call.kind),
  State: (call) => call.kind === 'state',
  Uniforms: (call) => call.kind === 'uniform',
  Uploads: (call) => call.kind === 'upload',
  Redundant: (call) => call.redundant,
  Errors: (call) => call.error !== undefined,
};

/** @param {Call} call */
function badgesOf(call) {
  return [
    call.redundant && badge('redundant'),
    call.missing && badge('data missing', 'warn'),
    call.error && badge(call.error, 'bad'),
  ];
}

/** @param {Call[]} calls @param {(name: string) => void} chosen */
function functionCounts(calls, chosen) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { text } of calls) {
    const name = text.slice(0, text.indexOf('('));
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const sorted = [...counts].sort((a, b) => b[1] - a[1]);
  return sorted.map(([name, amount]) =>
    button('button.plain', () => chosen(name), gauge(name, count(amount), share(amount, sorted[0][1]))));
}

/**
 * @param {import('../reader.js').Reader} reader
 * @param {import('../frame.js').Frame} frame
 * @returns {View}
 */
export function callsView(reader, frame) {
  const { first_call: first, metrics } = frame.outline;
  const rows = frame.calls.map((call, index) => ({ call, number: first + index }));
  const detail = h('div');
  const matching = h('span.readout');
  const search = set(document.createElement('input'),
    { type: 'search', placeholder: 'Filter, like "bindTexture"', 'aria-label': 'Filter the calls' });
  const kindNames = Object.keys(KINDS).map((name) => name.toLowerCase());
  let kind = Math.max(kindNames.indexOf(reader.place.kind ?? ''), 0);
  search.value = reader.place.filter ?? '';

  /** @type {List<typeof rows[0]>} */
  const list = new List({
    label: 'Calls',
    rowHeight: 24,
    render: ({ call, number }) => h(`div.call.${call.kind}${call.redundant ? '.redundant' : ''}`,
      h('span.number', String(number)), callCode(call), badgesOf(call)),
    selected: ({ call, number }) => {
      reader.note({ call: number });
      fill(detail, section(`Call ${number}`,
        h('p.whole-call', callCode(call)),
        call.error && callout('bad', call.error, call.reason),
        call.redundant && h('p.hint', 'It sets what is already set.'),
        findingCallouts(frame, number),
        frame.steps.length > 0 && h('p', 'Its step: ',
          reader.callLink(frame.steps[frame.stepAt(number)].call, 'draws'))));
    },
    opened: () => reader.go({ view: 'draws' }),
  });

  function filter() {
    const wanted = search.value.trim().toLowerCase();
    const isOfKind = Object.values(KINDS)[kind];
    const shown = rows.filter(({ call, number }) =>
      isOfKind(call) && `${number} ${call.text} ${call.uniform ?? ''}`.toLowerCase().includes(wanted));
    reader.note({ filter: search.value || undefined, kind: kind > 0 ? kindNames[kind] : undefined });
    fill(detail);
    fill(matching, `${count(shown.length)} of ${count(metrics.calls)}`);
    list.setItems(shown, shown.findIndex(({ number }) => number >= (reader.place.call ?? 0)));
  }

  search.addEventListener('input', filter);
  search.addEventListener('keydown', (event) => {
    if (['Enter', 'ArrowDown', 'Escape'].includes(event.key)) {
      event.preventDefault();
      list.element.focus();
    }
  });
  const kinds = choice(Object.keys(KINDS), kind, (index) => {
    kind = index;
    filter();
  });
  const counts = functionCounts(frame.calls, (name) => {
    search.value = `${name}(`;
    filter();
  });
  filter();

  const dump = `glreel dump ${shellWord(reader.report.name)} --frames ${frame.outline.frame}`;
  const element = h('div.panes.with-inspector',
    h('div.pane',
      h('header.bar', search, kinds.element, matching),
      list.element,
      rows.length < metrics.calls &&
        h('footer.bar', `The report holds the first ${count(rows.length)} calls. For all:`, h('code', dump))),
    h('aside.pane.scrolls.inspector', detail, section('By function', counts)));
  return { element, keys: { ...list.keys, '/': () => search.focus() } };
}
