// three.js: a shadow map, instancing, skinning and a compressed floor, drawn into a multisampled half-float
// target and then through bloom and tone mapping.
import * as THREE from 'three';
import { EffectComposer } from '../vendor/three/postprocessing/EffectComposer.js';
import { OutputPass } from '../vendor/three/postprocessing/OutputPass.js';
import { RenderPass } from '../vendor/three/postprocessing/RenderPass.js';
import { UnrealBloomPass } from '../vendor/three/postprocessing/UnrealBloomPass.js';
import { BRICKS_SIZE, bricks } from '../support/compressed.js';
import { BONES, BONE_LENGTH, CUBES, boneAngle, cubePose, tentacle } from '../support/stage.js';

function addSolid(scene, mesh) {
  mesh.castShadow = mesh.receiveShadow = true;
  scene.add(mesh);
  return mesh;
}

function addFloor(scene) {
  const map = new THREE.CompressedTexture(bricks(), BRICKS_SIZE, BRICKS_SIZE, THREE.RGB_S3TC_DXT1_Format);
  map.colorSpace = THREE.SRGBColorSpace;
  map.wrapS = map.wrapT = THREE.RepeatWrapping;
  map.repeat.set(4, 4);
  map.needsUpdate = true;
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(12, 12), new THREE.MeshLambertMaterial({ map }));
  addSolid(scene, floor).rotation.x = -Math.PI / 2;
}

function addCubes(scene) {
  const material = new THREE.MeshPhongMaterial({ color: 0xffc040, emissive: 0x804000 });
  const geometry = new THREE.BoxGeometry(0.4, 0.4, 0.4);
  const cubes = addSolid(scene, new THREE.InstancedMesh(geometry, material, CUBES));
  return (time) => {
    for (let index = 0; index < CUBES; index++) {
      const { position, turn } = cubePose(index, time);
      cubes.setMatrixAt(index, new THREE.Matrix4().makeRotationX(turn).setPosition(...position));
    }
    cubes.instanceMatrix.needsUpdate = true;
  };
}

function addTentacle(scene) {
  const shape = tentacle();
  const geometry = new THREE.BufferGeometry().setIndex(shape.indices);
  geometry.setAttribute('position', new THREE.Float32BufferAttribute(shape.positions, 3));
  geometry.setAttribute('normal', new THREE.Float32BufferAttribute(shape.normals, 3));
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(shape.bones, 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(shape.weights, 4));
  const material = new THREE.MeshStandardMaterial({ color: 0x20b0a0, roughness: 0.3 });
  const mesh = addSolid(scene, new THREE.SkinnedMesh(geometry, material));
  const bones = Array.from({ length: BONES }, () => new THREE.Bone());
  bones.forEach((bone, index) => {
    bone.position.y = index ? BONE_LENGTH : 0;
    (bones[index - 1] ?? mesh).add(bone);
  });
  mesh.bind(new THREE.Skeleton(bones));
  return (time) => bones.forEach((bone, index) => bone.rotation.set(0, 0, boneAngle(index, time)));
}

export function create(canvas) {
  const { width, height } = canvas;
  const renderer = new THREE.WebGLRenderer({ canvas });
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.ACESFilmicToneMapping;

  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x1a2048);
  const sun = new THREE.DirectionalLight(0xffe2b8, 3);
  sun.position.set(5, 9, 4);
  sun.castShadow = true;
  scene.add(sun, new THREE.HemisphereLight(0x9db8ff, 0x40283c, 1));
  addFloor(scene);
  const animations = [addCubes(scene), addTentacle(scene)];
  const camera = new THREE.PerspectiveCamera(42, width / height, 0.5, 40);
  camera.position.set(0, 4.6, 9);
  camera.lookAt(0, 1.4, 0);

  const target = new THREE.WebGLRenderTarget(width, height, { type: THREE.HalfFloatType, samples: 4 });
  const composer = new EffectComposer(renderer, target);
  composer.addPass(new RenderPass(scene, camera));
  composer.addPass(new UnrealBloomPass(new THREE.Vector2(width, height), 0.3, 0.2, 0.7));
  composer.addPass(new OutputPass());

  function draw(time) {
    animations.forEach((animate) => animate(time));
    composer.render(0);
  }
  return { gl: renderer.getContext(), draw };
}
