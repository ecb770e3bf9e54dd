// What could be cheaper in the current frame, and the GL errors of the whole trace.
import { badge, button, fill, h, notice, table } from '../dom.js';
import { count, duration, plural } from '../format.js';
import { stepProgramName } from '../names.js';

const FIRST_ROWS = 6;
const MORE_ROWS = 100;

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
  const element = h('div');

  /** @param {number} shown */
  function show(shown) {
    const rows = draws.slice(0, shown).map(({ call, index, figures }) => [
      reader.callLink(call, 'draws'),
      stepProgramName(shaders, frame.stepOf(call)),
      earlier && reader.callLink(earlier[index], 'draws'),
      count(figures.assembled),
      count(figures.rasterized),
      duration(figures.nanoseconds),
    ]);
    fill(element, table(['Call', 'Program', earlier ? 'After' : '', 'Primitives', 'Fragments', 'Time'], rows),
      draws.length > shown &&
        button('button.link', () => show(shown + MORE_ROWS), `${count(draws.length - shown)} more…`));
  }
  show(FIRST_ROWS);
  return element;
}

/** @param {Finding} finding @param {HTMLElement} draws */
function findingCard({ title, message, calls, amount, unit }, draws) {
  return h('article.card.finding',
    h('div', h('h2', title), h('p', message), h('p.links',
      badge(plural(calls.length, 'draw')),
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

/** @param {import('../reader.js').Reader} reader @returns {Promise<View>} */
export async function findingsView(reader) {
  const frame = await reader.frame();
  const shaders = await reader.shaders();
  const findings = frame?.analysis.findings ?? [];
  const others = reader.detailed.filter((each) => each.findings > 0 && each !== frame?.outline);
  const kinds = Object.values(reader.report.finding_names).map(({ title }) => title.toLowerCase());
  const element = h('div.cards.scrolls',
    errorCard(reader),
    frame && findings.map((finding) => findingCard(finding, drawTable(reader, frame, shaders, finding))),
    findings.length === 0 &&
      notice('No findings in this frame', h('p', `glreel looks for: ${kinds.join('; ')}.`)),
    others.length > 0 && h('p.links.hint', 'Other frames with findings:', others.map((each) =>
      h('span.chip', button('button.link', () => reader.go({ frame: each.frame }), String(each.frame))))));
  return { element };
}
