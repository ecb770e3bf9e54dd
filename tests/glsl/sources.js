// The shaders that the browser tests share.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import transitions from 'gl-transitions';

/** What WebGL 1's case files expect the context to have enabled. */
export const CASE_EXTENSIONS = [
  'OES_standard_derivatives',
  'EXT_frag_depth',
  'WEBGL_blend_func_extended',
  'WEBGL_draw_buffers',
  'WEBGL_multi_draw',
];

/** The same for WebGL 2, by renderer. */
export const WEBGL2_CASE_EXTENSIONS = {
  llvmpipe: [
    'NV_shader_noperspective_interpolation',
    'OES_sample_variables',
    'OES_shader_multisample_interpolation',
    'WEBGL_blend_func_extended',
    'WEBGL_multi_draw',
  ],
  swiftshader: ['EXT_conservative_depth', 'OVR_multiview2', 'WEBGL_clip_cull_distance'],
};

function caseLines(file) {
  const lines = readFileSync(path.join(import.meta.dirname, file), 'utf8').split('\n');
  return lines.filter((line) => line && !line.startsWith('//'));
}

function caseShader(stage, text, version) {
  const source = text.replaceAll('\\n', '\n');
  if (!source.includes('@')) {
    return { stage, source };
  }
  const directives = version === 2 ? source.match(/^(#(version|extension).*\n)*/)[0] : '';
  const header = version === 2 && !source.startsWith('#version') ? '#version 300 es\n' : '';
  const precision = stage === 'fragment' ? 'precision mediump float;\n' : '';
  const code = source.slice(directives.length).replace('@', 'void main() {');
  return { stage, source: `${header}${directives}${precision}${code}}` };
}

/** Each has one shader to compile, or two to link and what transform feedback captures. */
export function readCases(file) {
  const version = file.startsWith('webgl2_') ? 2 : 1;
  return caseLines(file).map((line) => {
    const accepted = line.startsWith('accept');
    const [first, second, third] = line.slice('accept '.length).split(' ### ');
    if (second === undefined) {
      const [, stage, text] = first.match(/^(\w+) ?(.*)$/);
      return { line, accepted, shaders: [caseShader(stage, text, version)] };
    }
    const [mode, ...captured] = third?.split(' ') ?? [];
    const shaders = [caseShader('vertex', first, version), caseShader('fragment', second, version)];
    return { line, accepted, shaders, mode, captured };
  });
}

/** Each transition of the gl-transitions package as a whole fragment shader. */
export function transitionShaders(precision) {
  return transitions.map(({ glsl }) => `precision ${precision} float;
varying vec2 uv;
uniform sampler2D image;
uniform float progress, ratio;
vec4 getFromColor(vec2 place) { return texture2D(image, place); }
vec4 getToColor(vec2 place) { return texture2D(image, place.yx).gbra; }
${glsl}
void main() { gl_FragColor = transition(uv); }
`);
}
