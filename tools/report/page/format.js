// Numbers and names for people.

const WHOLE = new Intl.NumberFormat('en');
const ROUGH = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const UNAVAILABLE = 'unavailable';

/** @param {number | null | undefined} number */
export function count(number) {
  return number == null ? UNAVAILABLE : WHOLE.format(number);
}

/**
 * A value of the trace's, with every digit that it needs to read back as itself.
 * @param {number} number
 */
export function exact(number) {
  if (Object.is(number, -0)) {
    return '-0';
  }
  return number !== 0 && Math.abs(number) < 1e-4 ? number.toExponential() : String(number);
}

/**
 * The same for a 32-bit float, which needs fewer.
 * @param {number} number
 */
export function float32(number) {
  const isShort = Number.isInteger(number) && Math.abs(number) < 1e9;
  for (let digits = 6; !isShort && digits <= 9; digits++) {
    const rounded = Number(number.toPrecision(digits));
    if (Math.fround(rounded) === number) {
      return exact(rounded);
    }
  }
  return exact(number);
}

/** @param {number} number */
export function rough(number) {
  return ROUGH.format(number);
}

/** @param {number} number @param {string} noun */
export function plural(number, noun, nouns = `${noun}s`) {
  return `${count(number)} ${number === 1 ? noun : nouns}`;
}

/** @param {number} part @param {number} whole */
export function share(part, whole) {
  return whole > 0 ? part / whole : 0;
}

/** @param {number} part @param {number} whole */
export function percent(part, whole) {
  const amount = 100 * share(part, whole);
  return amount > 0 && amount < 0.1 ? '<0.1%' : `${Number(amount.toFixed(1))}%`;
}

/** @param {number} number @param {string[]} units Each a thousand of the one before. */
function scaled(number, units) {
  const power = Math.min(Math.floor(Math.log10(Math.max(number, 1)) / 3), units.length - 1);
  return `${rough(number / 1000 ** power)} ${units[power]}`;
}

/** @param {number} bytes */
export function size(bytes) {
  return scaled(bytes, ['B', 'kB', 'MB', 'GB']);
}

/** @param {number | null | undefined} nanoseconds */
export function duration(nanoseconds) {
  return nanoseconds == null ? UNAVAILABLE : scaled(nanoseconds, ['ns', 'µs', 'ms', 's']);
}

/**
 * "pixel_reads" as "pixel reads".
 * @param {string} key
 */
export function words(key) {
  return key.replaceAll('_', ' ');
}

/**
 * A word of a command that people may paste into a shell.
 * @param {string} text
 */
export function shellWord(text) {
  const path = text.startsWith('-') ? `./${text}` : text;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

/** @param {string} trace @param {number} frame */
export function detailCommand(trace, frame) {
  return `glreel report ${shellWord(trace)} --frames ${frame} -o frame-${frame}.html`;
}
