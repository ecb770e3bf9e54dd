// What a document and its elements load: images, sounds, scripts, style sheets, frames and fonts.
import { intercept, interceptConstructor } from '../shim.js';
import {
  Ticket, addLookout, enqueue, holdWhile, listenFirst, localWork, requestFor, withhold,
} from './queue.js';

const LAST_EVENTS = ['load', 'canplaythrough', 'error'];
const LOAD_EVENTS = ['durationchange', 'loadedmetadata', 'loadeddata', 'canplay', ...LAST_EVENTS];
const RUNNABLE_SCRIPT = /^(module|(text|application)\/(x-)?(java|ecma)script)?$/i;

/** @type {WeakMap<Element, { ticket: Ticket, events: (() => void)[] }>} Images and sounds under way. */
const loads = new WeakMap();

/** @param {Event} event */
function keepEvent(event) {
  const element = /** @type {Element} */ (event.currentTarget);
  const load = loads.get(element);
  load?.events.push(withhold(event));
  if (load && LAST_EVENTS.includes(event.type)) {
    load.ticket.finish(() => {
      loads.delete(element);
      load.events.forEach((send) => send());
    });
  }
}

/** @param {any} element An image or a sound. */
function loadsAtOnce(element) {
  const isEager = element.localName === 'img' ? element.loading !== 'lazy' : element.preload === 'auto';
  return isEager && element.getAttribute('src') && element.ownerDocument.defaultView;
}

/** @param {any} element Its source has just been set. */
function beginLoad(element) {
  if (element.localName !== 'img' && element.localName !== 'audio') {
    return;
  }
  listenFirst(element, LOAD_EVENTS, keepEvent);
  loads.get(element)?.ticket.cancel();
  const isMoot = () => !loadsAtOnce(element) && loads.delete(element);
  loads.set(element, { ticket: new Ticket(requestFor(element.src), isMoot), events: [] });
}

/** @param {any} scope */
function orderMedia(scope) {
  /** @type {import('../../src/page/patch.js').Around} */
  function loadAfter(element, _, proceed) {
    proceed();
    beginLoad(element);
  }
  const { HTMLImageElement: { prototype: image }, HTMLMediaElement: { prototype: media } } = scope;
  intercept(image, 'src', 'set', loadAfter);
  intercept(media, 'src', 'set', loadAfter);
  intercept(media, 'load', 'value', loadAfter);
  intercept(scope.Element.prototype, 'setAttribute', 'value', (element, args, proceed) => {
    return args[0] === 'src' ? loadAfter(element, args, proceed) : proceed();
  });
  interceptConstructor(scope, 'Audio', (args, construct) => {
    const sound = construct(args);
    beginLoad(sound);
    return sound;
  });
  scope.HTMLAudioElement.prototype.constructor = scope.HTMLAudioElement;
  /** @param {Element} element */
  const isLoading = (element) => loads.has(element) && loadsAtOnce(element);
  intercept(image, 'complete', 'get', (element, _, proceed) => !isLoading(element) && proceed());
  intercept(media, 'readyState', 'get', (element, _, proceed) => (isLoading(element) ? 0 : proceed()));
}

/** @type {Record<string, (element: any) => unknown>} Whether one that is in a document loads, by tag. */
const LOADS_WHEN_ADDED = {
  script: (script) => script.src && !script.noModule && RUNNABLE_SCRIPT.test(script.type),
  link: (link) => link.href && !link.disabled && /^(stylesheet|modulepreload)$/i.test(link.rel),
  iframe: (frame) => (frame.src || frame.srcdoc) && frame.loading !== 'lazy',
};

/** @type {Set<WeakRef<any>>} Such elements that the page has made, until they start to load. */
const unused = new Set();
/** @type {WeakSet<Element>} */
const finished = new WeakSet();

function holdForAddedElements() {
  for (const reference of unused) {
    const element = reference.deref();
    if (!element) {
      unused.delete(reference);
    } else if (element.isConnected && LOADS_WHEN_ADDED[element.localName](element)) {
      unused.delete(reference);
      const lasts = () => !finished.has(element) && element.isConnected;
      holdWhile(requestFor(element.src ?? element.href), lasts);
    }
  }
  return true;
}

/** @param {any} scope */
function awaitAddedElements(scope) {
  const { set: setAsync } = Object.getOwnPropertyDescriptor(scope.HTMLScriptElement.prototype, 'async') ?? {};
  for (const name of ['createElement', 'createElementNS']) {
    intercept(scope.Document.prototype, name, 'value', (_, __, proceed) => {
      const element = proceed();
      if (Object.hasOwn(LOADS_WHEN_ADDED, element.localName)) {
        unused.add(new WeakRef(element));
        listenFirst(element, ['load', 'error'], () => finished.add(element));
      }
      // Scripts that are not async run in the order in which they were added.
      if (element instanceof scope.HTMLScriptElement) {
        setAsync?.call(element, false);
      }
      return element;
    });
  }
  intercept(scope.HTMLScriptElement.prototype, 'async', 'set', () => {});
  addLookout(holdForAddedElements);
}

/** @param {any} scope */
export function orderElements(scope) {
  orderMedia(scope);
  awaitAddedElements(scope);
}

/** @type {WeakSet<FontFace>} */
const awaitedFonts = new WeakSet();

/** @param {FontFaceSet} fonts */
function holdForFonts(fonts) {
  for (const font of fonts.status === 'loading' ? fonts : []) {
    if (font.status === 'loading' && !awaitedFonts.has(font)) {
      awaitedFonts.add(font);
      holdWhile(localWork(`the font ${font.family}`), () => font.status === 'loading');
    }
  }
}

/** @param {any} scope */
export function awaitDocument(scope) {
  const { document } = scope;
  holdWhile(localWork('the loading of the page'), () => {
    return document.defaultView && document.readyState !== 'complete';
  });
  // A style or a canvas starts to load a font just by using it.
  addLookout(() => {
    holdForFonts(document.fonts);
    return document.defaultView;
  });
  // Pages count on hearing of their images first.
  if (scope === globalThis) {
    listenFirst(scope, ['load'], (event) => enqueue(withhold(event)));
  }
}
