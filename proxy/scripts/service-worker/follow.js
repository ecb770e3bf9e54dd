// The proxy appends this to a site's service worker. Pages that the worker answers with then get the shim,
// wherever it found them, and the worker leaves once the recording that installed it is over.
//
// At the end of the script it keeps "use strict" and the line numbers, and works in a module too. The script
// may have declared any name, so globals are read from `self`.
/* global GLREEL_RECORDING */

const scope = /** @type {ServiceWorkerGlobalScope & typeof globalThis} */ (/** @type {unknown} */ (self));
const { respondWith } = scope.FetchEvent.prototype;

const OWN_ADDRESS = /^http:\/\/[^/]+\/glreel(\.js|-worker\.js|-open\/|-socket|-probe)|[?&]glreel-worker=/;
const POLICIES = ['Content-Security-Policy', 'Content-Security-Policy-Report-Only'];
const MAX_START = 1 << 20;

/** @type {Promise<boolean> | undefined} Whether the recording was still going at the latest navigation. */
let isRecording;

/**
 * @param {Blob} [start]
 * @param {Record<string, string>} [fields]
 */
function askProxy(start, fields) {
  const headers = { ...fields, 'Glreel-Recording': GLREEL_RECORDING };
  return scope.fetch('/glreel-page', { method: 'POST', headers, body: start });
}

async function stayOrLeave() {
  const answer = await askProxy().catch(() => null);
  const stays = answer?.headers.get('Glreel-Recording') === GLREEL_RECORDING;
  if (!stays) {
    await scope.registration.unregister();
  }
  return stays;
}

/**
 * Reads no further than the head, since the rest of a page may be slow to come.
 * @param {ReadableStreamDefaultReader} reader
 */
async function readStart(reader) {
  const decoder = new scope.TextDecoder();
  const pieces = [];
  let text = '';
  while (text.length < MAX_START && !/<\/head>\s*<body[^>]*>/i.test(text)) {
    const { done, value } = await reader.read();
    if (done) {
      break;
    }
    pieces.push(value);
    text += decoder.decode(value);
  }
  return new scope.Blob(pieces);
}

/**
 * @param {Blob} start
 * @param {ReadableStreamDefaultReader} rest
 */
function joined(start, rest) {
  return new scope.ReadableStream({
    start: async (stream) => stream.enqueue(new Uint8Array(await start.arrayBuffer())),
    async pull(stream) {
      const { done, value } = await rest.read();
      return done ? stream.close() : stream.enqueue(value);
    },
    cancel: (reason) => rest.cancel(reason),
  });
}

/** @param {Response} response */
async function withShim(response) {
  const headers = new scope.Headers(response.headers);
  const type = headers.get('Content-Type') ?? '';
  const isPage = /^(text\/html|application\/xhtml\+xml)/i.test(type) &&
    !/^attachment/i.test(headers.get('Content-Disposition') ?? '');
  if (!isPage || !response.body) {
    return response;
  }
  const reader = response.body.getReader();
  const start = await readStart(reader);
  const policies = POLICIES.filter((name) => headers.has(name));
  const fields = Object.fromEntries(policies.map((name) => [name, headers.get(name) ?? '']));
  const answer = await askProxy(start.slice(0, MAX_START), { ...fields, 'Content-Type': type });
  if (!answer.ok) {
    return answer;
  }
  policies.forEach((name) => headers.set(name, answer.headers.get(name) ?? ''));
  headers.delete('Content-Length');
  headers.delete('Content-Encoding');
  const body = joined(new scope.Blob([await answer.blob(), start.slice(MAX_START)]), reader);
  return new scope.Response(body, { status: response.status, statusText: response.statusText, headers });
}

/**
 * @param {Request} request
 * @param {Response | PromiseLike<Response>} answer What the site's worker gave.
 */
async function respond(request, answer) {
  if (request.mode !== 'navigate') {
    const mayAnswer = !OWN_ADDRESS.test(request.url) && await (isRecording ?? true);
    return mayAnswer ? answer : scope.fetch(request);
  }
  isRecording = stayOrLeave();
  if (!await isRecording) {
    // A redirect starts the navigation again, now without this worker.
    return scope.Response.redirect(request.url, 307);
  }
  return OWN_ADDRESS.test(request.url) ? scope.fetch(request) : withShim(await answer);
}

/** @param {Response | PromiseLike<Response>} answer */
scope.FetchEvent.prototype.respondWith = function (answer) {
  // The response is not made until the browser has accepted the call.
  /** @type {(response: Promise<Response>) => void} */
  let settle = () => {};
  respondWith.call(this, new Promise((resolve) => (settle = resolve)));
  settle(respond(this.request, answer));
};

// A worker that leaves navigations to the network could still answer for an older build's files.
scope.addEventListener('fetch', (event) => {
  if (event.request.mode === 'navigate') {
    isRecording = stayOrLeave();
    event.waitUntil(isRecording);
  }
});
