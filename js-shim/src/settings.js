// The settings come from the proxy, or from the data attributes of the script tag.
/* global GLREEL_SETTINGS, GLREEL_SHIM */
import { builtin, toJson } from './builtins/methods.js';

/**
 * @typedef {object} Settings See docs/protocol.md.
 * @property {string} socket
 * @property {number} frames
 * @property {number} [referenceEvery]
 * @property {boolean} digests
 * @property {boolean} checkErrors
 * @property {boolean} webgl2
 * @property {{ webgl?: number, limits?: Record<string, number>, extensions?: string[] }} [profile]
 * @property {boolean} workerLoader
 * @property {boolean} [answerDialogs]
 * @property {Function} [deterministic] The script of a fixed clock, for which the next two are.
 * @property {boolean} [unattended]
 * @property {string | null} [input]
 * @property {number} memoryLimit
 * @property {{ webgl: number, largestSide: number, isolates: boolean }} [backEnd] Under `glreel run`.
 * @property {string} [nonce] Of the tag that the proxy added.
 * @property {string} scriptAddress Where the shim came from.
 * @property {import('./page/workers.js').Guest} [guest] Set in one of the page's workers.
 */

export const inWorker = typeof document === 'undefined';

export const script = inWorker ? null : /** @type {HTMLScriptElement | null} */ (document.currentScript);

/** @returns {Partial<Settings>} */
function fromAttributes() {
  const attributes = Object.entries(script?.dataset ?? {});
  return Object.fromEntries(attributes.map(([name, text = '']) => {
    if (name === 'socket') {
      return [name, text];
    }
    return [name, /^\d+$/.test(text) ? Number(text) : text !== 'false'];
  }));
}

/** A quarter of the device's memory, from 512 MiB to 2 GiB. Not every browser tells how much it has. */
function defaultMemoryLimit() {
  const gibibytes = Reflect.get(navigator, 'deviceMemory') ?? 0;
  return Math.min(Math.max(gibibytes / 4, 0.5), 2) * 2 ** 30;
}

/** @type {Settings} */
export const settings = {
  socket: 'ws://127.0.0.1:8642/glreel-socket',
  frames: 0,
  digests: false,
  checkErrors: false,
  webgl2: true,
  workerLoader: false,
  memoryLimit: defaultMemoryLimit(),
  scriptAddress: script?.src || location.href,
  nonce: script?.nonce,
  ...fromAttributes(),
  ...GLREEL_SETTINGS,
};

/** What the proxy's paths are relative to. */
export const proxyAddress = /^https?:/.test(settings.scriptAddress) ? settings.scriptAddress : undefined;

export function socketAddress() {
  const address = new URL(settings.socket, proxyAddress);
  // A sandboxed page has no origin to be let in by, so it shows the secret that was put into its HTML.
  if (globalThis.origin === 'null' && settings.nonce) {
    address.searchParams.set('glreel-nonce', settings.nonce);
  }
  return address.href.replace(/^http/, 'ws');
}

/** Where the proxy added the tag, the page does not expect it in its document. */
export function hideScriptTag() {
  if (settings.workerLoader && script?.nonce) {
    script.remove();
  }
}

/**
 * The whole shim as a statement, for a worker to run.
 * @param {Partial<Settings>} [extraSettings]
 */
export function shimSource(extraSettings) {
  const values = toJson({ ...settings, input: undefined, ...extraSettings });
  const deterministic = settings.deterministic && builtin(settings.deterministic).toString();
  return `(${builtin(GLREEL_SHIM).toString()})({...${values},deterministic:${deterministic}});`;
}
