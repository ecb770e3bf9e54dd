// How the whole trace sets and repeats its state, and what descriptor tables would make of it.
import { gauge, h, meter, table, tile } from '../dom.js';
import { count, percent, rough, share } from '../format.js';

/** @param {import('../reader.js').Reader} reader */
function wasteCard(reader) {
  const { functions } = reader.report.bindings;
  const wasteful = functions.filter((each) => each.redundant_calls + each.unused_calls > 0);
  const rows = wasteful.map((each) => [
    h('code', each.name),
    meter(share(each.redundant_calls + each.unused_calls, each.calls), 'warn'),
    count(each.calls),
    count(each.redundant_calls),
    count(each.unused_calls),
    reader.callLink(each.first_redundant ?? each.first_unused ?? 0),
  ]);
  return h('article.card.waste', h('header', h('h2', 'State calls that could go')),
    h('p', 'A redundant call sets what is already set. A never-used one is replaced before any use.'),
    rows.length > 0
      ? table(['Function', 'Share wasted', 'Calls', 'Redundant', 'Never used', 'Example'], rows)
      : h('p.hint', 'There are none.'));
}

/** @param {Bindings} bindings @param {number} frames */
function tablesCard({ stages, heap, copies_cached: cached, copies_uncached: uncached, capped }, frames) {
  /** @param {string} label @param {number} entries */
  const heapGauge = (label, entries) => gauge(label, `${count(entries)} of ${count(heap.limit)}`,
    share(entries, heap.limit), entries > heap.limit ? 'bad' : 'good');
  const most = Math.max(cached, uncached);
  return h('article.card', h('header', h('h2', 'As descriptor tables')),
    h('p', 'What the texture bindings would cost in Direct3D 12, with tables cached or written anew.'),
    table(['Stage', 'Tables', 'Static', 'Per draw'], Object.entries(stages).map(([stage, each]) =>
      [stage, count(each.tables), count(each.static_tables), count(each.per_draw_tables)])),
    h('h3', 'Descriptors copied in a frame'),
    gauge('Not cached', rough(share(uncached, frames)), share(uncached, most)),
    gauge('Cached', rough(share(cached, frames)), share(cached, most)),
    h('h3', "Heap, against a small GPU's"),
    heapGauge('Not cached', heap.uncached),
    heapGauge('Cached', heap.cached),
    capped && h('p.hint', 'There were too many to tell apart, so distinct counts are lower bounds.'));
}

/** @param {import('../reader.js').Reader} reader @returns {View} */
export function bindingsView(reader) {
  const { bindings, timeline } = reader.report;
  const { state_calls: stateCalls, compared_calls: compared } = bindings;
  const element = h('div.cards.scrolls',
    h('div.card.tiles',
      tile('Redundant', percent(bindings.redundant_calls, stateCalls), `of ${count(stateCalls)} state calls`),
      tile('Never used', percent(bindings.unused_calls, stateCalls), `of ${count(stateCalls)} state calls`),
      compared > 0 && tile('Repeat the frame before', percent(bindings.repeated_calls, compared),
        `${percent(bindings.identical_calls, compared)} with the same values`),
      tile('Pipeline states', count(bindings.pipeline_states),
        `${rough(share(bindings.pipeline_switches, timeline.frames))} switches a frame`),
      tile('Sampler states', count(bindings.sampler_states), 'distinct'),
      bindings.block_uses > 0 && tile('Uniform blocks', rough(share(bindings.block_uses, timeline.frames)),
        `read, and ${rough(share(bindings.block_switches, timeline.frames))} switched a frame`)),
    h('div.side-by-side', wasteCard(reader), tablesCard(bindings, timeline.frames)));
  return { element };
}
