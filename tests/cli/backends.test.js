// Other things to draw on than OpenGL ES 3 with GLSL: plug-ins, ARB programs and OpenGL ES 2.0.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { describe, test } from 'node:test';
import { BUILD, ROOT, runGlreel, scratchFolder, scratchPath } from '../browser/support/program.js';
import { BLUE, RED, drawPoint, frame, opening, picture } from '../support/frames.js';
import { NULL, call } from '../support/records.js';
import { STORED_TRACE, STORED_WEBGL2_TRACE, traceOf } from '../support/traces.js';
import { checkTrace, faultyDriver } from './check/support.js';

const ES2 = { MESA_GLES_VERSION_OVERRIDE: '2.0' };

function stub(fault = 'NONE') {
  const library = scratchPath('stub.so');
  const source = path.join(import.meta.dirname, 'check/stub_backend.c');
  const folders = [`${ROOT}/capture-format/include`, `${ROOT}/replay/include`, `${BUILD}/generated`];
  const flags = ['-shared', '-fPIC', `-DFAULT=${fault}`, ...folders.map((folder) => `-I${folder}`)];
  execFileSync(process.env.CC ?? 'cc', [...flags, '-o', library, source]);
  return library;
}

const lastFrame = [call('present', NULL), call('endFrame', 0, 0)];
const pointTrace = await traceOf([opening(), frame(RED), drawPoint(), lastFrame]);

const DRAWING_COMMANDS = [
  ['replay', '--frames', 1, '--png', 'out'],
  ['replay', '--benchmark', '--loops', 1],
  ['check', '--golden', 'out', '--update'],
  ['report', '-o', 'report.html'],
  ['export', '-o', 'capture.json'],
  ['analyze', '--frames', 1, '--png', 'out'],
  ['state', '--frame', 1, '--png', 'out'],
  ['trim', '--frames', 1, '-o', 'part.reel'],
];

async function runEach(trace, options, env, judge) {
  for (const [name, ...rest] of DRAWING_COMMANDS) {
    const run = await runGlreel([name, trace, ...rest, ...options], { cwd: scratchFolder(), env });
    judge(run.status, `${name} ${rest.join(' ')}: ${run.stdout}${run.stderr}`);
  }
}

describe('a plug-in', () => {
  const sound = stub();

  test('gives the pixels that are checked', async () => {
    const red = await checkTrace(await traceOf([opening(), frame(RED)]), ['--backend', sound]);
    assert.deepEqual([red.status, red.renderer], [0, 'Stub'], red.report);
    const blue = await checkTrace(await traceOf([opening(), frame(BLUE)]), ['--backend', sound]);
    assert.equal(blue.verdict, 'failed');
  });

  test('has its counters listed by frame, and is found by a bare name', async () => {
    const args = ['replay', pointTrace, '--backend', 'stub.so', '--counters', '--json'];
    const { stdout } = await runGlreel(args, { cwd: path.dirname(sound) });
    assert.deepEqual(JSON.parse(stdout).counters, [{ frame: 0, draws: 0 }, { frame: 1, draws: 1 }]);
  });

  test('gets nothing that is outside its profile', async () => {
    for (const [trace, lack] of [
      [STORED_TRACE, /MAX_TEXTURE_SIZE|_instanced_arrays|OES_/],
      [STORED_WEBGL2_TRACE, /WebGL 2/],
    ]) {
      const result = await checkTrace(trace, ['--backend', sound]);
      assert.equal(result.verdict, 'unsupported');
      assert.match(result.message, lack);
    }
  });

  test('that is not whole is refused by name', async () => {
    for (const [library, message, options = []] of [
      [scratchPath('absent.so'), /absent\.so: No such file/],
      [scratchPath('text.so', 'not a library'), /cannot load the back end: .*text\.so/],
      [faultyDriver(), /not a glreel back end: it defines no glreel_backend/],
      [stub('OLD'), /for version 0 of the interface, and this glreel has version 1/],
      [stub('NO_DRAW'), /has no function `draw`/],
      [stub('WEBGL2'), /has no function `webgl2->read_buffer`/],
      [stub('BAD_LIMIT'), /the profile of Stub: .*MAX_COLOURS/],
      [stub('REFUSES'), /stub\.so: the board is unplugged/],
      [sound, /Stub takes no ARB programs/, ['--shaders', 'arb']],
    ]) {
      const { status, stderr } = await runGlreel(['replay', pointTrace, '--backend', library, ...options]);
      assert.equal(status, 2, stderr);
      assert.match(stderr, message);
    }
  });

  test('draws for every command, which names the call in which it crashes', async () => {
    await runEach(pointTrace, ['--backend', sound], {}, (status, text) => assert.equal(status, 0, text));
    await runEach(pointTrace, ['--backend', stub('CRASHES')], {}, (status, text) => {
      assert.equal(status, 1, text);
      assert.match(text, /signal 11 .* call \d+ \(drawArrays\)/);
    });
  });

  test('that hangs is ended', async () => {
    const run = await runGlreel(['replay', pointTrace, '--backend', stub('HANGS'), '--timeout', 1]);
    assert.equal(run.status, 1);
    assert.match(run.stderr, /time limit of 1 s ran out in frame 1, call \d+ \(drawArrays\)/);
  });
});

test('every command draws with ARB programs', async () => {
  await runEach(STORED_TRACE, ['--shaders', 'arb'], {}, (status, text) => assert.equal(status, 0, text));
  const result = await checkTrace(STORED_TRACE, ['--shaders', 'arb']);
  assert.deepEqual([result.status, result.tolerance], [0, 'local'], result.report);
  const exactly = ['--shaders', 'arb', '--tolerance', 'exact', '--out', scratchFolder()];
  assert.equal((await checkTrace(STORED_TRACE, exactly)).status, 1);
});

describe('OpenGL ES 2.0', () => {
  test('draws for every command', async () => {
    await runEach(STORED_TRACE, [], ES2, (status, text) => assert.equal(status, 0, text));
  });

  test('lacks antialiasing by name, if pixels differ', async () => {
    const checkPicture = async (antialias, colour) => {
      const trace = await traceOf([opening({ attributes: { antialias } }), frame(RED, picture(colour))]);
      return checkTrace(trace, [], ES2);
    };
    const lacking = await checkPicture(true, BLUE);
    assert.deepEqual([lacking.status, lacking.verdict], [1, 'unsupported']);
    assert.match(lacking.message, /uses antialiasing, which llvmpipe/);
    assert.equal((await checkPicture(true, RED)).verdict, 'passed');
    assert.equal((await checkPicture(false, BLUE)).verdict, 'failed');
  });

  test('lacks WebGL 2 by name', async () => {
    const result = await checkTrace(STORED_WEBGL2_TRACE, [], ES2);
    assert.equal(result.verdict, 'unsupported');
    assert.match(result.message, /uses WebGL 2, which llvmpipe/);
  });
});
