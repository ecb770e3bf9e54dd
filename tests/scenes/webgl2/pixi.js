// PixiJS: an instanced mesh and a skinned one, whose blurred shadows fall on a compressed wall from a
// multisampled render texture, with a stencil mask and a filter over the whole stage.
import { glow, scatter } from '../support/art.js';
import { BRICKS_SIZE, bricks } from '../support/compressed.js';
import { BONES, BONE_LENGTH, CUBES, boneAngle, cubePose, tentacle } from '../support/stage.js';
import * as PIXI from '../vendor/pixi-webgl2.js';

const WIDTH = 480;
const HEIGHT = 270;
const SQUARE = [0, 0, 1, 0, 1, 1, 0, 1];
const SQUARE_INDICES = [0, 1, 2, 0, 2, 3];

/** `vertex` defines `vec2 place()`, which also sets `vShade`, and `fragment` defines `vec4 paint()`. */
function createMesh(geometry, vertex, fragment, resources = {}) {
  const gl = {
    vertex: `#version 300 es
      uniform mat3 uProjectionMatrix;
      uniform mat3 uWorldTransformMatrix;
      uniform mat3 uTransformMatrix;
      in vec2 aPosition;
      out vec2 vShade;
      ${vertex}
      void main() {
        vec3 point = uProjectionMatrix * uWorldTransformMatrix * uTransformMatrix * vec3(place(), 1.0);
        gl_Position = vec4(point.xy, 0.0, 1.0);
      }`,
    fragment: `#version 300 es
      in vec2 vShade;
      out vec4 colour;
      ${fragment}
      void main() { colour = paint(); }`,
  };
  const shader = PIXI.Shader.from({ gl, resources });
  return new PIXI.Mesh({ geometry: new PIXI.Geometry(geometry), shader });
}

function createWall(shadow) {
  const source = new PIXI.CompressedSource({
    width: BRICKS_SIZE,
    height: BRICKS_SIZE,
    format: 'bc1-rgba-unorm',
    resource: bricks().map(({ data }) => data),
    addressMode: 'repeat',
    alphaMode: 'no-premultiply-alpha',
  });
  const vertex = `vec2 place() { vShade = aPosition; return aPosition * vec2(${WIDTH}, ${HEIGHT}); }`;
  const fragment = `uniform sampler2D uBricks;
    uniform sampler2D uShadow;
    vec4 paint() {
      float light = 0.8 - 0.5 * texture(uShadow, vShade - vec2(0.03, 0.04)).a;
      return vec4(texture(uBricks, vShade * vec2(5.0, 3.0)).rgb * light, 1.0);
    }`;
  const geometry = { attributes: { aPosition: SQUARE }, indexBuffer: SQUARE_INDICES };
  return createMesh(geometry, vertex, fragment, { uBricks: source, uShadow: shadow.source });
}

function addSquares(parent) {
  const usage = PIXI.BufferUsage.VERTEX | PIXI.BufferUsage.COPY_DST;
  const poses = new PIXI.Buffer({ data: new Float32Array(3 * CUBES), usage });
  const attributes = { aPosition: SQUARE, aPose: { buffer: poses, format: 'float32x3', instance: true } };
  const vertex = `in vec3 aPose;
    vec2 place() {
      vShade = aPosition;
      mat2 turn = mat2(cos(aPose.z), sin(aPose.z), -sin(aPose.z), cos(aPose.z));
      return aPose.xy + turn * (aPosition - 0.5) * 0.35;
    }`;
  const fragment = 'vec4 paint() { return vec4(1.0, 0.6 + 0.3 * vShade.x, 0.4 * vShade.y, 1.0); }';
  const geometry = { attributes, indexBuffer: SQUARE_INDICES, instanceCount: CUBES };
  parent.addChild(createMesh(geometry, vertex, fragment));
  return (time) => {
    for (let index = 0; index < CUBES; index++) {
      const { position, turn } = cubePose(index, time);
      poses.data.set([position[0], 2 + position[2] / 2, turn], 3 * index);
    }
    poses.update();
  };
}

function addTentacle(parent) {
  const { positions, bones, weights, indices } = tentacle();
  const attributes = {
    aPosition: positions.filter((_, index) => index % 3 < 2),
    aBones: bones,
    aWeights: weights,
  };
  const vertex = `in vec4 aBones;
    in vec4 aWeights;
    uniform mat3 uBones[${BONES}];
    vec2 place() {
      vShade = aPosition;
      mat3 skin = uBones[int(aBones.x)] * aWeights.x + uBones[int(aBones.y)] * aWeights.y;
      return (skin * vec3(aPosition, 1.0)).xy;
    }`;
  const fragment = 'vec4 paint() { return vec4(0.1, 0.6 + 0.4 * vShade.x, 0.4 + 0.15 * vShade.y, 1.0); }';
  const matrices = new Float32Array(9 * BONES);
  const skeleton = { uBones: { value: matrices, type: 'mat3x3<f32>', size: BONES } };
  parent.addChild(createMesh({ attributes, indexBuffer: indices }, vertex, fragment, { skeleton }));
  return (time) => {
    const pose = new PIXI.Matrix();
    for (let bone = 0; bone < BONES; bone++) {
      const joint = bone * BONE_LENGTH;
      pose.append(new PIXI.Matrix().translate(0, -joint).rotate(boneAngle(bone, time)).translate(0, joint));
      matrices.set(pose.toArray(true), 9 * bone);
    }
  };
}

function createPorthole() {
  const view = new PIXI.Container();
  view.addChild(new PIXI.Graphics().rect(0, 0, 130, 130).fill(0x10163a));
  const texture = PIXI.Texture.from(glow('#9db8ff'));
  for (let index = 0; index < 30; index++) {
    const position = { x: 120 * scatter(index), y: 120 * scatter(index, 1) };
    view.addChild(new PIXI.Sprite({ texture, position, scale: 0.3, blendMode: 'add' }));
  }
  const porthole = new PIXI.Container({ children: [view] });
  view.mask = porthole.addChild(new PIXI.Graphics().circle(62, 62, 46).fill(0xffffff));
  return porthole;
}

export async function create(canvas) {
  const { width, height } = canvas;
  const renderer = new PIXI.WebGLRenderer();
  await renderer.init({ canvas, width, height, antialias: true });

  const actors = new PIXI.Container({ position: { x: WIDTH / 2, y: HEIGHT - 20 }, scale: { x: 55, y: -55 } });
  const animations = [addTentacle(actors), addSquares(actors)];
  const cast = new PIXI.Container();
  // The engine cannot know where the meshes' shaders put them.
  actors.filterArea = new PIXI.Rectangle(-4, -0.3, 8, 4.6);
  const shadow = PIXI.RenderTexture.create({ width: WIDTH, height: HEIGHT, antialias: true });
  const blur = new PIXI.BlurFilter({ strength: 4, quality: 2 });
  const grading = new PIXI.ColorMatrixFilter({ antialias: 'on' });
  grading.saturate(0.3);
  const stage = new PIXI.Container({ children: [createWall(shadow), createPorthole()], filters: [grading] });
  stage.filterArea = new PIXI.Rectangle(0, 0, WIDTH, HEIGHT);
  stage.scale.set(width / WIDTH, height / HEIGHT);

  function draw(time) {
    animations.forEach((animate) => animate(time));
    cast.addChild(actors).filters = [blur];
    renderer.render({ container: cast, target: shadow });
    stage.addChild(actors).filters = [];
    renderer.render(stage);
  }
  return { gl: renderer.gl, draw };
}
