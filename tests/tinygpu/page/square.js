// One tile whose work is easy to count: 4 vertices of 2 instructions, and 16x16 fragments of 2.
import { noise } from './kit.js';

export function square(gl, kit) {
  kit.texture();
  kit.image(2, noise(16));
  kit.cell(0, 4);
  kit.draw({ fragment: 'gl_FragColor = texture2D(image, v.xy) * u;', u: [1, 1, 1, 1] });
}
