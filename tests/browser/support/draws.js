// What the draws of a trace with one context really used, from its calls.
import { glreelJson } from './program.js';

function createFollower() {
  const state = { unit: 'TEXTURE0', target: null, program: null, hasStencil: false };
  const uniforms = new Map(); // By location.
  const textures = new Map(); // By id.
  const onUnits = new Map();
  const attachments = [];
  const multisampled = new Set();
  const attachedTo = (target) => attachments.filter((each) => each.target === target);

  function bindTarget({ target, framebuffer }) {
    if (target !== 'READ_FRAMEBUFFER') {
      state.target = framebuffer;
    }
  }
  function attach({ target, texture, renderbuffer }) {
    if (target !== 'READ_FRAMEBUFFER') {
      attachments.push({ target: state.target, texture, renderbuffer });
    }
  }
  function paint() {
    for (const { texture } of attachedTo(state.target).filter((each) => each.texture)) {
      textures.get(texture).isRendered = true;
    }
  }
  function compress() {
    textures.get(onUnits.get(state.unit)).isCompressed = true;
  }
  const handlers = {
    createTexture: (_, id) => textures.set(id, {}),
    activeTexture: ({ texture }) => (state.unit = texture),
    bindTexture: ({ target, texture }) => target === 'TEXTURE_2D' && onUnits.set(state.unit, texture),
    compressedTexImage2D: compress,
    compressedTexSubImage2D: compress,
    bindFramebuffer: bindTarget,
    framebufferTexture2D: attach,
    framebufferRenderbuffer: attach,
    bindRenderbuffer: ({ renderbuffer }) => (state.renderbuffer = renderbuffer),
    renderbufferStorageMultisample: ({ samples }) => samples > 1 && multisampled.add(state.renderbuffer),
    blitFramebuffer: paint,
    useProgram: ({ program }) => (state.program = program),
    getUniformLocation: ({ program, name }, id) => id && uniforms.set(id, { program, name }),
    uniform1i: ({ location, x }) => location && (uniforms.get(location).unit = x),
    uniform1iv: ({ location, v }) => location && (uniforms.get(location).unit = v[0]),
    enable: ({ cap }) => cap === 'STENCIL_TEST' && (state.hasStencil = true),
    disable: ({ cap }) => cap === 'STENCIL_TEST' && (state.hasStencil = false),
  };

  function draw({ frame, args }) {
    const active = [...uniforms.values()].filter(({ program }) => program === state.program);
    paint();
    return {
      frame,
      instances: args.instanceCount ?? 1,
      isToCanvas: state.target === null,
      isMultisampled: attachedTo(state.target).some(({ renderbuffer }) => multisampled.has(renderbuffer)),
      hasStencil: state.hasStencil,
      uniforms: active.map(({ name, unit }) => ({ name, ...textures.get(onUnits.get(`TEXTURE${unit}`)) })),
    };
  }
  return { handlers, draw };
}

/**
 * Resolves to the draws of the last frame. Each has `instances`, `isToCanvas`, `isMultisampled`, `hasStencil`
 * and its program's active `uniforms`. A uniform has its `name`, and for a sampler, whether its 2D texture
 * `isRendered` or `isCompressed`.
 */
export async function lastFrameDraws(trace) {
  const { handlers, draw } = createFollower();
  const { records } = await glreelJson('dump', trace);
  const draws = [];
  for (const record of records) {
    handlers[record.name]?.(record.args, record.result);
    if (/^draw(Arrays|Elements)/.test(record.name)) {
      draws.push(draw(record));
    }
  }
  return draws.filter(({ frame }) => frame === draws.at(-1).frame);
}
