// The values of uniforms and texels, which a report shows whole and exactly.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { exact, float32 } from '../../tools/report/page/format.js';
import { BLUE, RED } from '../support/frames.js';
import { NULL, byteArray, call, floats, string, tagged, words } from '../support/records.js';
import { traceOf } from '../support/traces.js';
import { GL, attach, cover, framebuffer, program, texture, webgl2Page } from '../support/webgl2.js';
import { SIDE, WHOLE, frameEnd, page, painter, rectangle } from './scenes.js';
import { openFrameOf, report, reportBrowser } from './support.js';

const open = reportBrowser();
const READOUT = 'footer .readout';
const floatList = (...values) => tagged(20, floats(...values));
const SAMPLER = `uniform highp vec4 color; uniform sampler2D image;
  void main() { gl_FragColor = color * texture2D(image, vec2(0.5)); }`;

function upload(target, level, width, height, pixels, layout = {}) {
  const { format = GL.RGBA, type = GL.UNSIGNED_BYTE, sized = format } = layout;
  return call('texImage2D', target, level, sized, width, height, 0, format, type, pixels);
}

function bound(id, target = GL.TEXTURE_2D) {
  return [call('createTexture', id), call('bindTexture', target, id)];
}

test('the text of any float reads back as that float', () => {
  const bits = Uint32Array.from({ length: 20_000 }, (_, index) => Math.imul(index, 0x9e3779b1));
  for (const value of new Float32Array(bits.buffer)) {
    assert.equal(Math.fround(Number(float32(value))), value);
    assert.equal(Number(exact(value)), value);
  }
  assert.deepEqual([1234567.5, 0.1, 123456792, -0, 1e-7, -Infinity].map(Math.fround).map(float32),
    ['1234567.5', '0.1', '123456792', '-0', '1e-7', '-Infinity']);
});

test('uniforms and state have all their digits, and arrays all their elements, by their names', async (t) => {
  const lights = Array.from({ length: 100 }, (_, index) => index + 0.1);
  const shown = await openFrameOf(open, t, [
    page(),
    painter(`precision highp float; uniform vec4 color; uniform float big, lights[100];
      void main() { gl_FragColor = color * big * lights[99]; }`),
    call('getUniformLocation', 10, string('big'), 20), call('uniform1f', 20, floats(1234567.5)),
    call('getUniformLocation', 10, string('lights'), 21), call('uniform1fv', 21, floatList(...lights)),
    call('getUniformLocation', 10, string('lights[70]'), 22),
    call('enable', GL.POLYGON_OFFSET_FILL), call('polygonOffset', floats(1.0000001, -0)),
    rectangle(WHOLE, RED), call('uniform1f', 22, floats(NaN)), rectangle(WHOLE, RED),
  ]);
  await shown.getByText('36 more elements').click();
  await shown.getByText('lights[99]').waitFor();
  const rows = await shown.texts('.inspector section .rows-of-state > div:not(.folded)');
  assert.ok(rows.includes('big 1234567.5') && rows.includes('Offset 1.0000001, -0'), rows.join('\n'));
  assert.deepEqual(rows.filter((row) => row.startsWith('lights')),
    lights.map((value, index) => `lights[${index}] ${index === 70 ? NaN : value}`));
  assert.deepEqual(await shown.texts('.folded .changed'), ['lights[70] NaN']);
  await shown.keys('2');
  await shown.getByRole('searchbox').fill('uniform1f(');
  assert.deepEqual(await shown.texts('.call code'),
    ['uniform1f(big, 1234567.5)', 'uniform1f(lights[70], NaN)']);
});

test('WebGL 1: a texture at full size, with its levels, channels and texels, and each version', async (t) => {
  const texels = Buffer.from(Array.from({ length: 512 * 2 }, (_, at) => [at % 256, at >> 8, 7, 128]).flat());
  const shown = await openFrameOf(open, t, [
    page(), call('getExtension', string('OES_texture_float'), 1), painter(SAMPLER), bound(20),
    upload(GL.TEXTURE_2D, 0, 1, 1, floatList(-1234567.5), { format: GL.LUMINANCE, type: GL.FLOAT }),
    rectangle(WHOLE, RED),
    upload(GL.TEXTURE_2D, 0, 512, 2, byteArray(texels)),
    upload(GL.TEXTURE_2D, 1, 256, 1, byteArray(Array(256).fill(BLUE).flat())),
    rectangle(WHOLE, RED),
  ]);
  await shown.getByRole('button', { name: 'Open texture#20' }).click();
  await shown.settle();
  assert.equal(await shown.text('[aria-selected=true]'), 'image texture#20, version 2 512 × 2 RGBA');
  await shown.keys('p', 'ArrowRight');
  assert.equal(await shown.text(READOUT), '257, 1 1 3 7 128');
  await shown.keys('c');
  const opaque = texels.map((level, at) => (at % 4 === 3 ? 255 : level));
  assert.deepEqual(await shown.pixels(), Buffer.concat([opaque.subarray(2048), opaque.subarray(0, 2048)]));
  await shown.keys('f');
  assert.deepEqual(await shown.pixels(), opaque);
  await shown.keys('c', 'c', 'c');
  assert.deepEqual(await shown.corner(), [7, 7, 7, 255]);

  const width = async () => (await shown.locator('.viewer canvas').boundingBox()).width;
  await shown.getByRole('button', { name: '1:1' }).click();
  assert.equal(await width(), 512);
  await shown.keys('+');
  assert.equal(await width(), 1024);

  await shown.getByLabel('Level').selectOption({ label: 'Level 1: 256 × 1' });
  await shown.settle();
  await shown.keys('p');
  assert.equal(await shown.text(READOUT), '128, 0 0 0 255 255');
  await shown.keys('k', 'p');
  assert.equal(await shown.text(READOUT), '0, 0 -1234567.5');
});

test('WebGL 2: floats, integers and depth are exact, on every face and layer', async (t) => {
  const unit = (index, name) => [
    call('getUniformLocation', 10, string(name), 40 + index), call('uniform1i', 40 + index, index),
    call('activeTexture', GL.TEXTURE0 + index),
  ];
  const shown = await openFrameOf(open, t, [
    webgl2Page(SIDE),
    program(10, `uniform sampler2D real; uniform highp usampler2DArray ids; uniform highp isamplerCube faces;
      uniform sampler2D depth; out vec4 color;
      void main() {
        color = texture(real, vec2(0)) + vec4(texture(ids, vec3(0))) + vec4(texture(faces, vec3(1))) +
          texture(depth, vec2(0));
      }`),
    unit(0, 'real'), bound(20),
    upload(GL.TEXTURE_2D, 0, 2, 1, floatList(NaN, 0, 0, 1234567.5, -0.1, 1e-20),
      { sized: GL.RGB32F, format: GL.RGB, type: GL.FLOAT }),
    upload(GL.TEXTURE_2D, 5, 1, 1, NULL),
    unit(1, 'ids'), texture(21, GL.R32UI, 1, 30),
    call('texSubImage3D', GL.TEXTURE_2D_ARRAY, 0, 0, 0, 17, 1, 1, 1, GL.RED_INTEGER, GL.UNSIGNED_INT,
      tagged(19, words(4294967295))),
    unit(2, 'faces'), bound(22, GL.TEXTURE_CUBE_MAP),
    [0, 1, 2, 3, 4, 5].map((face) => upload(GL.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 1, 1,
      tagged(18, words(-70000, face)), { sized: GL.RG32I, format: GL.RG_INTEGER, type: GL.INT })),
    unit(3, 'depth'), texture(23, GL.DEPTH_COMPONENT32F, 1), framebuffer(24),
    attach(23, GL.DEPTH_ATTACHMENT - GL.COLOR_ATTACHMENT0),
    call('clearBufferfv', GL.DEPTH, 0, floatList(0.123456789)),
    call('bindFramebuffer', GL.FRAMEBUFFER, 0), cover,
  ], '#view=textures');
  await shown.keys('p');
  assert.equal(await shown.text(READOUT), '1, 0 1234567.5 -0.1 1e-20');
  assert.deepEqual([...await shown.pixels()], [255, 0, 255, 255, ...RED]);
  assert.match(await shown.text('.callout'), /^1 value NaN or infinite/);
  await shown.getByLabel('White point').fill('2469135');
  await shown.keys('Tab');
  assert.equal((await shown.pixels())[4], 128);
  await shown.getByLabel('Level').selectOption({ label: 'Level 5: 1 × 1' });
  await shown.getByText('Outside the base and last level').waitFor();

  await shown.keys('j', 'p');
  await shown.getByLabel('Layer').fill('17');
  await shown.settle();
  assert.equal(await shown.text(READOUT), '0, 0 4294967295');
  await shown.locator('.sampled').nth(2).click();
  await shown.getByRole('button', { name: '-Y' }).click();
  await shown.keys('p');
  assert.equal(await shown.text(READOUT), '0, 0 -70000 3');
  await shown.keys('j', 'p');
  assert.equal(await shown.text(READOUT), '0, 0 0.12345679');
});

test('a texture is stored once for all frames, and one without room says how to get it', async (t) => {
  const noise = (side) => byteArray(createHash('shake128', { outputLength: 4 * side * side }).digest());
  const trace = await traceOf([
    page(), painter(SAMPLER), bound(20), upload(GL.TEXTURE_2D, 0, 256, 256, noise(256)),
    Array(3).fill([rectangle(WHOLE, RED), frameEnd()]),
    // The report does not show this frame, and no draw can sample the small level. It must be there even so.
    upload(GL.TEXTURE_2D, 0, 8192, 2049, NULL), upload(GL.TEXTURE_2D, 12, 2, 1, byteArray([...RED, ...RED])),
    call('texParameteri', GL.TEXTURE_2D, GL.TEXTURE_MIN_FILTER, GL.NEAREST), Array(200).fill(frameEnd()),
    rectangle(WHOLE, RED), frameEnd(),
  ]);
  const [one, three] = [await report(trace, '--frames', 0), await report(trace, '--frames', '0-2')];
  assert.ok(one.bytes > 400_000 && three.bytes < one.bytes + 30_000, `${one.bytes} and ${three.bytes}`);
  const shown = await open(t, (await report(trace, '--frames', 'last')).path, '#view=textures');
  assert.match(await shown.text('.limit'), /leaves out this image of level 0\. .*: glreel state game\.reel --call \d+ --bound --png/);
  assert.deepEqual([...await shown.pixels()], [...RED, ...RED]);
});
