// The records of small frames whose pictures are known.
import { GL, call, floats, json, string, tagged, words } from './records.js';

export const RED = [255, 0, 0, 255];
export const BLUE = [0, 0, 255, 255];

/** A 4x4 picture of one colour, apart from the pixel at 1,2 from the bottom left. */
export function picture(colour, odd = colour) {
  const pixels = Array.from({ length: 16 }, (_, index) => (index === 9 ? odd : colour)).flat();
  return tagged(10, Buffer.concat([words(4, 4), Buffer.from(pixels)]));
}

export function opening({ renderer, parameters, checkErrors, attributes = { antialias: false } } = {}) {
  const info = { renderer, parameters, attributes };
  return [call('page', json({ source: 'shim', checkErrors })), call('createContext', 1, 4, 4, json(info))];
}

/** A frame of two calls, which clear to a colour. */
export function frame(colour, reference = picture(colour)) {
  return [
    call('clearColor', floats(...colour.map((level) => level / 255))),
    call('clear', GL.COLOR_BUFFER_BIT),
    call('present', reference),
    call('endFrame', 0, 0),
  ];
}

export function shader(id, type, source) {
  return [
    call('createShader', type, id),
    call('shaderSource', id, string(source)),
    call('compileShader', id),
  ];
}

/** Twelve calls, of which the last draws a point that lies outside the canvas. */
export function drawPoint() {
  const attached = (id, type, body) => [
    shader(id, type, `void main() { ${body} }`),
    call('attachShader', 10, id),
  ];
  return [
    call('createProgram', 10),
    attached(11, GL.VERTEX_SHADER, 'gl_Position = vec4(9, 9, 0, 1); gl_PointSize = 1.0;'),
    attached(12, GL.FRAGMENT_SHADER, 'gl_FragColor = vec4(1);'),
    call('linkProgram', 10),
    call('useProgram', 10),
    call('drawArrays', GL.POINTS, 0, 1),
  ];
}
