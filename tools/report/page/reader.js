// Where the reader is in a trace's report, and the data that the views share.
import { readJson } from './blocks.js';
import { button, h, showDialog, tile } from './dom.js';
import { count, detailCommand, duration, size } from './format.js';
import { Frame } from './frame.js';
import { thumbnail } from './patches.js';

// Browsers limit how often the address may be replaced.
const ADDRESS_DELAY_MILLISECONDS = 150;

/** @param {Place} place */
function fragmentOf(place) {
  const given = Object.entries(place).filter(([, value]) => value !== undefined);
  return `#${given.map(([key, value]) => `${key}=${value}`).join('&')}`;
}

export class Reader {
  /** @type {Promise<ShaderBlock> | undefined} */
  #shaders;
  /** @type {{ outline: StripFrame, loading: Promise<Frame> } | undefined} */
  #frame;
  #addressTimer = 0;

  /** @param {TraceReport} report @param {() => void} moved */
  constructor(report, moved) {
    this.report = report;
    this.moved = moved;
    this.detailed = report.filmstrip.filter((each) => each.detailed);
    this.place = this.#readAddress();
    // hashchange comes in a later task, before which the timer could overwrite the new address.
    addEventListener('popstate', () => {
      clearTimeout(this.#addressTimer);
      this.place = this.#readAddress();
      moved();
    });
  }

  /** @returns {Place} */
  #readAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    /** @param {string} key */
    const number = (key) => (/^\d+$/.test(given.get(key) ?? '') ? Number(given.get(key)) : undefined);
    const frame = this.outlineOf(number('frame'))?.frame ?? this.report.opening_frame;
    return { view: given.get('view') ?? 'draws', frame, call: number('call'), program: number('program') };
  }

  /** @param {number | undefined} frame */
  outlineOf(frame) {
    return this.detailed.find((each) => each.frame === frame);
  }

  /**
   * Moves, so that the browser's Back returns.
   * @param {Partial<Place>} change
   */
  go(change) {
    clearTimeout(this.#addressTimer);
    history.replaceState(null, '', fragmentOf(this.place));
    const keepsCall = (change.frame ?? this.place.frame) === this.place.frame;
    this.place = { ...this.place, call: keepsCall ? this.place.call : undefined, ...change };
    history.pushState(null, '', fragmentOf(this.place));
    this.moved();
  }

  /**
   * Notes a move that the view has made itself.
   * @param {Partial<Place>} change
   */
  note(change) {
    Object.assign(this.place, change);
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => history.replaceState(null, '', fragmentOf(this.place)),
      ADDRESS_DELAY_MILLISECONDS);
  }

  /**
   * Opens a detailed frame, or says how to get another.
   * @param {number} frame
   */
  openFrame(frame) {
    if (this.outlineOf(frame)) {
      this.go({ frame });
      return;
    }
    const known = this.report.filmstrip.find((each) => each.frame === frame);
    showDialog(`Frame ${frame}`,
      known && h('div.preview', thumbnail(known.thumbnail), h('div.tiles',
        tile('Time', duration(1000 * known.metrics.microseconds)),
        tile('Calls', count(known.metrics.calls)),
        tile('Draws', count(known.metrics.draws)),
        tile('Uploaded', size(known.metrics.uploaded)))),
      h('p', 'This report does not detail the frame. To step through it, run:'),
      h('code.command', detailCommand(this.report.name, frame)));
  }

  /**
   * A call's number: a link when its frame is detailed.
   * @param {number} call
   */
  callLink(call, view = 'calls') {
    const outline = this.detailed.find((each) => call >= each.first_call &&
      call < each.first_call + each.metrics.calls);
    return outline
      ? button('button.link', () => this.go({ view, frame: outline.frame, call }), String(call))
      : h('span', String(call));
  }

  shaders() {
    return (this.#shaders ??= readJson('shaders-0'));
  }

  /** The current frame, if the trace has any. */
  frame() {
    const outline = this.outlineOf(this.place.frame);
    if (outline && this.#frame?.outline !== outline) {
      this.#frame = { outline, loading: Frame.load(outline) };
    }
    return this.#frame?.loading;
  }
}
