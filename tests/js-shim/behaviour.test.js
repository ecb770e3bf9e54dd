// A page behaves as it does without the shim, and the trace holds what the browser was given.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { launchChromium } from '../browser/support/chromium.js';
import { BUILD, glreelJson } from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';
import * as probes from './probes.js';
import { assertUnchanged, openPage, runBare, runRecorded, site } from './support.js';

for (const [type, methods] of [['webgl', 160], ['webgl2', 240]]) {
  test(`${type}: no property, name or length gives the shim away`, async () => {
    await assertUnchanged(probes.propertiesAndFunctions, [], type);
  });

  test(`${type}: wrong arguments and receivers throw as ever, and leave a readable trace`, async () => {
    const { result } = await assertUnchanged(probes.exceptions, [], type);
    assert.ok(Object.keys(result).length > methods);
  });
}

test('each argument is converted once, in order', async () => {
  await assertUnchanged(probes.conversions);
});

test('errors and state are as the page left them', async () => {
  const { named } = await assertUnchanged(probes.errorsAndState, ['--reference-every', 1]);
  assert.equal(named('errors').length, 0);
});

test('--check-errors records the errors of each call, and the page still gets them', async () => {
  const { records } = await assertUnchanged(probes.errorsAndState, ['--check-errors']);
  const raised = records.flatMap(({ name, args }, index) => {
    return name === 'errors' ? [`${records[index - 1].name} ${args.errors}`] : [];
  });
  const frame = ['enable INVALID_ENUM', 'enable INVALID_ENUM', 'lineWidth INVALID_VALUE'];
  assert.deepEqual(raised, ['getParameter INVALID_ENUM', ...frame, ...frame, ...frame, frame[0]]);
});

test('the page can have as many contexts as ever', async () => {
  const { result, named } = await assertUnchanged(probes.contextLimit);
  assert.deepEqual(result.slice(-2), [0, 1]);
  assert.equal(named('createContext').length, 17);
  assert.equal(named('contextLost').length, 1);
});

test('contexts and objects are collected, and the trace releases them', async () => {
  const { result, named } = await assertUnchanged(probes.garbage);
  assert.deepEqual(result.collected, [true, true, true]);
  const dropped = [
    named('createContext')[1].args.context,
    named('createVertexArrayOES')[0].result,
    named('createTexture')[0].result,
  ];
  assert.deepEqual(new Set(named('release').map(({ args }) => args.object)), new Set(dropped));
  assert.equal(named('isBuffer')[0].args.buffer, named('createBuffer')[0].result);
});

test('arguments are recorded as Web IDL converts them, and a call that throws is left out', async () => {
  const { records } = await runRecorded(() => {
    const gl = document.createElement('canvas').getContext('webgl');
    gl.scissor(2 ** 32 + 5, '-7.9', NaN, true, 'extra');
    gl.stencilMask(-1);
    gl.lineWidth('0.5');
    gl.depthMask('no');
    gl.useProgram(undefined);
    gl.bufferData(gl.ARRAY_BUFFER, -(2 ** 40) - 0.5, gl.STATIC_DRAW);
    gl.uniform2iv(undefined, new Float64Array([1.9, -2]));
    gl.uniform1fv(null, new Float32Array([1, 2, 3, 4]).subarray(1, 3));
    gl.uniform1fv(null, Array(70_000).fill(1));
    gl.getExtension('OES_vertex_array_object').bindVertexArrayOES();
    try {
      gl.useProgram(gl.createBuffer());
    } catch {
      gl.getParameter(gl.COLOR_WRITEMASK);
    }
  });
  const calls = records.filter(({ event }) => !event);
  assert.deepEqual(calls.map(({ name, args }) => [name, ...Object.values(args)]), [
    ['scissor', 5, -7, 0, 1],
    ['stencilMask', 0xffffffff],
    ['lineWidth', 0.5],
    ['depthMask', true],
    ['useProgram', null],
    ['bufferData', 'ARRAY_BUFFER', -(2 ** 40), 'STATIC_DRAW'],
    ['uniform2iv', null, [1, -2]],
    ['uniform1fv', null, [2, 3]],
    ['uniform1fv', null, Array(70_000).fill(1)],
    ['getExtension', 'OES_vertex_array_object'],
    ['bindVertexArrayOES', null],
    ['createBuffer'],
    ['getParameter', 'COLOR_WRITEMASK'],
  ]);
  assert.deepEqual(calls.at(-1).result, [true, true, true, true]);
});

test("a context's info has the limits of extensions that the page has not enabled", async () => {
  const { result, named } = await runRecorded(() => {
    const gl = document.createElement('canvas').getContext('webgl', { stencil: true });
    return gl.getParameter(gl.getExtension('WEBGL_draw_buffers').MAX_DRAW_BUFFERS_WEBGL);
  });
  const { info } = named('createContext')[0].args;
  assert.match(info.renderer, /llvmpipe/);
  assert.equal(info.parameters.MAX_DRAW_BUFFERS_WEBGL, result);
  assert.equal(info.parameters.STENCIL_BITS, 8);
  assert.ok(info.parameters.MAX_TEXTURE_MAX_ANISOTROPY_EXT >= 2);
  assert.ok([16, 32].includes(info.mediumpBits));
});

test('ordinary frames read no pixels, even when they leave the stencil buffer to the browser', async () => {
  const prepare = (page) => page.addInitScript(() => {
    const { readPixels } = WebGLRenderingContext.prototype;
    WebGLRenderingContext.prototype.readPixels = function countedRead(...args) {
      window.reads++;
      readPixels.apply(this, args);
    };
  });
  const act = (page) => page.evaluate(async () => {
    const canvas = document.body.appendChild(document.createElement('canvas'));
    const gl = canvas.getContext('webgl', { stencil: true });
    const readsIn = async (frames) => {
      window.reads = 0;
      for (let frame = 0; frame < frames; frame++) {
        await new Promise(requestAnimationFrame);
        gl.clearColor(1, 0, 0, 1);
        gl.clear(gl.COLOR_BUFFER_BIT);
      }
      return window.reads;
    };
    await new Promise(requestAnimationFrame);
    window.result = { atFirst: await readsIn(40), later: await readsIn(20) };
  });
  const open = (address) => openPage(address, prepare);
  const { result } = await recordPage(open, site, 'blank.html', { act, options: ['--reference-every', 0] });
  assert.ok(result.atFirst > 0);
  assert.equal(result.later, 0);
});

test('by default the first frames have reference pictures, and then about one a second', async () => {
  const { named } = await runRecorded(async () => {
    const gl = document.body.appendChild(document.createElement('canvas')).getContext('webgl');
    for (let frame = 0; frame < 15; frame++) {
      gl.clear(gl.COLOR_BUFFER_BIT);
      await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  });
  const times = named('endFrame').map(({ args }) => args.microseconds / 1e6);
  const taken = named('present').map(({ args }) => args.reference !== null);
  assert.deepEqual(taken.slice(0, 3), [true, true, true]);
  assert.ok(taken.slice(3).includes(true) && taken.includes(false), `${taken} at ${times}`);
  assert.ok(taken.filter(Boolean).length <= 3 + Math.ceil(times.at(-1)), `${taken} at ${times}`);
});

test('a frame tells a busy thread from a rest, and times the calls that can wait', async () => {
  // A headless browser hides no tab.
  const pretendToHide = (page) => page.addInitScript(() => {
    Object.defineProperty(Document.prototype, 'hidden', { get: () => Boolean(window.isHidden) });
  });
  const probe = async () => {
    const gl = document.body.appendChild(document.createElement('canvas')).getContext('webgl');
    const sleep = () => new Promise((resolve) => setTimeout(resolve, 500));
    const spin = () => {
      for (const end = performance.now() + 500; performance.now() < end;) {
        // The thread is held.
      }
    };
    const spinWhileHidden = async () => {
      window.isHidden = true;
      await sleep().then(spin).then(sleep);
      window.isHidden = false;
    };
    const ask = () => {
      const shader = gl.createShader(gl.VERTEX_SHADER);
      const texels = new Uint8Array(512 * 512);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      for (let turn = 0; turn < 50; turn++) {
        gl.compileShader(shader);
        gl.getShaderParameter(shader, gl.COMPILE_STATUS);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.ALPHA, 512, 512, 0, gl.ALPHA, gl.UNSIGNED_BYTE, texels);
        gl.getError();
      }
    };
    const rest = () => new Promise(requestAnimationFrame).then(sleep);
    for (const work of [sleep, spin, rest, spinWhileHidden, ask]) {
      await work();
      gl.clear(gl.COLOR_BUFFER_BIT);
      await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
    }
  };
  const open = (address) => openPage(address, pretendToHide);
  const { trace } = await recordPage(open, site, 'blank.html', { act: (page) => page.evaluate(probe) });
  const { records } = await glreelJson('dump', trace);
  const named = (name) => records.filter((record) => record.name === name);
  const ends = named('endFrame').map(({ args }) => args.microseconds);
  const [, spun, rested, hidden, asked] = named('pageTime').map(({ args }, frame) => {
    return { ...args, unused: ends[frame] - ends[frame - 1] - args.busy - args.waiting };
  });
  assert.ok(spun.busy >= 400_000, JSON.stringify(spun));
  assert.deepEqual([spun.compiling, spun.uploading, spun.reading], [0, 0, 0]);
  assert.ok(rested.unused >= 100_000, JSON.stringify(rested));
  assert.ok(hidden.unused >= 1_400_000, JSON.stringify(hidden));
  assert.ok(asked.compiling && asked.uploading && asked.reading, JSON.stringify(asked));
});

test('an extension that glreel does not know is hidden', async () => {
  const offerAnother = (page) => page.addInitScript(() => {
    const { prototype } = WebGLRenderingContext;
    const { getExtension, getSupportedExtensions } = prototype;
    prototype.getSupportedExtensions = function withAnother() {
      return [...getSupportedExtensions.call(this), 'WEBGL_of_the_future'];
    };
    prototype.getExtension = function orAnother(name) {
      return name === 'WEBGL_of_the_future' ? {} : getExtension.call(this, name);
    };
  });
  const act = (page) => page.evaluate(() => {
    const gl = document.createElement('canvas').getContext('webgl');
    const offers = (name) => [gl.getSupportedExtensions().includes(name), gl.getExtension(name) !== null];
    window.result = ['OES_texture_float', 'WEBGL_of_the_future'].map(offers);
  });
  const open = (address) => openPage(address, offerAnother);
  const { result } = await recordPage(open, site, 'blank.html', { act });
  assert.deepEqual(result, [[true, true], [false, false]]);
});

test('the description has every extension of Chromium, with its methods and constants', async () => {
  const listMembers = () => [1, 2].flatMap((version) => {
    const gl = document.createElement('canvas').getContext(version === 2 ? 'webgl2' : 'webgl');
    return gl.getSupportedExtensions().map((name) => {
      const members = Object.entries(Object.getPrototypeOf(gl.getExtension(name)));
      return [name, version, Object.fromEntries(members.map(([key, value]) => [key, value.name ?? value]))];
    });
  });
  const swiftShader = await launchChromium({ renderer: 'swiftshader' });
  const page = await swiftShader.newPage();
  const offered = await page.evaluate(listMembers).finally(() => swiftShader.close());
  offered.push(...(await runBare(listMembers)));

  const api = JSON.parse(readFileSync(path.join(BUILD, 'generated/api.json')));
  for (const [name, version, members] of offered) {
    const offers = version === 2 ? ['both', 'webgl2'] : ['both', 'webgl1', 'promoted'];
    assert.ok(offers.includes(api.offered_in[name]), `${name} in WebGL ${version}`);
    const rows = [...api.constants, ...api.functions].filter(({ extension }) => extension === name);
    const described = rows.map((row) => [row.name, row.value ?? row.name]);
    assert.deepEqual(Object.fromEntries(described), members, name);
  }
});
