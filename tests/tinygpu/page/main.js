// Draws one frame of tiles. The query's `tiles` names the modules whose exported functions each draw one.
import { TILE, createKit } from './kit.js';

const COLUMNS = 6;

async function run(query) {
  const modules = await Promise.all(query.get('tiles').split(',').map((name) => import(`./${name}.js`)));
  const tiles = modules.flatMap(Object.values);
  const canvas = document.querySelector('canvas');
  canvas.width = COLUMNS * TILE;
  canvas.height = Math.ceil(tiles.length / COLUMNS) * TILE;
  const gl = canvas.getContext('webgl', { antialias: false, stencil: true });
  const kit = createKit(gl);
  await new Promise(requestAnimationFrame);
  tiles.forEach((tile, index) => {
    kit.startTile((index % COLUMNS) * TILE, Math.floor(index / COLUMNS) * TILE);
    tile(gl, kit);
    if (gl.getError()) {
      throw new Error(`the tile ${tile.name} raised an error`);
    }
  });
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}

window.result = run(new URLSearchParams(location.search));
