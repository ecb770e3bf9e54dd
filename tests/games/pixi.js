// Coins in PixiJS, which decodes its images in workers. The sky and the level arrive while it runs.
import * as PIXI from './vendor/pixi.js';
import { HEIGHT, WIDTH, createWorld } from './world.js';

const app = new PIXI.Application({ width: WIDTH, height: HEIGHT, background: '#10163a' });
document.body.append(app.view);
const world = createWorld(app.view);
const textures = await PIXI.Assets.load(['assets/ball.png', 'assets/coin.png']);

function spriteOf(texture, place) {
  const sprite = new PIXI.Sprite(texture);
  sprite.anchor.set(0.5);
  sprite.position.copyFrom(place);
  return sprite;
}

const scenery = app.stage.addChild(new PIXI.Container());
const coins = app.stage.addChild(new PIXI.Container());
const ball = app.stage.addChild(spriteOf(textures['assets/ball.png'], world.ball));
const tint = new PIXI.ColorMatrixFilter();
ball.filters = [tint];

setTimeout(async () => {
  const [sky, level] = await Promise.all(['assets/sky.png', 'assets/level.json'].map((name) => {
    return PIXI.Assets.load(name);
  }));
  scenery.addChild(...level.clouds.map((place) => spriteOf(sky, place)));
}, 300);

app.ticker.add(() => {
  world.advance(app.ticker.deltaMS / 1000);
  ball.position.copyFrom(world.ball);
  ball.scale.set(world.ball.size);
  tint.brightness(1 + world.score / 10, false);
  coins.removeChildren().forEach((coin) => coin.destroy());
  for (const place of world.coins) {
    const coin = coins.addChild(spriteOf(textures['assets/coin.png'], place));
    coin.blendMode = PIXI.BLEND_MODES.ADD;
    coin.rotation = performance.now() / 200;
  }
});
