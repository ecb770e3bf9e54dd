// `glreel conformance`, on a small suite that reports as the Khronos one does.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { chromiumFlags, headlessShellPath } from '../browser/support/chromium.js';
import { glreelJson, runGlreel, scratchFolder, scratchPath } from '../browser/support/program.js';
import { buildSite } from '../browser/support/site.js';
import { faultyDriver } from '../cli/check/support.js';
import { TINYGPU } from './support.js';

function page(code) {
  return `<!doctype html><canvas></canvas><script src="/kit.js"></script><script>
    const report = (success, text) => parent.webglTestHarness.reportResults(location.pathname, success, text);
    ${code}
    parent.webglTestHarness.notifyFinished(location.pathname);
  </script>`;
}

const suite = buildSite({ 'kit.js': 'tests/run/page/kit.js' }, scratchFolder({
  '00_test_list.txt': '// A comment\nconformance/00_test_list.txt\n'
    + '--min-version 2.0.0 conformance2/list.txt\n',
  'conformance/00_test_list.txt': '#no.html\n--min-version 1.0.2 --slow a/blend.html \r\na/points.html\n'
    + 'a/draw.html\nb/wrong.html\nb/silent.html\nb/endless.html\n',
  'conformance/a/blend.html': page(`start(); report(String(blend()) === '255,255,0,255', 'it <blends>');`),
  'conformance/a/points.html': page('start(); gl.drawArrays(gl.POINTS, 0, 1); gl.getError(); report(true);'),
  'conformance/a/draw.html': page(`start(); fill(1, 0, 0, 1); report(readPixel()[0] === 255, 'it draws');`),
  'conformance/b/wrong.html': page(`report(true); report(false, 'two\\nlines');`),
  'conformance/b/silent.html': page(''),
  'conformance/b/endless.html': page('for (;;);'),
  'conformance2/list.txt': 'version.html\n--max-version 1.9.9 old.html\n',
  'conformance2/version.html': page(`
    start({}, 'webgl' + new URLSearchParams(location.search).get('webglVersion'));
    report(gl.getParameter(gl.MAX_SAMPLES) > 0);`),
}));
const resolverRule = chromiumFlags().find((flag) => flag.startsWith('--host-resolver-rules'));

async function conformance(options, env) {
  const browser = ['--browser', headlessShellPath(), '--browser-arg', resolverRule];
  const result = await runGlreel(['conformance', suite, ...browser, ...options], { env });
  const pages = options.includes('--json') ? JSON.parse(result.stdout).pages : [];
  const verdicts = Object.fromEntries(pages.map((each) => [path.parse(each.page).name, each.verdict]));
  return { ...result, pages, verdicts };
}

test("each page gets the suite's own verdict, with known failures and JUnit", async () => {
  const list = '\ufeffconformance/b/sil*  # Why.\r\nconformance/a/draw.html\r\ngone\r\n';
  const known = scratchPath('known.txt', list);
  const junit = scratchPath('junit.xml');
  const { status, stdout, stderr } =
    await conformance(['--skip', '*endless*', '--known-failures', known, '--junit', junit]);
  assert.equal(status, 1);
  assert.match(stderr, /known\.txt:3: no page in this run is named "gone"/);
  assert.equal(stdout, `conformance/a/draw.html: it passes, but is listed as a known failure
conformance/b/wrong.html: failed: two lines
| Folder | Pages | Pass | Fail | Known failures |
|---|---:|---:|---:|---:|
| conformance/a | 3 | 3 | 0 | 0 |
| conformance/b | 2 | 0 | 1 | 1 |
| conformance2 | 1 | 1 | 0 | 0 |
| All | 6 | 4 | 1 | 1 |
`);
  const xml = readFileSync(junit, 'utf8');
  assert.match(xml, /tests="6" failures="2"/);
  assert.match(xml, /<skipped message="known failure: the page tested nothing"/);
});

test('a faulty back end fails the pages that test what it gets wrong', async () => {
  const options = ['--gles', faultyDriver(), '--only', 'conformance/a', '--json'];
  const expected = {
    'no-draw': { blend: 'failed', points: 'passed', draw: 'failed' },
    'no-blend': { blend: 'failed', points: 'passed', draw: 'passed' },
    crash: { blend: 'passed', points: 'crashed', draw: 'passed' },
  };
  for (const [fault, verdicts] of Object.entries(expected)) {
    const run = await conformance(options, { FAULT: fault });
    assert.deepEqual([run.status, run.verdicts], [1, verdicts], fault);
  }
});

test('a shard takes every Nth page, of the versions that the back end has', async () => {
  const { status, verdicts } =
    await conformance(['--backend', TINYGPU, '--skip', 'conformance/b', '--shard', '1/2', '--json']);
  assert.deepEqual([status, verdicts], [0, { blend: 'passed', draw: 'passed' }]);
  const refused = await conformance(['--backend', TINYGPU, '--webgl', 2]);
  assert.deepEqual([refused.status, /offers no WebGL 2/.test(refused.stderr)], [2, true]);
});

test("the browser's own WebGL is recorded for check, and a page that hangs costs only itself", async () => {
  const out = scratchFolder();
  const pages = ['--only', '*/blend.html', '--only', '*/endless.html', '--only', 'conformance2'];
  const { verdicts } = await conformance(['--in-browser', '-o', out, ...pages, '--timeout', 10, '--json']);
  assert.deepEqual(verdicts, { blend: 'passed', endless: 'timeout', version: 'passed' });
  const trace = path.join(out, 'conformance/a/blend.reel');
  assert.match((await glreelJson('info', trace)).contexts[0].renderer, /^ANGLE/);
  assert.equal((await glreelJson('check', trace, '--out', scratchFolder())).traces[0].verdict, 'passed');
});

test('a folder that is no suite, or whose lists lead out of it, is refused', async () => {
  const cases = [[{}, /a suite is a folder of KhronosGroup/], [{ '00_test_list.txt': 'a/../../b.html' }, /within/]];
  for (const [files, message] of cases) {
    const { status, stderr } = await runGlreel(['conformance', scratchFolder(files), '--in-browser']);
    assert.deepEqual([status, message.test(stderr)], [2, true], stderr);
  }
});
