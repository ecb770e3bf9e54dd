// What a user gets from `cmake --install` and `npm pack`, used from outside the source tree.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { before, test } from 'node:test';
import { sharedChromium } from '../browser/support/chromium.js';
import { BUILD, ROOT, atExit, scratchFolder } from '../browser/support/program.js';
import { STORED_TRACE } from '../support/traces.js';

const openPage = sharedChromium();
const work = scratchFolder();
const prefix = path.join(work, 'prefix');
const site = path.join(work, 'site');
const examples = path.join(work, 'examples');

function run(program, args, options = {}) {
  return execFileSync(program, args, { cwd: work, encoding: 'utf8', stdio: 'pipe', ...options });
}

function installed(name) {
  const found = readdirSync(prefix, { recursive: true }).find((file) => path.basename(file) === name);
  assert.ok(found, `${name} is not installed`);
  return path.join(prefix, found);
}

before(() => {
  run('cmake', ['--install', BUILD, '--prefix', prefix]);
  cpSync(path.join(ROOT, 'tools/demo'), site, { recursive: true });
  run('cmake', ['-S', path.join(ROOT, 'tools/examples'), '-B', examples, `-DCMAKE_PREFIX_PATH=${prefix}`]);
  run('cmake', ['--build', examples]);
});

test('both libraries export exactly what the headers declare', () => {
  const folder = path.dirname(installed('trace.h'));
  const headers = readdirSync(folder)
    .map((name) => readFileSync(path.join(folder, name), 'utf8'))
    .join('');
  const declared = [...headers.matchAll(/^REEL_API [^(]*?(reel_\w+)\(/gm)].map((match) => match[1]).sort();
  assert.ok(declared.includes('reel_replayer_execute'));
  for (const [library, table] of [
    ['libglreel.so', '--dynamic'],
    ['libglreel.a', '--extern-only'],
  ]) {
    const symbols = run('nm', [table, '--defined-only', '--format=just-symbols', installed(library)]);
    assert.deepEqual(
      symbols
        .split('\n')
        .filter((name) => /^\w+$/.test(name))
        .sort(),
      declared,
      library,
    );
  }
});

test('each header compiles alone, as C and as C++', () => {
  const folder = path.dirname(installed('trace.h'));
  for (const header of readdirSync(folder)) {
    for (const language of [['-xc', '-std=c11', '-pedantic'], ['-xc++']]) {
      const flags = [...language, '-Wall', '-Werror', '-fsyntax-only', `-I${path.dirname(folder)}`, '-'];
      run('cc', flags, { input: `#include <glreel/${header}>\nint main(void) { return 0; }\n` });
    }
  }
});

test('the replay example works through CMake and through pkg-config', () => {
  const env = { ...process.env, PKG_CONFIG_PATH: path.dirname(installed('glreel.pc')) };
  const flags = run('pkg-config', ['--cflags', '--libs', 'glreel'], { env }).trim().split(' ');
  const source = path.join(ROOT, 'tools/examples/replay_trace.c');
  run('cc', [
    source,
    '-o',
    'by-pkg-config',
    ...flags,
    `-Wl,-rpath,${path.dirname(installed('libglreel.so'))}`,
  ]);
  const output = run(path.join(examples, 'replay_trace'), [STORED_TRACE]);
  assert.match(output, /^frame 2: \d+ \d+ \d+ 255$/m);
  assert.equal(run('./by-pkg-config', [STORED_TRACE]), output);
});

test('pkg-config finds the headers with --define-prefix', () => {
  const env = { ...process.env, PKG_CONFIG_PATH: path.dirname(installed('glreel.pc')) };
  const flags = run('pkg-config', ['--define-prefix', '--cflags', 'glreel'], { env }).trim().split(' ');
  run('cc', ['-xc', '-fsyntax-only', ...flags, '-'], { input: '#include <glreel/proxy.h>\n' });
});

test('the sink example, linked statically, counts the draws of a real page', async () => {
  const child = spawn(path.join(examples, 'count_draws'), [site], { stdio: ['ignore', 'pipe', 'inherit'] });
  atExit(() => child.kill('SIGKILL'));
  const closed = once(child, 'close');
  const lines = [];
  const reader = createInterface({ input: child.stdout }).on('line', (line) => lines.push(line));
  const [address] = await once(reader, 'line');
  const page = await openPage(address);
  assert.deepEqual(await closed, [0, null]);
  await page.close();
  assert.equal(lines.length, 4);
  assert.match(lines[3], /^frame 2: [1-9]\d* draws$/);
});

test('the man page and the completion know the commands and their options', () => {
  assert.match(readFileSync(installed('glreel.1'), 'utf8'), /\.SS glreel record[^]*\\-\\-reference\\-every/);
  const script = path.join(prefix, 'share/bash-completion/completions/glreel');
  const complete = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _glreel; echo "${COMPREPLY[@]}"';
  assert.equal(run('bash', ['-c', complete, script, 'glreel', 'rec']), 'record\n');
  assert.equal(run('bash', ['-c', complete, script, 'glreel', 'check', '--gol']), '--golden\n');
});

test('npm pack gives both scripts, with types that a TypeScript project accepts', () => {
  const source = path.join(work, 'source');
  cpSync(path.join(ROOT, 'js-shim'), path.join(source, 'js-shim'), { recursive: true });
  cpSync(path.join(ROOT, 'docs/LICENSE'), path.join(source, 'docs/LICENSE'));
  const env = { ...process.env, GLREEL_BUILD: BUILD };
  const packed = run('npm', ['pack', '--silent', '--ignore-scripts=false', path.join(source, 'js-shim')], {
    env,
  });
  run('mkdir', ['-p', 'node_modules/glreel']);
  run('tar', ['-xf', packed.trim(), '-C', 'node_modules/glreel', '--strip-components=1']);
  for (const name of ['glreel.js', 'glreel-companion.js']) {
    const built = readFileSync(path.join(BUILD, 'js-shim', name));
    assert.deepEqual(readFileSync(path.join(work, 'node_modules/glreel/dist', name)), built);
  }
  const use =
    'import "glreel"; import "glreel/companion"; GLREEL_SETTINGS = { frames: 1 }; glreelCompanion({});';
  writeFileSync(path.join(work, 'use.mts'), use);
  run(path.join(ROOT, 'tests/node_modules/.bin/tsc'), [
    '--noEmit',
    '--strict',
    '--skipDefaultLibCheck',
    '--module',
    'nodenext',
    'use.mts',
  ]);
});
