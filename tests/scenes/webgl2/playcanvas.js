// PlayCanvas: a shadow map, clustered lights, instancing, skinning and a compressed floor, through its
// camera frame with multisampling, bloom and a vignette.
import { BRICKS_SIZE, bricks } from '../support/compressed.js';
import { BONES, BONE_LENGTH, CUBES, boneAngle, cubePose, tentacle } from '../support/stage.js';
import * as pc from '../vendor/playcanvas.js';

function addEntity(parent, component, settings) {
  const entity = new pc.Entity();
  entity.addComponent(component, settings);
  parent.addChild(entity);
  return entity;
}

function createMaterial(settings) {
  const material = Object.assign(new pc.StandardMaterial(), settings);
  material.update();
  return material;
}

function addFloor(app) {
  const diffuseMap = new pc.Texture(app.graphicsDevice, {
    width: BRICKS_SIZE,
    height: BRICKS_SIZE,
    format: pc.PIXELFORMAT_DXT1_SRGB,
    levels: bricks().map(({ data }) => data),
  });
  const material = createMaterial({ diffuseMap, diffuseMapTiling: new pc.Vec2(4, 4) });
  addEntity(app.root, 'render', { type: 'plane', material }).setLocalScale(12, 1, 12);
}

function addCubes(app) {
  const device = app.graphicsDevice;
  const diffuse = new pc.Color(1, 0.75, 0.25);
  const material = createMaterial({ diffuse, emissive: new pc.Color(0.5, 0.25, 0) });
  const format = pc.VertexFormat.getDefaultInstancingFormat(device);
  const poses = new pc.VertexBuffer(device, format, CUBES, { usage: pc.BUFFER_DYNAMIC });
  addEntity(app.root, 'render', { type: 'box', material }).render.meshInstances[0].setInstancing(poses);
  const size = new pc.Vec3(0.4, 0.4, 0.4);
  return (time) => {
    const matrices = new Float32Array(16 * CUBES);
    for (let index = 0; index < CUBES; index++) {
      const { position, turn } = cubePose(index, time);
      const rotation = new pc.Quat().setFromEulerAngles(turn * pc.math.RAD_TO_DEG, 0, 0);
      matrices.set(new pc.Mat4().setTRS(new pc.Vec3(position), rotation, size).data, 16 * index);
    }
    poses.setData(matrices);
  };
}

function addTentacle(app) {
  const device = app.graphicsDevice;
  const shape = tentacle();
  const mesh = new pc.Mesh(device);
  mesh.setPositions(shape.positions);
  mesh.setNormals(shape.normals);
  mesh.setVertexStream(pc.SEMANTIC_BLENDINDICES, shape.bones, 4, undefined, pc.TYPE_UINT8);
  mesh.setVertexStream(pc.SEMANTIC_BLENDWEIGHT, shape.weights, 4);
  mesh.setIndices(shape.indices);
  mesh.update();

  const bones = Array.from({ length: BONES }, (_, index) => new pc.Entity(`bone ${index}`));
  bones.forEach((bone, index) => {
    bone.setLocalPosition(0, index ? BONE_LENGTH : 0, 0);
    (bones[index - 1] ?? app.root).addChild(bone);
  });
  const inversePoses = bones.map((bone) => bone.getWorldTransform().clone().invert());
  mesh.skin = new pc.Skin(device, inversePoses, bones.map(({ name }) => name));
  const diffuse = new pc.Color(0.12, 0.7, 0.62);
  const material = createMaterial({ diffuse, specular: pc.Color.GRAY, gloss: 0.7 });
  const meshInstances = [new pc.MeshInstance(mesh, material)];
  addEntity(app.root, 'render', { meshInstances }).render.rootBone = bones[0];
  return (time) => bones.forEach((bone, index) => {
    bone.setLocalEulerAngles(0, 0, boneAngle(index, time) * pc.math.RAD_TO_DEG);
  });
}

function addLights(app) {
  app.scene.ambientLight = new pc.Color(0.3, 0.32, 0.45);
  const shadows = { castShadows: true, shadowResolution: 512, shadowBias: 0.2, normalOffsetBias: 0.05 };
  const sun = addEntity(app.root, 'light', { type: 'directional', shadowDistance: 18, ...shadows });
  sun.setEulerAngles(35, 50, 0);
  addEntity(app.root, 'light', { type: 'omni', color: pc.Color.MAGENTA, range: 4 }).setPosition(-2, 1, 3);
}

function addCamera(app) {
  const camera = addEntity(app.root, 'camera', { fov: 42, clearColor: new pc.Color(0.1, 0.12, 0.28) });
  camera.setPosition(0, 4.6, 9);
  camera.lookAt(0, 1.4, 0);
  const frame = new pc.CameraFrame(app, camera.camera);
  frame.rendering.samples = 4;
  frame.bloom.intensity = 0.05;
  frame.vignette.intensity = 0.5;
  frame.update();
}

export function create(canvas) {
  const app = new pc.Application(canvas, { graphicsDeviceOptions: { alpha: false, antialias: false } });
  addLights(app);
  addFloor(app);
  const animations = [addCubes(app), addTentacle(app)];
  addCamera(app);

  function draw(time) {
    animations.forEach((animate) => animate(time));
    app.update(1 / 30);
    app.render();
  }
  return { gl: app.graphicsDevice.gl, draw };
}
