// fetch, XMLHttpRequest and FileReader. The page gets each result whole, since its pieces differ by run.
import { intercept, interceptConstructor } from '../shim.js';
import { nameUnrepeatable } from '../unrepeatable.js';
import { ownerOf } from './promises.js';
import { Ticket, inTurn, listenFirst, localWork, requestFor, withhold } from './queue.js';

/** @typedef {import('./queue.js').Work} Work */

const LAST_EVENTS = ['readystatechange', 'load', 'error', 'timeout', 'abort', 'loadend'];
const READER_EVENTS = ['loadstart', 'progress', ...LAST_EVENTS];
const OPENED = 1;
const STATES_BEFORE_DONE = [2, 3];

/**
 * @param {Response} copy
 * @param {Response} original What a response that the page made could not say.
 */
function likeOriginal(copy, original) {
  const { url, type, redirected, headers } = original;
  const clone = () => likeOriginal(Object.getPrototypeOf(copy).clone.call(copy), original);
  for (const [name, value] of Object.entries({ url, type, redirected, headers, clone })) {
    Object.defineProperty(copy, name, { value, configurable: true, writable: true });
  }
  return copy;
}

/**
 * Reads a copy of the body. Gives null when the queue stops waiting for it.
 * @param {Response} response
 * @param {Ticket} ticket
 */
async function readWhole(response, ticket) {
  const reader = /** @type {ReadableStream<Uint8Array>} */ (response.clone().body).getReader();
  /** @type {Uint8Array[]} */
  const pieces = [];
  ticket.onSteppingAside = () => reader.cancel();
  for (let piece; (piece = (await reader.read()).value);) {
    pieces.push(piece);
    // A body with no length may be endless, so its pieces are no reason to wait longer.
    if (response.headers.has('Content-Length')) {
      ticket.noteProgress();
    }
  }
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return ticket.isAwaited ? whole : null;
}

/**
 * The same response, with a body that is all there.
 * @param {any} scope
 * @param {Response | undefined} response
 * @param {Ticket} ticket
 */
async function withWholeBody(scope, response, ticket) {
  if (!response?.body || [204, 205, 304].includes(response.status) || !ticket.isAwaited) {
    return response;
  }
  if (response.headers.get('Content-Type')?.startsWith('text/event-stream')) {
    nameUnrepeatable('a live socket (a fetch of an event stream)');
    return response;
  }
  const whole = await readWhole(response, ticket);
  if (!whole) {
    return response;
  }
  const body = new scope.ReadableStream({
    type: 'bytes',
    start(/** @type {ReadableByteStreamController} */ controller) {
      if (whole.length) {
        controller.enqueue(whole);
      }
      controller.close();
    },
  });
  return likeOriginal(new scope.Response(body, response), response);
}

/** @param {any} scope */
function orderResponses(scope) {
  /** @type {import('../../src/page/patch.js').Around} */
  async function respond(_, [request, options], proceed) {
    const ticket = new Ticket(requestFor(request?.url ?? request));
    const arrival = proceed().then((/** @type {Response} */ given) => withWholeBody(scope, given, ticket));
    // Whether the browser had finished when the page gave up is a race.
    return inTurn(ticket, arrival).finally(() => (options?.signal ?? request?.signal)?.throwIfAborted());
  }
  intercept(ownerOf(scope, 'fetch'), 'fetch', 'value', respond);
  intercept(scope.Cache?.prototype, 'match', 'value', respond);
  intercept(scope.CacheStorage?.prototype, 'match', 'value', respond);
}

/**
 * @typedef {object} Reading What a request or a file reader has under way.
 * @property {Ticket} ticket
 * @property {Map<string, () => void>} events The last of each type.
 * @property {number} state The `readyState` that the page sees.
 */

/** @type {WeakMap<object, Reading>} */
const readings = new WeakMap();
/** @type {WeakMap<object, Work | null>} By request: what it is for, or null if it is synchronous. */
const opened = new WeakMap();

/**
 * @param {any} reader
 * @param {Reading} reading
 */
function tellOfReading(reader, reading) {
  const { events } = reading;
  events.get('loadstart')?.();
  for (const state of events.has('readystatechange') && events.has('load') ? STATES_BEFORE_DONE : []) {
    if (readings.get(reader) === reading) {
      reading.state = state;
      events.get('readystatechange')?.();
    }
  }
  if (readings.get(reader) === reading) {
    events.get('progress')?.();
    readings.delete(reader);
    LAST_EVENTS.forEach((type) => events.get(type)?.());
  }
}

/** @param {ProgressEvent} event */
function keepEvent(event) {
  const reader = /** @type {object} */ (event.currentTarget);
  const reading = readings.get(reader);
  reading?.events.set(event.type, withhold(event));
  if (event.lengthComputable) {
    reading?.ticket.noteProgress();
  }
  if (event.type === 'loadend') {
    reading?.ticket.finish(() => tellOfReading(reader, reading));
  }
}

/**
 * @param {object} reader
 * @param {Work} work
 */
function beginReading(reader, work) {
  readings.set(reader, { ticket: new Ticket(work), events: new Map(), state: OPENED });
}

/** @param {object} reader */
function dropReading(reader) {
  readings.get(reader)?.ticket.cancel();
  return readings.delete(reader);
}

/**
 * @param {any} scope
 * @param {'XMLHttpRequest' | 'FileReader'} name
 */
function orderReader(scope, name) {
  const prototype = scope[name].prototype;
  interceptConstructor(scope, name, (args, construct) => {
    const reader = construct(args);
    listenFirst(reader, READER_EVENTS, keepEvent);
    return reader;
  });
  intercept(prototype, 'readyState', 'get', (reader, _, proceed) => readings.get(reader)?.state ?? proceed());
  // The browser has events for this only if it had not finished, so the page gets ours in either case.
  intercept(prototype, 'abort', 'value', (reader, _, proceed) => {
    proceed();
    if (dropReading(reader)) {
      ['abort', 'loadend'].forEach((type) => reader.dispatchEvent(new scope.ProgressEvent(type)));
    }
  });
}

/** @param {any} scope */
export function orderRequests(scope) {
  orderResponses(scope);
  orderReader(scope, 'XMLHttpRequest');
  orderReader(scope, 'FileReader');
  intercept(scope.XMLHttpRequest.prototype, 'open', 'value', (request, args, proceed) => {
    dropReading(request);
    opened.set(request, args.length < 3 || args[2] ? requestFor(args[1]) : null);
    proceed();
  });
  intercept(scope.XMLHttpRequest.prototype, 'send', 'value', (request, _, proceed) => {
    proceed();
    const work = opened.get(request);
    if (work && request.readyState === OPENED) {
      beginReading(request, work);
    }
  });
  for (const name of ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText']) {
    intercept(scope.FileReader.prototype, name, 'value', (reader, _, proceed) => {
      proceed();
      beginReading(reader, localWork(`a call of ${name}`));
    });
  }
}
