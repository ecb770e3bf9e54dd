// WebGL's own timing. A fence or a query is finished by the page's next task, and a compile at once.
import { holdWhile, listenFirst, localWork } from './loading/queue.js';
import { intercept } from './shim.js';
import { nameUnrepeatable } from './unrepeatable.js';

const COMPLETION_STATUS_KHR = 0x91b1;
/** What these measure differs in every run. */
const TIMER_EXTENSIONS = /^EXT_disjoint_timer_query/i;

function nameRestoring() {
  nameUnrepeatable('the time that a lost context takes to come back');
}

/** @param {any} prototype */
function hideTiming(prototype) {
  intercept(prototype, 'getSupportedExtensions', 'value', (_, __, proceed) => {
    return proceed()?.filter((/** @type {string} */ name) => !TIMER_EXTENSIONS.test(name)) ?? null;
  });
  intercept(prototype, 'getExtension', 'value', (gl, [name], proceed) => {
    if (/lose_context/i.test(name)) {
      listenFirst(gl.canvas, ['webglcontextrestored'], nameRestoring);
    }
    return TIMER_EXTENSIONS.test(name) ? null : proceed();
  });
  // Whatever the page then asks of the shader or the program waits for it.
  for (const method of ['getShaderParameter', 'getProgramParameter']) {
    intercept(prototype, method, 'value', (_, [, name], proceed) => {
      const answer = proceed();
      return name === COMPLETION_STATUS_KHR && answer === false ? true : answer;
    });
  }
}

/** @param {any} prototype Of WebGL 2. */
function awaitResults(prototype) {
  const { flush, getQueryParameter, getSyncParameter, isQuery, isSync } = prototype;
  /** @type {WeakMap<object, Map<number, WebGLQuery>>} By context and target. */
  const activeQueries = new WeakMap();

  intercept(prototype, 'fenceSync', 'value', (gl, _, proceed) => {
    const sync = proceed();
    holdWhile(localWork('a WebGL fence'), () => {
      flush.call(gl);
      return isSync.call(gl, sync) && getSyncParameter.call(gl, sync, gl.SYNC_STATUS) === gl.UNSIGNALED;
    });
    return sync;
  });
  intercept(prototype, 'beginQuery', 'value', (gl, [target, query], proceed) => {
    proceed();
    activeQueries.set(gl, (activeQueries.get(gl) ?? new Map()).set(target, query));
  });
  intercept(prototype, 'endQuery', 'value', (gl, [target], proceed) => {
    proceed();
    const active = activeQueries.get(gl) ?? new Map();
    const query = active.get(target) ?? null;
    active.delete(target);
    holdWhile(localWork('a WebGL query'), () => {
      // Asking about one that is deleted, or begun again, would leave the page an error.
      const canAsk = isQuery.call(gl, query) && ![...active.values()].includes(query);
      flush.call(gl);
      return canAsk && getQueryParameter.call(gl, query, gl.QUERY_RESULT_AVAILABLE) === false;
    });
  });
}

/** @param {any} scope A window. */
export function awaitGpu(scope) {
  hideTiming(scope.WebGLRenderingContext.prototype);
  if (scope.WebGL2RenderingContext) {
    hideTiming(scope.WebGL2RenderingContext.prototype);
    awaitResults(scope.WebGL2RenderingContext.prototype);
  }
}
