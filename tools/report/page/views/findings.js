// What could be cheaper in the current frame, and the GL errors and findings of the whole trace.
import { badge, button, fill, h, notice, table } from '../dom.js';
import { count, duration, plural, size } from '../format.js';
import { stepProgramName } from '../names.js';

const FIRST_ROWS = 6;
const MORE_ROWS = 100;

/**
 * @param {string[]} headings
 * @param {number} total
 * @param {(row: number) => import('../dom.js').Child[]} cellsOf
 */
function longTable(headings, total, cellsOf) {
  const element = h('div');

  /** @param {number} shown */
  function show(shown) {
    fill(element, table(headings, Array.from({ length: Math.min(shown, total) }, (_, row) => cellsOf(row))),
      total > shown && button('button.link', () => show(shown + MORE_ROWS), `${count(total - shown)} more…`));
  }
  show(FIRST_ROWS);
  return element;
}

/**
 * A finding's draws, the slowest first.
 * @param {import('../reader.js').Reader} reader
 * @param {import('../frame.js').Frame} frame
 * @param {ShaderBlock} shaders
 * @param {Finding} finding
 */
function drawTable(reader, frame, shaders, { calls, earlier_calls: earlier }) {
  const draws = calls.map((call, index) => ({ call, index, figures: frame.figuresOf(call) ?? {} }))
    .sort((a, b) => (b.figures.nanoseconds ?? 0) - (a.figures.nanoseconds ?? 0));
  const headings = ['Call', 'Program', earlier ? 'After' : '', 'Primitives', 'Fragments', 'Time'];
  return longTable(headings, draws.length, (row) => {
    const { call, index, figures } = draws[row];
    return [
      reader.callLink(call, 'draws'),
      stepProgramName(shaders, frame.stepOf(call)),
      earlier && reader.callLink(earlier[index], 'draws'),
      count(figures.assembled),
      count(figures.rasterized),
      duration(figures.nanoseconds),
    ];
  });
}

/**
 * The calls of a finding about images or buffers.
 * @param {import('../reader.js').Reader} reader
 * @param {import('../frame.js').Frame} frame
 * @param {Finding} finding
 */
function subjectTable(reader, frame, { calls, earlier_calls: earlier, subjects = [], amounts = [] }) {
  return longTable(['Call', 'What', earlier ? 'Waits for' : '', 'Size'], calls.length, (row) => [
    reader.callLink(calls[row], frame.stepOf(calls[row]) ? 'draws' : 'calls'),
    subjects[row],
    earlier && reader.callLink(earlier[row]),
    size(amounts[row]),
  ]);
}

/** @param {Finding} finding @param {HTMLElement} draws */
function findingCard({ title, message, calls, amount, unit, subjects }, draws) {
  return h('article.card.finding',
    h('div', h('h2', title), h('p', message), h('p.links',
      badge(plural(calls.length, subjects ? 'call' : 'draw')),
      amount !== null && badge(`${unit}: ${count(amount)}`, 'warn'))),
    draws);
}

/** @param {import('../reader.js').Reader} reader */
function errorCard(reader) {
  const rows = reader.report.errors.map((kind) => [
    h('code', kind.function), badge(kind.error, 'bad'), kind.reason, count(kind.count),
    button('button.link', () => reader.openFrame(kind.frame), String(kind.frame)), reader.callLink(kind.call),
  ]);
  return rows.length > 0 && h('article.card.errors', h('header', h('h2', 'GL errors in the whole trace')),
    table(['Function', 'Error', 'Cause', 'Times', 'First in frame', 'At call'], rows));
}

/** @param {import('../reader.js').Reader} reader */
function traceCard(reader) {
  const rows = reader.report.trace_findings.map((kind) => [
    kind.title, kind.subject, count(kind.count), size(kind.bytes),
    button('button.link', () => reader.openFrame(kind.frame), String(kind.frame)), reader.callLink(kind.call),
  ]);
  return rows.length > 0 && h('article.card.whole-trace', h('header', h('h2', 'Findings in the whole trace')),
    table(['Finding', 'First about', 'Calls', 'In all', 'First in frame', 'At call'], rows));
}

/** @param {import('../reader.js').Reader} reader @returns {Promise<View>} */
export async function findingsView(reader) {
  const frame = await reader.frame();
  const shaders = await reader.shaders();
  const findings = frame?.analysis.findings ?? [];
  const others = reader.detailed.filter((each) => each.findings > 0 && each !== frame?.outline);
  const kinds = Object.values(reader.report.finding_names).map(({ title }) => title.toLowerCase());
  const element = h('div.cards.scrolls',
    errorCard(reader),
    frame && findings.map((finding) => findingCard(finding,
      finding.subjects ? subjectTable(reader, frame, finding) : drawTable(reader, frame, shaders, finding))),
    findings.length === 0 &&
      notice('No findings in this frame', h('p', `glreel looks for: ${kinds.join('; ')}.`)),
    traceCard(reader),
    others.length > 0 && h('p.links.hint', 'Other frames with findings:', others.map((each) =>
      h('span.chip', button('button.link', () => reader.go({ frame: each.frame }), String(each.frame))))));
  return { element };
}
