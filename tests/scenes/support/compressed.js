// A texture that the scenes compress for themselves, as BC1 (DXT1).

export const BRICKS_SIZE = 64;

const rgb565 = (red, green, blue) => ((red >> 3) << 11) | ((green >> 2) << 5) | (blue >> 3);
const MORTAR = rgb565(235, 225, 205);

/** From 0 in the mortar to 3 in a brick. `scale` is the width of a texel, in texels of level 0. */
function brickShare(x, y, scale) {
  const isMortar = (u, v) => v % 16 < 2 || (u + 16 * (v >> 4)) % 32 < 2;
  let bricks = 0;
  for (let step = 0; step < scale * scale; step++) {
    bricks += !isMortar(x * scale + (step % scale), y * scale + Math.floor(step / scale));
  }
  return Math.round((3 * bricks) / (scale * scale));
}

function compressLevel(size) {
  // A block has two colours, the greater first, and then two bits for each texel that mix them.
  const codeOfShare = [0, 2, 3, 1];
  const blocksInRow = Math.ceil(size / 4);
  const blocks = new DataView(new ArrayBuffer(8 * blocksInRow ** 2));
  for (let block = 0; block < blocksInRow ** 2; block++) {
    const [left, top] = [4 * (block % blocksInRow), 4 * Math.floor(block / blocksInRow)];
    let codes = 0;
    for (let texel = 0; texel < 16; texel++) {
      const share = brickShare(left + (texel & 3), top + (texel >> 2), BRICKS_SIZE / size);
      codes |= codeOfShare[share] << (2 * texel);
    }
    blocks.setUint16(8 * block, MORTAR, true);
    blocks.setUint16(8 * block + 2, rgb565(170 + ((block * 7) % 5) * 8, 85, 65), true);
    blocks.setInt32(8 * block + 4, codes, true);
  }
  return { width: size, height: size, data: new Uint8Array(blocks.buffer) };
}

/** Every mipmap level, as `{ width, height, data }`. */
export function bricks() {
  const length = Math.log2(BRICKS_SIZE) + 1;
  return Array.from({ length }, (_, level) => compressLevel(BRICKS_SIZE >> level));
}

/** The same as the bytes of a DDS file. */
export function bricksFile() {
  const levels = bricks();
  const letters = (text) => new Uint32Array(new TextEncoder().encode(text).buffer)[0];
  const [hasSizesAndMipmaps, hasFourLetters, isMipmappedTexture] = [0xa1007, 0x4, 0x401008];
  const header = new Uint32Array(32);
  header.set([letters('DDS '), 124, hasSizesAndMipmaps, BRICKS_SIZE, BRICKS_SIZE, levels[0].data.length]);
  header[7] = levels.length;
  header.set([32, hasFourLetters, letters('DXT1')], 19);
  header[27] = isMipmappedTexture;
  return Uint8Array.from([...new Uint8Array(header.buffer), ...levels.flatMap(({ data }) => [...data])]);
}
