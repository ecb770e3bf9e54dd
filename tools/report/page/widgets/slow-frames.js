// The slowest frames with their causes: a line under the chart, and a table that it opens.
import { badge, button, h, set, showDialog, table } from '../dom.js';
import { count, duration, plural, size } from '../format.js';

const FRAMES_IN_LINE = 3;

/** @type {Record<TimeCause, string>} */
export const CAUSES = {
  draws: 'draws',
  compiles: 'compiles and links',
  uploads: 'uploads',
  reads: 'reads that wait',
  script: "the page's script",
  other: 'waiting or unknown',
};

/** @param {number | null} milliseconds */
function time(milliseconds) {
  return milliseconds === null ? '–' : duration(1e6 * milliseconds);
}

/** @param {TimeCause} cause */
function causeBadge(cause) {
  return badge(CAUSES[cause], `cause-${cause}`);
}

/** @param {SlowFrame} slow */
function framesOf({ first_frame: first, last_frame: last }) {
  return first < last ? `${first}–${last}` : String(first);
}

/** @param {SlowFrame} slow @param {number} longest Milliseconds that fill the bar. */
function partsBar({ parts_ms: parts }, longest) {
  const shown = /** @type {[TimeCause, number][]} */ (Object.entries(parts)).filter(([, part]) => part > 0);
  const title = shown.map(([cause, part]) => `${CAUSES[cause]}: ${time(part)}`).join('\n');
  return set(h('span.parts', shown.map(([cause, part]) => {
    const piece = h(`i.cause-${cause}`);
    piece.style.width = `${(100 * part) / longest}%`;
    return piece;
  })), { role: 'img', title, 'aria-label': title });
}

/** @param {import('../reader.js').Reader} reader @param {number} frame */
function frameLink(reader, frame, text = String(frame)) {
  return button('button.link', () => reader.openFrame(frame), text);
}

/** @param {import('../reader.js').Reader} reader */
function slowestTable(reader) {
  const slowest = reader.report.slowest_frames;
  return table(['Frame', 'Cause', '', 'Time', 'Recorded', 'Replayed', 'Call'], slowest.map((slow) => [
    frameLink(reader, slow.frame, framesOf(slow)),
    causeBadge(slow.cause),
    partsBar(slow, slowest[0].ms),
    h('b', time(slow.ms)),
    time(slow.recorded_ms),
    time(slow.replayed_ms),
    slow.call !== null && reader.callLink(slow.call, slow.cause === 'draws' ? 'draws' : 'calls'),
  ]));
}

/** @param {import('../reader.js').Reader} reader */
function lateLoadTable(reader) {
  const { late_loads: loads, times } = reader.report;
  const unlisted = times.late_load_frames - loads.length;
  return h('section', h('h3', 'Compiles and big uploads in mid-play'),
    table(['Frame', 'What', 'Time', 'Call'], loads.map((load) => [
      frameLink(reader, load.frame),
      [
        load.compiles > 0 && plural(load.compiles, 'compile'),
        load.links > 0 && plural(load.links, 'link'),
        load.uploaded_bytes > 0 && `${size(load.uploaded_bytes)} uploaded`,
      ].filter(Boolean).join(', '),
      time(load.ms),
      reader.callLink(load.call),
    ])),
    unlisted > 0 && h('p.hint', `${count(unlisted)} more are not listed.`));
}

/** @param {TraceReport['times']} times */
function explain(times) {
  return [
    `A usual frame takes ${time(times.usual_ms)}.`,
    "Times leave out the recorder's own, and a GPU's work counts in the frame that asked for it.",
    !times.has_page_times && 'This trace has only the length of each frame, so a pause can look like script.',
    times.replay_failure ? `The timed replay stopped early: ${times.replay_failure}`
      : times.replayed_frames === 0 && 'No frame was replayed for its time, so heavy draws can be missed.',
  ].filter(Boolean).join(' ');
}

/** @param {import('../reader.js').Reader} reader */
function showAll(reader) {
  const { slowest_frames: slowest, late_loads: loads, times } = reader.report;
  const content = h('div.slow-frames', h('p.hint', explain(times)),
    slowest.length > 0 && slowestTable(reader), loads.length > 0 && lateLoadTable(reader));
  // Each button in it leads elsewhere.
  content.addEventListener('click', ({ target }) => {
    if (target instanceof HTMLButtonElement) {
      content.closest('dialog')?.close();
    }
  }, true);
  showDialog('Slow frames', content);
}

/** @param {import('../reader.js').Reader} reader */
export function createSlowLine(reader) {
  const { slowest_frames: slowest, times } = reader.report;
  const summary = [
    times.slow_frames > 0 && plural(times.slow_frames, 'slow frame'),
    times.late_load_frames > 0 && `${plural(times.late_load_frames, 'load')} in mid-play`,
  ].filter(Boolean).join(', ');
  return summary && h('p.slow-line',
    slowest.slice(0, FRAMES_IN_LINE).map((slow) => button('button.chip', () => reader.openFrame(slow.frame),
      h('b', `${slow.first_frame < slow.last_frame ? 'Frames' : 'Frame'} ${framesOf(slow)}`),
      time(slow.ms), causeBadge(slow.cause))),
    button('button.link', () => showAll(reader), `${summary}…`));
}
