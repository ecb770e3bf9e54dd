// What the 3D scenes of WebGL 2 show, each with its own engine: a tentacle that bends, in a ring of cubes.
import { scatter } from './art.js';

export const CUBES = 60;
export const BONES = 4;
export const BONE_LENGTH = 1;

export function cubePose(index, time) {
  const angle = (index / CUBES) * 2 * Math.PI + time;
  const radius = 2.6 + scatter(index);
  const height = 1 + 0.5 * Math.sin(3 * angle);
  return { position: [radius * Math.cos(angle), height, radius * Math.sin(angle)], turn: index + 3 * time };
}

/** In radians, against the bone before it. */
export function boneAngle(bone, time) {
  return 0.45 * Math.sin(5 * time + 1.3 * bone);
}

/** The four bones and weights of a point at that height of the tentacle. */
export function skinAt(height) {
  const place = Math.min(Math.max(height / BONE_LENGTH - 0.5, 0), BONES - 1);
  const bone = Math.min(Math.floor(place), BONES - 2);
  return { bones: [bone, bone + 1, 0, 0], weights: [bone + 1 - place, place - bone, 0, 0] };
}

/** A cone that stands on the origin, as flat lists. Its triangles are counter-clockwise. */
export function tentacle() {
  const [rings, sides] = [17, 13];
  const mesh = { positions: [], normals: [], bones: [], weights: [], indices: [] };
  for (let vertex = 0; vertex < rings * sides; vertex++) {
    const rise = Math.floor(vertex / sides) / (rings - 1);
    const angle = ((vertex % sides) / (sides - 1)) * 2 * Math.PI;
    const [radius, height] = [0.6 * (1 - rise), rise * BONES * BONE_LENGTH];
    mesh.positions.push(radius * Math.sin(angle), height, radius * Math.cos(angle));
    mesh.normals.push(Math.sin(angle), 0, Math.cos(angle));
    mesh.bones.push(...skinAt(height).bones);
    mesh.weights.push(...skinAt(height).weights);
    if (rise < 1 && vertex % sides < sides - 1) {
      mesh.indices.push(vertex, vertex + 1, vertex + sides, vertex + 1, vertex + sides + 1, vertex + sides);
    }
  }
  return mesh;
}
