// The shaders that the browser tests share.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import transitions from 'gl-transitions';

/** What the case files expect the context to have enabled. */
export const CASE_EXTENSIONS = [
  'OES_standard_derivatives',
  'EXT_frag_depth',
  'WEBGL_blend_func_extended',
  'WEBGL_draw_buffers',
  'WEBGL_multi_draw',
];

function caseLines(file) {
  const lines = readFileSync(path.join(import.meta.dirname, file), 'utf8').split('\n');
  return lines.filter((line) => line && !line.startsWith('//'));
}

function caseShader(stage, text) {
  const source = text.replaceAll('\\n', '\n');
  if (!source.includes('@')) {
    return { stage, source };
  }
  const precision = stage === 'fragment' ? 'precision mediump float;\n' : '';
  return { stage, source: `${precision}${source.replace('@', 'void main() {')}}` };
}

export function compileCases() {
  return caseLines('compile_cases.txt').map((line) => {
    const [, verdict, stage, text] = line.match(/^(\w+) (\w+) ?(.*)$/);
    return { line, accepted: verdict === 'accept', shaders: [caseShader(stage, text)] };
  });
}

export function linkCases() {
  return caseLines('link_cases.txt').map((line) => {
    const [, verdict, vertex, fragment] = line.match(/^(\w+) (.*) ### (.*)$/);
    const shaders = [caseShader('vertex', vertex), caseShader('fragment', fragment)];
    return { line, accepted: verdict === 'accept', shaders };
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
