// The rules that the games share: a ball under gravity collects coins that appear by chance.
export const WIDTH = 240;
export const HEIGHT = 160;

const GRAVITY = 500;
const PUSH = 600;
const JUMP = 220;
const REACH = 14;
const COIN_MILLISECONDS = 250;
const COIN_LIFE_MILLISECONDS = 1500;

/** Arrows or a gamepad push the ball, the space bar or a click makes it jump, and the wheel sizes it. */
export function createWorld(canvas) {
  const ball = { x: WIDTH / 2, y: 40, speedX: 0, speedY: 0, size: 1 };
  const world = { ball, coins: [], score: 0, advance };
  const keys = new Set();

  addEventListener('keydown', ({ code }) => {
    keys.add(code);
    ball.speedY = code === 'Space' ? -JUMP : ball.speedY;
  });
  addEventListener('keyup', ({ code }) => keys.delete(code));
  canvas.addEventListener('pointerdown', ({ offsetX }) => {
    Object.assign(ball, { speedX: offsetX - ball.x, speedY: -JUMP });
  });
  canvas.addEventListener('wheel', ({ deltaY }) => (ball.size *= 1 + deltaY / 1000));
  setInterval(() => {
    const [height] = crypto.getRandomValues(new Uint8Array(1));
    world.coins.push({ x: Math.random() * WIDTH, y: 60 + (height % 90), born: Date.now() });
  }, COIN_MILLISECONDS);

  function advance(seconds) {
    const push = keys.has('ArrowRight') - keys.has('ArrowLeft') + (navigator.getGamepads()[0]?.axes[0] ?? 0);
    ball.speedX += push * PUSH * seconds;
    ball.speedY += GRAVITY * seconds;
    ball.x = (ball.x + ball.speedX * seconds + WIDTH) % WIDTH;
    ball.y += ball.speedY * seconds;
    if (ball.y > HEIGHT - 10) {
      Object.assign(ball, { y: HEIGHT - 10, speedX: ball.speedX * 0.8, speedY: ball.speedY * -0.7 });
    }
    const left = world.coins.filter(({ x, y }) => Math.hypot(x - ball.x, y - ball.y) > REACH * ball.size);
    world.score += world.coins.length - left.length;
    world.coins = left.filter(({ born }) => Date.now() - born < COIN_LIFE_MILLISECONDS);
  }
  return world;
}
