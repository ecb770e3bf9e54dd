// The report of a trace: a timeline above one of several views.
import { button, fill, h, set } from './dom.js';
import { count, duration, plural, size } from './format.js';
import { Reader } from './reader.js';
import { startShell } from './shell.js';
import { bindingsView } from './views/bindings.js';
import { callsView } from './views/calls.js';
import { drawsView } from './views/draws.js';
import { findingsView } from './views/findings.js';
import { geometryView } from './views/geometry.js';
import { overdrawView } from './views/overdraw.js';
import { shadersView } from './views/shaders.js';
import { texturesView } from './views/textures.js';
import { watchView } from './views/watch.js';
import { createTimeline } from './widgets/timeline.js';

/**
 * @param {(reader: Reader, frame: import('./frame.js').Frame) => View | Promise<View>} create
 * @returns {(reader: Reader) => Promise<View>}
 */
function ofFrame(create) {
  return async (reader) => {
    const lack = reader.describeLack();
    return lack
      ? { element: lack }
      : create(reader, /** @type {import('./frame.js').Frame} */ (await reader.frame()));
  };
}

/** @type {[string, (reader: Reader) => View | Promise<View>][]} */
const VIEWS = [
  ['Draws', ofFrame(drawsView)],
  ['Calls', ofFrame(callsView)],
  ['Overdraw', ofFrame(overdrawView)],
  ['Findings', (reader) => (reader.detailed.length > 0 ? ofFrame(findingsView) : findingsView)(reader)],
  ['Shaders', shadersView],
  ['Bindings', bindingsView],
  ['Geometry', ofFrame(geometryView)],
  ['Textures', ofFrame(texturesView)],
  ['Watch', watchView],
];

/** @type {[string, string][]} */
const HELP = [
  ['1 2 3 4 5 6', 'Draws, calls, overdraw, findings, shaders, bindings'],
  ['7 8 9', 'Geometry, textures, watching the recording'],
  ['[ ]', 'The previous or next detailed frame'],
  ['↓ ↑ j k', 'The next or previous row'],
  ['PgDn PgUp Home End', 'Further through the list'],
  ['Enter', 'From a draw to its call, and from a call to its draw'],
  ['s g', 'From a draw to its shaders, or to its geometry'],
  ['d', 'Sort the draws by time, or back in order'],
  ['c a', 'Show what the draw changed; show alpha'],
  ['o', 'The next of the targets that a step has'],
  ['+ - 0', 'Zoom in, zoom out, fit'],
  ['p', 'Pick a pixel. The arrows move it, and Escape drops it'],
  ['m', 'Geometry: fit the mesh'],
  ['c r f', 'Textures: the next channels, a range that fits, flip'],
  ['Space', 'Play or pause the recording'],
  ['/', 'Filter the calls'],
  ['v f', 'The vertex or the fragment shader'],
  ['n', 'The next draw with a finding or an error; the next marked line of a shader'],
];

/** @param {TraceReport} report */
function factsOf({ trace, timeline, renderer }) {
  const title = trace?.page?.title;
  return [
    typeof title === 'string' && title,
    plural(timeline.frames, 'frame'),
    trace && plural(trace.calls, 'call'),
    trace && plural(trace.draws, 'draw'),
    renderer && `replayed on ${renderer}`,
  ];
}

/** @param {TraceReport} report */
function warningOf({ trace, lacks }) {
  const lost = trace?.incomplete_reason && `This trace is incomplete: ${trace.incomplete_reason}.`;
  return (lost || lacks) && set(h('p.warning', [lost, lacks].filter(Boolean).join(' ')), { role: 'note' });
}

/** @param {StripFrame} outline */
function describeFrame({ frame, metrics }) {
  return [
    h('b', `Frame ${frame}`),
    h('span', duration(1000 * metrics.microseconds)),
    h('span', plural(metrics.calls, 'call')),
    h('span', plural(metrics.draws, 'draw')),
    h('span', `${size(metrics.uploaded)} uploaded`),
  ];
}

/** @param {TraceReport} report */
export async function startTracePage(report) {
  const reader = new Reader(report, show);
  const timeline = createTimeline(reader);
  const names = VIEWS.map(([title]) => title.toLowerCase());
  const tabs = names.map((view) => button('button.tab', () => reader.go({ view })));
  const frameFacts = h('p.facts');
  const main = h('main');
  /** @type {View | undefined} */
  let view;
  let showing = 0;

  async function show() {
    const turn = ++showing;
    const current = Math.max(names.indexOf(reader.place.view), 0);
    const outline = reader.outlineOf(reader.place.frame);
    /** @type {Record<string, number | undefined>} */
    const counts = {
      findings: (outline?.findings ?? 0) + report.errors.length,
      shaders: report.shader_count,
    };
    tabs.forEach((tab, index) => {
      const amount = counts[names[index]];
      set(tab, { 'aria-current': index === current });
      fill(tab, VIEWS[index][0], !!amount && h('small', count(amount)));
    });
    fill(frameFacts, outline ? describeFrame(outline)
      : report.timeline.frames > 0 && [h('b', `Frame ${reader.place.frame}`), h('span', 'not detailed')]);
    timeline.update();
    view = undefined;
    set(main, { 'aria-busy': true });
    const created = await VIEWS[current][1](reader);
    if (turn === showing) {
      view = created;
      fill(set(main, { 'aria-busy': false }), created.element);
      const list = created.element.querySelector('.list');
      const focused = list instanceof HTMLElement ? list : set(created.element, { tabindex: -1 });
      focused.focus({ preventScroll: true });
    }
  }

  /** @param {number} distance */
  function moveFrame(distance) {
    const ahead = reader.detailed.filter(({ frame }) => Math.sign(frame - reader.place.frame) === distance);
    const next = ahead.at(distance > 0 ? 0 : -1);
    if (next) {
      reader.go({ frame: next.frame });
    }
  }

  const keys = () => ({
    ...Object.fromEntries(tabs.map((tab, index) => [index + 1, () => tab.click()])),
    '[': () => moveFrame(-1),
    ']': () => moveFrame(1),
    ...view?.keys,
  });
  document.body.prepend(h('div.page',
    startShell({ title: report.name, facts: factsOf(report), help: HELP, keys }),
    warningOf(report),
    report.timeline.frames > 0 && timeline.element,
    set(h('nav.tabs', tabs, frameFacts), { 'aria-label': 'Views' }),
    main));
  await show();
}
