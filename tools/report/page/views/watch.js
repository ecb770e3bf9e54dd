// The recording as a film that plays at its own pace, beside a sheet of its stills.
import { button, choice, fill, h, latestOnly, notice, set } from '../dom.js';
import { count, plural } from '../format.js';
import { loadPicture, paint, thumbnail } from '../patches.js';

const SPEEDS = [0.25, 1, 4];
const MAX_CELLS = 60;
/** A frame that loads a level would look like a player that has stopped. */
const LONGEST_HOLD_MILLISECONDS = 1500;

/** @param {Still} still */
const timeOf = ({ microseconds }) => `${(microseconds / 1e6).toFixed(2)} s`;

/** @typedef {{ label: string, stills: Still[], origin: string }} Film */

/** @param {MovieTrack} track @param {string} noun */
function describeTrack({ stills, offered }, noun) {
  const thinned = stills.length < offered ? `${count(stills.length)} of ` : '';
  return offered > 0 && `${thinned}the trace's ${plural(offered, noun)}`;
}

/** @param {TraceReport['movie']} movie @returns {Film[]} */
function filmsOf({ pictures, digests, replayed }) {
  const others = replayed.filter(({ frame }) => !pictures.stills.some((still) => still.frame === frame));
  const sources = [
    describeTrack(pictures, 'reference picture'),
    others.length > 0 && plural(others.length, 'replayed frame'),
  ];
  const sharp = {
    label: 'Sharp',
    stills: [...pictures.stills, ...others].sort((a, b) => a.frame - b.frame),
    origin: sources.filter(Boolean).join(' and '),
  };
  const origin = `${describeTrack(digests, 'digest')}, which have a colour for 8 × 8 pixels`;
  const smooth = { label: 'Smooth', stills: digests.stills, origin };
  return [sharp, smooth].filter(({ stills }) => stills.length > 0);
}

class WatchView {
  /** @type {Still[]} */
  #stills = [];
  #at = 0;
  #speed = 1;
  /** @type {number | undefined} While it plays. */
  #timer;
  /** @type {{ frame: number, element: HTMLElement }[]} */
  #cells = [];
  #screen = document.createElement('canvas');
  #sheet = h('div.stills.scrolls');
  #note = h('footer.bar');
  #place = h('span.caption');
  #play = button('button.toggle.play', () => this.#playOrPause(), 'Play');
  #scrubber = set(document.createElement('input'), { type: 'range', min: 0, 'aria-label': 'Still' });

  /** @param {import('../reader.js').Reader} reader @param {Film[]} films */
  constructor(reader, films) {
    this.reader = reader;
    const tracks = choice(films.map(({ label }) => label), 0,
      (index) => this.#showFilm(films[index], this.#stills[this.#at].frame));
    const speeds = choice(SPEEDS.map((speed) => `${speed}×`), SPEEDS.indexOf(1), (index) => {
      this.#speed = SPEEDS[index];
    });
    const open = () => reader.openFrame(this.#stills[this.#at].frame, 'draws');
    this.#scrubber.addEventListener('input', () => this.#seek(this.#scrubber.valueAsNumber));
    this.element = h('div.panes.with-inspector.watch',
      h('div.pane',
        h('div.screen', this.#screen),
        h('div.bar', this.#play, this.#scrubber, this.#place, speeds.element,
          films.length > 1 && tracks.element, button('button.toggle', open, 'Open frame')),
        this.#note),
      h('aside.pane', this.#sheet));
    const [back, forth] = [-1, 1].map((distance) => () => this.#seek(this.#at + distance));
    this.keys = {
      ' ': () => this.#play.click(),
      j: forth, ArrowRight: forth, ArrowDown: forth, k: back, ArrowLeft: back, ArrowUp: back,
      Home: () => this.#seek(0),
      End: () => this.#seek(Infinity),
      Enter: open,
    };
    this.update = latestOnly(this.element, async () =>
      paint(this.#screen, await loadPicture(this.#stills[this.#at].picture)));
    this.#showFilm(films[0], reader.place.still ?? reader.place.frame);
  }

  /** @param {Film} film @param {number} frame */
  #showFilm({ stills, origin }, frame) {
    const { frames } = this.reader.report.timeline;
    const stride = Math.ceil(stills.length / MAX_CELLS);
    this.#stills = stills;
    this.#cells = [...stills.entries()].filter(([index]) => index % stride === 0).map(([index, still]) => ({
      frame: still.frame,
      element: button('button.still', () => this.#seek(index), thumbnail(still.picture),
        h('span', h('b', String(still.frame)), timeOf(still))),
    }));
    this.#scrubber.max = String(stills.length - 1);
    fill(this.#sheet, this.#cells.map(({ element }) => element));
    fill(this.#note, `${count(stills.length)} of ${plural(frames, 'frame')}, scaled down: ${origin}.`);
    this.#seek(stills.filter((still) => still.frame <= frame).length - 1);
  }

  /** @param {number} index */
  #show(index) {
    this.#at = Math.min(Math.max(index, 0), this.#stills.length - 1);
    const still = this.#stills[this.#at];
    const current = this.#cells.filter(({ frame }) => frame <= still.frame).at(-1);
    this.#cells.forEach((cell) => set(cell.element, { 'aria-current': cell === current }));
    this.#sheet.scrollTop = (current?.element.offsetTop ?? 0) - this.#sheet.clientHeight / 2;
    this.#scrubber.value = String(this.#at);
    fill(this.#place, h('b', `Frame ${still.frame}`), ` · ${timeOf(still)}`);
    this.reader.note({ still: still.frame });
    this.update();
  }

  /** @param {number} index */
  #seek(index) {
    this.#stop();
    this.#show(index);
  }

  #playOrPause() {
    if (this.#timer !== undefined) {
      this.#stop();
      return;
    }
    this.#show(this.#at === this.#stills.length - 1 ? 0 : this.#at);
    fill(this.#play, 'Pause');
    this.#awaitNext(performance.now());
  }

  /** @param {number} since When the still that is shown was due. */
  #awaitNext(since) {
    const [now, next] = this.#stills.slice(this.#at, this.#at + 2);
    if (!next) {
      this.#stop();
      return;
    }
    const hold = Math.min((next.microseconds - now.microseconds) / 1000, LONGEST_HOLD_MILLISECONDS);
    const due = since + hold / this.#speed;
    this.#timer = setTimeout(() => {
      if (this.element.isConnected) {
        this.#show(this.#at + 1);
        this.#awaitNext(due);
      }
    }, due - performance.now());
  }

  #stop() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    fill(this.#play, 'Play');
  }
}

/** @param {import('../reader.js').Reader} reader */
export function watchView(reader) {
  const films = filmsOf(reader.report.movie);
  return films.length > 0
    ? new WatchView(reader, films)
    : { element: notice('No frame of this trace shows a picture') };
}
