// Starts every kind of loading at once, in its second frame, and notes when each finishes.
import { drawEachFrame, note } from './notes.js';

const EMPTY_MODULE = new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);

const eventOf = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve));
const bodyOf = async (name, kind) => (await fetch(`assets/${name}`))[kind]();

function add(tag, properties) {
  return eventOf(document.head.appendChild(Object.assign(document.createElement(tag), properties)), 'load');
}

async function askWorker(address, options) {
  const worker = new Worker(address, options);
  worker.postMessage(new URL('assets/level.json', location).href);
  return (await eventOf(worker, 'message')).data;
}

const LOADS = {
  fetch: async () => (await bodyOf('level.json', 'json')).clouds.length,
  missing: async () => (await fetch('nothing')).status,
  async stream() {
    const { body, url } = await fetch('assets/large.bin');
    return `${(await body.getReader().read()).value.length} ${new URL(url).pathname}`;
  },
  async request() {
    const request = new XMLHttpRequest();
    const seen = [];
    request.open('GET', 'assets/large.bin');
    request.onreadystatechange = () => seen.push(request.readyState);
    request.onprogress = ({ loaded }) => seen.push(loaded);
    request.send();
    await eventOf(request, 'load');
    return seen;
  },
  async image() {
    const image = Object.assign(new Image(), { src: 'assets/ball.png' });
    await eventOf(image, 'load');
    return image.complete && image.width;
  },
  decode: () => Object.assign(new Image(), { src: 'assets/coin.png' }).decode(),
  bitmap: async () => (await createImageBitmap(await bodyOf('sky.png', 'blob'))).width,
  font: () => new FontFace('absent', 'url(assets/level.json)').load().catch(({ name }) => name),
  wasm: async () => (await WebAssembly.instantiate(EMPTY_MODULE)).instance,
  streamedWasm: async () => (await WebAssembly.instantiateStreaming(fetch('assets/empty.wasm'))).instance,
  async sound() {
    const context = new OfflineAudioContext(1, 8, 8000);
    return (await context.decodeAudioData(await bodyOf('ping.wav', 'arrayBuffer'))).length;
  },
  soundElement: () => eventOf(new Audio('assets/ping.wav'), 'canplaythrough'),
  async database() {
    const opening = indexedDB.open('saves');
    opening.onupgradeneeded = () => opening.result.createObjectStore('slots').put('saved', 1);
    await eventOf(opening, 'success');
    const transaction = opening.result.transaction('slots');
    const reading = transaction.objectStore('slots').get(1);
    await eventOf(transaction, 'complete');
    return reading.result;
  },
  async file() {
    const reader = new FileReader();
    reader.readAsText(new Blob(['read']));
    await eventOf(reader, 'load');
    return reader.result;
  },
  async scripts() {
    await Promise.all(['first', 'second'].map((name) => add('script', { src: `assets/${name}.js` })));
    return window.ran;
  },
  style: () => add('link', { rel: 'stylesheet', href: 'assets/style.css' }),
  async module() {
    await bodyOf('level.json', 'text');
    return (await import('./assets/outer.js')).default;
  },
  worker: () => askWorker('worker.js'),
  moduleWorker: () => askWorker('worker.js', { type: 'module' }),
  async channel() {
    const { port1, port2 } = new MessageChannel();
    const answer = new Promise((resolve) => (port2.onmessage = resolve));
    port1.postMessage('sent');
    return (await answer).data;
  },
  async window() {
    postMessage('posted');
    return (await eventOf(window, 'message')).data;
  },
};

let frames = 0;
drawEachFrame((start) => {
  for (const [name, load] of ++frames === 2 ? Object.entries(LOADS) : []) {
    load().catch(String).then((result) => note(name, performance.now() - start, result));
  }
});
