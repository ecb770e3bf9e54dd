// Coins in Phaser, with its own physics, timers, input and loader. The sky and a sound arrive while it runs.
import * as Phaser from './vendor/phaser.js';
import { HEIGHT, WIDTH } from './world.js';

class Level extends Phaser.Scene {
  preload() {
    this.load.image('ball', 'assets/ball.png');
    this.load.image('coin', 'assets/coin.png');
  }

  create() {
    this.ball = this.physics.add.image(WIDTH / 2, 40, 'ball').setBounce(0.7).setCollideWorldBounds(true);
    this.coins = this.physics.add.group({ bounceX: 1, bounceY: 0.9, collideWorldBounds: true });
    this.physics.add.collider(this.coins, this.coins);
    this.physics.add.overlap(this.ball, this.coins, (_, coin) => coin.destroy());
    this.keys = this.input.keyboard.createCursorKeys();
    this.keys.space.on('down', () => this.ball.setVelocityY(-220));
    this.input.on('pointerdown', ({ x }) => this.ball.setVelocity(x - this.ball.x, -220));
    this.input.on('wheel', ({ deltaY }) => this.ball.setScale(this.ball.scale * (1 + deltaY / 1000)));
    this.time.addEvent({ delay: 250, loop: true, callback: () => this.dropCoin() });
    setTimeout(() => this.loadScenery(), 300);
  }

  dropCoin() {
    const coin = this.coins.create(Phaser.Math.Between(0, WIDTH), 10, 'coin');
    coin.setVelocityX(Phaser.Math.RND.between(-80, 80));
    this.tweens.add({ targets: coin, angle: 360, duration: 700 });
  }

  loadScenery() {
    this.load.image('sky', 'assets/sky.png').json('level', 'assets/level.json');
    this.load.audio('ping', 'assets/ping.wav');
    this.load.once('complete', () => {
      this.cache.json.get('level').clouds.forEach(({ x, y }) => this.add.image(x, y, 'sky').setDepth(-1));
    });
    this.load.start();
  }

  update() {
    this.ball.setAccelerationX(600 * (this.keys.right.isDown - this.keys.left.isDown));
  }
}

new Phaser.Game({
  type: Phaser.WEBGL,
  width: WIDTH,
  height: HEIGHT,
  banner: false,
  physics: { default: 'arcade', arcade: { gravity: { y: 500 } } },
  scene: Level,
});
