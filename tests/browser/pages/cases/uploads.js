// Textures from images, canvases, bitmaps and video. Each upload is shown in a tile of its own.
import { animate, expect, newContext, nextEvent, sleep, useFillProgram } from '../painter.js';
import { stretchedFilm } from '../stretched-film.js';
import { paintCanvas, toImage } from '../support/art.js';

const GL = WebGLRenderingContext;
const TILE = 16;
const COLUMNS = 16;
const HALF_FLOAT_OES = 0x8d61;
const SRGB_ALPHA_EXT = 0x8c42;
const EXTENSIONS = ['OES_texture_float', 'OES_texture_half_float', 'EXT_sRGB'];
const PACKED_FORMATS = [
  [GL.RGBA, GL.UNSIGNED_SHORT_4_4_4_4],
  [GL.RGBA, GL.UNSIGNED_SHORT_5_5_5_1],
  [GL.RGB, GL.UNSIGNED_SHORT_5_6_5],
];

/** An odd size, with every level of alpha, where a 2D canvas would lose the colour. */
function pattern() {
  const pixels = new ImageData(7, 5);
  pixels.data.set(pixels.data.map((_, index) => index * index * 7 + index * 31 & 255));
  return pixels;
}

function patternCanvas() {
  return paintCanvas(7, 5, (paint) => paint.putImageData(pattern(), 0, 0));
}

/** Returns `show(tile, upload)`, which draws an upload's colour on the left and its alpha on the right. */
function createGallery(tiles) {
  const gl = newContext({ preserveDrawingBuffer: true });
  Object.assign(gl.canvas, { width: TILE * COLUMNS, height: TILE * Math.ceil(tiles / COLUMNS) });
  EXTENSIONS.forEach((name) => gl.getExtension(name));
  useFillProgram(gl, `uniform sampler2D image;
    void main() {
      vec4 texel = texture2D(image, fract(uv * vec2(2, 1)));
      gl_FragColor = vec4(uv.x < 0.5 ? texel.rgb : texel.aaa, 1);
    }`);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  function show(tile, upload) {
    upload(gl);
    gl.viewport(TILE * (tile % COLUMNS), TILE * Math.floor(tile / COLUMNS), TILE, TILE);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
  return { gl, show };
}

async function showAll(uploads) {
  const { gl, show } = createGallery(uploads.length);
  const refused = [];
  const pictures = await animate(gl, 1, () => uploads.forEach((upload, tile) => {
    show(tile, upload);
    const error = gl.getError();
    if (error) {
      refused.push(`${tile} with error ${error}`);
    }
  }));
  expect(refused.length === 0, `every upload to be accepted, not ${refused.join(', ')}`);
  return pictures;
}

/** The uploads of a source with each combination of the three unpack flags. */
function withAllFlags(source) {
  return Array.from({ length: 8 }, (_, flags) => (gl) => {
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flags & 1);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, flags & 2);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, flags & 4 ? gl.NONE : gl.BROWSER_DEFAULT_WEBGL);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
  });
}

export async function imagesAndCanvases() {
  const other = new OffscreenCanvas(5, 3).getContext('webgl', { preserveDrawingBuffer: true });
  other.clearColor(0.1, 0.2, 0.3, 0.4);
  other.clear(other.COLOR_BUFFER_BIT);
  await sleep();
  const sources = [pattern(), patternCanvas(), await toImage(patternCanvas()), other.canvas];
  return [null, ...(await showAll(sources.flatMap(withAllFlags)))];
}

export async function bitmaps() {
  const options = [
    { premultiplyAlpha: 'none' },
    { premultiplyAlpha: 'premultiply', imageOrientation: 'flipY' },
  ];
  const sources = await Promise.all(options.map((option) => createImageBitmap(pattern(), option)));
  return showAll(sources.flatMap(withAllFlags));
}

/** The uploads of a source by texImage2D and by texSubImage2D, which a browser may round differently. */
function wholeAndPart(source, size, [format, type]) {
  return [
    (gl) => {
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
      gl.texImage2D(gl.TEXTURE_2D, 0, format, format, type, source);
    },
    (gl) => {
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
      gl.texImage2D(gl.TEXTURE_2D, 0, format, size, size, 0, format, type, null);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 1, 2, format, type, source);
    },
  ];
}

export async function everyFormat() {
  const source = await toImage(patternCanvas());
  const formats = [GL.RGBA, GL.RGB, GL.LUMINANCE_ALPHA, GL.LUMINANCE, GL.ALPHA];
  const types = [GL.UNSIGNED_BYTE, GL.FLOAT, HALF_FLOAT_OES];
  const pairs = [
    ...types.flatMap((type) => formats.map((format) => [format, type])),
    ...PACKED_FORMATS,
    [SRGB_ALPHA_EXT, GL.UNSIGNED_BYTE],
  ];
  return showAll(pairs.flatMap((pair) => wholeAndPart(source, 8, pair)));
}

/** The shader shows a texel's lowest bits, where rounding and truncating differ. */
export async function premultipliedHalfFloats() {
  const { gl, show } = createGallery(1);
  useFillProgram(gl, `uniform highp sampler2D image;
    void main() {
      highp vec3 texel = texture2D(image, uv).rgb;
      gl_FragColor = vec4(fract(texel * 64.0), 1);
    }`);
  const halves = Uint16Array.from({ length: 8 * 8 * 4 }, (_, index) => 0x3800 + (index * index * 37 & 1023));
  return animate(gl, 1, () => show(0, () => {
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 8, 8, 0, gl.RGBA, HALF_FLOAT_OES, halves);
  }));
}

/** Images whose textures do not have their natural size. */
export async function scaledImages() {
  const drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4" viewBox="0 0 4 4">' +
    '<circle cx="2" cy="1" r="2" fill="teal"/></svg>';
  const sources = [
    Object.assign(new Image(), { srcset: `${patternCanvas().toDataURL()} 2x` }),
    Object.assign(new Image(8, 12), { src: `data:image/svg+xml,${encodeURIComponent(drawing)}` }),
    Object.assign(new Image(30, 30), { src: patternCanvas().toDataURL() }),
  ];
  await Promise.all(sources.map((source) => source.decode()));
  return showAll(sources.map((source) => withAllFlags(source)[1]));
}

/** Makes a short film in which every picture differs. */
async function film() {
  const canvas = paintCanvas(32, 32, () => {});
  const paint = canvas.getContext('2d');
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: 'video/webm;codecs=vp8' });
  recorder.start();
  const started = nextEvent(recorder, 'start').then(() => true);
  for (let step = 0, filmed = 0; filmed < 12; step++) {
    paint.fillStyle = `hsl(${step * 40} 90% 50%)`;
    paint.fillRect(step % 16, step % 8, 32, 32);
    await sleep(20);
    filmed += await Promise.race([started, false]);
  }
  recorder.stop();
  return URL.createObjectURL((await nextEvent(recorder, 'dataavailable')).data);
}

async function playFilm() {
  const src = await film();
  const video = Object.assign(document.createElement('video'), { src, muted: true, loop: true });
  await document.body.appendChild(video).play();
  await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
  return video;
}

export async function pausedVideo() {
  const video = await playFilm();
  video.pause();
  video.currentTime = 0.1;
  await nextEvent(video, 'seeked');
  await sleep(100);
  return showAll(PACKED_FORMATS.flatMap((pair) => wholeAndPart(video, 40, pair)));
}

export async function playingVideo() {
  const video = await playFilm();
  const { gl, show } = createGallery(COLUMNS);
  return animate(gl, COLUMNS / 2, (step) => {
    show(step * 2, withAllFlags(video)[step % 2]);
    show(step * 2 + 1, () => gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, video));
  });
}

/** These textures cannot be read back, and the film moves on while the shim makes a copy. */
export async function playingVideoInOtherFormats() {
  const video = await playFilm();
  const { gl, show } = createGallery(COLUMNS * 4);
  return animate(gl, COLUMNS * 2, (step) => {
    const pair = step % 4 === 3 ? [GL.LUMINANCE, GL.UNSIGNED_BYTE] : PACKED_FORMATS[step % 4];
    wholeAndPart(video, 40, pair).forEach((upload, index) => show(step * 2 + index, upload));
  });
}

function squarePattern() {
  return paintCanvas(16, 16, (paint) => paint.drawImage(patternCanvas(), 0, 0, 16, 16));
}

async function loadStretchedFilm() {
  const src = await stretchedFilm(squarePattern());
  const video = Object.assign(document.createElement('video'), { src, muted: true });
  await new Promise((resolve) => document.body.appendChild(video).requestVideoFrameCallback(resolve));
  expect(video.videoWidth === 32, 'the video to be stretched');
  return video;
}

export async function stretchedVideo() {
  const video = await loadStretchedFilm();
  const frame = new VideoFrame(squarePattern(), { timestamp: 0, displayWidth: 24, displayHeight: 16 });
  const formats = [[GL.RGBA, GL.UNSIGNED_BYTE], PACKED_FORMATS[2]];
  const uploadsOf = (source) => formats.flatMap((pair) => wholeAndPart(source, 40, pair));
  return showAll([video, frame].flatMap(uploadsOf));
}

/** The film has one picture, so the shim's still frame must give what the paused video gives. */
export async function playingStretchedVideo() {
  const video = await loadStretchedFilm();
  const { gl, show } = createGallery(2);
  const uploads = wholeAndPart(video, 40, PACKED_FORMATS[2]);
  const uploadBoth = () => uploads.forEach((upload, tile) => show(tile, upload));
  const [paused] = await animate(gl, 1, uploadBoth);
  await Object.assign(video, { loop: true }).play();
  const [playing] = await animate(gl, 1, uploadBoth);
  expect(playing.base64 === paused.base64 && !gl.getError(), 'the same textures');
  return [paused, playing];
}

/** Each follows a good upload, whose texture the browser then keeps or empties. */
export async function refusedUploads() {
  const sizeless = new Image();
  sizeless.src = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg"/>')}`;
  await sizeless.decode();
  const closed = await createImageBitmap(pattern());
  closed.close();
  const emptyCanvas = Object.assign(document.createElement('canvas'), { width: 0 });
  const sources = [new Image(), sizeless, closed, emptyCanvas, document.createElement('video')];
  const { gl, show } = createGallery(sources.length + 1);
  const uploadGood = withAllFlags(patternCanvas())[0];
  let errors = 0;
  const pictures = await animate(gl, 1, () => {
    show(sources.length, uploadGood);
    sources.forEach((source, tile) => show(tile, () => {
      uploadGood(gl);
      withAllFlags(source)[0](gl);
      errors += gl.getError() === gl.NO_ERROR ? 0 : 1;
    }));
  });
  expect(errors > 0, 'some uploads to be refused');
  return pictures;
}
