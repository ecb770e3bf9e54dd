// A shader's source, with what was found about each line beside it.
import { badge, h, set } from '../dom.js';
import { count, plural, words } from '../format.js';
import { sourceLines } from './code.js';

const MAX_CHARACTERS = 500_000;
const MAX_LINES = 10_000;

/** @type {Record<string, string>} */
export const BRANCH_TONES = { static: 'good', uniform: 'info', divergent: 'warn' };

/** @type {Record<string, string | undefined>} */
const CONSTRUCTS = { if: 'if', switch: 'switch', for: 'loop', while: 'loop', do: 'loop' };

/** @typedef {{ line: number, text: string, tone: string, isLong?: boolean }} Mark A long one goes below. */

/** @param {Branch} branch */
function describeBranch({ kind, construct, fetches, iterations, only_discards: onlyDiscards }) {
  return [
    `${kind} ${CONSTRUCTS[construct] ?? '?:'}`,
    typeof iterations === 'number' && plural(iterations, 'iteration'),
    onlyDiscards && 'only discards',
    fetches > 0 && `guards ${plural(fetches, 'fetch', 'fetches')}`,
  ].filter(Boolean).join(', ');
}

/** @param {number} line @param {string} text @param {string} tone @returns {Mark} */
const problem = (line, text, tone) => ({ line, text, tone, isLong: true });

/** @param {Shader} shader @param {ArbStage | undefined} arb @returns {Mark[]} */
function marksOf(shader, arb) {
  return [
    ...(shader.error ? [problem(shader.error.line, shader.error.message, 'bad')] : []),
    ...shader.require_lines.map(({ line, name }) => ({ line, text: `requires ${name}`, tone: 'accent' })),
    ...shader.feature_lines.map(({ line, name }) => ({ line, text: words(name), tone: 'plain' })),
    ...shader.branches.filter((branch) => !branch.generated).map((branch) =>
      ({ line: branch.line, text: describeBranch(branch), tone: BRANCH_TONES[branch.kind] })),
    ...shader.warnings.map(({ line, message = '' }) => problem(line, message, 'warn')),
    ...(arb?.obstacles ?? []).map(({ line, message }) => problem(line, `ARB: ${message}`, 'bad')),
  ];
}

/** @param {string} source @param {Shader} shader @param {ArbStage | undefined} arb */
export function createSource(source, shader, arb) {
  const all = sourceLines(source.slice(0, MAX_CHARACTERS));
  const lines = all.slice(0, MAX_LINES);
  const isCut = all.length > MAX_LINES || source.length > MAX_CHARACTERS;
  /** @type {Map<number, Map<string, Mark>>} */
  const marks = new Map();
  for (const mark of marksOf(shader, arb)) {
    const line = Math.min(Math.max(mark.line, 1), all.length + Number(isCut));
    marks.set(line, (marks.get(line) ?? new Map()).set(mark.text, mark));
  }
  const rows = lines.map((contents, index) => {
    const own = [...(marks.get(index + 1)?.values() ?? [])];
    const row = h(own.length > 0 ? `div.line.marked.${own[own.length - 1].tone}` : 'div.line',
      h('code', contents),
      own.map(({ text, tone, isLong }) => (isLong ? h(`p.callout.${tone}`, text) : badge(text, tone))));
    return set(row, { 'data-line': index + 1 });
  });
  const marked = rows.filter((row) => row.classList.contains('marked'));
  let current = -1;

  /**
   * Goes to the next of some lines, and from the last to the first.
   * @param {number[]} lines
   */
  function showNext(lines) {
    const indices = lines.map((line) => Math.min(Math.max(line, 1), rows.length) - 1).sort((a, b) => a - b);
    rows[current]?.classList.remove('current');
    current = indices.find((index) => index > current) ?? indices[0];
    rows[current]?.classList.add('current');
    rows[current]?.scrollIntoView({ block: 'center' });
  }

  const element = h('div.source.scrolls', rows,
    isCut && h('p.hint', `These are the first ${count(lines.length)} lines. glreel shaders extracts all.`));
  set(element, { tabindex: 0, role: 'region', 'aria-label': 'Source' });
  return { element, showNext, showNextMark: () => showNext([...marks.keys()]), marked };
}
