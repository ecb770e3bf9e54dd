// What the trace holds of WebGL 2's overloads, and that the shim's own reads go unnoticed.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { test } from 'node:test';
import { glreelJson } from '../browser/support/program.js';
import { assertCheckPasses } from '../browser/support/recording.js';
import { assertUnchanged, runRecorded } from './support.js';

/** Each call of those names, as its name and arguments. */
function callsOf({ records }, pattern) {
  const calls = records.filter(({ name }) => pattern.test(name));
  return calls.map(({ name, args }) => [name, ...Object.values(args)]);
}

function from(first, length) {
  return Array.from({ length }, (_, index) => first + index);
}

function lastArguments(recorded, pattern) {
  return callsOf(recorded, pattern).map((call) => call.at(-1));
}

test('a list is cut to its range, and is empty when the range lies outside', async () => {
  const recorded = await runRecorded(() => {
    const gl = document.createElement('canvas').getContext('webgl2');
    const numbers = Array.from({ length: 1000 }, (_, index) => index);
    const floats = new Float32Array(numbers);
    gl.uniform2fv(null, floats, 998);
    gl.uniform1fv(null, [1, 2, 3], '1', 1.9);
    gl.uniformMatrix4fv(null, false, floats, 7, 16);
    gl.uniform4fv(null, floats, 100, 400);
    gl.uniform2iv(null, new Int32Array([1, -2, 3]), 1, undefined);
    gl.uniform1uiv(null, [1, -1, 3], NaN, 2);
    gl.clearBufferfv(gl.COLOR, 0, floats, 5);
    gl.clearBufferiv(gl.STENCIL, 0, [1, 2], 1);
    for (const [offset, length] of [[999, 2], [1001, 0], [-1, 1]]) {
      gl.uniform1fv(null, floats, offset, length);
    }
  });
  assert.deepEqual(lastArguments(recorded, /^(uniform|clearBuffer)/), [
    [998, 999], [2], from(7, 16), from(100, 400), [-2, 3], [1, 0xffffffff], from(5, 4), [2], [], [], [],
  ]);
});

test('of a shared heap, only the bytes that each call uses are recorded', async () => {
  const recorded = await runRecorded(() => {
    const gl = document.createElement('canvas').getContext('webgl2');
    const { buffer } = new WebAssembly.Memory({ initial: 64, maximum: 64, shared: true });
    const [bytes, shorts, floats] = [Uint8Array, Uint16Array, Float32Array].map((View) => new View(buffer));
    bytes.forEach((_, index) => (bytes[index] = index < 4096 ? index : Math.random() * 256));
    floats.set([1.5, 2, 3, 4], 44);
    // A signalling NaN, whose bits would change on the way through a number.
    new Uint32Array(buffer)[50] = 0x7f800001;

    gl.bindBuffer(gl.UNIFORM_BUFFER, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, shorts, gl.DYNAMIC_DRAW, 4, 8);
    gl.bufferSubData(gl.UNIFORM_BUFFER, 0, bytes, 8, 4);
    gl.bufferSubData(gl.UNIFORM_BUFFER, 0, bytes, 9, 3);
    gl.bufferSubData(gl.UNIFORM_BUFFER, 0, floats, 44, 4);
    gl.bufferSubData(gl.UNIFORM_BUFFER, 0, floats, 49, 4);
    gl.bufferSubData(gl.UNIFORM_BUFFER, 0, bytes, bytes.length, 1);
    gl.getBufferSubData(gl.UNIFORM_BUFFER, 4, shorts, 1000, 2);

    gl.getExtension('WEBGL_compressed_texture_etc');
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.compressedTexImage2D(gl.TEXTURE_2D, 0, 0x9274, 4, 4, 0, bytes, 16, 8);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB8, 1, 2, 0, gl.RGB, gl.UNSIGNED_BYTE, bytes);
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 2);
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, -1);
    gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 1);
    gl.pixelStorei(gl.UNPACK_SKIP_IMAGES, 1);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB565, 1, 2, 0, gl.RGB, gl.UNSIGNED_SHORT_5_6_5, shorts, 16);
    gl.bindTexture(gl.TEXTURE_3D, gl.createTexture());
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.R8, 1, 1, 2, 0, gl.RED, gl.UNSIGNED_BYTE, bytes, 64);
    gl.pixelStorei(gl.PACK_SKIP_ROWS, 1);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes, 128);
  });
  const views = callsOf(recorded, /Data$|Image|readPixels/).map((call) => {
    return call.at(call[0] === 'bufferData' ? -2 : -1);
  });
  assert.deepEqual(views.toSpliced(4, 1), [
    from(4, 8).map((index) => index * 0x202 + 0x100),
    from(8, 4),
    from(9, 3),
    [1.5, 2, 3, 4],
    null,
    [0x0001, 0x7f80],
    from(16, 8),
    from(0, 7),
    from(16, 4).map((index) => index * 0x202 + 0x100),
    from(64, 10),
    [...from(128, 4), 0, 0, 0, 0],
  ]);
  // The replay reads the NaN's bits back too.
  await assertCheckPasses(recorded.trace);
  assert.ok(statSync(recorded.trace).size < 50_000);
});

test('the last argument chooses among views, images and pixel buffers', async () => {
  const { trace } = await assertUnchanged(() => {
    const gl = document.createElement('canvas').getContext('webgl2');
    const formats = [gl.RGBA, gl.UNSIGNED_BYTE];
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.bindTexture(gl.TEXTURE_3D, gl.createTexture());
    const errors = [null, new ImageData(1, 1), '4', new ArrayBuffer(4)].map((pixels) => {
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 1, 1, 0, ...formats, pixels);
      gl.texSubImage3D(gl.TEXTURE_3D, 0, 0, 0, 0, 1, 1, 1, ...formats, pixels);
      gl.readPixels(0, 0, 1, 1, ...formats, pixels);
      return [gl.getError(), gl.getError()].sort();
    });
    gl.compressedTexImage3D(gl.TEXTURE_3D, 0, 0x9274, 4, 4, 1, 0, 8, 16);
    gl.compressedTexImage3D(gl.TEXTURE_3D, 0, 0x9274, 4, 4, 1, 0, new Uint8Array(24), 16);
    return errors;
  });
  const { records } = await glreelJson('dump', trace);
  const lastParameters = records.filter(({ name }) => /Image|readPixels/.test(name)).map(({ args }) => {
    return Object.keys(args).at(-1);
  });
  assert.deepEqual(lastParameters, [
    'pixels', 'pixels', 'pixels',
    'source', 'source', 'offset',
    'offset', 'offset', 'offset',
    'offset', 'offset', 'offset',
    'offset', 'data',
  ]);
});

test('lists of names and the answers about them are recorded', async () => {
  const { named } = await runRecorded(async () => {
    const { useProgram } = await import('./painter.js');
    const gl = document.createElement('canvas').getContext('webgl2');
    const vertexShader = 'uniform vec4 place; void main() { gl_Position = place; }';
    const program = useProgram(gl, vertexShader, 'void main() {}');
    gl.getUniformIndices(program, new Set(['place', 7]));
    gl.getActiveUniforms(program, [0], gl.UNIFORM_IS_ROW_MAJOR);
    gl.getActiveUniforms(program, [9], gl.UNIFORM_TYPE);
  });
  const [{ args, result }] = named('getUniformIndices');
  assert.deepEqual([args.names, result], [['place', '7'], [0, 0xffffffff]]);
  assert.deepEqual(named('getActiveUniforms').map((record) => record.result), [[false], null]);
});

test('one trace holds both versions, each with its own limits and those of its extensions', async () => {
  const { result, named } = await runRecorded(() => ['webgl', 'webgl2'].map((type) => {
    const gl = document.createElement('canvas').getContext(type);
    const interpolation = gl.getExtension('OES_shader_multisample_interpolation');
    return interpolation && {
      UNIFORM_BUFFER_OFFSET_ALIGNMENT: gl.getParameter(gl.UNIFORM_BUFFER_OFFSET_ALIGNMENT),
      MIN_PROGRAM_TEXEL_OFFSET: gl.getParameter(gl.MIN_PROGRAM_TEXEL_OFFSET),
      MAX_SAMPLES: gl.getParameter(gl.MAX_SAMPLES),
      FRAGMENT_INTERPOLATION_OFFSET_BITS_OES: gl.getParameter(0x8e5d),
    };
  }));
  const [first, second] = named('createContext').map(({ args }) => args.info);
  assert.deepEqual([first.version, second.version], [1, 2]);
  for (const [name, value] of Object.entries(result[1])) {
    assert.deepEqual([first.parameters[name], second.parameters[name]], [undefined, value]);
  }
  assert.equal(second.sampleCounts[0], result[1].MAX_SAMPLES);
  assert.deepEqual([first, second].map(({ extensions }) => extensions.includes('EXT_sRGB')), [true, false]);
});

/** Sets all that could mislead a read or a copy, and reports it after frames and uploads. */
async function awkwardState() {
  const { useProgram } = await import('./painter.js');
  const canvas = Object.assign(document.createElement('canvas'), { width: 3, height: 3 });
  const gl = document.body.appendChild(canvas).getContext('webgl2', { antialias: false });
  const stores = ['PACK_ROW_LENGTH', 'PACK_SKIP_ROWS', 'PACK_SKIP_PIXELS', 'PACK_ALIGNMENT'];
  const objects = {
    READ_FRAMEBUFFER_BINDING: gl.createFramebuffer(),
    DRAW_FRAMEBUFFER_BINDING: gl.createFramebuffer(),
    PIXEL_PACK_BUFFER_BINDING: gl.createBuffer(),
    PIXEL_UNPACK_BUFFER_BINDING: gl.createBuffer(),
    TEXTURE_BINDING_2D: gl.createTexture(),
    SAMPLER_BINDING: gl.createSampler(),
    VERTEX_ARRAY_BINDING: gl.createVertexArray(),
  };
  const query = gl.createQuery();
  useProgram(gl, 'void main() { gl_Position = vec4(0); }', 'void main() {}');
  stores.forEach((name) => gl.pixelStorei(gl[name], 8));
  gl.readBuffer(gl.NONE);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, objects.READ_FRAMEBUFFER_BINDING);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, objects.PIXEL_PACK_BUFFER_BINDING);
  gl.bindTexture(gl.TEXTURE_2D, objects.TEXTURE_BINDING_2D);
  gl.bindSampler(0, objects.SAMPLER_BINDING);
  gl.bindVertexArray(objects.VERTEX_ARRAY_BINDING);
  gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);

  const seen = [];
  for (let frame = 0; frame < 6; frame++) {
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
    for (const [format, type] of [[gl.RGBA8, gl.UNSIGNED_BYTE], [gl.RGBA16F, gl.FLOAT]]) {
      gl.texImage2D(gl.TEXTURE_2D, 0, format, gl.RGBA, type, new ImageData(3, 3));
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 1, 1, 2, 2, gl.RGBA, type, new ImageData(3, 3));
    }
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, objects.PIXEL_UNPACK_BUFFER_BINDING);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.disable(gl.RASTERIZER_DISCARD);
    gl.clearBufferfv(gl.COLOR, 0, [frame / 255, 1, 0, 1]);
    gl.enable(gl.RASTERIZER_DISCARD);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, objects.DRAW_FRAMEBUFFER_BINDING);
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    seen.push(
      gl.getError(),
      Object.entries(objects).map(([name, object]) => gl.getParameter(gl[name]) === object),
      [...stores, 'RASTERIZER_DISCARD'].map((name) => gl.getParameter(gl[name])),
    );
  }
  await new Promise((resolve) => setTimeout(resolve, 1100));
  gl.endQuery(gl.ANY_SAMPLES_PASSED);
  while (!gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)) {
    await new Promise(requestAnimationFrame);
  }
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
  const hasDrawn = gl.getQueryParameter(query, gl.QUERY_RESULT);
  return [...seen, gl.getParameter(gl.READ_BUFFER), hasDrawn, gl.getError()];
}

test('pictures and uploads are read whatever the state is, and leave it alone', async () => {
  const recorded = await assertUnchanged(awkwardState);
  const hasPicture = recorded.named('present').map(({ args }) => args.reference !== null);
  // The first is read at once, and the last from its copy.
  assert.deepEqual([hasPicture.length, hasPicture[0], hasPicture[5]], [6, true, true]);
  await assertCheckPasses(recorded.trace);
});
