// What reads a canvas gets the screen's pixels, so the back end's are fetched first.
import * as write from 'generated/writers.js';
import { intercept, interceptConstructor } from '../../src/page/patch.js';
import { writeRecord } from '../../src/stream/stage.js';
import { bytesOf } from '../calls/answers.js';
import { exchange } from '../channel/channel.js';
import { Signal } from '../channel/wire.js';
import { contextOf, enter } from './current.js';
import { endFrame, endedFrames } from './frames.js';

/** @type {[className: string, methods: string[]][]} These read the canvas that they are called on. */
const OWN_READERS = [
  ['HTMLCanvasElement', ['toDataURL', 'toBlob']],
  ['OffscreenCanvas', ['convertToBlob']],
];

/** @type {[className: string, methods: string[]][]} These read their first argument, or its `source`. */
const OTHER_READERS = [
  ['CanvasRenderingContext2D', ['drawImage', 'createPattern']],
  ['OffscreenCanvasRenderingContext2D', ['drawImage', 'createPattern']],
  ['GPUQueue', ['copyExternalImageToTexture']],
  ['WorkerGlobalScope', ['createImageBitmap']],
];

/** @param {unknown} canvas Anything else is left alone. */
export function bringUpToDate(canvas) {
  const context = contextOf(canvas);
  if (!context || enter(context.page).lost || context.content === 'blank') {
    return;
  }
  if (context.content === 'fetched') {
    context.screen.repaint(); // The browser may have cleared it since.
    return;
  }
  const answer = exchange(() => writeRecord(Signal.PICTURE, []));
  if (answer) {
    const { width, height } = context;
    context.screen.showStill({ width, height, y: 0, pixels: bytesOf(answer) }, endedFrames);
    context.content = 'fetched';
  }
}

/** @type {import('../../src/page/patch.js').Around} */
function readOwn(canvas, _, proceed) {
  bringUpToDate(canvas);
  return proceed();
}

/** @type {import('../../src/page/patch.js').Around} */
function readOther(_, [source], proceed) {
  const wrapped = Object.getOwnPropertyDescriptor(Object(source), 'source')?.value;
  bringUpToDate(contextOf(source) ? source : wrapped);
  return proceed();
}

/** @type {import('../../src/page/patch.js').Around} */
function transferToImageBitmap(canvas, args, proceed) {
  const bitmap = readOwn(canvas, args, proceed);
  const context = contextOf(canvas);
  if (context) {
    endFrame();
    context.screen.markCleared();
    enter(context.page).content = 'blank';
    write.discard();
  }
  return bitmap;
}

/** @param {any} scope */
export function watchCanvasReaders(scope) {
  const kinds = /** @type {const} */ ([[OWN_READERS, readOwn], [OTHER_READERS, readOther]]);
  for (const [readers, around] of kinds) {
    for (const [className, methods] of readers) {
      methods.forEach((method) => intercept(scope[className]?.prototype, method, 'value', around));
    }
  }
  intercept(scope, 'createImageBitmap', 'value', readOther);
  intercept(scope.OffscreenCanvas?.prototype, 'transferToImageBitmap', 'value', transferToImageBitmap);
  interceptConstructor(scope, 'VideoFrame', (args, construct) => {
    bringUpToDate(args[0]);
    return construct(args);
  });
}
