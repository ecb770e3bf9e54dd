// Records arrive whole where the shim's buffer fills up. Each run of calls is longer than the buffer and has
// one kind of record, so that such a record is sure to lie across its end.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { pagesSite } from '../browser/support/pages.js';
import { glreelJson } from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';

const BUFFER_WORDS = 2 ** 18;

const site = pagesSite();
const openPage = sharedChromium();

/** Resolves to the calls that `draw(argument)` makes, each as its name and arguments. */
async function recordCalls(draw, argument, scriptBeforeShim = () => {}) {
  const open = (address) => openPage(address, (page) => page.addInitScript(scriptBeforeShim));
  const { trace } = await recordPage(open, site, 'blank.html', {
    act: (page) => page.evaluate(draw, argument),
  });
  const { records } = await glreelJson('dump', trace, '--full');
  return records.filter(({ event }) => !event).map(({ name, args }) => [name, ...Object.values(args)]);
}

/** Compares call by call, since a diff of the whole lists would take minutes. */
function assertCalls(calls, count, expectedCall) {
  assert.equal(calls.length, count);
  calls.forEach((call, index) => assert.deepEqual(call, expectedCall(index), `call ${index}: ${call}`));
}

function drawLists({ name, flags, length, count }) {
  const gl = document.createElement('canvas').getContext('webgl');
  for (let index = 0; index < count; index++) {
    gl[name](null, ...flags, Array.from({ length }, (_, element) => index - element));
  }
}

for (const [name, flags, lengths] of [
  ['uniformMatrix4fv', [true], [0, 15, 16, 256, 257]],
  ['uniform1iv', [], [4, 256, 257]],
]) {
  for (const length of lengths) {
    test(`${name} with ${length} numbers`, async () => {
      const count = Math.ceil((1.1 * BUFFER_WORDS) / (length + 4));
      const calls = await recordCalls(drawLists, { name, flags, length, count });
      const list = (index) => Array.from({ length }, (_, element) => index - element);
      assertCalls(calls, count, (index) => [name, null, ...flags, list(index)]);
    });
  }
}

test('draws', async () => {
  const count = BUFFER_WORDS / 4 + 1000;
  const calls = await recordCalls((total) => {
    const gl = document.createElement('canvas').getContext('webgl');
    for (let index = 0; index < total; index++) {
      gl.drawArrays(gl.POINTS, index, 0);
    }
  }, count);
  assertCalls(calls, count, (index) => ['drawArrays', 'POINTS', index, 0]);
});

test("calls that another tool's wrapper, beneath the shim, makes during a call", async () => {
  const wrapScissor = () => {
    const { scissor } = WebGLRenderingContext.prototype;
    WebGLRenderingContext.prototype.scissor = function (x, y, width, height) {
      this.uniform1iv(null, new Int32Array(256).fill(x));
      scissor.call(this, x, y, width, height);
    };
  };
  const count = 3000;
  const calls = await recordCalls((total) => {
    const gl = document.createElement('canvas').getContext('webgl');
    for (let index = 0; index < total; index++) {
      gl.scissor(index, 1, 2, 3);
    }
  }, count, wrapScissor);
  assertCalls(calls, 2 * count, (index) => {
    const x = index >> 1;
    return index % 2 ? ['scissor', x, 1, 2, 3] : ['uniform1iv', null, Array(256).fill(x)];
  });
});
