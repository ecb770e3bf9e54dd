// Replays on ARB programs, and how close they come to GLSL.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { readPng } from './pictures.js';
import { glreelJson, scratchFolder } from './program.js';

// Over three channels, so that a constant alpha does not flatter the figure.
function psnr(a, b) {
  const squares = a.data.reduce((sum, byte, index) => sum + (byte - b.data[index]) ** 2, 0);
  return 10 * Math.log10((255 ** 2 * a.width * a.height * 3) / squares);
}

export function lowestPsnr(expected, pictures) {
  return Math.min(...expected.map((picture, frame) => psnr(picture, pictures[frame])));
}

export async function replayOnArb(trace, ...options) {
  const folder = scratchFolder();
  const { arb } = await glreelJson('replay', trace, '--shaders', 'arb', '--png', folder, ...options);
  return { ...arb, pictures: readdirSync(folder).sort().map((name) => readPng(path.join(folder, name))) };
}
