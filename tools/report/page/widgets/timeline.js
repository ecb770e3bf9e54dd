// A chart of every frame, above a strip of thumbnails.
import { button, choice, fill, h, set } from '../dom.js';
import { count, duration, plural, size } from '../format.js';
import { thumbnail } from '../patches.js';
import { CAUSES, createSlowLine } from './slow-frames.js';

const SVG = 'http://www.w3.org/2000/svg';
const MAX_COLUMNS_WITH_GAPS = 300;

/** @type {{ key: Metric, label: string, format: (value: number) => string }[]} */
const METRICS = [
  { key: 'microseconds', label: 'Time', format: (value) => duration(1000 * value) },
  { key: 'calls', label: 'Calls', format: count },
  { key: 'draws', label: 'Draws', format: count },
  { key: 'primitives', label: 'Primitives', format: count },
  { key: 'uploaded', label: 'Uploads', format: size },
  { key: 'errors', label: 'Errors', format: count },
];

/**
 * The top of the scale. The frame that loads a game would flatten all the others.
 * @param {number[]} values
 */
function ceilingOf(values) {
  const sorted = [...values].sort((a, b) => a - b);
  const usual = sorted[Math.floor(0.95 * (sorted.length - 1))];
  const highest = sorted[sorted.length - 1];
  return (usual > 0 ? Math.min(highest, 2 * usual) : highest) || 1;
}

/** @param {number[]} heights From 0 to 1. @param {string} className */
function bars(heights, className) {
  const width = heights.length > MAX_COLUMNS_WITH_GAPS ? 1 : 0.84;
  const path = document.createElementNS(SVG, 'path');
  path.setAttribute('class', className);
  const outlines = heights.map((height, x) =>
    (height > 0 ? `M${x + (1 - width) / 2} 1v${-height}h${width}V1z` : ''));
  path.setAttribute('d', outlines.join(''));
  return path;
}

/** @param {Column[]} columns @returns {Column} One that loads only if they all do. */
function peakOf(columns) {
  const played = columns.filter(({ cause }) => cause !== 'loading');
  const candidates = played.length > 0 ? played : columns;
  return candidates.reduce((best, each) => (each.value > best.value ? each : best));
}

/** @param {Column} column */
function placeOf({ frame, cause }) {
  return ` in frame ${frame}${cause ? `: ${cause === 'loading' ? cause : CAUSES[cause]}` : ''}`;
}

/** @param {import('../reader.js').Reader} reader */
function createChart(reader) {
  const { span, columns } = reader.report.timeline;
  const offered = METRICS.filter(({ key }) => key === 'calls' || columns[key].some(({ value }) => value > 0));
  let metric = offered[0];
  const svg = document.createElementNS(SVG, 'svg');
  svg.setAttribute('viewBox', `0 0 ${columns.calls.length} 1`);
  svg.setAttribute('preserveAspectRatio', 'none');
  const pins = reader.detailed.map(({ frame }) => {
    const pin = h('i.pin');
    pin.style.left = `${(100 * (Math.floor(frame / span) + 0.5)) / columns.calls.length}%`;
    return pin;
  });
  const title = span > 1 ? `Each bar is the highest of ${count(span)} frames` : 'Each bar is a frame';
  const plot = set(h('div.plot', svg, pins), { role: 'img', title });
  const readout = h('span.readout');

  /** @param {MouseEvent} event */
  function columnAt(event) {
    const box = plot.getBoundingClientRect();
    const index = Math.floor(((event.clientX - box.left) / box.width) * columns.calls.length);
    return columns[metric.key][Math.min(Math.max(index, 0), columns.calls.length - 1)];
  }

  function describePeak() {
    const peak = peakOf(columns[metric.key]);
    fill(readout, 'Peak ', h('b', metric.format(peak.value)), placeOf(peak));
  }

  function update() {
    const values = columns[metric.key].map(({ value }) => value);
    const ceiling = ceilingOf(values);
    const current = Math.floor(reader.place.frame / span);
    /** @param {(value: number, index: number) => boolean} isShown */
    const heights = (isShown) =>
      values.map((value, index) => (isShown(value, index) ? Math.min(value / ceiling, 1) : 0));
    /** @param {number} index */
    const kindOf = (index) => {
      const { cause, value } = columns[metric.key][index];
      return cause ? `marked cause-${cause}` : value > ceiling ? 'cut' : 'usual';
    };
    const kinds = new Set(['usual', ...values.map((value, index) => kindOf(index))]);
    svg.replaceChildren(
      ...[...kinds].map((kind) => bars(heights((value, index) => kindOf(index) === kind), kind)),
      bars(heights((value, index) => index === current), 'current'));
    reader.detailed.forEach(({ frame }, index) =>
      pins[index].classList.toggle('current', frame === reader.place.frame));
    describePeak();
  }

  plot.addEventListener('pointermove', (event) => {
    const column = columnAt(event);
    fill(readout, h('b', metric.format(column.value)), placeOf(column));
  });
  plot.addEventListener('pointerleave', describePeak);
  plot.addEventListener('click', (event) => reader.openFrame(columnAt(event).frame));
  const chooser = choice(offered.map(({ label }) => label), 0, (index) => {
    metric = offered[index];
    update();
  });
  return { element: h('div.chart', h('header', chooser.element, readout), plot), update };
}

/** @param {import('../reader.js').Reader} reader @param {StripFrame} outline */
function createCell(reader, { frame, detailed, reason, thumbnail: picture, findings }) {
  const cell = button(detailed ? 'button.cell.detailed' : 'button.cell', () => reader.openFrame(frame),
    thumbnail(picture), h('span', h('b', String(frame)), reason), findings > 0 && h('i.dot'));
  const found = findings > 0 && plural(findings, 'finding');
  const label = [`Frame ${frame}`, reason, found, !detailed && 'not detailed'];
  const title = label.filter(Boolean).join(', ');
  return set(cell, { title, 'aria-label': title, tabindex: detailed ? 0 : -1 });
}

/** @param {import('../reader.js').Reader} reader */
export function createTimeline(reader) {
  const { filmstrip } = reader.report;
  const chart = createChart(reader);
  const cells = filmstrip.map((outline) => createCell(reader, outline));
  const element = h('section.timeline', chart.element, createSlowLine(reader), h('div.strip', cells));
  set(element, { 'aria-label': 'Frames' });

  function update() {
    if (filmstrip.length > 0) {
      chart.update();
    }
    filmstrip.forEach(({ frame }, at) => set(cells[at], { 'aria-current': frame === reader.place.frame }));
    element.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }
  return { element, update };
}
