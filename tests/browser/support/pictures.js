// A picture is `{ width, height, data }`, with RGBA bytes and the top row first.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { glreel, scratchFolder } from './program.js';

export function readPng(file) {
  const { width, height, data } = PNG.sync.read(readFileSync(file));
  return { width, height, data };
}

/** From what `readPicture` in tests/scenes/support/pictures.js gave a page. */
export function pagePicture({ width, height, base64 }) {
  const pixels = Buffer.from(base64, 'base64');
  const rows = Array.from({ length: height }, (_, y) => pixels.subarray(y * width * 4, (y + 1) * width * 4));
  return { width, height, data: Buffer.concat(rows.reverse()) };
}

/** The pictures that `glreel replay --png` writes, frame by frame, each frame's main one first. */
export async function replayPictures(trace, ...options) {
  const folder = scratchFolder();
  const { status, stderr } = await glreel('replay', trace, '--png', folder, ...options);
  assert.equal(status, 0, stderr);
  const stems = readdirSync(folder).map((name) => path.basename(name, '.png'));
  return stems.sort().map((stem) => readPng(path.join(folder, `${stem}.png`)));
}

export function assertSamePicture(actual, expected, label) {
  assert.deepEqual([actual.width, actual.height], [expected.width, expected.height], `${label}: size`);
  if (!actual.data.equals(expected.data)) {
    const pixel = actual.data.findIndex((byte, index) => byte !== expected.data[index]) >> 2;
    const colour = ({ data }) => [...data.subarray(pixel * 4, pixel * 4 + 4)];
    const place = `${pixel % actual.width}, ${Math.floor(pixel / actual.width)}`;
    assert.fail(`${label}: the pixel at ${place} is ${colour(actual)}, not ${colour(expected)}`);
  }
}

export function countColours({ data }) {
  return new Set(new Uint32Array(Uint8Array.from(data).buffer)).size;
}
