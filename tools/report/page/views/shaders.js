// The trace's programs: their sources, what they require, and how they fit ARB assembly.
import { badge, button, callout, choice, definitions, fill, gauge, h, notice, section, set } from '../dom.js';
import { count, plural, share, words } from '../format.js';
import { programName } from '../names.js';
import { List } from '../widgets/list.js';
import { BRANCH_TONES, createSource } from '../widgets/source.js';

/** @type {Record<string, [string, string]>} */
const ARB_STATUSES = {
  fits: ['fits ARB', 'good'],
  compiled: ['past ARB minimums', 'warn'],
  blocked: ['blocks ARB', 'bad'],
  invalid: ['invalid', 'bad'],
};

/**
 * A program, or a shader that is in none.
 * @typedef {{ program: number, name: string, shaders: number[], needs: Needs, arb?: ArbEntry }} Entry
 */

/** @param {ShaderBlock} block @returns {Entry[]} */
function entriesOf(block) {
  const arbOfProgram = new Map(block.arb.map((entry) => [entry.program, entry]));
  const arbAlone = new Map(block.arb.filter((entry) => entry.program < 0)
    .map((entry) => [entry.stages[0]?.shader, entry]));
  const programs = block.programs.map((needs, program) => ({
    program, name: programName(block, program), shaders: needs.shaders, needs,
    arb: arbOfProgram.get(program) ?? arbAlone.get(needs.shaders[0]),
  }));
  const linked = new Set(block.programs.flatMap((program) => program.shaders));
  const unlinked = [...block.shaders.entries()].filter(([index]) => !linked.has(index));
  const alone = unlinked.map(([index, shader]) => ({
    program: -1, name: shader.title || shader.file, shaders: [index], needs: shader, arb: arbAlone.get(index),
  }));
  /** @param {Entry} entry */
  const length = (entry) => entry.shaders.reduce((sum, index) => sum + block.sources[index].length, 0);
  return [...programs, ...alone].sort((a, b) => b.needs.draws - a.needs.draws || length(b) - length(a));
}

/** @param {ShaderBlock} block @param {Entry} entry */
function statusBadge(block, { shaders, arb }) {
  if (shaders.some((index) => block.shaders[index].valid === null)) {
    return badge('not checked');
  }
  return badge(...ARB_STATUSES[arb?.status ?? 'invalid']);
}

/** @param {Evidence[]} evidence @param {string} name */
const linesOf = (evidence, name) => evidence.filter((each) => each.name === name).map(({ line }) => line);

/**
 * A badge that leads to the line behind it, if one is.
 * @param {string} name
 * @param {string} tone
 * @param {false | (() => void)} show
 */
function leadingBadge(name, tone, show) {
  return show
    ? set(button(`button.badge.${tone}`, show, words(name)), { title: 'Show the line that needs it' })
    : badge(words(name), tone);
}

/** @param {Shader} shader @param {(lines: number[]) => void} show */
function needsSections(shader, show) {
  const { pragmas, features, approximate, branches } = shader;
  /** @param {string} name @param {string} tone @param {Evidence[]} evidence */
  function badgeOf(name, tone, evidence) {
    const lines = linesOf(evidence, name);
    return leadingBadge(name, tone, lines.length > 0 && (() => show(lines)));
  }
  const entries = Object.entries(features);
  const used = entries.filter(([, value]) => value === true);
  const own = branches.filter((branch) => !branch.generated);
  return entries.length === 0 ? [] : [
    section('Requirements',
      h('code.command', pragmas.join('\n')),
      h('p.links', shader.require.map((name) => badgeOf(name, 'accent', shader.require_lines)),
        used.map(([name]) => badgeOf(name, 'plain', shader.feature_lines))),
      approximate && h('p.hint', 'The shader is too large to follow, so this errs on the high side.'),
      definitions(entries.map(([name, value]) => [words(name), typeof value === 'number' && count(value)]))),
    own.length > 0 && section('Branches', Object.entries(BRANCH_TONES).map(([kind, tone]) => {
      const amount = own.filter((branch) => branch.kind === kind).length;
      return gauge(kind, count(amount), share(amount, own.length), tone);
    })),
  ];
}

/** @param {ArbStage | undefined} arb */
function arbSection(arb) {
  return arb && section('ARB fit, against the minimums',
    arb.resources.map(({ label, used, limit }) =>
      gauge(label, `${count(used)} / ${count(limit)}`, share(used, limit), used > limit ? 'bad' : 'good')),
    arb.assembly === null
      ? h('p.hint', `It does not compile: see the ${plural(arb.obstacles.length, 'place')} marked ARB.`)
      : h('details', h('summary', 'Assembly'), h('pre', arb.assembly)));
}

/** @param {ShaderBlock} block @param {HTMLElement} list @param {(name: string) => HTMLElement} badgeOf */
function programsPane({ game, programs }, list, badgeOf) {
  const total = h('b', plural(programs.length, 'program'));
  return h('aside.pane',
    h('header.bar', h('div.title', total, game.target && ` · target ${game.target}`)),
    list,
    game.require.length > 0 &&
      h('footer.bar.links', 'Requires', game.require.map(badgeOf)));
}

/** @param {import('../reader.js').Reader} reader @returns {Promise<View>} */
export async function shadersView(reader) {
  const block = await reader.shaders();
  const entries = entriesOf(block);
  if (entries.length === 0) {
    return { element: notice('This trace has no shaders') };
  }
  const middle = h('div.pane');
  const inspector = set(h('aside.pane.scrolls.inspector'), { tabindex: 0 });
  const bar = h('header.bar');
  let stage = 'fragment';
  /** @type {HTMLElement[]} */
  let stageButtons = [];
  const nextMark = button('button.toggle', () => source.showNextMark(), 'Next mark', h('kbd', 'n'));
  /** @type {ReturnType<typeof createSource>} */
  let source;

  /** @param {Entry} entry @param {number} index */
  function showShader(entry, index) {
    const shader = block.shaders[index];
    const arb = entry.arb?.stages.find((each) => each.shader === index);
    const linkError = block.programs[entry.program]?.error;
    source?.element.remove();
    source = createSource(block.sources[index], shader, arb);
    middle.append(source.element);
    nextMark.hidden = source.marked.length === 0;
    fill(inspector,
      section(`${shader.stage} shader`,
        h('p', h('code', shader.file), `, in ${plural(shader.draws, 'draw')}`),
        linkError && callout('bad', 'The program does not link', linkError)),
      needsSections(shader, source.showNext),
      arbSection(arb));
  }

  /** @param {Entry} entry */
  function showEntry(entry) {
    const stages = entry.shaders.map((index) => block.shaders[index].stage);
    const first = Math.max(stages.indexOf(stage), 0);
    const chooser = choice(stages, first, (index) => {
      stage = stages[index];
      showShader(entry, entry.shaders[index]);
    });
    stageButtons = chooser.buttons;
    reader.note({ program: entry.program < 0 ? undefined : entry.program });
    fill(bar, h('div.title', h('b', entry.name)), nextMark, chooser.element);
    showShader(entry, entry.shaders[first]);
  }

  /** @param {string} name */
  const showStage = (name) => () => stageButtons.find((each) => each.textContent === name)?.click();

  /** @type {List<Entry>} */
  const list = new List({
    label: 'Programs',
    rowHeight: 48,
    selected: showEntry,
    render: (entry) => h('div.program',
      h('div', h('b', entry.name), h('small', plural(entry.needs.draws, 'draw'),
        entry.needs.target && ` · target ${entry.needs.target}`)),
      statusBadge(block, entry)),
  });

  /** Each click leads to the next program that has the requirement. @param {string} name */
  function requirementBadge(name) {
    const users = entries.flatMap((entry, row) => entry.shaders.map((index) => block.shaders[index])
      .map((shader) => ({ row, shader, lines: linesOf(shader.require_lines, name) }))
      .filter(({ lines }) => lines.length > 0));
    let clicks = 0;
    return leadingBadge(name, 'accent', users.length > 0 && (() => {
      const { row, shader, lines } = users[clicks++ % users.length];
      list.select(row);
      showStage(shader.stage)();
      source.showNext(lines);
    }));
  }

  middle.append(bar);
  list.setItems(entries, entries.findIndex((entry) => entry.program === reader.place.program));
  const element = h('div.panes.three',
    programsPane(block, list.element, requirementBadge),
    middle,
    inspector);
  const keys = { ...list.keys, v: showStage('vertex'), f: showStage('fragment'), n: () => nextMark.click() };
  return { element, keys };
}
