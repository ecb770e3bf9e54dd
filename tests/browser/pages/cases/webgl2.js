// WebGL 2: its ways to paint the canvas, and uploads of images in its formats.
import { OPAQUE, addCanvas, animate, createStamper, expect, newContext, nextEvent } from '../painter.js';
import { paintCanvas, toImage } from '../support/art.js';

const TILE = 8;
const COLUMNS = 8;

/** Each internal format that can take an image, with its format and types. */
const FORMATS = [
  ...['R', 'RG', 'RGB', 'RGBA'].flatMap((channels) => {
    const format = channels === 'R' ? 'RED' : channels;
    return [
      [`${channels}8`, format, 'UNSIGNED_BYTE'],
      [`${channels}8UI`, `${format}_INTEGER`, 'UNSIGNED_BYTE'],
      [`${channels}16F`, format, 'HALF_FLOAT', 'FLOAT'],
      [`${channels}32F`, format, 'FLOAT'],
    ];
  }),
  ['SRGB8', 'RGB', 'UNSIGNED_BYTE'],
  ['SRGB8_ALPHA8', 'RGBA', 'UNSIGNED_BYTE'],
  ['RGB565', 'RGB', 'UNSIGNED_BYTE', 'UNSIGNED_SHORT_5_6_5'],
  ['RGB5_A1', 'RGBA', 'UNSIGNED_BYTE', 'UNSIGNED_SHORT_5_5_5_1'],
  ['RGBA4', 'RGBA', 'UNSIGNED_BYTE', 'UNSIGNED_SHORT_4_4_4_4'],
  ['RGB10_A2', 'RGBA', 'UNSIGNED_INT_2_10_10_10_REV'],
  ['R11F_G11F_B10F', 'RGB', 'UNSIGNED_INT_10F_11F_11F_REV', 'HALF_FLOAT', 'FLOAT'],
  ['RGB9_E5', 'RGB', 'HALF_FLOAT', 'FLOAT'],
  ...['LUMINANCE', 'LUMINANCE_ALPHA', 'ALPHA'].map((format) => [format, format, 'UNSIGNED_BYTE']),
].flatMap(([internal, format, ...types]) => types.map((type) => [internal, format, type]));

function newWebgl2(attributes, canvas = addCanvas()) {
  return canvas.getContext('webgl2', { ...OPAQUE, ...attributes });
}

/** A program that shows a hash of each texel's bits, so that the least difference changes the picture. */
function hashingProgram(gl, sampler) {
  const place = sampler.endsWith('2D') ? 'at' : 'ivec3(at.x, at.y % 4, at.y / 4)';
  const texel = `texelFetch(image, ${place}, 0)`;
  const sources = {
    VERTEX_SHADER: `void main() {
        gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1);
      }`,
    FRAGMENT_SHADER: `uniform highp ${sampler} image; out vec4 colour;
      void main() {
        ivec2 at = ivec2(gl_FragCoord) % ${TILE};
        uvec4 bits = ${sampler.startsWith('u') ? texel : `floatBitsToUint(${texel})`};
        uint hash = (((bits.r * 31u + bits.g) * 37u + bits.b) * 41u + bits.a) % 16777213u;
        colour = vec4(uvec4(hash, hash >> 8, hash >> 16, 255) & 255u) / 255.0;
      }`,
  };
  const program = gl.createProgram();
  for (const [stage, source] of Object.entries(sources)) {
    const shader = gl.createShader(gl[stage]);
    gl.shaderSource(shader, `#version 300 es\nprecision highp float; precision highp int; ${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

/** Each fills a tile with a part of a source: 8 by 8 texels, or two layers of 8 by 4. */
const WAYS = [
  ['TEXTURE_2D', 'sampler2D', (gl, target, internal, pixels) => {
    gl.texImage2D(target, 0, internal, TILE, TILE, 0, ...pixels);
  }],
  ['TEXTURE_2D', 'sampler2D', (gl, target, internal, pixels) => {
    gl.texImage2D(target, 0, internal, TILE, TILE, 0, pixels[0], pixels[1], null);
    gl.texSubImage2D(target, 0, 1, 2, 7, 5, ...pixels);
  }],
  ['TEXTURE_3D', 'sampler3D', (gl, target, internal, pixels) => {
    gl.texImage3D(target, 0, internal, TILE, 4, 2, 0, ...pixels);
  }],
  ['TEXTURE_2D_ARRAY', 'sampler2DArray', (gl, target, internal, pixels) => {
    gl.texImage3D(target, 0, internal, TILE, 4, 2, 0, pixels[0], pixels[1], null);
    gl.texSubImage3D(target, 0, 1, 1, 1, 7, 3, 1, ...pixels);
  }],
];

/** A driver compiles code for each pair of format and way, so the formats take turns, from `first` on. */
function showEveryFormat(source, first) {
  const gl = newWebgl2({ preserveDrawingBuffer: true });
  const uploads = FORMATS.map((formats, index) => [formats, WAYS[(first + index) % WAYS.length]]);
  Object.assign(gl.canvas, { width: TILE * COLUMNS, height: TILE * Math.ceil(uploads.length / COLUMNS) });
  gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 2);
  gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 1);
  gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 11);
  gl.pixelStorei(gl.UNPACK_IMAGE_HEIGHT, 5);
  const programs = {};
  return animate(gl, 1, () => uploads.forEach(([formats, [target, shape, upload]], tile) => {
    const [internal, format, type] = formats.map((name) => gl[name]);
    const sampler = formats[0].endsWith('UI') ? `u${shape}` : shape;
    gl.useProgram((programs[sampler] ??= hashingProgram(gl, sampler)));
    gl.bindTexture(gl[target], gl.createTexture());
    gl.texParameteri(gl[target], gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl[target], gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, tile % 3 === 0);
    upload(gl, gl[target], internal, [format, type, source]);
    // Firefox refuses images for that one format.
    expect(!gl.getError() || internal === gl.RGB10_A2, `${formats} to be accepted for ${target}`);
    gl.viewport(TILE * (tile % COLUMNS), TILE * Math.floor(tile / COLUMNS), TILE, TILE);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }));
}

function patternCanvas() {
  const pixels = new ImageData(11, 13);
  pixels.data.set(pixels.data.map((_, index) => index * index * 7 + index * 31 & 255));
  return paintCanvas(11, 13, (paint) => paint.putImageData(pixels, 0, 0));
}

export async function everyFormatOfWebgl2() {
  return showEveryFormat(await toImage(patternCanvas()), 0);
}

/** A browser may copy a canvas on the GPU, which rounds in its own way. */
export function canvasInEveryFormatOfWebgl2() {
  return showEveryFormat(patternCanvas(), 1);
}

/** The canvas is higher than a texture can be, and the picture is its last layer. */
export function layersOfATallCanvas() {
  const gl = newWebgl2();
  const rows = 256;
  const layers = gl.getParameter(gl.MAX_TEXTURE_SIZE) / rows + 1;
  const source = paintCanvas(TILE, rows * layers, (paint) => {
    paint.drawImage(patternCanvas(), 0, rows * (layers - 1));
  });
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture);
  gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.RGB8, TILE, rows, layers, 0, gl.RGB, gl.UNSIGNED_BYTE, source);
  const framebuffer = gl.createFramebuffer();
  return animate(gl, 1, () => {
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.framebufferTextureLayer(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0, layers - 1);
    gl.blitFramebuffer(0, 0, TILE, TILE, 0, 0, TILE * 3, TILE * 3, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
  });
}

/** No frame has a draw, and none covers the canvas. */
export function blitsAndBufferClears() {
  const gl = newWebgl2();
  const [source, texture] = [gl.createFramebuffer(), gl.createTexture()];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB8, gl.RGB, gl.UNSIGNED_BYTE, patternCanvas());
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
  gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.enable(gl.SCISSOR_TEST);
  return animate(gl, 4, (step) => {
    gl.scissor(step * 8, 4, 8, 8);
    if (step % 2) {
      gl.clearBufferfv(gl.COLOR, 0, [0, 1, 0.2, 0, 1], 1);
    } else {
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
      gl.blitFramebuffer(0, 0, 11, 13, 0, 0, 44, 26, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
    }
  });
}

/** These clears do nothing, so each picture shows that the browser cleared the one before. */
export function ignoredClears() {
  const gl = newWebgl2({ depth: false });
  const stamp = createStamper(gl);
  const indexed = gl.getExtension('OES_draw_buffers_indexed');
  const hindrances = [
    (on) => (on ? gl.enable(gl.RASTERIZER_DISCARD) : gl.disable(gl.RASTERIZER_DISCARD)),
    (on) => gl.drawBuffers([on ? gl.NONE : gl.BACK]),
    (on) => indexed?.colorMaskiOES(0, !on, true, true, true),
  ];
  return animate(gl, 4, (step) => {
    hindrances[step % 3](true);
    gl.clear(gl.COLOR_BUFFER_BIT);
    hindrances[step % 3](false);
    stamp(step);
  });
}

export async function bothVersions() {
  const iframe = document.body.appendChild(document.createElement('iframe'));
  const contexts = [newContext(), newWebgl2(), newWebgl2({}, addCanvas(iframe.contentDocument))];
  const pictures = [];
  for (const gl of [...contexts, ...contexts]) {
    pictures.push(...(await animate(gl, 1)));
  }
  return pictures;
}

export async function webgl2InWorker() {
  const worker = new Worker('worker.js');
  const canvas = addCanvas().transferControlToOffscreen();
  const painter = new URL('../painter.js', import.meta.url).href;
  worker.postMessage({ canvas, type: 'webgl2', painter }, [canvas]);
  return (await nextEvent(worker, 'message')).data.pictures;
}
