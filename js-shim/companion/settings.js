// The fixed-function state that Spector's snapshots leave out, most of which belongs to extensions.
import { GL } from './context.js';

/** @typedef {import('./capture.js').Capture} Capture */
/** @typedef {import('./main.js').Watch} Watch */

const CLIP_DISTANCE0 = 0x3000;
const CLIP_ORIGIN = 0x935c;
const CLIP_DEPTH_MODE = 0x935d;
const POLYGON_MODE = 0x0b40;
const POLYGON_OFFSET_CLAMP = 0x8e1b;

const SWITCHES = {
  ext_depth_clamp: [0x864f],
  webgl_polygon_mode: [0x2a02],
  webgl_clip_cull_distance: Array.from({ length: 8 }, (_, index) => CLIP_DISTANCE0 + index),
};

/** @param {Watch} watch */
export function extensionSwitches({ extensions }) {
  return Object.entries(SWITCHES).flatMap(([extension, names]) => (extensions.has(extension) ? names : []));
}

/**
 * WebGL cannot be asked which draw buffers blend, so the calls that say it are followed.
 * @type {import('./main.js').Hook}
 */
export function followBlending(watch, [capability, index], name) {
  const isIndexed = name.endsWith('iOES');
  watch.hasIndexedSettings ||= isIndexed;
  if (capability === GL.BLEND && isIndexed) {
    watch.blending[index] = name === 'enableiOES';
  } else if (capability === GL.BLEND) {
    watch.blending.fill(name === 'enable');
  }
}

/**
 * All are told each time, since a call for every draw buffer may have come between.
 * @param {Watch} watch
 * @param {Capture} capture
 */
export function addIndexedSettings({ gl2: gl, hasIndexedSettings, blending }, capture) {
  for (let index = gl && hasIndexedSettings ? gl.getParameter(gl.MAX_DRAW_BUFFERS) : 0; index-- > 0;) {
    const ask = (/** @type {number[]} */ ...names) =>
      names.flatMap((name) => gl?.getIndexedParameter(name, index));
    const factors = ask(GL.BLEND_SRC_RGB, GL.BLEND_DST_RGB, GL.BLEND_SRC_ALPHA, GL.BLEND_DST_ALPHA);
    capture.add(blending[index] ? 'enableiOES' : 'disableiOES', [GL.BLEND, index]);
    capture.add('blendEquationSeparateiOES', [index, ...ask(GL.BLEND_EQUATION_RGB, GL.BLEND_EQUATION_ALPHA)]);
    capture.add('blendFuncSeparateiOES', [index, ...factors]);
    capture.add('colorMaskiOES', [index, ...ask(GL.COLOR_WRITEMASK)]);
  }
}

/**
 * @param {Watch} watch
 * @param {Capture} capture
 */
export function addDrawSettings(watch, capture) {
  const { gl, extensions } = watch;
  const ask = (/** @type {number[]} */ ...names) => names.map((name) => gl.getParameter(name));
  capture.update('line width', 'lineWidth', ask(gl.LINE_WIDTH));
  for (const capability of [gl.SAMPLE_ALPHA_TO_COVERAGE, gl.SAMPLE_COVERAGE, ...extensionSwitches(watch)]) {
    capture.update(`capability ${capability}`, gl.isEnabled(capability) ? 'enable' : 'disable', [capability]);
  }
  if (extensions.has('ext_clip_control')) {
    capture.update('clip control', 'clipControlEXT', ask(CLIP_ORIGIN, CLIP_DEPTH_MODE));
  }
  if (extensions.has('webgl_polygon_mode')) {
    capture.update('polygon mode', 'polygonModeWEBGL', [gl.FRONT_AND_BACK, ...ask(POLYGON_MODE)]);
  }
  // A plain polygonOffset may have come between, so this too is told each time.
  if (extensions.has('ext_polygon_offset_clamp') && gl.isEnabled(gl.POLYGON_OFFSET_FILL)) {
    const offset = ask(gl.POLYGON_OFFSET_FACTOR, gl.POLYGON_OFFSET_UNITS, POLYGON_OFFSET_CLAMP);
    capture.add('polygonOffsetClampEXT', offset);
  }
  addIndexedSettings(watch, capture);
}
