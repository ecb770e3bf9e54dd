// The example GPU draws what Chromium drew, and no longer does with a fault in any stage.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { sharedChromium } from '../browser/support/chromium.js';
import { countColours, replayPictures } from '../browser/support/pictures.js';
import {
  BUILD, ROOT, glreelJson, runGlreel, scratchFolder, scratchPath,
} from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';
import { sceneSite } from '../browser/support/site.js';

const TINYGPU = path.join(BUILD, 'tinygpu.so');
const SOURCE = path.join(ROOT, 'tools/examples/tinygpu');
const FILES = readdirSync(SOURCE).filter((name) => name.endsWith('.c'));
const INCLUDES = [SOURCE, `${ROOT}/replay/include`, `${ROOT}/capture-format/include`, `${BUILD}/generated`];

// The file, what the fault is, the right text, and the wrong one.
const FAULTS = [
  ['device.c', 'no stencil test', 'self->settings->stencil_test ?', 'false ?'],
  ['memory.c', 'updates in the wrong place', 'area.x + x, area.y + y', 'x, y'],
  ['formats.c', 'no luminance in green and blue', '? 1 : color.at[RED]', '? 1 : 0'],
  ['assemble.c', 'strips that are not turned', 'last % 2 == 1', 'false'],
  ['vertex.c', 'no divisor', 'self->instance / attribute->divisor', 'self->instance'],
  ['core.c', 'MAX as MIN', 'EACH_COMPONENT(most(', 'EACH_COMPONENT(least('],
  ['sampler.c', 'one mipmap level off', 'return 0.5f * log2f', 'return 1 + 0.5f * log2f'],
  ['clip.c', 'no far plane', 'if (outside_any >> side & 1)', 'if (outside_any >> side & 1 && side != 5)'],
  ['setup.c', 'no polygon offset', 'polygon_offset(self, &shape);', '0;'],
  ['raster.c', 'a fill rule that overlaps', 'first_pixel_from(crossing,', 'first_pixel_from(crossing + 1,'],
  ['fragment.c', 'no perspective', 'of_b * b->inverse_w / inverse_w', 'of_b'],
  ['depth_stencil.c', 'LEQUAL as LESS', 'incoming <= stored', 'incoming < stored'],
  ['blend.c', 'the wrong alpha', '1 - in->source[ALPHA];', '1 - in->destination[ALPHA];'],
  ['clear.c', 'the wrong scissor box', 'scissored_target(target, settings)', '{0, 0, 64, 64}'],
];

const openPage = sharedChromium();

async function cc(args, cwd) {
  const flags = ['-std=c11', '-fPIC', '-fvisibility=hidden', ...INCLUDES.map((folder) => `-I${folder}`)];
  return (await promisify(execFile)('cc', [...flags, ...args], { cwd })).stdout.trim();
}

async function record(site, address) {
  const options = ['--profile', TINYGPU, '--reference-every', 1];
  return (await recordPage(openPage, site, address, { options })).trace;
}

function recordTiles(modules) {
  return record(path.join(import.meta.dirname, 'page'), `/?tiles=${modules}`);
}

async function check(trace, backend, { options = [], env } = {}) {
  const args = ['check', trace, '--backend', backend, '--out', scratchFolder(), '--json', ...options];
  const { stdout, stderr } = await runGlreel(args, { env });
  const [result] = JSON.parse(stdout).traces;
  return { ...result, report: stdout + stderr };
}

for (const scene of ['pixi', 'regl', 'three']) {
  test(`the ${scene} scene passes`, async () => {
    const trace = await record(sceneSite(), `/?scene=${scene}&frames=2&width=320&height=180`);
    const { verdict, renderer, tolerance, compared, report } = await check(trace, TINYGPU);
    assert.equal(verdict, 'passed', report);
    assert.deepEqual([renderer, tolerance, compared.pictures], ['tinygpu', 'local', 2]);
    const [picture] = await replayPictures(trace, '--backend', TINYGPU, '--frames', 0);
    assert.ok(countColours(picture) > 1000);
  });
}

test('a page that uses every stage', async (t) => {
  const trace = await recordTiles('geometry,textures,output');
  const objects = scratchFolder();
  await cc(['-c', ...FILES.map((name) => path.join(SOURCE, name))], objects);

  async function buildWith(file, text) {
    const others = FILES.filter((name) => name !== file).map((name) => name.replace(/c$/, 'o'));
    const plugin = scratchPath('changed.so');
    await cc(['-shared', scratchPath(file, text), ...others, '-lm', '-o', plugin], objects);
    return plugin;
  }

  await t.test('passes, and within 2 levels in nearly every pixel', async () => {
    const unchanged = await buildWith('clip.c', readFileSync(path.join(SOURCE, 'clip.c')));
    for (const [backend, options] of [[unchanged, []], [TINYGPU, ['--tolerance', '2,0.1%']]]) {
      const { verdict, report } = await check(trace, backend, { options });
      assert.equal(verdict, 'passed', report);
    }
  });

  await t.test('is unsupported by name on plain ARB, and on a smaller core', async () => {
    const device = readFileSync(path.join(SOURCE, 'device.c'), 'utf8');
    for (const [text, reason] of [
      [device.replace(/arb_features =[^;]*/, 'arb_features = 0'), /dFdx: ARB has no derivatives/],
      [device.replace('] = MAX_TEMPORARIES', '] = 0'), /\d+ temporaries/],
    ]) {
      const { verdict, message } = await check(trace, await buildWith('device.c', text));
      assert.equal(verdict, 'unsupported');
      assert.match(message, reason);
    }
  });

  assert.deepEqual(FAULTS.map(([file]) => file).sort(), FILES.toSorted());
  for (const [file, fault, right, wrong] of FAULTS) {
    await t.test(`fails with ${fault} in ${file}`, async () => {
      const parts = readFileSync(path.join(SOURCE, file), 'utf8').split(right);
      assert.equal(parts.length, 2, `${file} should have "${right}" once`);
      const { verdict, differing, report } = await check(trace, await buildWith(file, parts.join(wrong)));
      assert.deepEqual([verdict, differing.pictures], ['failed', 1], report);
    });
  }
});

test('NaN, infinities and huge numbers do no harm under ASan and UBSan', async () => {
  const trace = await recordTiles('extremes,geometry,textures,output');
  const plugin = scratchPath('sanitized.so');
  const sanitizers = ['-fsanitize=address,undefined,float-cast-overflow', '-fno-sanitize-recover=all'];
  await cc(['-shared', '-g1', ...sanitizers, ...FILES, '-lm', '-o', plugin], SOURCE);
  const env = { LD_PRELOAD: await cc(['-print-file-name=libasan.so']) };
  const { status, stdout, stderr } = await runGlreel(['replay', trace, '--backend', plugin], { env });
  assert.deepEqual([status, stderr], [0, '']);
  assert.match(stdout, /Replayed 1 frame/);
});

test('it counts the work of a frame', async () => {
  const result = await glreelJson('replay', await recordTiles('square'), '--backend', TINYGPU, '--counters');
  const expected = { vertices: 4, fragments: 256, instructions: 4 * 2 + 256 * 2, texture_fetches: 256 };
  assert.deepEqual(result.counters, [{ frame: 0, ...expected }]);
});
