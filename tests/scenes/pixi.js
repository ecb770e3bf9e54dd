// PixiJS: batched sprites, vector shapes, a stencil mask, a blur filter, a render texture, additive
// blending, and text that is painted anew in every frame.
import { glow, loadScript, scatter, tiles, toImage, verticalGradient } from './support/art.js';
/* global PIXI */

const WIDTH = 480;
const HEIGHT = 270;
const SHORE = 190;

function hills(colour, height, phase) {
  const shape = new PIXI.Graphics().beginFill(colour).moveTo(-60, SHORE);
  for (let x = -60; x <= WIDTH + 60; x += 6) {
    shape.lineTo(x, SHORE - height * (1 + 0.45 * Math.sin(x / 47 + phase) + 0.2 * Math.sin(x / 19 - phase)));
  }
  return shape.lineTo(WIDTH + 60, SHORE).endFill();
}

function createFireflies(count) {
  const texture = PIXI.Texture.from(glow('#ffd166'));
  const swarm = new PIXI.Container();
  for (let index = 0; index < count; index++) {
    const firefly = swarm.addChild(new PIXI.Sprite(texture));
    firefly.blendMode = PIXI.BLEND_MODES.ADD;
    firefly.anchor.set(0.5);
    firefly.scale.set(0.06 + 0.16 * scatter(index, 2));
  }
  return swarm;
}

export async function create(canvas) {
  await loadScript('vendor/pixi.js');
  PIXI.settings.PREFER_ENV = PIXI.ENV.WEBGL;
  const { width, height } = canvas;
  const renderer = new PIXI.Renderer({ view: canvas, width, height, antialias: true });

  const land = new PIXI.Container();
  const sky = land.addChild(PIXI.Sprite.from(verticalGradient('#10163a', '#5b3a7a', '#ff8f6b')));
  Object.assign(sky, { width: WIDTH, height: SHORE });
  const craters = PIXI.Texture.from(await toImage(tiles('#fff3d6', '#f2d9a6')));
  const moon = land.addChild(new PIXI.TilingSprite(craters, 80, 80));
  moon.position.set(320, 28);
  moon.tileScale.set(0.25);
  moon.mask = land.addChild(new PIXI.Graphics().beginFill(0xffffff).drawCircle(360, 68, 34));
  const ranges = [hills(0x6b3f78, 52, 0), hills(0x3d2b5e, 34, 2), hills(0x1b1a3d, 17, 5)];
  const fireflies = createFireflies(150);
  land.addChild(...ranges, fireflies);

  const mirror = PIXI.RenderTexture.create({ width: WIDTH, height: SHORE });
  const lake = new PIXI.Sprite(mirror);
  lake.position.y = HEIGHT;
  lake.scale.y = (SHORE - HEIGHT) / SHORE;
  lake.tint = 0x9fb4e8;
  lake.filters = [new PIXI.BlurFilter(3, 2)];
  const label = new PIXI.Text('', { fill: '#fff3d6', fontSize: 16, fontFamily: 'sans-serif' });
  label.position.set(12, 10);
  const stage = new PIXI.Container();
  stage.addChild(PIXI.Sprite.from(mirror), lake, label);
  stage.scale.set(width / WIDTH, height / HEIGHT);

  function draw(time) {
    ranges.forEach((range, index) => range.position.set(15 * (index + 1) * Math.sin(time * 0.6), 0));
    moon.tilePosition.x = time * 12;
    fireflies.children.forEach((firefly, index) => {
      firefly.x = WIDTH * scatter(index) + 14 * Math.sin(time * 1.5 + index);
      firefly.y = SHORE - 110 * scatter(index, 1) ** 2 + 8 * Math.cos(time * 2 + index);
      firefly.alpha = 0.6 + 0.4 * Math.sin(time * 4 + index);
    });
    label.text = `Dusk, ${time.toFixed(2)} s`;
    renderer.render(land, { renderTexture: mirror });
    renderer.render(stage);
  }
  return { gl: renderer.gl, draw };
}
