// The runner, on a small suite that reports as the Khronos one does.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { scratchFolder } from '../browser/support/program.js';
import { inRunningOrder, listedPages, sampleOf, suitePages } from './pages.js';

function page(code) {
  return `<!doctype html><script>
    const report = (success) => parent.webglTestHarness.reportResults(location.pathname, success, 'a claim');
    const context = () => document.createElement('canvas').getContext('webgl');
    ${code}
    parent.webglTestHarness.notifyFinished(location.pathname);
  </script>`;
}

const SUITE = {
  '00_test_list.txt': '// A comment\nconformance/00_test_list.txt\n',
  'conformance/00_test_list.txt': '--min-version 1.0.2 glsl/list.txt\n#no.html\na/good.html\na/bad.html\n'
    + 'a/never.html\n--min-version 2.0.0 two/list.txt\n',
  'conformance/two/list.txt': 'version.html\n--max-version 1.9.9 old.html\n',
  'conformance/two/version.html': page(`
    const version = new URLSearchParams(location.search).get('webglVersion');
    report(new OffscreenCanvas(1, 1).getContext('webgl' + version).getError() === 0);`),
  'conformance/glsl/list.txt': '--slow plain.html \r\n',
  'conformance/glsl/plain.html': page('report(true);'),
  'conformance/a/good.html': page('const gl = context(); gl.enable(1); report(gl.getError() !== 0);'),
  'conformance/a/bad.html': page(`const gl = context();
    const findShim = { valueOf: () => report(!new Error().stack.includes('glreel.js')) };
    gl.isEnabled(findShim);`),
  'conformance/a/never.html': page('report(false);'),
  'list.tsv': 'page\tstatus\nconformance/a/good.html\tPASS\nconformance/a/bad.html\tFAIL\nother.html\n',
};

test('pages come from the lists of the suite, or from a file', () => {
  const suite = scratchFolder(SUITE);
  assert.deepEqual(inRunningOrder(suitePages(suite).map(([name]) => name)), [
    'conformance/a/good.html',
    'conformance/a/bad.html',
    'conformance/a/never.html',
    'conformance/two/version.html',
    'conformance/glsl/plain.html',
  ]);
  assert.deepEqual(suitePages(suite).map(([, version]) => version), [1, 1, 1, 1, 2]);
  assert.deepEqual(listedPages(path.join(suite, 'list.tsv')), ['conformance/a/good.html', 'other.html']);
  assert.throws(() => inRunningOrder(['a/../../b.html']), /within the suite/);
});

test("a sample thins out only the folders of deqp's functional tests", () => {
  const names = ['a/0', 'a/1', 'a/2', 'b/0', 'b/1', '0', '1'];
  const pages = names.map((name) => `deqp/functional/gles3/${name}.html`);
  assert.deepEqual(sampleOf(pages, 2), pages.filter((name) => !/[ab]\/1/.test(name)));
});

test('a run records, checks and counts; the next resumes; kept traces can be checked again', () => {
  const suite = scratchFolder(SUITE);
  const out = scratchFolder({ 'pages.jsonl': '{"page":"conformance/a/go' });
  const runner = [path.join(import.meta.dirname, 'run.js'), suite, '--out', out];
  const run = (...options) => spawnSync(process.execPath, [...runner, ...options], { encoding: 'utf8' });

  const first = run();
  assert.equal(first.status, 1, first.stderr);
  assert.match(first.stdout, /^PAGE {2}conformance\/a\/bad\.html: fail: a claim$/m);
  assert.match(first.stdout, /^\| a \| 2 \| 1 \| 2 \| 0 \| 0 \|\n\| glsl \| 1 \| 1 \| 0 \| 1 \| 0 \|$/m);
  assert.match(first.stdout, /^\| two \| 1 \| 1 \| 1 \| 0 \| 0 \|$/m);
  assert.match(first.stdout, /^BARE {2}conformance\/a\/never\.html/m);

  const resumed = run();
  assert.deepEqual([resumed.stdout, resumed.stderr], [first.stdout, '']);
  assert.equal(run('--only', 'good').status, 0);

  fs.truncateSync(path.join(out, 'traces/conformance/a/good.reel'), 100);
  const again = run('--only', 'good', '--record', 'none', '--check', 'all');
  assert.equal(again.status, 1);
  assert.match(again.stdout, /^CHECK conformance\/a\/good\.html: incomplete/m);
});
