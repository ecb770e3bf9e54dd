// What could be cheaper in the current frame, and the GL errors of the whole trace.
import { badge, button, h, notice, table } from '../dom.js';
import { count, plural } from '../format.js';

const MAX_LINKS = 60;

/** @param {import('../reader.js').Reader} reader @param {Finding} finding */
function findingCard(reader, { title, message, calls, earlier_calls: earlier, amount, unit }) {
  const links = calls.slice(0, MAX_LINKS).map((call, index) =>
    h('span.chip', reader.callLink(call, 'draws'), earlier && [' after ', reader.callLink(earlier[index], 'draws')]));
  return h('article.card.finding',
    h('header', h('h2', title), badge(plural(calls.length, 'draw')),
      amount !== null && badge(`${unit}: ${count(amount)}`, 'warn')),
    h('p', message),
    h('p.links', 'Calls', links, calls.length > MAX_LINKS && `and ${count(calls.length - MAX_LINKS)} more`));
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
  const findings = frame?.analysis.findings ?? [];
  const others = reader.detailed.filter((each) => each.findings > 0 && each !== frame?.outline);
  const kinds = Object.values(reader.report.finding_names).map(({ title }) => title.toLowerCase());
  const element = h('div.cards.scrolls',
    errorCard(reader),
    findings.map((finding) => findingCard(reader, finding)),
    findings.length === 0 && notice('No findings in this frame', h('p', `glreel looks for: ${kinds.join('; ')}.`)),
    others.length > 0 && h('p.links.hint', 'Other frames with findings:', others.map((each) =>
      h('span.chip', button('button.link', () => reader.go({ frame: each.frame }), String(each.frame))))));
  return { element };
}
