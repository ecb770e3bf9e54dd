// How often each pixel of each target is drawn.
import { definitions, fill, h, meter, notice, section, set, swatch, table, tile } from '../dom.js';
import { count, percent, plural, rough, share, size, UNAVAILABLE } from '../format.js';
import { formatName, stepProgramName } from '../names.js';
import { loadPicture, thumbnail } from '../patches.js';
import { List } from '../widgets/list.js';
import { colorAt, Viewer, viewerControls } from '../widgets/viewer.js';

const HEAVIEST_DRAWS = 12;

/** @param {MeasuredTarget} target */
function nameOf({ framebuffer, level, layer }) {
  const parts = [framebuffer ? `framebuffer#${framebuffer}` : 'Canvas', level && `level ${level}`,
    layer && `layer ${layer}`];
  return parts.filter(Boolean).join(', ');
}

/** @param {MeasuredTarget} target */
const overdrawOf = (target) => (target.overdraw === null ? UNAVAILABLE : `${rough(target.overdraw)}×`);

/** @param {number} level @param {number[][]} colors */
function layersText(level, colors) {
  return level === colors.length - 1 ? `${level} or more` : String(level);
}

/** @param {MeasuredTarget} target @param {number[][]} colors */
function legend({ histogram, width, height }, colors) {
  return histogram?.map((pixels, level) => h('div.level',
    swatch(colors[level]),
    h('span', layersText(level, colors)),
    meter(share(pixels, width * height)),
    h('b', percent(pixels, width * height))));
}

/**
 * @param {import('../reader.js').Reader} reader
 * @param {import('../frame.js').Frame} frame
 * @returns {Promise<View>}
 */
export async function overdrawView(reader, frame) {
  const { targets, measured_draws: draws } = frame.analysis;
  if (targets.length === 0) {
    return { element: notice('This frame draws nothing') };
  }
  const shaders = await reader.shaders();
  const colors = reader.report.heat_colors;
  const title = h('div.title');
  const readout = h('span.readout');
  const inspector = set(h('aside.pane.scrolls.inspector'), { tabindex: 0 });
  const viewer = new Viewer('Layers at each pixel', {
    pointed(point) {
      const color = point && colorAt(viewer.pixels, point);
      const level = colors.findIndex((each) => each.every((value, channel) => value === color?.[channel]));
      fill(readout, point && level >= 0 &&
        [`${point.x}, ${point.y}: `, h('b', `${layersText(level, colors)} deep`)]);
    },
  });

  /** @param {number} index */
  function heaviestDraws(index) {
    const rows = draws.filter((draw) => draw.target === index && draw.figures.passed_depth)
      .sort((a, b) => Number(b.figures.passed_depth) - Number(a.figures.passed_depth))
      .slice(0, HEAVIEST_DRAWS)
      .map(({ call, figures }) => [
        reader.callLink(call, 'draws'),
        stepProgramName(shaders, frame.stepOf(call)),
        count(figures.passed_depth),
      ]);
    return rows.length > 0 &&
      section('Draws with the most fragments', table(['Call', 'Program', 'Fragments'], rows));
  }

  /** @param {number} index */
  async function show(index) {
    const target = targets[index];
    fill(title, h('b', nameOf(target)), ' · fragments that pass every test, at each pixel');
    fill(inspector,
      h('section.tiles', tile('Overdraw', overdrawOf(target), 'over the pixels drawn'),
        tile('Deepest', count(target.max_layers), 'layers')),
      section('Target', definitions([
        ['Format', formatName(target)],
        ['Colour buffers', count(target.color_buffers)],
        ['Memory attached', size(target.bytes)],
      ])),
      section('Pixels by layers', legend(target, colors) ?? h('p.hint', 'The driver cannot count them.')),
      heaviestDraws(index));
    const pixels = frame.heatMaps[index] ? await loadPicture(frame.heatMaps[index]) : undefined;
    if (list.selected === index) {
      viewer.show(pixels);
    }
  }

  /** @type {List<number>} */
  const list = new List({
    label: 'Targets',
    rowHeight: 64,
    selected: show,
    render(index) {
      const target = targets[index];
      return h('div.target', thumbnail(frame.heatMaps[index]),
        h('div', h('b', nameOf(target)), h('small', `${target.width} × ${target.height}`),
          h('small', `${plural(target.draws, 'draw')} · ${overdrawOf(target)}`)));
    },
  });
  const fragments = targets.map(({ histogram, overdraw, width, height }) =>
    (width * height - (histogram?.[0] ?? 0)) * (overdraw ?? 1));
  const busiest = fragments.reduce((best, each, index) => (each >= fragments[best] ? index : best), 0);
  list.setItems([...targets.keys()], busiest);
  const controls = viewerControls(viewer);
  const element = h('div.panes.three',
    h('aside.pane', list.element),
    h('div.pane', h('header.bar', title, readout, controls.element), viewer.element),
    inspector);
  return { element, keys: { ...list.keys, ...controls.keys } };
}
