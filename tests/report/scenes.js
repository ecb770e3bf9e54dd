// Traces written by hand, whose pictures and figures are known.
import { shader } from '../support/frames.js';
import { GL, NULL, byteArray, call, floats, json, string } from '../support/records.js';

export const SIDE = 8;

const [PROGRAM, VERTEX, FRAGMENT, BUFFER, AREA, COLOR] = [10, 11, 12, 13, 14, 15];

export function page({ title, side = SIDE, preserveDrawingBuffer = false } = {}) {
  const info = {
    attributes: { antialias: false, preserveDrawingBuffer },
    extensions: ['OES_standard_derivatives', 'OES_texture_float'],
  };
  return [call('page', json({ source: 'shim', title })), call('createContext', 1, side, side, json(info))];
}

/** Makes a program current that fills rectangles. */
export function painter(fragment = 'uniform highp vec4 color; void main() { gl_FragColor = color; }') {
  const vertex = `attribute vec2 corner; uniform vec4 area;
    void main() { gl_Position = vec4(mix(area.xy, area.zw, corner) * 2.0 - 1.0, 0, 1); }`;
  return [
    call('createProgram', PROGRAM),
    shader(VERTEX, GL.VERTEX_SHADER, vertex),
    shader(FRAGMENT, GL.FRAGMENT_SHADER, fragment),
    call('attachShader', PROGRAM, VERTEX),
    call('attachShader', PROGRAM, FRAGMENT),
    call('linkProgram', PROGRAM),
    call('useProgram', PROGRAM),
    call('getUniformLocation', PROGRAM, string('area'), AREA),
    call('getUniformLocation', PROGRAM, string('color'), COLOR),
    call('createBuffer', BUFFER),
    call('bindBuffer', GL.ARRAY_BUFFER, BUFFER),
    call('bufferData', GL.ARRAY_BUFFER, byteArray(floats(0, 0, 1, 0, 0, 1, 1, 1)), GL.STATIC_DRAW),
    call('enableVertexAttribArray', 0),
    call('vertexAttribPointer', 0, 2, GL.FLOAT, 0, 0, 0, 0),
  ];
}

/** Three calls. The area is left, bottom, right and top, in pixels of SIDE. */
export function rectangle(area, color) {
  return [
    call('uniform4f', AREA, floats(...area.map((edge) => edge / SIDE))),
    call('uniform4f', COLOR, floats(...color.map((level) => level / 255))),
    call('drawArrays', GL.TRIANGLE_STRIP, 0, 4),
  ];
}

export const WHOLE = [0, 0, SIDE, SIDE];
export const clear = call('clear', GL.COLOR_BUFFER_BIT);

const present = call('present', NULL);
const endFrame = call('endFrame', 0, 0);

export function frameEnd(microseconds = 0) {
  const end = Buffer.from(endFrame);
  end.writeBigInt64LE(BigInt(microseconds), 4);
  return [present, end];
}

/** A texture of SIDE pixels on unit 0, attached to framebuffer `id + 1`, which is left bound. */
export function offscreen(id) {
  return [
    call('createTexture', id),
    call('bindTexture', GL.TEXTURE_2D, id),
    call('texParameteri', GL.TEXTURE_2D, GL.TEXTURE_MIN_FILTER, GL.NEAREST),
    call('texImage2D', GL.TEXTURE_2D, 0, GL.RGBA, SIDE, SIDE, 0, GL.RGBA, GL.UNSIGNED_BYTE, NULL),
    call('createFramebuffer', id + 1),
    call('bindFramebuffer', GL.FRAMEBUFFER, id + 1),
    call('framebufferTexture2D', GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, GL.TEXTURE_2D, id, 0),
  ];
}
