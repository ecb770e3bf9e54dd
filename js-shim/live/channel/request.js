// A request that holds the thread up until the proxy responds. It is slow, but it needs no shared memory.
import { uncurry } from '../../src/builtins/methods.js';

const charCodeAt = uncurry(String.prototype.charCodeAt);

/**
 * @param {string} address
 * @param {Uint32Array<ArrayBuffer>} body
 * @returns {ArrayBuffer | null} Null when it fails.
 */
export function requestAtOnce(address, body) {
  const request = new XMLHttpRequest();
  try {
    request.open('POST', address, false);
    // A page's thread may take only text this way. In this character set each byte is one character.
    request.overrideMimeType('text/plain; charset=x-user-defined');
    request.send(body);
  } catch {
    return null;
  }
  const text = request.responseText;
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < bytes.length; index++) {
    bytes[index] = charCodeAt(text, index);
  }
  return request.status === 200 ? bytes.buffer : null;
}
