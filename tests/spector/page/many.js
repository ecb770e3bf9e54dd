// For the benchmark: a three.js frame with as many small draws as `draws` in the query asks for.
import { scatter } from './support/art.js';
import * as THREE from './vendor/three.js';

export function create(canvas, { query }) {
  const renderer = new THREE.WebGL1Renderer({ canvas });
  const scene = new THREE.Scene();
  const camera = new THREE.PerspectiveCamera(50, canvas.width / canvas.height, 1, 50);
  camera.position.z = 12;
  const geometry = new THREE.BoxGeometry(0.3, 0.3, 0.3);
  const material = new THREE.MeshNormalMaterial();
  for (let index = 0; index < query.get('draws'); index++) {
    const mesh = new THREE.Mesh(geometry, material);
    mesh.position.set(scatter(index) * 16 - 8, scatter(index, 1) * 9 - 4.5, scatter(index, 2) * 2 - 1);
    scene.add(mesh);
  }
  function draw(time) {
    scene.children.forEach((mesh, index) => mesh.rotation.set(time + index, index, 0));
    renderer.render(scene, camera);
  }
  return { gl: renderer.getContext(), draw };
}
