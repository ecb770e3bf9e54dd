// Contexts in workers and iframes. The page draws first, so that ids would clash if each counted from 1.
import { OPAQUE, addCanvas, animate, expect, newContext, nextEvent } from '../painter.js';

/** Lets the page draw before and after `other` has. */
async function between(other) {
  const gl = newContext();
  const before = await animate(gl, 1);
  return [...before, ...(await other()), ...(await animate(gl, 1))];
}

function inWorker(worker, address) {
  const canvas = Object.assign(addCanvas(), { width: 40 }).transferControlToOffscreen();
  worker.postMessage({ canvas, painter: new URL('../painter.js', import.meta.url).href }, [canvas]);
  return nextEvent(worker, 'message').then(({ data }) => {
    expect(!address || data.address === new URL(address, location).href, 'the worker to know its address');
    expect(data.isStrict, 'the worker to be in strict mode');
    return data.pictures.map((picture) => ({ ...picture, inWorker: true }));
  });
}

export function classicWorker() {
  return between(() => inWorker(new Worker('worker.js?level=1'), 'worker.js?level=1'));
}

export function moduleWorker() {
  return between(() => inWorker(new Worker('module-worker.js', { type: 'module' }), 'module-worker.js'));
}

export async function blobWorker() {
  const address = URL.createObjectURL(await (await fetch('worker.js')).blob());
  return between(() => {
    const worker = new Worker(address);
    URL.revokeObjectURL(address);
    return inWorker(worker);
  });
}

async function inIframe(properties) {
  const iframe = document.body.appendChild(Object.assign(document.createElement('iframe'), properties));
  return (await nextEvent(window, 'message').finally(() => iframe.remove())).data;
}

const IFRAME_PAGE = '<body><script type="module" src="iframe.js"></script>';

export function servedIframe() {
  return between(() => inIframe({ src: 'iframe.html' }));
}

export function srcdocIframe() {
  return between(() => inIframe({ srcdoc: IFRAME_PAGE }));
}

/** Only the iframe ever has a context, and each load starts a worker that it leaves running. */
export async function reloadedIframe() {
  const iframe = document.body.appendChild(document.createElement('iframe'));
  const pictures = [];
  for (let load = 0; load < 4; load++) {
    iframe.src = `iframe.html?load=${load}`;
    pictures.push(...(await nextEvent(window, 'message')).data);
    const gl = iframe.contentDocument.querySelector('canvas').getContext('webgl');
    expect(gl.getError() === gl.NO_ERROR, "the iframe's context to serve its parent");
    new iframe.contentWindow.Worker('worker.js');
  }
  return pictures;
}

export function blankIframe() {
  return between(() => {
    const { contentDocument } = document.body.appendChild(document.createElement('iframe'));
    return animate(addCanvas(contentDocument).getContext('webgl', OPAQUE), 3);
  });
}
