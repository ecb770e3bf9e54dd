// Short ways to write a WebGL 2 page's stream by hand.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../browser/support/program.js';
import { shader } from './frames.js';
import { byteArray, call, floats, json, string } from './records.js';

const description = fs.readFileSync(path.join(ROOT, 'capture-format/api/constants.api'), 'utf8');

/** Every constant, by its name. */
export const GL = Object.fromEntries([...description.matchAll(/^const (\w+) (\w+)/gm)]
  .map(([, name, value]) => [name, Number(value)]));

export function webgl2Page(side, extensions = []) {
  const info = { version: 2, attributes: { antialias: false }, extensions };
  return [
    call('page', json({ source: 'shim' })),
    call('createContext', 1, side, side, json(info)),
    extensions.map((name) => call('getExtension', string(name), 1)),
  ];
}

/** A statement with which the first three vertices cover the viewport. */
export const COVER = 'gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);';
export const cover = call('drawArrays', GL.TRIANGLES, 0, 3);

/** Makes program `id` of GLSL ES 3.00 current. Its shaders have the next two ids. */
export function program(id, fragment, vertex = `void main() { ${COVER} }`, captured = []) {
  return [
    call('createProgram', id),
    shader(id + 1, GL.VERTEX_SHADER, `#version 300 es\n${vertex}`),
    shader(id + 2, GL.FRAGMENT_SHADER, `#version 300 es\nprecision highp float; ${fragment}`),
    call('attachShader', id, id + 1),
    call('attachShader', id, id + 2),
    call('transformFeedbackVaryings', id, json(captured), GL.INTERLEAVED_ATTRIBS),
    call('linkProgram', id),
    call('useProgram', id),
  ];
}

/** These leave what they make bound. `contents` is a list of floats, or a Buffer. */
export function buffer(id, target, contents) {
  const bytes = Buffer.isBuffer(contents) ? contents : floats(...contents);
  return [
    call('createBuffer', id),
    call('bindBuffer', target, id),
    call('bufferData', target, byteArray(bytes), GL.STATIC_DRAW),
  ];
}

/** With `layers`, an array texture. */
export function texture(id, format, side, layers) {
  const target = layers ? GL.TEXTURE_2D_ARRAY : GL.TEXTURE_2D;
  return [
    call('createTexture', id),
    call('bindTexture', target, id),
    layers
      ? call('texStorage3D', target, 1, format, side, side, layers)
      : call('texStorage2D', target, 1, format, side, side),
  ];
}

export const framebuffer = (id) =>
  [call('createFramebuffer', id), call('bindFramebuffer', GL.FRAMEBUFFER, id)];

export const attach = (id, index = 0) =>
  call('framebufferTexture2D', GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0 + index, GL.TEXTURE_2D, id, 0);

export const attachLayer = (id, layer) =>
  call('framebufferTextureLayer', GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, id, 0, layer);

/** Framebuffer `id`, whose colour is renderbuffer `id + 1`, of four samples. */
export function multisampled(id, side) {
  return [
    framebuffer(id),
    call('createRenderbuffer', id + 1),
    call('bindRenderbuffer', GL.RENDERBUFFER, id + 1),
    call('renderbufferStorageMultisample', GL.RENDERBUFFER, 4, GL.RGBA8, side, side),
    call('framebufferRenderbuffer', GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, GL.RENDERBUFFER, id + 1),
  ];
}

/** Three calls. The corners are those of the source and then of the destination. */
export function blit(from, to, corners, filter = GL.NEAREST) {
  return [
    call('bindFramebuffer', GL.READ_FRAMEBUFFER, from),
    call('bindFramebuffer', GL.DRAW_FRAMEBUFFER, to),
    call('blitFramebuffer', ...corners, GL.COLOR_BUFFER_BIT, filter),
  ];
}
