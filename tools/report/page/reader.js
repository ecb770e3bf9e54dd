// Where the reader is in a trace's report, and the data that the views share.
import { readJson } from './blocks.js';
import { button, h, notice, showDialog, tile } from './dom.js';
import { count, detailCommand, duration, size } from './format.js';
import { Frame } from './frame.js';
import { thumbnail } from './patches.js';

// Browsers limit how often the address may be replaced.
const ADDRESS_DELAY_MILLISECONDS = 150;

/** @param {Place} place */
function fragmentOf(place) {
  const given = Object.entries(place).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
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
    const [order, filter, kind] = ['order', 'filter', 'kind'].map((key) => given.get(key) ?? undefined);
    const [call, program, texture, still] = ['call', 'program', 'texture', 'still'].map(number);
    const frame = number('frame') ?? this.#outlineWith(call)?.frame ?? this.report.opening_frame;
    return { view: given.get('view') ?? 'draws', frame, call, program, texture, still, order, filter, kind };
  }

  /** The detailed frame that has a call. @param {number | undefined} call */
  #outlineWith(call = -1) {
    return this.detailed.find(({ first_call: first, metrics }) =>
      call >= first && call < first + metrics.calls);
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
    const { view, frame, call, program, order, filter, kind } = this.place;
    const keepsCall = (change.frame ?? frame) === frame;
    // A filter would hide the call that a link leads to.
    const ofView = (change.view ?? view) === view && change.call === undefined ? { filter, kind } : {};
    this.place = { view, frame, call: keepsCall ? call : undefined, program, order, ...ofView, ...change };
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
  openFrame(frame, view = this.place.view) {
    if (this.outlineOf(frame)) {
      this.go({ view, frame });
    } else {
      showDialog(`Frame ${frame}`, this.#describeOther(frame));
    }
  }

  /** What is known of a frame that is not detailed. @param {number} frame */
  #describeOther(frame) {
    const known = this.report.filmstrip.find((each) => each.frame === frame);
    return [
      known && h('div.preview', thumbnail(known.thumbnail), h('div.tiles',
        tile('Time', duration(1000 * known.metrics.microseconds)),
        tile('Calls', count(known.metrics.calls)),
        tile('Draws', count(known.metrics.draws)),
        tile('Uploaded', size(known.metrics.uploaded)))),
      h('p', 'This report does not detail the frame. To step through it, run:'),
      h('code.command', detailCommand(this.report.name, frame)),
    ];
  }

  /** What stands in place of a view when the address names a frame or a call that the report lacks. */
  describeLack() {
    const { frame, call } = this.place;
    const outline = this.outlineOf(frame);
    const frames = this.report.timeline.frames;
    const others = h('p.links', 'Detailed frames:', this.detailed.map((each) => h('span.chip',
      button('button.link', () => this.go({ frame: each.frame, call: undefined }), String(each.frame)))));
    if (frames === 0) {
      return notice('This trace has no frames');
    }
    if (frame >= frames) {
      return notice(`There is no frame ${frame}`, h('p', `The trace has frames 0 to ${frames - 1}.`), others);
    }
    if (!outline) {
      return notice(`Frame ${frame} is not detailed`, ...this.#describeOther(frame), others);
    }
    const home = this.#outlineWith(call);
    return call !== undefined && home !== outline && notice(`Call ${call} is not in frame ${frame}`,
      h('p', home
        ? [`Frame ${home.frame} has call `, this.callLink(call, this.place.view)]
        : 'No detailed frame has it.'),
      others);
  }

  /**
   * A call's number: a link when its frame is detailed.
   * @param {number} call
   */
  callLink(call, view = 'calls') {
    const outline = this.#outlineWith(call);
    return outline
      ? button('button.link', () => this.go({ view, frame: outline.frame, call }), String(call))
      : h('span', String(call));
  }

  /** For where a limit bites: the detailed frames share the report's room. */
  adviseAlone() {
    const command = detailCommand(this.report.name, this.place.frame);
    return this.detailed.length > 1 && ['A report of this frame alone may hold more: ', h('code', command)];
  }

  shaders() {
    return (this.#shaders ??= readJson('shaders-0'));
  }

  /** The current frame, if it is detailed. */
  frame() {
    const outline = this.outlineOf(this.place.frame);
    if (outline && this.#frame?.outline !== outline) {
      this.#frame = { outline, loading: Frame.load(outline) };
    }
    return outline && this.#frame?.loading;
  }
}
