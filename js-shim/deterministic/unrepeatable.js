// Tells the user, once each, of what a page uses that follows the real clock or the outside world.
import { intercept, interceptConstructor, replaceMethods, shim } from './shim.js';

const CONSTRUCTORS = {
  WebSocket: 'a live socket (WebSocket)',
  WebTransport: 'a live socket (WebTransport)',
  EventSource: 'a live socket (EventSource)',
  RTCPeerConnection: 'a live socket (RTCPeerConnection)',
  SharedWorker: 'a thread (SharedWorker)',
  AudioWorkletNode: 'an audio thread (AudioWorkletNode)',
};

/** @type {[owner: string, member: string, part: 'value' | 'get', what: string][]} */
const MEMBERS = [
  ['BaseAudioContext', 'currentTime', 'get', 'the audio clock (AudioContext.currentTime)'],
  ['BaseAudioContext', 'createAnalyser', 'value', 'the audio clock (AnalyserNode)'],
  ['AudioContext', 'getOutputTimestamp', 'value', 'the audio clock (getOutputTimestamp)'],
  ['HTMLMediaElement', 'currentTime', 'get', 'the clock of an audio or video element (currentTime)'],
  ['HTMLVideoElement', 'videoWidth', 'get', 'the clock of a video'],
  ['HTMLVideoElement', 'requestVideoFrameCallback', 'value', 'the clock of a video'],
  ['HTMLCanvasElement', 'transferControlToOffscreen', 'value', 'a canvas for another thread to draw on'],
  ['MediaDevices', 'getUserMedia', 'value', 'a camera or a microphone'],
  ['Element', 'requestFullscreen', 'value', 'full screen'],
  ['Element', 'webkitRequestFullscreen', 'value', 'full screen'],
];

/** @type {Record<string, string>} By the type of an event that the page listens for. */
const EVENTS = {
  ended: 'the end of a sound or a video',
  animationend: 'the end of a CSS animation',
  transitionend: 'the end of a CSS transition',
};

/** @type {Set<string>} */
const named = new Set();

/** @param {string} what */
export function nameUnrepeatable(what) {
  if (!named.has(what)) {
    named.add(what);
    shim.warnUser(`not repeatable: ${what}`);
  }
}

/**
 * @param {string} what
 * @returns {import('../src/page/patch.js').Around}
 */
function naming(what) {
  return (_, __, proceed) => {
    nameUnrepeatable(what);
    return proceed();
  };
}

/** @param {any} scope */
export function nameLiveSources(scope) {
  for (const [name, what] of Object.entries(CONSTRUCTORS)) {
    interceptConstructor(scope, name, (args, construct) => {
      nameUnrepeatable(what);
      return construct(args);
    });
  }
  for (const [owner, member, part, what] of MEMBERS) {
    intercept(scope[owner]?.prototype, member, part, naming(what));
  }
  for (const owner of ['AudioScheduledSourceNode', 'HTMLElement']) {
    intercept(scope[owner]?.prototype, 'onended', 'set', naming(EVENTS.ended));
  }
  intercept(scope.EventTarget.prototype, 'addEventListener', 'value', (_, [type], proceed) => {
    if (Object.hasOwn(EVENTS, type)) {
      nameUnrepeatable(EVENTS[type]);
    }
    return proceed();
  });
}

/** @param {any} scope A worker's global object. */
export function nameWorkerTimers(scope) {
  for (const name of ['setTimeout', 'setInterval', 'requestAnimationFrame']) {
    const original = scope[name];
    replaceMethods(scope, {
      [name](...args) {
        nameUnrepeatable(`a thread with timers of its own (${name} in a worker)`);
        return Reflect.apply(original, scope, args);
      },
    });
  }
}
