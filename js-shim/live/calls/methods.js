// Puts the generated methods on a scope's prototypes, with the few that the page's side must write by hand.
import { CORE, EXTENSIONS, OPCODES, WEBGL2 } from 'generated/live_methods.js';
import * as write from 'generated/writers.js';
import { builtin } from '../../src/builtins/methods.js';
import { overloads, webgl2Overloads } from '../../src/calls/overloads.js';
import { rememberNatives } from '../../src/contexts/natives.js';
import { intercept, replaceMethods as replace } from '../../src/page/patch.js';
import { writeRecord } from '../../src/stream/stage.js';
import { string } from '../../src/stream/values.js';
import { LOSE_CONTEXT } from '../contexts/context.js';
import { contextOf, enter } from '../contexts/current.js';
import { isLasting, numberOf, valueOf } from './answers.js';
import { refuseCount } from './checks.js';
import { contextOfExtension, createExtension } from './extensions.js';
import { idOf, newHandle, objectFor } from './objects.js';
import { ask, memoryOf, recall, takeKnownError } from './questions.js';
import { IMAGE_UPLOAD_METHODS } from './uploads.js';

/** @typedef {import('../../src/page/patch.js').Methods} Methods */

const INVALID_OPERATION = 0x0502;
const CONTEXT_LOST_WEBGL = 0x9242;

/** @type {Methods} */
const LOSING = {
  loseContext() {
    const context = enter(contextOfExtension(this).page);
    writeRecord(OPCODES.loseContext, []);
    context.lose();
  },
  restoreContext() {
    const context = enter(contextOfExtension(this).page);
    writeRecord(OPCODES.restoreContext, []);
    if (!context.restore() && context.lost) {
      write.errors(new Uint32Array([INVALID_OPERATION]));
    }
  },
};

/** @type {Methods} */
const BY_HAND = {
  isContextLost() {
    return enter(this).lost;
  },

  getError() {
    const context = enter(this);
    const writeCall = (error = 0) => writeRecord(OPCODES.getError, [error]);
    const known = context.lost ? null : takeKnownError(writeCall);
    if (known !== null) {
      return known;
    }
    const answer = ask(writeCall);
    const error = valueOf(answer, context.hasToldOfLoss ? 0 : CONTEXT_LOST_WEBGL, context);
    context.hasToldOfLoss ||= error === CONTEXT_LOST_WEBGL;
    return error;
  },

  /** What concerns only the browser, such as `powerPreference`, is the screen's. */
  getContextAttributes() {
    const attributes = Reflect.apply(CORE.getContextAttributes, this, []);
    return attributes && { ...enter(this).gl.getContextAttributes(), ...attributes };
  },

  getExtension(...args) {
    const name = args.length ? `${args[0]}` : refuseCount('getExtension', 1);
    const context = enter(this);
    const key = builtin(name).toLowerCase();
    const answer = recall(context, 0, `${OPCODES.getExtension} ${key}`, () => {
      writeRecord(OPCODES.getExtension, [string(name), 0]);
    });
    if (!valueOf(answer, false, context)) {
      return null;
    }
    if (!context.extensions.has(key)) {
      const description = key === LOSE_CONTEXT ? { ...EXTENSIONS[key], methods: LOSING } : EXTENSIONS[key];
      context.extensions.set(key, createExtension(context, description));
    }
    return context.extensions.get(key);
  },

  getUniformLocation(...args) {
    const name = args.length > 1 ? `${args[1]}` : refuseCount('getUniformLocation', 2);
    const context = enter(this);
    const program = idOf(args[0], 'program', context, false);
    const key = `${OPCODES.getUniformLocation} ${name}`;
    let handle = context.memories.get(program)?.get(key);
    if (handle === undefined) {
      const offered = newHandle(context, 'location');
      const answer = ask(() => writeRecord(OPCODES.getUniformLocation, [program, string(name), offered.id]));
      handle = answer && numberOf(answer) ? offered : null;
      if (answer && isLasting(answer)) {
        memoryOf(context, program).set(key, handle);
      }
    }
    return handle && objectFor(context.scope, handle);
  },

  /** The screen must follow at once, so this waits to hear whether the call was valid. */
  drawingBufferStorage(...args) {
    if (args.length < 3) {
      refuseCount('drawingBufferStorage', 3);
    }
    const [format, width, height] = builtin(args).map((argument) => argument >>> 0);
    const context = enter(this);
    const answer = ask(() => writeRecord(OPCODES.drawingBufferStorage, [format, width, height]));
    if (valueOf(answer, false, context)) {
      context.followStorage(format, width, height);
    }
  },
};

/**
 * @param {WebGLRenderingContext} prototype
 * @param {number} version
 */
function replaceFor(prototype, version) {
  rememberNatives(prototype);
  const forms = { ...CORE, ...(version === 2 && WEBGL2), ...IMAGE_UPLOAD_METHODS, ...BY_HAND };
  replace(prototype, { ...forms, ...(version === 2 ? webgl2Overloads : overloads)(forms) });
  for (const side of /** @type {const} */ (['Width', 'Height'])) {
    intercept(prototype, `drawingBuffer${side}`, 'get', (receiver, _, proceed) => {
      const context = contextOf(receiver);
      const ofScreen = proceed();
      return context && ofScreen ? context[side === 'Width' ? 'width' : 'height'] : ofScreen;
    });
  }
  intercept(prototype, 'drawingBufferFormat', 'get', (receiver, _, proceed) => {
    return contextOf(receiver)?.format ?? proceed();
  });
}

/** @param {typeof globalThis} scope */
export function replaceMethods(scope) {
  replaceFor(scope.WebGLRenderingContext.prototype, 1);
  if (scope.WebGL2RenderingContext) {
    replaceFor(scope.WebGL2RenderingContext.prototype, 2);
  }
}
