// Builds the folder of the games, with their engines and assets. Each game is NAME.html in it.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { buildSite, serveFolder } from '../browser/support/site.js';
import { words } from '../support/records.js';

export const GAMES = ['pixi', 'three', 'phaser'];

const FILES = {
  '.': 'tests/games',
  'vendor/pixi.js': 'tests/node_modules/pixi.js/dist/pixi.min.mjs',
  'vendor/three.module.js': 'tests/node_modules/three-webgl2/build/three.module.js',
  'vendor/three.core.js': 'tests/node_modules/three-webgl2/build/three.core.js',
  'vendor/phaser.js': 'tests/node_modules/phaser/dist/phaser.esm.min.js',
};

/** An ellipse that is darker towards its right, so that turning it shows. */
export function ellipsePng(width, height, colour) {
  const png = new PNG({ width, height });
  for (let index = 0; index < width * height; index++) {
    const [x, y] = [(index % width + 0.5) / width, (Math.floor(index / width) + 0.5) / height];
    const alpha = Math.hypot(x - 0.5, y - 0.5) < 0.5 ? 255 : 0;
    png.data.set([...colour.map((channel) => channel * (1 - x / 2)), alpha], index * 4);
  }
  return PNG.sync.write(png);
}

/** A tenth of a second of a sawtooth, in 8 bits at 8 kHz. */
function pingWav() {
  const samples = Buffer.from(Array.from({ length: 800 }, (_, index) => index * 16));
  const format = words(16, 0x10001, 8000, 8000, 0x80001);
  const { length } = samples;
  const parts = ['RIFF', words(36 + length), 'WAVEfmt ', format, 'data', words(length), samples];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

export const ASSETS = {
  'ball.png': ellipsePng(18, 18, [90, 200, 120]),
  'coin.png': ellipsePng(12, 12, [255, 210, 80]),
  'sky.png': ellipsePng(48, 20, [200, 210, 255]),
  'level.json': JSON.stringify({ clouds: [{ x: 40, y: 25 }, { x: 130, y: 40 }, { x: 200, y: 20 }] }),
  'ping.wav': pingWav(),
};

export function gameSite(folder) {
  const site = buildSite(FILES, folder);
  mkdirSync(path.join(site, 'assets'), { recursive: true });
  for (const [name, contents] of Object.entries(ASSETS)) {
    writeFileSync(path.join(site, 'assets', name), contents);
  }
  return site;
}

const TYPES = { '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };

/** Serves a site as a bad network would: each asset is later than the next. Resolves to its address. */
export async function serveSlowly(t, site) {
  const names = readdirSync(path.join(site, 'assets')).sort().reverse();
  const routes = names.map((name, index) => [`/assets/${name}`, (_, response) => setTimeout(() => {
    response.writeHead(200, { 'Content-Type': TYPES[path.extname(name)] ?? 'application/octet-stream' });
    response.end(readFileSync(path.join(site, 'assets', name)));
  }, 20 * (index + 1))]);
  const server = await serveFolder(site, Object.fromEntries(routes));
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}
