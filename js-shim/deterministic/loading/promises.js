// The browser's methods that give a promise, or call back, when their work is done.
import { intercept } from '../shim.js';
import { Ticket, inTurn, localWork } from './queue.js';

/** By class. Those that wait for a person, or for the page itself, are left out. */
const METHODS = {
  Blob: ['arrayBuffer', 'bytes', 'text'],
  Response: ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text'],
  Cache: ['add', 'addAll', 'delete', 'keys', 'matchAll', 'put'],
  CacheStorage: ['delete', 'has', 'keys', 'open'],
  IDBFactory: ['databases'],
  StorageManager: ['estimate', 'getDirectory', 'persisted'],
  FileSystemDirectoryHandle: ['getDirectoryHandle', 'getFileHandle', 'removeEntry'],
  FileSystemFileHandle: ['createWritable', 'getFile'],
  HTMLImageElement: ['decode'],
  ImageDecoder: ['decode'],
  OffscreenCanvas: ['convertToBlob'],
  FontFace: ['load'],
  OfflineAudioContext: ['startRendering'],
  Worklet: ['addModule'],
  SubtleCrypto: ['decrypt', 'deriveBits', 'deriveKey', 'digest', 'encrypt', 'exportKey', 'generateKey',
    'importKey', 'sign', 'verify'],
  GPU: ['requestAdapter'],
  MediaCapabilities: ['decodingInfo'],
  MediaDevices: ['enumerateDevices'],
  NavigatorUAData: ['getHighEntropyValues'],
  Permissions: ['query'],
  ServiceWorkerContainer: ['getRegistration', 'getRegistrations', 'register'],
  XRSystem: ['isSessionSupported'],
};

/**
 * @param {object | undefined} owner
 * @param {string} name
 * @param {'value' | 'get'} [part]
 */
function order(owner, name, part = 'value') {
  intercept(owner, name, part, (_, __, proceed) => {
    const promise = proceed();
    return inTurn(new Ticket(localWork(`a call of ${name}`)), promise);
  });
}

/** @param {any} scope */
function orderWebAssembly({ WebAssembly }) {
  order(WebAssembly, 'compile');
  order(WebAssembly, 'instantiate');
  for (const name of ['compileStreaming', 'instantiateStreaming']) {
    // Its ticket must come after those of the request, which it waits for.
    intercept(WebAssembly, name, 'value', async (_, args, proceed) => {
      args[0] = await args[0];
      return inTurn(new Ticket(localWork(`a call of ${name}`)), proceed());
    });
  }
}

/** @param {any} scope */
function orderCallbacks(scope) {
  intercept(scope.BaseAudioContext?.prototype, 'decodeAudioData', 'value', (_, args, proceed) => {
    const [onSuccess, onFailure] = args.splice(1);
    const promise = inTurn(new Ticket(localWork('a call of decodeAudioData')), proceed());
    if (onSuccess || onFailure) {
      promise.then(onSuccess, onFailure);
    }
    return promise;
  });
  intercept(scope.HTMLCanvasElement?.prototype, 'toBlob', 'value', (_, args, proceed) => {
    const [callback] = args;
    args[0] = (/** @type {Blob} */ blob) => ticket.finish(() => callback(blob));
    proceed();
    const ticket = new Ticket(localWork('a call of toBlob'));
  });
}

/** @param {any} scope */
export function orderPromises(scope) {
  for (const [owner, names] of Object.entries(METHODS)) {
    names.forEach((name) => order(scope[owner]?.prototype, name));
  }
  order(ownerOf(scope, 'createImageBitmap'), 'createImageBitmap');
  // Not every browser has a global name for the class.
  const fonts = (scope.document ?? scope).fonts;
  order(fonts && Object.getPrototypeOf(fonts), 'load');
  order(fonts && Object.getPrototypeOf(fonts), 'ready', 'get');
  orderWebAssembly(scope);
  orderCallbacks(scope);
}

/**
 * A window has its functions itself, and a worker inherits them.
 * @param {any} scope
 * @param {string} name
 * @returns {object | undefined}
 */
export function ownerOf(scope, name) {
  return !scope || Object.hasOwn(scope, name) ? scope : ownerOf(Object.getPrototypeOf(scope), name);
}
