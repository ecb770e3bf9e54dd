// Babylon.js: a shadow map, instancing, skinning, a compressed floor and uniform buffers, through its default
// pipeline with multisampling and bloom.
import { loadScript } from '../support/art.js';
import { bricksFile } from '../support/compressed.js';
import { nextFrame } from '../support/pictures.js';
import { BONES, BONE_LENGTH, CUBES, boneAngle, cubePose, tentacle } from '../support/stage.js';
/* global BABYLON */

function createMaterial(scene, settings) {
  return Object.assign(new BABYLON.StandardMaterial('', scene), settings);
}

function addFloor(scene) {
  const file = { buffer: bricksFile(), forcedExtension: '.dds' };
  const diffuseTexture = new BABYLON.Texture('data:bricks.dds', scene, file);
  diffuseTexture.uScale = diffuseTexture.vScale = 4;
  const floor = BABYLON.CreateGround('floor', { width: 12, height: 12 }, scene);
  floor.material = createMaterial(scene, { diffuseTexture });
  floor.receiveShadows = true;
}

function addCubes(scene, shadows) {
  const { Color3, Matrix, Vector3 } = BABYLON;
  const cubes = BABYLON.CreateBox('cubes', { size: 0.4 }, scene);
  cubes.material = createMaterial(scene, { diffuseColor: new Color3(1, 0.75, 0.25) });
  cubes.material.emissiveColor = new Color3(0.4, 0.2, 0);
  const matrices = new Float32Array(16 * CUBES);
  cubes.thinInstanceSetBuffer('matrix', matrices, 16, false);
  shadows.addShadowCaster(cubes);
  return (time) => {
    for (let index = 0; index < CUBES; index++) {
      const { position, turn } = cubePose(index, time);
      Matrix.RotationX(turn).setTranslation(new Vector3(...position)).copyToArray(matrices, 16 * index);
    }
    cubes.thinInstanceBufferUpdated('matrix');
  };
}

function addTentacle(scene, shadows) {
  const { positions, normals, indices, bones: matricesIndices, weights: matricesWeights } = tentacle();
  const mesh = new BABYLON.Mesh('tentacle', scene);
  const shape = { positions, normals, indices, matricesIndices, matricesWeights };
  Object.assign(new BABYLON.VertexData(), shape).applyToMesh(mesh);
  mesh.sideOrientation = BABYLON.Material.CounterClockWiseSideOrientation;
  mesh.material = createMaterial(scene, { diffuseColor: new BABYLON.Color3(0.12, 0.7, 0.62) });
  mesh.skeleton = new BABYLON.Skeleton('skeleton', 'skeleton', scene);
  const { bones } = mesh.skeleton;
  for (let index = 0; index < BONES; index++) {
    const pose = BABYLON.Matrix.Translation(0, index ? BONE_LENGTH : 0, 0);
    new BABYLON.Bone(`bone ${index}`, mesh.skeleton, bones[index - 1], pose);
  }
  shadows.addShadowCaster(mesh);
  return (time) => bones.forEach((bone, index) => bone.setYawPitchRoll(0, 0, boneAngle(index, time)));
}

function addSun(scene) {
  const { Vector3 } = BABYLON;
  new BABYLON.HemisphericLight('sky', Vector3.Up(), scene).intensity = 0.35;
  const sun = new BABYLON.DirectionalLight('sun', new Vector3(-5, -9, -4), scene);
  sun.position = new Vector3(5, 9, 4);
  sun.shadowFrustumSize = 12;
  return Object.assign(new BABYLON.ShadowGenerator(512, sun), { usePercentageCloserFiltering: true });
}

export async function create(canvas) {
  await loadScript('vendor/babylon.js');
  const engine = new BABYLON.Engine(canvas, false, { alpha: false });
  const scene = new BABYLON.Scene(engine);
  scene.useRightHandedSystem = true;
  scene.clearColor = new BABYLON.Color4(0.1, 0.12, 0.28, 1);
  const camera = new BABYLON.FreeCamera('camera', new BABYLON.Vector3(0, 4.6, 9), scene);
  camera.setTarget(new BABYLON.Vector3(0, 1.4, 0));
  camera.maxZ = 40;
  const shadows = addSun(scene);
  addFloor(scene);
  const animations = [addCubes(scene, shadows), addTentacle(scene, shadows)];
  const pipeline = new BABYLON.DefaultRenderingPipeline('pipeline', true, scene, [camera]);
  Object.assign(pipeline, { samples: 4, bloomEnabled: true, bloomThreshold: 0.5, bloomKernel: 16 });

  function draw(time) {
    animations.forEach((animate) => animate(time));
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  }
  // The engine compiles in the background, and leaves out what is not ready. A blur's program is only
  // asked for when it first draws.
  await scene.whenReadyAsync(true);
  do {
    draw(0);
    await nextFrame();
  } while (!engine.areAllEffectsReady() || !scene.isReady(true));
  return { gl: canvas.getContext('webgl2'), draw };
}
