// Seeded random numbers. Each source has a sequence of its own, so that a new id does not move the dice.
import { intercept, shim } from './shim.js';

/**
 * A counter, mixed by multiplying and shifting.
 * @param {number} seed
 * @returns {() => number} Gives 32 bits.
 */
function sequence(seed) {
  let counter = seed;
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (bits ^ (bits >>> 15)) >>> 0;
  };
}

/** A worker's share of the ids depends only on the order in which workers are started. */
const threadSeed = () => shim.settings.guest?.ids[0] ?? 0;

/** @type {() => number} */
let nextForMath;
/** @type {() => number} */
let nextForCrypto;

/** @param {ArrayBufferView} view */
function fill(view) {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  bytes.forEach((_, index) => (bytes[index] = nextForCrypto()));
  return view;
}

function randomFraction() {
  return (nextForMath() * 2 ** 21 + (nextForMath() >>> 11)) / 2 ** 53;
}

function randomUuid() {
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (place) => {
    return (place === 'x' ? nextForCrypto() % 16 : 8 + (nextForCrypto() % 4)).toString(16);
  });
}

/** @param {any} scope */
export function seedChance(scope) {
  nextForMath ??= sequence(threadSeed() + 1);
  nextForCrypto ??= sequence(threadSeed() + 2);
  intercept(scope.Math, 'random', 'value', randomFraction);
  intercept(scope.Crypto.prototype, 'getRandomValues', 'value', (_, __, proceed) => fill(proceed()));
  intercept(scope.Crypto.prototype, 'randomUUID', 'value', randomUuid);
}
