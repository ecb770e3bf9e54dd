// three.js: physical materials, soft shadows, instancing, glass, sprites, and a monitor that shows a
// second camera's view from a render target.
import { glow, scatter, tiles, toImage, verticalGradient } from './support/art.js';
import * as THREE from './vendor/three.js';

const CUBES = 160;
const PLANETS = 24;

function colourTexture(source, repeat = 1) {
  const texture = new THREE.Texture(source);
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.wrapS = texture.wrapT = repeat > 1 ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping;
  texture.repeat.set(repeat, repeat);
  texture.needsUpdate = true;
  return texture;
}

function addLights(scene) {
  const sun = new THREE.DirectionalLight(0xffe2b8, 3);
  sun.position.set(5, 9, 4);
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, { left: -8, right: 8, top: 8, bottom: -8, far: 25 });
  scene.add(sun, new THREE.HemisphereLight(0x9db8ff, 0x40283c, 1.3));
}

function addSolid(scene, mesh) {
  mesh.castShadow = mesh.receiveShadow = true;
  scene.add(mesh);
  return mesh;
}

function addCubes(scene) {
  const geometry = new THREE.BoxGeometry(0.34, 0.34, 0.34);
  const material = new THREE.MeshStandardMaterial({ roughness: 0.45 });
  const cubes = addSolid(scene, new THREE.InstancedMesh(geometry, material, CUBES));
  const pose = new THREE.Object3D();
  for (let index = 0; index < CUBES; index++) {
    cubes.setColorAt(index, new THREE.Color().setHSL(index / CUBES, 0.8, 0.5));
  }
  return (time) => {
    for (let index = 0; index < CUBES; index++) {
      const angle = (index / CUBES) * 2 * Math.PI + time * 0.3;
      const radius = 3.4 + scatter(index) * 1.3;
      pose.position.setFromCylindricalCoords(radius, angle, 1 + 0.6 * Math.sin(3 * angle + time));
      pose.rotation.set(time + index, angle, 0);
      pose.updateMatrix();
      cubes.setMatrixAt(index, pose.matrix);
    }
    cubes.instanceMatrix.needsUpdate = true;
  };
}

function addPlanets(scene) {
  const geometry = new THREE.IcosahedronGeometry(0.16, 1);
  const map = colourTexture(glow('#ffb347'));
  const halo = new THREE.SpriteMaterial({ map, blending: THREE.AdditiveBlending, depthWrite: false });
  const planets = Array.from({ length: PLANETS }, (_, index) => {
    const color = new THREE.Color().setHSL(0.05 + 0.1 * scatter(index), 1, 0.6);
    const planet = new THREE.Mesh(geometry, new THREE.MeshPhongMaterial({ color, flatShading: true }));
    return addSolid(scene, planet.add(new THREE.Sprite(halo)));
  });
  return (time) => planets.forEach((planet, index) => {
    const angle = index * 2.4 - time * (0.4 + scatter(index, 1));
    planet.position.setFromCylindricalCoords(2 + scatter(index, 2), angle, 1.5 + 2.5 * scatter(index, 3));
  });
}

export async function create(canvas) {
  const renderer = new THREE.WebGL1Renderer({ canvas, antialias: true });
  renderer.shadowMap.enabled = true;
  renderer.shadowMap.type = THREE.PCFSoftShadowMap;
  renderer.toneMapping = THREE.ACESFilmicToneMapping;

  const scene = new THREE.Scene();
  scene.background = colourTexture(verticalGradient('#141a42', '#4a3a72', '#4a3a72'));
  scene.fog = new THREE.Fog(0x4a3a72, 11, 26);
  addLights(scene);

  const map = colourTexture(await toImage(tiles('#b9b4d0', '#59557d')), 20);
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(60, 60), new THREE.MeshLambertMaterial({ map }));
  addSolid(scene, floor).rotation.x = -Math.PI / 2;

  const lacquer = new THREE.MeshPhysicalMaterial({ color: 0xd81e5b, roughness: 0.35, clearcoat: 1 });
  const knot = addSolid(scene, new THREE.Mesh(new THREE.TorusKnotGeometry(0.8, 0.27, 96, 12), lacquer));
  const glass = new THREE.MeshPhongMaterial({ color: 0x88ddff, transparent: true, opacity: 0.25 });
  const bubble = new THREE.Mesh(new THREE.SphereGeometry(1.65, 32, 16), glass);
  knot.add(bubble).position.y = 2;

  const target = new THREE.WebGLRenderTarget(128, 72);
  const screen = new THREE.MeshBasicMaterial({ map: target.texture, fog: false });
  const monitor = new THREE.Mesh(new THREE.PlaneGeometry(4.8, 2.7), screen);
  monitor.position.set(-6, 3, -4);
  monitor.rotation.y = 0.6;
  scene.add(monitor);

  const animations = [addCubes(scene), addPlanets(scene)];
  const camera = new THREE.PerspectiveCamera(42, canvas.width / canvas.height, 0.5, 60);
  const overhead = new THREE.PerspectiveCamera(50, 16 / 9, 0.5, 30);
  overhead.position.set(0, 10, 3);
  overhead.lookAt(0, 0, 0);

  function draw(time) {
    animations.forEach((animate) => animate(time));
    knot.rotation.set(time * 0.6, time * 0.9, 0);
    camera.position.setFromCylindricalCoords(10.5, 0.3 * Math.sin(time * 0.5), 4.6);
    camera.lookAt(0, 1.7, 0);
    monitor.visible = false;
    renderer.setRenderTarget(target);
    renderer.render(scene, overhead);
    monitor.visible = true;
    renderer.setRenderTarget(null);
    renderer.render(scene, camera);
  }
  return { gl: renderer.getContext(), draw };
}
