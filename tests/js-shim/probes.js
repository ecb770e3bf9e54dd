// Functions that run in a page and report what it can see. They must say the same with and without the shim.

export function propertiesAndFunctions(type) {
  const canvas = document.createElement('canvas');
  const gl = canvas.getContext(type);
  const describe = (object) => Reflect.ownKeys(object).map((key) => {
    const { value, get, set, ...flags } = Object.getOwnPropertyDescriptor(object, key);
    const functions = [value, get, set].filter((part) => typeof part === 'function');
    return [String(key), flags, functions.map((part) => [part.name, part.length, 'prototype' in part])];
  });
  const extensions = gl.getSupportedExtensions().map((name) => gl.getExtension(name));
  const classes = [gl.constructor, HTMLCanvasElement, OffscreenCanvas, HTMLIFrameElement, Element];
  const prototypes = [...classes.map((each) => each.prototype), ...extensions.map(Object.getPrototypeOf)];
  return {
    own: [canvas, gl, gl.createBuffer(), gl.createProgram(), ...extensions].map(describe),
    prototypes: [...prototypes, Worker, ResizeObserver].map(describe),
    constructors: [Worker, ResizeObserver].map((each) => each.prototype.constructor === each),
    globals: Reflect.ownKeys(window).map(String).filter((name) => !name.startsWith('__')).sort(),
    sameExtension: gl.getExtension('ext_float_blend') === gl.getExtension('EXT_float_blend'),
    inherited: gl.getExtension('constructor'),
    sameContext: ['experimental-webgl', 'webgl2'].map((name) => canvas.getContext(name) === gl),
  };
}

/** Calls every method with several numbers of arguments of each odd kind, and with the wrong receiver. */
export function exceptions(type) {
  const gl = document.createElement('canvas').getContext(type);
  gl.getExtension('WEBGL_lose_context').loseContext = undefined;
  const owners = [gl, ...gl.getSupportedExtensions().map((name) => gl.getExtension(name))];
  const oddValues = [undefined, null, 1, 'text', {}, [1], 1n, Symbol(), new DataView(new ArrayBuffer(4))];
  const outcome = (method, receiver, count, value) => {
    try {
      return typeof method.apply(receiver, Array(count).fill(value));
    } catch (error) {
      return error.name;
    }
  };
  const outcomes = {};
  for (const owner of owners) {
    for (const name in owner) {
      const method = owner[name];
      if (typeof method === 'function' && name !== 'makeXRCompatible') {
        const counts = [...[-1, 0, 1, 2].map((more) => Math.max(method.length + more, 0)), 9];
        outcomes[name] = [
          ...counts.flatMap((count) => oddValues.map((odd) => outcome(method, owner, count, odd))),
          ...[undefined, null, {}, gl.canvas].map((receiver) => outcome(method, receiver, 9, null)),
        ].join();
      }
    }
  }
  return outcomes;
}

export function conversions() {
  const gl = document.createElement('canvas').getContext('webgl');
  const log = [];
  const spy = (name, value) => ({
    valueOf: () => (log.push(`${name}.valueOf`), value),
    toString: () => (log.push(`${name}.toString`), String(value)),
  });
  gl.clearColor(spy('red', 1), spy('green', 0), 0, spy('alpha', 1), spy('extra', 1));
  gl.colorMask(spy('mask', 0), 1, 1, 1);
  gl.vertexAttrib2fv(spy('index', 0), [spy('x', 3), spy('y', 4)]);
  gl.vertexAttrib1fv(1, (function* once() {
    yield spy('yielded', 5);
  })());
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, spy('size', 12), spy('usage', gl.STATIC_DRAW));
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, spy('level', 0), gl.RGB, gl.RGB, gl.UNSIGNED_BYTE, new ImageData(1, 1));
  gl.getExtension(spy('extension', 'OES_texture_float'));
  gl.canvas.getContext(spy('type', 'webgl'));
  const attributes = [0, 1].map((index) => [...gl.getVertexAttrib(index, gl.CURRENT_VERTEX_ATTRIB)]);
  const size = gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_SIZE);
  return { log, attributes, size, error: gl.getError() };
}

/** The shim reads pixels between these calls, and must neither raise or take errors nor change state. */
export async function errorsAndState() {
  const gl = Object.assign(document.createElement('canvas'), { width: 3, height: 3 }).getContext('webgl');
  document.body.append(gl.canvas);
  const takeErrors = () => [gl.getError(), gl.getError(), gl.getError()].sort();
  const seen = [takeErrors(), gl.getParameter(0x8824 /* MAX_DRAW_BUFFERS_WEBGL */), takeErrors()];
  const framebuffer = gl.createFramebuffer();
  gl.pixelStorei(gl.PACK_ALIGNMENT, 8);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  for (let frame = 0; frame < 3; frame++) {
    gl.enable(1);
    gl.enable(2);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    for (const format of [gl.RGBA, gl.ALPHA]) {
      gl.texImage2D(gl.TEXTURE_2D, 0, format, format, gl.UNSIGNED_BYTE, new ImageData(3, 3));
    }
    gl.lineWidth(-1);
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    const isBound = gl.getParameter(gl.FRAMEBUFFER_BINDING) === framebuffer;
    seen.push(takeErrors(), isBound, gl.getParameter(gl.PACK_ALIGNMENT));
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  }
  gl.enable(1);
  gl.getExtension('WEBGL_lose_context').loseContext();
  return [...seen, takeErrors(), gl.getSupportedExtensions(), gl.getExtension('OES_texture_float')];
}

/** Chromium allows 16 contexts, and takes one away for each further one. */
export function contextLimit() {
  const image = new ImageData(1, 1);
  const contexts = [];
  return Array.from({ length: 17 }, () => {
    const gl = new OffscreenCanvas(1, 1).getContext('webgl', { antialias: false, depth: false });
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.ALPHA, gl.ALPHA, gl.UNSIGNED_BYTE, image);
    contexts.push(gl);
    return contexts.filter((context) => context.isContextLost()).length;
  });
}

/** Needs `--js-flags=--expose-gc`. */
export async function garbage() {
  const kept = document.createElement('canvas').getContext('webgl');
  const references = (() => {
    const gl = document.createElement('canvas').getContext('webgl');
    gl.getExtension('OES_vertex_array_object').createVertexArrayOES();
    gl.clear(gl.COLOR_BUFFER_BIT);
    kept.bindBuffer(kept.ARRAY_BUFFER, kept.createBuffer());
    return [gl, gl.canvas, kept.createTexture()].map((object) => new WeakRef(object));
  })();
  for (let round = 0; round < 50 && references.some((reference) => reference.deref()); round++) {
    await new Promise((resolve) => setTimeout(resolve, 100));
    await globalThis.gc({ type: 'major', execution: 'async' });
  }
  await new Promise((resolve) => setTimeout(resolve, 100));
  const bound = kept.getParameter(kept.ARRAY_BUFFER_BINDING);
  return { collected: references.map((reference) => !reference.deref()), isBuffer: kept.isBuffer(bound) };
}
