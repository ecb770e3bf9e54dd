// What a user gets from the .deb. It is unpacked into a folder, and used from there without the source tree.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import { BUILD, ROOT, scratchFolder } from '../browser/support/program.js';
import { buildSite } from '../browser/support/site.js';

const WEBGL2_PAGE = `<!doctype html><canvas></canvas><script src="kit.js"></script><script>
  start({}, 'webgl2');
  requestAnimationFrame(function draw(time) {
    gl.clearBufferfv(gl.COLOR, 0, [0, 0, 1, 1]);
    gl.viewport(10, 10, 50, 50);
    fill(1, (time / 1000) % 1, 0, 1);
    requestAnimationFrame(draw);
  });
</script>`;

const work = buildSite(
  { 'webgl2/kit.js': 'tests/run/page/kit.js', game: 'tools/demo' },
  scratchFolder({ 'webgl2/index.html': WEBGL2_PAGE }),
);
const prefix = path.join(work, 'root/usr');
const env = { ...process.env, PATH: `${path.join(prefix, 'bin')}:${process.env.PATH}` };
let deb;

function run(program, ...args) {
  return execFileSync(program, args, { cwd: work, env, encoding: 'utf8', stdio: 'pipe' });
}

before(() => {
  run('cpack', '--config', path.join(BUILD, 'CPackConfig.cmake'), '-B', '.');
  deb = readdirSync(work).find((name) => name.endsWith('.deb'));
  run('dpkg-deb', '--extract', deb, 'root');
});

test('it depends on the libraries that it links and loads', () => {
  assert.match(run('dpkg-deb', '--field', deb, 'Depends'), /libegl1.*libwebsockets/);
});

test('neither the program nor the files for CMake and pkg-config lead to the source or the build', () => {
  const isUsed = (file) => /^bin\/|\.(cmake|pc|so)$/.test(file);
  const files = readdirSync(prefix, { recursive: true }).filter(isUsed);
  assert.ok(files.length >= 5, files.join());
  for (const file of files) {
    const contents = readFileSync(path.join(prefix, file));
    assert.ok(!contents.includes(`${ROOT}/`) && !contents.includes(`${BUILD}/`), file);
  }
});

for (const command of ['record', 'run']) {
  test(`\`glreel ${command}\` takes a WebGL 2 page, and the trace passes the check`, () => {
    const trace = `${command}.reel`;
    const headless = ['--headless', '--window-size', '320x200', '--port', '0', '--frames', '2'];
    run('glreel', command, 'webgl2', '-o', trace, ...headless);
    assert.equal(JSON.parse(run('glreel', 'info', trace, '--json')).webgl2_context_count, 1);
    assert.match(run('glreel', 'check', trace), /^PASS .* 2 frames[^]*compared 2 pictures/);
  });
}

test("the manual's commands go from a copy of tinygpu to a passing check", () => {
  const manual = readFileSync(path.join(prefix, 'share/doc/glreel/docs/backend.md'), 'utf8');
  const [, commands] = manual.match(/```sh\n([^]*?)```/);
  // tinygpu is slow, and a small canvas goes through the same steps.
  const page = path.join(work, 'game/index.html');
  writeFileSync(page, readFileSync(page, 'utf8').replace(/<canvas[^>]*>/, '<canvas width=320 height=180>'));
  const output = run('bash', '-e', '-c', commands);
  assert.match(output, /^PASS +game\.reel: 3 frames/m);
  assert.match(output, /^ +frame +vertices +fragments +instructions +texture_fetches$/m);
  assert.doesNotMatch(run('readelf', '--dynamic', 'mygpu/build/tinygpu.so'), /glreel|libE?GL/);
});
