// The data after the page: blocks that are deflated and in base64, and unpacked only when needed.

/** @param {string} id */
export function hasBlock(id) {
  return document.getElementById(id) !== null;
}

/** @param {string} id */
function open(id) {
  const block = document.getElementById(id);
  if (!block) {
    throw new Error(`This file lacks its block "${id}". It may have been cut short.`);
  }
  const text = atob(block.textContent ?? '');
  const deflated = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) {
    deflated[at] = text.charCodeAt(at);
  }
  const inflater = new DecompressionStream('deflate');
  const writer = inflater.writable.getWriter();
  // A failure here reaches the reader too, which reports it.
  writer.write(deflated).then(() => writer.close()).catch(() => {});
  return new Response(inflater.readable);
}

/** @param {string} id */
export function readBytes(id) {
  return open(id).arrayBuffer();
}

/** @param {string} id */
export function readText(id) {
  return open(id).text();
}

/** @param {string} id */
export function readJson(id) {
  return open(id).json();
}
