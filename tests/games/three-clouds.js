// The part of the three.js game that is imported while it runs.
import * as THREE from './vendor/three.module.js';

export async function addClouds(scene) {
  const [bitmap, level] = await Promise.all([
    new THREE.ImageBitmapLoader().loadAsync('assets/sky.png'),
    new THREE.FileLoader().setResponseType('json').loadAsync('assets/level.json'),
  ]);
  const material = new THREE.MeshBasicMaterial({ map: new THREE.CanvasTexture(bitmap) });
  for (const { x, y } of level.clouds) {
    const cloud = new THREE.Mesh(new THREE.PlaneGeometry(32, 16), material);
    cloud.position.set(x, -y, -20);
    scene.add(cloud);
  }
}
