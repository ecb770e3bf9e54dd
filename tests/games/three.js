// Coins in three.js on WebGL 2. It compiles in parallel, reads pixels behind a fence, and imports late.
import * as THREE from './vendor/three.module.js';
import { HEIGHT, WIDTH, createWorld } from './world.js';

const renderer = new THREE.WebGLRenderer();
renderer.setSize(WIDTH, HEIGHT);
document.body.append(renderer.domElement);
const world = createWorld(renderer.domElement);
const scene = new THREE.Scene();
const camera = new THREE.OrthographicCamera(0, WIDTH, 0, -HEIGHT, -50, 50);
const loader = new THREE.TextureLoader();

function meshOf(geometry, image) {
  return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ map: loader.load(`assets/${image}.png`) }));
}

const ball = meshOf(new THREE.SphereGeometry(9, 8, 6), 'ball');
const coin = meshOf(new THREE.BoxGeometry(10, 10, 2), 'coin');
const coins = new THREE.Group();
scene.add(ball, coins);
await renderer.compileAsync(scene, camera);

setTimeout(async () => {
  const { addClouds } = await import('./three-clouds.js');
  await addClouds(scene);
}, 300);

// The ball takes its colour from a picture of the scene, whenever that has been read.
const probe = new THREE.WebGLRenderTarget(4, 4);
setInterval(async () => {
  renderer.setRenderTarget(probe);
  renderer.render(scene, camera);
  renderer.setRenderTarget(null);
  const pixels = await renderer.readRenderTargetPixelsAsync(probe, 0, 0, 4, 4, new Uint8Array(64));
  ball.material.color.setHSL(pixels.reduce((sum, value) => sum + value, Math.random()) % 1, 1, 0.7);
}, 400);

let lastTime = performance.now();
renderer.setAnimationLoop((time) => {
  world.advance((time - lastTime) / 1000);
  lastTime = time;
  ball.position.set(world.ball.x, -world.ball.y, 0);
  ball.scale.setScalar(world.ball.size);
  coins.clear();
  for (const { x, y } of world.coins) {
    const each = coin.clone();
    each.position.set(x, -y, 0);
    each.rotation.y = time / 200;
    coins.add(each);
  }
  renderer.render(scene, camera);
});
