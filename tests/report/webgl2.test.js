// What a report shows of WebGL 2, in Chromium.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BLUE, RED } from '../support/frames.js';
import { byteArray, call, enums, floats, tagged, words } from '../support/records.js';
import {
  COVER, GL, attach, attachLayer, blit, buffer, cover, framebuffer, multisampled, program, texture,
  webgl2Page,
} from '../support/webgl2.js';
import { SIDE, frameEnd } from './scenes.js';
import { openFrameOf, reportBrowser } from './support.js';

const open = reportBrowser();
const SELECTED = '[aria-selected=true]';
const WHOLE = [0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE];
const clearTo = (color, index = 0) =>
  call('clearBufferfv', GL.COLOR, index, tagged(20, floats(...color.map((level) => level / 255))));

const openLastFrame = (t, records) => openFrameOf(open, t, [webgl2Page(SIDE), records]);

test('a block has its members by name and value, and what changed in it is marked', async (t) => {
  const shown = await openLastFrame(t, [
    program(10, `uniform Look { vec4 tint; mat3x2 turn; uint many[20]; }; out vec4 color;
      void main() { color = tint + turn[0][0] * float(many[0]); }`),
    buffer(20, GL.UNIFORM_BUFFER,
      [...Array(64).fill(9), 1, 0, 0, 1, 1, 2, 0, 0, 3, 4, 0, 0, 5, 6, ...Array(82).fill(0)]),
    call('bindBufferRange', GL.UNIFORM_BUFFER, 0, 20, 256, 0, 384, 0),
    cover,
    call('bufferSubData', GL.UNIFORM_BUFFER, 256, 0, byteArray(floats(0, 0, 1))),
    cover,
  ]);
  const rows = await shown.texts('.block .rows-of-state > div');
  assert.equal(await shown.text('.block p'), 'Look binding 0, buffer#20, 384 B from offset 256');
  assert.deepEqual([...rows.slice(0, 3), rows.at(-1)],
    ['tint 0 0 1 1', 'turn 1 3 5 2 4 6', 'many[0] 0', 'many[19] 0']);
  assert.deepEqual(await shown.texts('.block .changed'), ['tint 0 0 1 1']);
  assert.deepEqual(await shown.corner(), BLUE);
});

test('each colour buffer has its picture, and integers have their exact values', async (t) => {
  const shown = await openLastFrame(t, [
    framebuffer(20), texture(21, GL.RGBA8, SIDE), attach(21), texture(22, GL.RG32I, SIDE), attach(22, 1),
    call('drawBuffers', enums(GL.COLOR_ATTACHMENT0, GL.COLOR_ATTACHMENT1)),
    program(10, `layout(location = 0) out vec4 color; layout(location = 1) out highp ivec2 id;
      void main() { color = vec4(1, 0, 0, 1); id = ivec2(70000, gl_FragCoord.x < 4.0 ? 300 : -2); }`),
    clearTo(BLUE),
    call('clearBufferiv', GL.COLOR, 1, tagged(18, words(70000, 300, 0, 0))),
    cover,
  ]);
  assert.deepEqual(await shown.texts('.targets button'), ['texture#21', 'texture#22']);
  assert.deepEqual(await shown.corner(), RED);
  await shown.keys('o');
  assert.equal(await shown.text('.caption'), '3 of 3 · 32 pixels changed · a colour for each value');
  await shown.keys('p');
  await shown.getByText('History of pixel 4, 4').waitFor();
  assert.deepEqual(await shown.texts('.history .color'), ['70000 300', '70000 -2']);
  assert.equal(await shown.text('footer .readout'), '4, 4 70000 -2');
  await shown.keys('Escape', 'k', 'k');
  assert.deepEqual(await shown.corner(), BLUE);
});

test('layers are targets of their own, and a sampled array shows its layers and its sampler', async (t) => {
  const shown = await openLastFrame(t, [
    texture(21, GL.RGBA8, SIDE, 30), framebuffer(20),
    attachLayer(21, 0), clearTo(RED), attachLayer(21, 29), clearTo(BLUE),
    call('bindFramebuffer', GL.FRAMEBUFFER, 0),
    call('createSampler', 22), call('samplerParameteri', 22, GL.TEXTURE_MIN_FILTER, GL.NEAREST),
    call('bindSampler', 0, 22),
    program(10, `uniform highp sampler2DArray pages; out vec4 color;
      void main() { color = texture(pages, vec3(0, 0, 29)); }`),
    cover,
  ]);
  assert.deepEqual(await shown.texts('.heading'),
    ['texture#21 (layer 0) · 8 × 8', 'texture#21 (layer 29) · 8 × 8', 'Canvas · 8 × 8']);
  assert.equal(await shown.text('.texture'),
    'pages unit 0, texture#21, sampler#22 8 × 8 × 30 RGBA8 NEAREST, LINEAR, REPEAT');
  assert.equal(await shown.locator('.faces canvas').count(), 9);
  await shown.locator('[title="Layer 29"][width="8"]').waitFor();
  assert.deepEqual(await shown.corner('[title="Layer 0"]'), RED);
  assert.deepEqual(await shown.corner('[title="Layer 29"]'), BLUE);
  await shown.keys('k', 'k');
  assert.deepEqual(await shown.corner(), RED);
});

test('a resolve is a step with its source, and the findings of WebGL 2 lead to their calls', async (t) => {
  const pass = [
    call('bindFramebuffer', GL.FRAMEBUFFER, 30), clearTo(BLUE), cover, blit(30, 20, WHOLE),
  ];
  const shown = await openLastFrame(t, [
    framebuffer(20), texture(21, GL.RGBA8, SIDE), attach(21), multisampled(30, SIDE),
    program(10, 'out vec4 color; void main() { color = vec4(1, 0, 0, 1); }'),
    pass, frameEnd(), pass,
    call('bindFramebuffer', GL.FRAMEBUFFER, 0),
    call('readPixels', 0, 0, 1, 1, GL.RGBA, GL.UNSIGNED_BYTE, byteArray([0, 0, 0, 0])),
  ]);
  assert.match(await shown.text(SELECTED), /blitFramebuffer resolves renderbuffer#31$/);
  assert.match(await shown.text('.counts'), /Source renderbuffer#31 · 8 × 8 · RGBA8, 4 samples/);
  assert.match(await shown.text('.callout'), /nothing reads Here: colour of texture#21.*Here: colour of renderbuffer#31/);
  assert.deepEqual(await shown.corner(), RED);
  await shown.keys('k', 'k');
  assert.deepEqual(await shown.corner(), BLUE);

  await shown.keys('3');
  assert.match(await shown.text('.inspector'), /RGBA8, 4 samples .* Memory attached 1.02 kB/);
  await shown.keys('4');
  assert.deepEqual((await shown.texts('.whole-trace tbody tr')).map((row) => row.replace(/ \d+$/, '')), [
    'Resolves that nothing reads colour of texture#21 2 512 B 0',
    'Attachments that could be invalidated colour of renderbuffer#31 2 2.05 kB 0',
    'Reads that wait for the GPU colour of the canvas 1 4 B 1',
  ]);
  await shown.locator('.finding', { hasText: 'wait for the GPU' }).getByRole('button').first().click();
  await shown.settle();
  assert.match(await shown.text(SELECTED), /readPixels/);
  assert.match(await shown.text('.callout'), /^Reads that wait for the GPU/);
});

test('what transform feedback and a pixel buffer carry from earlier frames is there', async (t) => {
  const capture = (from, to) => [
    call('bindBuffer', GL.ARRAY_BUFFER, from), call('vertexAttribPointer', 0, 1, GL.FLOAT, 0, 0, 0, 0),
    call('bindBuffer', GL.ARRAY_BUFFER, 0), call('bindBufferBase', GL.TRANSFORM_FEEDBACK_BUFFER, 0, to),
    call('beginTransformFeedback', GL.TRIANGLES), cover, call('endTransformFeedback'),
    call('bindBufferBase', GL.TRANSFORM_FEEDBACK_BUFFER, 0, 0),
  ];
  const shown = await openLastFrame(t, [
    clearTo(BLUE), buffer(30, GL.PIXEL_PACK_BUFFER, [0]),
    call('readPixels/buffer', 0, 0, 1, 1, GL.RGBA, GL.UNSIGNED_BYTE, 0, 0), frameEnd(),
    texture(31, GL.RGBA8, 1), call('bindBuffer', GL.PIXEL_UNPACK_BUFFER, 30),
    call('texSubImage2D/buffer', GL.TEXTURE_2D, 0, 0, 0, 1, 1, GL.RGBA, GL.UNSIGNED_BYTE, 0, 0),
    program(10, `in float older; uniform sampler2D image; out vec4 color;
      void main() { color = texture(image, vec2(0)) + vec4(older / 255.0, 0, 0, 0); }`,
    `in float age; out float older;
      void main() { older = age + 1.0; ${COVER} }`,
    ['older']),
    buffer(20, GL.ARRAY_BUFFER, [0, 0, 0]), buffer(21, GL.ARRAY_BUFFER, [0, 0, 0]),
    call('enableVertexAttribArray', 0),
    Array(20).fill([capture(20, 21), frameEnd(), capture(21, 20), frameEnd()]), capture(20, 21),
  ]);
  assert.deepEqual(await shown.corner(), [41, 0, 255, 255]);
  assert.match(await shown.text('.inspector'), /buffer#20 \(12 B, written by the GPU\).* older buffer#21, offset 0/);
  assert.match(await shown.text('.pipeline'), /Written 64/);
});
