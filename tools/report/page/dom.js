// Building the page. Text only ever becomes text nodes: nothing here parses markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An element, from a name like "div.card.wide".
 * @param {string} name
 * @param {...(Child | Child[])} children
 */
export function h(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @param {HTMLElement} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child) {
      element.append(child);
    }
  }
  return element;
}

/**
 * @template {HTMLElement} T
 * @param {T} element
 * @param {Record<string, string | number | boolean>} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @param {string} name Like "button.link".
 * @param {() => void} action
 * @param {...(Child | Child[])} children
 */
export function button(name, action, ...children) {
  const element = h(name, ...children);
  element.addEventListener('click', action);
  return element;
}

/**
 * A button that is on or off.
 * @param {string} label
 * @param {(isOn: boolean) => void} changed
 */
export function toggle(label, changed, isOn = false) {
  const element = button('button.toggle', () => {
    isOn = !isOn;
    set(element, { 'aria-pressed': isOn });
    changed(isOn);
  }, label);
  return set(element, { 'aria-pressed': isOn });
}

/**
 * Buttons of which one is on.
 * @param {string[]} labels
 * @param {number} chosen
 * @param {(index: number) => void} changed
 */
export function choice(labels, chosen, changed) {
  /** @param {number} index */
  const mark = (index) => buttons.forEach((each, at) => set(each, { 'aria-pressed': at === index }));
  const buttons = labels.map((label, index) => button('button', () => {
    mark(index);
    changed(index);
  }, label));
  mark(chosen);
  return { element: set(h('div.choice', buttons), { role: 'group' }), buttons };
}

/**
 * A list that drops down.
 * @param {string} label
 * @param {string[]} names
 * @param {number} chosen
 * @param {(index: number) => void} changed
 */
export function menu(label, names, chosen, changed) {
  const select = set(document.createElement('select'), { 'aria-label': label });
  fill(select, names.map((name) => h('option', name)));
  select.selectedIndex = chosen;
  select.addEventListener('change', () => changed(select.selectedIndex));
  return select;
}

/**
 * A field for one of the numbers below `total`.
 * @param {string} label
 * @param {number} value
 * @param {number} total
 * @param {(index: number) => void} changed
 */
export function stepper(label, value, total, changed) {
  const input = set(document.createElement('input'),
    { type: 'number', min: 0, max: total - 1, value, 'aria-label': label });
  input.addEventListener('input', () => input.value && input.validity.valid && changed(input.valueAsNumber));
  return h('label.field', label, input, `of ${total.toLocaleString('en')}`);
}

/**
 * Holding a key down asks for things faster than they load. This gives a function that runs `load`, and that
 * runs it once more afterwards if it is called meanwhile. The element is busy until then.
 * @param {HTMLElement} element
 * @param {() => Promise<void>} load
 */
export function latestOnly(element, load) {
  let isStale = false;
  return async () => {
    isStale = true;
    if (element.ariaBusy === 'true') {
      return;
    }
    element.ariaBusy = 'true';
    try {
      while (isStale) {
        isStale = false;
        await load();
      }
    } finally {
      element.ariaBusy = 'false';
    }
  };
}

/** @param {string} text @param {string} [tone] good, warn, bad, info or accent. */
export function badge(text, tone = 'plain') {
  return h(`span.badge.${tone}`, text);
}

/** @param {number} share From 0 to 1. @param {string} [tone] */
export function meter(share, tone = 'accent') {
  const bar = h(`i.${tone}`);
  bar.style.width = share > 0 ? `max(2px, ${Math.min(share, 1) * 100}%)` : '0';
  return h('span.meter', bar);
}

/** @param {string} label @param {string} value @param {number} share @param {string} [tone] */
export function gauge(label, value, share, tone) {
  return h('div.gauge', h('span', label), h('b', value), meter(share, tone));
}

/** @param {string} label @param {string} value @param {string} [note] */
export function tile(label, value, note) {
  return h('div.tile', h('span', label), h('b', value), note && h('small', note));
}

/** @param {ArrayLike<number>} color */
export function swatch(color) {
  const element = h('i.swatch');
  element.style.background = `rgb(${color[0]} ${color[1]} ${color[2]})`;
  return element;
}

/** @param {string} title @param {...(Child | Child[])} children */
export function section(title, ...children) {
  return h('section', h('h3', title), ...children);
}

/** @param {string} tone @param {string} title @param {Child} text */
export function callout(tone, title, text) {
  return h(`p.callout.${tone}`, h('b', title), text);
}

/**
 * Labels with their values. Those without one are left out.
 * @param {[string, Child][]} rows
 */
export function definitions(rows) {
  return h('dl.counts', rows.map(([label, value]) => value && h('div', h('dt', label), h('dd', value))));
}

/** @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  return h('table',
    h('thead', h('tr', headings.map((heading) => h('th', heading)))),
    h('tbody', rows.map((cells) => h('tr', cells.map((cell) => h('td', cell))))));
}

/**
 * What stands in place of something that is not there.
 * @param {string} title
 * @param {...Child} children
 */
export function notice(title, ...children) {
  return h('div.notice', h('h2', title), ...children);
}

/** @param {string} title @param {...(Child | Child[])} children */
export function showDialog(title, ...children) {
  const dialog = set(document.createElement('dialog'), { 'aria-label': title });
  const close = button('button.toggle', () => dialog.close(), 'Close');
  fill(dialog, h('header', h('h2', title), close), ...children);
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
