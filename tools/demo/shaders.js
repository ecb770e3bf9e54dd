// The scene's GLSL. Colours are linear until `develop`.

const LIGHT = `
precision highp float;
uniform vec3 sun;

vec3 sky(vec3 direction) {
  float height = max(direction.y, 0.0);
  float toSun = max(dot(direction, sun), 0.0);
  vec3 horizon = mix(vec3(0.17, 0.045, 0.16), vec3(1.0, 0.24, 0.06), pow(toSun, 6.0));
  vec3 colour = mix(vec3(0.008, 0.016, 0.07), horizon, exp(-7.0 * height));
  return colour + vec3(1.0, 0.5, 0.2) * (0.5 * pow(toSun, 200.0) + 9.0 * smoothstep(0.9985, 0.9992, toSun));
}

vec4 develop(vec3 colour) {
  return vec4(sqrt(colour * (2.5 * colour + 0.03) / (colour * (2.4 * colour + 0.6) + 0.14)), 1.0);
}
`;

const SOLID = `
attribute vec3 position, normal;
uniform mat4 camera, sunCamera;
uniform float time;
varying vec3 world, facing, tint, inSunView;

void place(vec3 point, vec3 direction) {
  world = point;
  facing = direction;
  inSunView = (sunCamera * vec4(point + 0.05 * direction, 1.0)).xyz * 0.5 + 0.5;
  gl_Position = camera * vec4(point, 1.0);
}
`;

export const COLUMN_VERTEX = `${SOLID}
attribute vec2 cell;

void main() {
  float distance = length(cell);
  float jitter = sin(cell.x * 2.1 + cell.y * 5.3) * sin(cell.y * 1.7 - cell.x * 3.9);
  float wave = sin(distance * 0.85 - time * 2.0);
  tint = mix(vec3(0.015, 0.07, 0.16), vec3(0.06, 0.50, 0.52), 0.5 + 0.38 * wave + 0.12 * jitter);
  place(position + vec3(cell.x, 0.42 * wave + 0.14 * jitter, cell.y), normal);
}
`;

export const KNOT_VERTEX = `${SOLID}
void main() {
  float c = cos(time * 0.5 + 0.6), s = sin(time * 0.5 + 0.6);
  mat3 turn = mat3(c, 0.0, -s, 0.0, 1.0, 0.0, s, 0.0, c) * mat3(c, s, 0.0, -s, c, 0.0, 0.0, 0.0, 1.0);
  tint = vec3(0.9, 0.36, 0.07);
  place(turn * position + vec3(0.0, 3.5 + 0.2 * sin(time * 1.3), 0.0), turn * normal);
}
`;

export const DEPTH_FRAGMENT = 'void main() { gl_FragColor = vec4(1.0); }';

export const SOLID_FRAGMENT = `${LIGHT}
uniform sampler2D shadowMap;
uniform vec3 eye;
uniform float metal;
varying vec3 world, facing, tint, inSunView;

float sunlight() {
  float lit = 0.0;
  for (int tap = 0; tap < 4; tap++) {
    vec2 offset = 0.0011 * vec2(cos(float(tap) * 1.57 + 0.5), sin(float(tap) * 1.57 + 0.5));
    lit += step(inSunView.z - 0.002, texture2D(shadowMap, inSunView.xy + offset).r);
  }
  return lit / 4.0;
}

void main() {
  vec3 normal = normalize(facing);
  vec3 ray = normalize(world - eye);
  vec3 bounce = reflect(ray, normal);
  float lit = sunlight();
  float fresnel = pow(1.0 - max(dot(-ray, normal), 0.0), 4.0);
  vec3 ground = vec3(0.02, 0.04, 0.09);
  vec3 mirrored = mix(ground, min(sky(bounce), 1.5), smoothstep(-0.25, 0.05, bounce.y));
  vec3 diffuse = vec3(0.17, 0.18, 0.30) * (0.7 + 0.3 * normal.y);
  diffuse += vec3(2.6, 1.6, 1.0) * lit * max(dot(normal, sun), 0.0);
  float studioLight = max(dot(normal, normalize(vec3(0.4, 1.0, 0.0) - ray)), 0.0);
  diffuse += metal * (0.9 * pow(studioLight, 6.0) + 4.0 * pow(studioLight, 90.0));
  vec3 colour = tint * diffuse * smoothstep(-1.6, 0.3, world.y);
  colour += mirrored * mix(vec3(0.03 + 0.5 * fresnel) * (0.3 + 0.7 * lit), 1.3 * tint + fresnel, metal);
  colour += vec3(1.0, 0.7, 0.4) * lit * (0.3 + 2.0 * metal) * pow(max(dot(bounce, sun), 0.0), 40.0);
  gl_FragColor = develop(mix(colour, sky(ray), smoothstep(9.0, 21.0, length(world.xz))));
}
`;

export const SKY_VERTEX = `
attribute vec2 position;
uniform mat3 axes;
uniform vec2 zoom;
varying vec3 ray;

void main() {
  ray = axes * vec3(position / zoom, -1.0);
  gl_Position = vec4(position, 1.0, 1.0);
}
`;

export const SKY_FRAGMENT = `${LIGHT}
varying vec3 ray;

void main() {
  gl_FragColor = develop(sky(normalize(ray)));
}
`;

export const SPARK_VERTEX = `
attribute float position;
uniform mat4 camera;
uniform float time, canvasHeight;
varying float brightness;

void main() {
  float life = fract(position * 0.618 + time * 0.07);
  float angle = position * 2.4 + time * 0.4;
  float radius = 2.2 + 5.5 * fract(position * 0.377);
  gl_Position = camera * vec4(radius * cos(angle), 7.0 * life, radius * sin(angle), 1.0);
  gl_PointSize = canvasHeight * (0.15 + 0.35 * fract(position * 0.71)) / gl_Position.w;
  brightness = sin(life * 3.14159);
}
`;

export const SPARK_FRAGMENT = `
precision mediump float;
uniform sampler2D glow;
varying float brightness;

void main() {
  gl_FragColor = texture2D(glow, gl_PointCoord) * brightness;
}
`;
