// XXH32 with a seed of 0, which is what a trace's digests hold.

const PRIMES = [2654435761, 2246822519, 3266489917, 668265263, 374761393];

/** @param {number} word @param {number} bits */
function rotate(word, bits) {
  return (word << bits) | (word >>> (32 - bits));
}

/** @param {Uint8Array} pixels Whole words, at an offset of whole words. */
export function hashOf(pixels) {
  const [first, second, third, fourth, fifth] = PRIMES;
  const words = new Int32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4);
  const striped = words.length & ~3;
  const lanes = Int32Array.of(first + second, second, 0, -first);
  for (let at = 0; at < striped; at++) {
    lanes[at & 3] = Math.imul(rotate(lanes[at & 3] + Math.imul(words[at], second), 13), first);
  }
  const joined = rotate(lanes[0], 1) + rotate(lanes[1], 7) + rotate(lanes[2], 12) + rotate(lanes[3], 18);
  let hash = (striped ? joined : fifth) + pixels.length;
  for (let at = striped; at < words.length; at++) {
    hash = Math.imul(rotate(hash + Math.imul(words[at], third), 17), fourth);
  }
  hash = Math.imul(hash ^ (hash >>> 15), second);
  hash = Math.imul(hash ^ (hash >>> 13), third);
  return (hash ^ (hash >>> 16)) >>> 0;
}
