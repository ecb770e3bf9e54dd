// Textures of WebGL 2, one for each way in which the companion has to find their texels.
import { createBuffer, createTexture, noise } from './programs.js';

/** As a compiled program passes its data: somewhere in a long array. */
export const HEAP = noise(1 << 16, 3);

function paint() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 8, height: 16 });
  canvas.getContext('2d').putImageData(new ImageData(new Uint8ClampedArray(noise(512, 9)), 8), 0, 0);
  return canvas;
}

/** Each takes the context, and fills the texture that is bound. The key declares its sampler. */
export const SOURCES = {
  'sampler3D volume'(gl) {
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.RG8, 4, 4, 8, 0, gl.RG, gl.UNSIGNED_BYTE, HEAP, 100);
    gl.texParameteri(gl.TEXTURE_3D, gl.TEXTURE_WRAP_R, gl.MIRRORED_REPEAT);
  },
  'sampler2DArray painted'(gl) {
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.SRGB8, 8, 8, 2);
    gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, 0, 0, 8, 8, 2, gl.RGB, gl.UNSIGNED_BYTE, paint());
  },
  'isampler2D signedWords'(gl) {
    const texels = new Int16Array(noise(128).buffer);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RG16I, 8, 4, 0, gl.RG_INTEGER, gl.SHORT, texels);
  },
  'usampler2D tenBits'(gl) {
    const type = gl.UNSIGNED_INT_2_10_10_10_REV;
    const texels = new Uint32Array(noise(64).buffer);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB10_A2UI, 4, 4, 0, gl.RGBA_INTEGER, type, texels);
  },
  'sampler2D fromBuffer'(gl) {
    createBuffer(gl, gl.PIXEL_UNPACK_BUFFER, noise(4096, 4));
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 12);
    gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 2);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8_SNORM, 8, 8, 0, gl.RGBA, gl.BYTE, 64);
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 0);
    gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 0);
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  },
  'sampler2D compressed'(gl) {
    const format = gl.getExtension('WEBGL_compressed_texture_s3tc').COMPRESSED_RGB_S3TC_DXT1_EXT;
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, 16, 16);
    gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 16, 16, format, HEAP, 700, 128);
  },
  'sampler2D laterLevels'(gl) {
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 12, 10, 0, gl.RGBA, gl.UNSIGNED_BYTE, HEAP, 900);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 12, 10, gl.RGBA, gl.UNSIGNED_BYTE, HEAP, 2000);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 1);
  },
  'sampler2D halves'(gl) {
    const texels = Float32Array.from(noise(48), (byte) => byte / 255);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R11F_G11F_B10F, 4, 4, 0, gl.RGB, gl.FLOAT, texels);
  },
  'sampler2D plain'(gl) {
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 8, 16);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, paint());
  },
};

/** Binds a new texture for that declaration to the unit. */
export function createSource(gl, unit, declaration) {
  const [shape] = declaration.match(/2DArray|2D|3D|Cube/);
  const target = gl[`TEXTURE_${{ '2DArray': '2D_ARRAY', Cube: 'CUBE_MAP' }[shape] ?? shape}`];
  gl.activeTexture(gl.TEXTURE0 + unit);
  const texture = createTexture(gl, target, gl.NEAREST);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}
