// The limits and rows that `glreel needs` has for points and for WebGL 2, on traces written by hand.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { glreelJson, scratchPath } from '../browser/support/program.js';
import { expectRun } from '../support/expect.js';
import { byteArray, call, floats, string, words } from '../support/records.js';
import { traceOf } from '../support/traces.js';
import {
  GL, attachLayer, blit, buffer, cover, framebuffer, multisampled, program, texture, webgl2Page,
} from '../support/webgl2.js';

const SIDE = 4;
const PLAIN = 'out vec4 color; void main() { color = vec4(1); }';
const point = call('drawArrays', GL.POINTS, 0, 1);
const sized = (id, statements) => program(id, PLAIN,
  `uniform vec2 sizes[2]; in float own; void main() { gl_Position = vec4(1); ${statements} }`);
const needsOf = async (...records) => glreelJson('needs', await traceOf(records));

test('points are measured where constants and uniforms decide their size', async () => {
  const trace = await traceOf([
    webgl2Page(SIDE),
    sized(10, 'gl_PointSize = 900.0;'), cover,
    sized(20, 'gl_PointSize = 3.0;'), point,
    sized(30, 'gl_PointSize = min(sizes[1].y * 2.0, 64.0);'),
    call('getUniformLocation', 30, string('sizes[1]'), 40),
    [5.2, 2].map((size) => [call('uniform2f', 40, floats(100, size)), point]),
  ]);
  const { limits, least_profile: least, raster_modes: modes } = await glreelJson('needs', trace);
  assert.deepEqual([limits.ALIASED_POINT_SIZE_RANGE, least.limits.ALIASED_POINT_SIZE_RANGE], [11, 11]);
  assert.deepEqual(modes, []);
  const profile = scratchPath('gpu.json', '{"webgl": 2, "limits": {"ALIASED_POINT_SIZE_RANGE": 10}}');
  await expectRun(['needs', trace, '--profile', profile], 1, /ALIASED_POINT_SIZE_RANGE 11, past 10/);
});

test('any other size is said not to be measured, and stays open in the least profile', async () => {
  const others = [
    'gl_PointSize = own;', 'gl_PointSize = 9.0; gl_PointSize *= own;', 'if (own > 0.0) gl_PointSize = 9.0;',
  ];
  const found = await needsOf(webgl2Page(SIDE),
    others.map((each, index) => [sized(10 + 3 * index, each), point]));
  assert.equal(found.rows.find(({ name }) => name === 'points of a size that is not measured').draws, 3);
  assert.equal(found.least_profile.limits.ALIASED_POINT_SIZE_RANGE, undefined);
});

test('the highest index, texel offsets, clip distances and components', async () => {
  const { limits, primitives, extensions, shader_features: features } = await needsOf(
    webgl2Page(SIDE, ['WEBGL_clip_cull_distance']),
    program(10, `uniform sampler2D image; uniform Look { vec4 tints[3]; }; in vec2 place; out vec4 color;
      vec4 unused() { return textureOffset(image, place, ivec2(7)); }
      void main() {
        color = tints[0] + textureOffset(image, place, ivec2(2, -6), 1.0) + texelFetch(image, ivec2(99), 0);
      }`,
    `#extension GL_ANGLE_clip_cull_distance : require
      out vec2 place; void main() { place = vec2(gl_ClipDistance[2] = 1.0, gl_CullDistance[0] = 1.0); }`),
    buffer(20, GL.UNIFORM_BUFFER, Array(12).fill(0)), call('bindBufferBase', GL.UNIFORM_BUFFER, 0, 20),
    buffer(21, GL.ELEMENT_ARRAY_BUFFER, words(0, 20_000_000, 0xffffffff, 1)),
    call('drawElements', GL.LINE_STRIP, 4, GL.UNSIGNED_INT, 0, 0));
  const expected = {
    MAX_ELEMENT_INDEX: 20_000_000,
    MAX_PROGRAM_TEXEL_OFFSET: 5,
    MAX_CLIP_DISTANCES_WEBGL: 3,
    MAX_CULL_DISTANCES_WEBGL: 1,
    MAX_COMBINED_CLIP_AND_CULL_DISTANCES_WEBGL: 4,
    MAX_FRAGMENT_INPUT_COMPONENTS: 4,
    MAX_VERTEX_OUTPUT_COMPONENTS: 8,
    MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS: 12,
  };
  assert.deepEqual(limits, { ...limits, ...expected });
  assert.deepEqual(primitives.toSorted(), ['LINE_STRIP', 'primitive restart']);
  assert.deepEqual(extensions, ['WEBGL_clip_cull_distance']);
  assert.ok(['texture_offsets', 'texel_fetch', 'uniform_blocks'].every((name) => features.includes(name)));
});

test('layers, samplers, blits and pixel buffers have rows', async () => {
  const found = await needsOf(
    webgl2Page(SIDE), texture(21, GL.RGBA8, SIDE, 2), framebuffer(20), attachLayer(21, 1),
    multisampled(30, SIDE),
    program(10, `uniform highp sampler2DArray pages; out vec4 color;
      void main() { color = texture(pages, vec3(0)); }`),
    call('createSampler', 22), call('bindSampler', 0, 22), cover,
    blit(30, 20, [0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE]),
    blit(20, 0, [0, 0, SIDE, SIDE, 0, 2, 2, 0], GL.LINEAR),
    buffer(40, GL.PIXEL_PACK_BUFFER, [0]),
    call('readPixels/buffer', 0, 0, 1, 1, GL.RGBA, GL.UNSIGNED_BYTE, 0, 0),
    call('getBufferSubData', GL.PIXEL_PACK_BUFFER, 0, 0, byteArray([0])),
    call('copyBufferSubData', GL.COPY_READ_BUFFER, GL.COPY_WRITE_BUFFER, 0, 0, 0, 0, 1, 0));
  assert.deepEqual(found.transfers.toSorted(), [
    'a blit of colour', 'a blit that mirrors', 'a blit that scales, LINEAR', 'a buffer to the page',
    'a resolve of colour', 'a target to a pixel buffer',
  ]);
  assert.ok(found.target_sizes.includes('a layer of an array texture'));
  assert.ok(found.filters.includes('a sampler object'));
});
