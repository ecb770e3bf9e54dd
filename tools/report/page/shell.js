// What both kinds of page have: the header, the theme, and the keyboard.
import { button, h, showDialog } from './dom.js';

function switchTheme() {
  const { dataset } = document.documentElement;
  const prefersDark = matchMedia('(prefers-color-scheme: dark)').matches;
  const isDark = dataset.theme ? dataset.theme === 'dark' : prefersDark;
  dataset.theme = isDark ? 'light' : 'dark';
}

/** @param {KeyboardEvent} event */
function isForThePage(event) {
  const isTyping = event.target instanceof HTMLInputElement && event.target.type !== 'range';
  const isPressing = ['Enter', ' '].includes(event.key) && event.target instanceof Element &&
    event.target.matches('button, a, summary');
  const isScrolling = /^(Arrow|Page|Home|End)/.test(event.key) && event.target instanceof Element &&
    event.target.closest('.scrolls, input, select') !== null;
  // AltGr, with which many layouts type brackets, counts as Ctrl and Alt on Windows.
  const isChord = event.metaKey || event.ctrlKey !== event.altKey;
  return !(event.defaultPrevented || isChord || isTyping || isPressing || isScrolling ||
    document.querySelector('dialog'));
}

/**
 * Makes the header, and starts listening to the keyboard.
 * @param {object} page
 * @param {string} page.title
 * @param {import('./dom.js').Child[]} page.facts
 * @param {[string, string][]} page.help Keys, apart by spaces, and what they do.
 * @param {() => Keys} page.keys Those that apply now.
 */
export function startShell({ title, facts, help, keys }) {
  const allHelp = [...help, ['t', 'Light or dark'], ['?', 'This list']];
  const showHelp = () => showDialog('Keys', h('dl.keys', allHelp.flatMap(([names, action]) => [
    h('dt', names.split(' ').map((name) => h('kbd', name))),
    h('dd', action),
  ])));
  document.addEventListener('keydown', (event) => {
    /** @type {Keys} */
    const actions = { t: switchTheme, '?': showHelp, ...keys() };
    if (Object.hasOwn(actions, event.key) && isForThePage(event)) {
      event.preventDefault();
      actions[event.key]();
    }
  });
  document.title = `${title} · glreel`;
  return h('header.top',
    h('span.brand', h('i.reel'), 'glreel'),
    h('h1', title),
    h('p.facts', facts.filter(Boolean).map((fact) => h('span', fact))),
    button('button.toggle', switchTheme, 'Theme'),
    button('button.toggle', showHelp, 'Keys', h('kbd', '?')));
}
