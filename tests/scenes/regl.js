// regl: an instanced spiral drawn into a half-float target, then bloom from a two-pass blur.
import { loadScript, scatter, toImage, verticalGradient } from './support/art.js';
/* global createREGL */

const GEMS = 900;
const OCTAHEDRON = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [-1, 0, 0], [0, -1, 0], [0, 0, -1]];
const FACES = [[0, 1, 2], [2, 1, 3], [3, 1, 5], [5, 1, 0], [2, 4, 0], [3, 4, 2], [5, 4, 3], [0, 4, 5]];

function createGems(regl, palette) {
  const seeds = Array.from({ length: GEMS }, (_, index) => [index / GEMS, scatter(index), scatter(index, 1)]);
  return regl({
    vert: `
      attribute vec3 corner, seed;
      uniform float time, aspect;
      varying vec3 point;
      varying float along;
      vec2 turn(vec2 v, float angle) { return cos(angle) * v + sin(angle) * vec2(-v.y, v.x); }
      void main() {
        along = seed.x;
        point = corner * (0.03 + 0.09 * seed.z * seed.z);
        point.xy = turn(point.xy, time * 2.0 + seed.y * 9.0);
        point += vec3(0.15 + 3.2 * along, (seed.z - 0.5) * 0.3, 0.0);
        point.xz = turn(point.xz, floor(seed.y * 3.0) * 2.094 + seed.y * 1.6 + along * 5.0 - time * 0.6);
        point.yz = turn(point.yz, 0.55);
        point.xy = turn(point.xy, 0.2);
        float depth = 5.5 - point.z;
        gl_Position = vec4(point.xy * vec2(2.4 / aspect, 2.4), depth * 1.2 - 2.2, depth);
      }`,
    frag: `
      #extension GL_OES_standard_derivatives : enable
      precision highp float;
      uniform sampler2D palette;
      varying vec3 point;
      varying float along;
      void main() {
        vec3 normal = normalize(cross(dFdx(point), dFdy(point)));
        float light = 0.25 + max(dot(normal, vec3(0.3, 0.7, 0.65)), 0.0);
        vec3 colour = texture2D(palette, vec2(0.5, along)).rgb;
        gl_FragColor = vec4(colour * colour * light * (3.0 - 2.0 * along), 1.0);
      }`,
    attributes: { corner: OCTAHEDRON, seed: { buffer: regl.buffer(seeds), divisor: 1 } },
    elements: FACES,
    instances: GEMS,
    cull: { enable: true },
    uniforms: {
      palette,
      time: regl.prop('time'),
      aspect: ({ viewportWidth, viewportHeight }) => viewportWidth / viewportHeight,
    },
  });
}

function screenPass(regl, body, options) {
  return regl({
    vert: 'attribute vec2 corner; varying vec2 uv;' +
      'void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }',
    frag: `precision highp float; uniform sampler2D source; uniform vec2 stride; varying vec2 uv;
      void main() { ${body} }`,
    attributes: { corner: [[-1, -1], [3, -1], [-1, 3]] },
    uniforms: { source: regl.prop('source'), stride: (_, { stride = [0, 0] }) => stride },
    count: 3,
    depth: { enable: false },
    ...options,
  });
}

export async function create(canvas) {
  await loadScript('vendor/regl.js');
  const regl = createREGL({
    canvas,
    attributes: { alpha: false },
    extensions: [
      'ANGLE_instanced_arrays',
      'EXT_color_buffer_half_float',
      'OES_standard_derivatives',
      'OES_texture_half_float',
      'OES_texture_half_float_linear',
    ],
  });
  const target = (shrink, depth) => {
    const shape = [Math.ceil(canvas.width / shrink), Math.ceil(canvas.height / shrink)];
    const color = regl.texture({ shape, type: 'half float', min: 'linear', mag: 'linear' });
    return regl.framebuffer({ color, depth });
  };
  const [sharp, across, blurred] = [target(1, true), target(4, false), target(4, false)];
  const colours = await toImage(verticalGradient('#fff2c4', '#ff8a5c', '#d94fd0', '#4f7dff', '#3fe0ff'));
  const gems = createGems(regl, regl.texture({ data: colours, min: 'linear', mag: 'linear' }));
  const blur = screenPass(regl, `
    gl_FragColor = vec4(0.0);
    for (float tap = -5.0; tap <= 5.0; tap += 1.0) {
      gl_FragColor += texture2D(source, uv + tap * stride) * exp(-tap * tap / 12.0) / 6.0;
    }`, { framebuffer: regl.prop('target') });
  const addToScreen = screenPass(regl, 'gl_FragColor = 1.0 - exp(-1.3 * texture2D(source, uv));', {
    blend: { enable: true, func: { src: 'one', dst: 'one minus src color' } },
  });

  function draw(time) {
    regl.poll();
    sharp.use(() => {
      regl.clear({ color: [0, 0, 0, 1], depth: 1 });
      gems({ time });
    });
    blur([
      { source: sharp, target: across, stride: [1 / across.width, 0] },
      { source: across, target: blurred, stride: [0, 1 / across.height] },
    ]);
    regl.clear({ color: [0.03, 0.02, 0.09, 1] });
    addToScreen([{ source: sharp }, { source: blurred }]);
  }
  return { gl: regl._gl, draw };
}
