// Shows the page no more than a profile offers (docs/needs.md). The browser's context stays as it is.
import { builtin, uncurry } from '../builtins/methods.js';
import { settings } from '../settings.js';

/** @typedef {import('../page/patch.js').Methods} Methods */

const { profile } = settings;
const limits = profile?.limits ?? {};
const offered = new Set(builtin(profile?.extensions ?? []).map((name) => name.toLowerCase()));

/** @type {Map<number, string>} By the constant. */
const limitNames = new Map();

// A page cannot choose fewer samples than this.
const BROWSER_SAMPLES = 4;

export const hasWebgl2 = settings.webgl2 && (!profile || profile.webgl === 2);

/** @param {string} name */
export function isOffered(name) {
  return !profile || offered.has(builtin(name).toLowerCase());
}

/**
 * @param {string} name
 * @param {number} constant
 */
export function learnLimit(name, constant) {
  limitNames.set(constant, name);
}

/**
 * @param {string} name
 * @param {any} value A number, a range or null.
 */
function capped(name, value) {
  const cap = limits[name] ?? limits[builtin(name).replace('_WEBGL', '')];
  if (cap === undefined || value === null || name === 'SAMPLES') {
    return value;
  }
  // A larger alignment is the stricter one.
  const choose = builtin(name).endsWith('ALIGNMENT') ? Math.max : Math.min;
  const cut = (/** @type {number} */ number) => choose(number, cap);
  return typeof value === 'number' ? cut(value) : builtin(value).map(cut);
}

/**
 * @template {{ extensions: string[], parameters: Record<string, unknown> }} Info
 * @param {Info} info Of a context, as the browser made it.
 */
export function cappedInfo(info) {
  const { extensions, parameters } = info;
  const entries = builtin(Object.entries(parameters)).map(([name, value]) => [name, capped(name, value)]);
  return !profile ? info : {
    ...info,
    extensions: builtin(extensions).filter(isOffered),
    parameters: Object.fromEntries(entries),
    uncapped: { extensions, parameters },
  };
}

/** @param {any[]} args Of `getContext`. */
export function capAttributes(args) {
  if (limits.SAMPLES < BROWSER_SAMPLES) {
    const given = Object(args[1]);
    args[1] = new Proxy({}, { get: (_, key) => key !== 'antialias' && given[key] });
  }
}

/**
 * The answers that are capped before they are recorded.
 * @param {Methods} native
 * @returns {Methods}
 */
export function cappedMethods(native) {
  const getParameter = uncurry(native.getParameter);
  return !profile ? {} : {
    getParameter(...args) {
      return capped(limitNames.get(args[0]) ?? '', getParameter(this, ...args));
    },
  };
}

/**
 * In WebGL 1 float textures bring float targets with them, which engines find by trying one. The trace keeps
 * the browser's answer, since that is the one that a replay computes.
 * @param {Methods} recorded
 * @param {Methods} native
 * @returns {Methods}
 */
export function withoutImpliedTargets(recorded, native) {
  const checkStatus = uncurry(recorded.checkFramebufferStatus);
  const getParameter = uncurry(native.getParameter);
  /** @type {Record<number, string>} */
  const extensionByBits = { 16: 'EXT_color_buffer_half_float', 32: 'WEBGL_color_buffer_float' };
  return !profile ? {} : {
    checkFramebufferStatus(...args) {
      const status = checkStatus(this, ...args);
      const isComplete = status === this.FRAMEBUFFER_COMPLETE;
      const extension = isComplete && extensionByBits[getParameter(this, this.RED_BITS)];
      return extension && !isOffered(extension) ? this.FRAMEBUFFER_INCOMPLETE_ATTACHMENT : status;
    },
  };
}
