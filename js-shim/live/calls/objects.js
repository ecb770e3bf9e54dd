// The page's WebGL objects. Each is an empty object of the browser's class, with an id that the page made.
//
// One that the page lets go of is released, unless the back end still uses it: a query can bring that one
// back. So an object is held from each call that may bind it, until the back end's list of those in use
// lacks it.
import { FOREIGN_ID, Stamp, newId } from '../../src/calls/ids.js';
import { refuse } from './checks.js';

/** @typedef {import('../contexts/context.js').Context} Context */

/**
 * @typedef {object} Handle The id is released when this is collected. Locations of one name share one.
 * @property {number} id
 * @property {string} kind
 * @property {object | null} life Its context's, when it was made.
 * @property {object} [object] The page's.
 * @property {number} heldIn The last frame in which a call may have bound it; -1 while it is not held.
 */

/** @type {Record<string, string>} Where a class is not named after its kind. */
const CLASS_NAMES = {
  vertexarray: 'VertexArrayObject',
  feedback: 'TransformFeedback',
  location: 'UniformLocation',
};

/** @type {Map<number, WeakRef<object>>} */
const byId = new Map();
/** @type {FinalizationRegistry<number>} */
const registry = new FinalizationRegistry((id) => byId.delete(id));
/** @type {Set<Handle>} */
const held = new Set();
let frame = 0;

class HandleStamp extends Stamp {
  #handle;

  /**
   * @param {object} object
   * @param {Handle} handle
   */
  constructor(object, handle) {
    super(object);
    this.#handle = handle;
  }

  /** @param {any} value */
  static of(value) {
    return typeof value === 'object' && #handle in value ? value.#handle : undefined;
  }
}

/**
 * @param {any} scope
 * @param {Handle} handle
 * @returns {object}
 */
export function objectFor(scope, handle) {
  const { kind } = handle;
  const name = CLASS_NAMES[kind] ?? kind[0].toUpperCase() + kind.slice(1);
  return new HandleStamp(Object.create(scope[`WebGL${name}`]?.prototype ?? Object.prototype), handle);
}

/**
 * @param {Context} context
 * @param {string} kind
 * @returns {Handle}
 */
export function newHandle(context, kind) {
  const handle = { id: 0, kind, life: context.lost ? null : context.life, heldIn: -1 };
  handle.id = newId(handle);
  return handle;
}

/**
 * @param {Context} context
 * @param {string} kind
 */
export function create(context, kind) {
  const handle = newHandle(context, kind);
  handle.object = objectFor(context.scope, handle);
  byId.set(handle.id, new WeakRef(handle.object));
  registry.register(handle, handle.id);
  return handle;
}

/**
 * An object that no context accepts.
 * @param {any} scope
 * @param {string} kind
 */
export function invalid(scope, kind) {
  return objectFor(scope, { id: FOREIGN_ID, kind, life: null, heldIn: -1 });
}

/** @param {number} id */
export function objectOf(id) {
  return byId.get(id)?.deref() ?? null;
}

/**
 * @param {unknown} object
 * @param {string} kind
 * @param {Context} context
 * @param {boolean} nullable
 */
export function idOf(object, kind, context, nullable) {
  if (object == null && nullable) {
    return 0;
  }
  const handle = object != null && HandleStamp.of(object);
  if (!handle || handle.kind !== kind) {
    refuse(`the argument is not a WebGL ${kind}`);
  }
  return handle.life === context.life ? handle.id : FOREIGN_ID;
}

/** @type {typeof idOf} The same, for a call that may bind the object. */
export function holdId(object, kind, context, nullable) {
  const id = idOf(object, kind, context, nullable);
  const handle = id !== 0 && HandleStamp.of(object);
  if (handle) {
    if (handle.heldIn < 0) {
      held.add(handle);
    }
    handle.heldIn = frame;
  }
  return id;
}

/** @param {number} number Of the frame that begins. */
export function beginFrame(number) {
  frame = number;
}

/**
 * @param {number} ended A frame.
 * @param {Uint32Array} ids Of the objects that were in use at its end.
 */
export function keepOnly(ended, ids) {
  const used = new Set(ids);
  for (const handle of held) {
    if (handle.heldIn <= ended && !used.has(handle.id)) {
      handle.heldIn = -1;
      held.delete(handle);
    }
  }
}
