// Holds the page's animation frames back while the back end is behind, as a browser does for a slow GPU.
import { intercept } from '../../src/page/patch.js';

let isBehind = false;
/** @type {Set<() => void>} Each asks the browser again for one callback. */
const held = new Set();

/** @param {boolean} behind */
export function setBehind(behind) {
  isBehind = behind;
  if (!behind) {
    held.forEach((release) => release());
    held.clear();
  }
}

/**
 * @param {typeof globalThis} scope
 * @param {() => void} onTick Runs before the first callback of each of the browser's frames.
 */
export function paceAnimationFrames(scope, onTick) {
  const request = scope.requestAnimationFrame?.bind(scope);
  /** @type {Set<number>} The ids of the callbacks that were held back, until they run or are cancelled. */
  const late = new Set();
  let tickTime = -1;

  /** @param {number} time */
  function noteTick(time) {
    if (time !== tickTime) {
      tickTime = time;
      onTick();
    }
  }

  /**
   * A callback is held only once, so that frames which timers draw cannot keep it waiting.
   * @param {number} id
   * @param {FrameRequestCallback} callback
   */
  function hold(id, callback) {
    late.add(id);
    held.add(() => request((time) => {
      noteTick(time);
      return late.delete(id) && callback(time);
    }));
  }

  intercept(scope, 'requestAnimationFrame', 'value', (_, args, proceed) => {
    const [callback] = args;
    if (typeof callback === 'function') {
      args[0] = (/** @type {number} */ time) => {
        noteTick(time);
        return isBehind ? hold(id, callback) : callback(time);
      };
    }
    const id = proceed();
    return id;
  });
  intercept(scope, 'cancelAnimationFrame', 'value', (_, [id], proceed) => {
    proceed();
    late.delete(id >>> 0);
  });
}
