// How `record` starts and ends browsers, with scripts in their place. tests/browser/proxy has real ones.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { scratchFolder, until } from '../browser/support/program.js';
import { playPage, startRecord } from './support.js';

const LINGERS = `
  touch "$TMPDIR/left"
  sleep 600 &
  printf "%s\\n" $$ $! "$TMPDIR" "$@" > "$0.new"
  mv "$0.new" "$0.log"
  wait`;

async function launch(t, script, args, name = 'chromium') {
  const bin = scratchFolder({ [name]: `#!/bin/sh\n${script}\n` });
  fs.chmodSync(path.join(bin, name), 0o755);
  const env = { PATH: `${bin}:${process.env.PATH}` };
  const recorder = await startRecord(t, [scratchFolder({ 'index.html': '' }), ...args], { env });
  recorder.log = async () => {
    const log = path.join(bin, `${name}.log`);
    await until(() => fs.existsSync(log), 'the browser to start');
    return fs.readFileSync(log, 'utf8').trim().split('\n');
  };
  return recorder;
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL']) {
  test(`after ${signal}, the browser, its children and its profile are gone`, async (t) => {
    const recorder = await launch(t, LINGERS, ['--headless']);
    const [browser, child, folder] = await recorder.log();
    const remains = () => [`/proc/${browser}`, `/proc/${child}`, folder].filter(fs.existsSync);
    assert.equal(remains().length, 3);
    recorder.child.kill(signal);
    await recorder.exited;
    await until(() => signal !== 'SIGKILL' || remains().length === 0, 'the clean-up');
    assert.deepEqual(remains(), []);
  });
}

test('the options reach the browser', async (t) => {
  const args = ['--headless', '--swiftshader', '--window-size', '320x200', '--browser-arg', '--lang=a b'];
  const recorder = await launch(t, LINGERS, args);
  const [, , folder, ...flags] = await recorder.log();
  for (const flag of [
    '--use-angle=swiftshader',
    '--window-size=320,200',
    '--disable-background-networking',
    `--user-data-dir=${folder}/profile`,
  ]) {
    assert.ok(flags.includes(flag), flag);
  }
  assert.equal(flags.includes('--no-sandbox'), process.getuid() === 0);
  assert.deepEqual(flags.slice(-2), ['--lang=a b', recorder.address.href]);
});

test('a browser that does not start has its last words shown', async (t) => {
  const recorder = await launch(t, 'echo "no libnss3" >&2; exit 1', ['--headless']);
  assert.equal(await recorder.exited, 2);
  assert.match(recorder.stderr, /chromium exited.*\n.*browser: no libnss3/);
});

test('a browser that never loads the page is given up on', async (t) => {
  const recorder = await launch(t, LINGERS, ['--headless', '--seconds', '100', '--timeout', '0.3']);
  assert.equal(await recorder.exited, 2);
  assert.match(recorder.stderr, /no page with the shim connected/);
});

test('a browser that exits early makes the recording incomplete', async (t) => {
  const recorder = await launch(t, LINGERS, ['--headless', '--frames', '100']);
  await (await playPage(recorder, 3)).end();
  process.kill(Number((await recorder.log())[0]));
  assert.equal(await recorder.exited, 3);
  assert.match(recorder.stderr, /the browser exited/);
});

test('--open hands the address to the desktop, and goes on without one', async (t) => {
  const recorder = await launch(t, 'echo "$@" > "$0.new"; mv "$0.new" "$0.log"', ['--open'], 'xdg-open');
  assert.deepEqual(await recorder.log(), [recorder.address.href]);

  const alone = await launch(t, '', ['--open', '--browser', './absent']);
  await alone.says(/open the address yourself/);
  await playPage(alone, 1);
  assert.equal(await alone.interrupt(), 0);
});

test('a terminal gets a status line', async (t) => {
  const folder = scratchFolder();
  // Runs the rest of its words with a terminal as their standard error, and copies that to its own.
  const onTerminal = [
    'import os, sys',
    'outer, inner = os.openpty()',
    'if os.fork() == 0:',
    '    os.close(inner); os.dup2(outer, 0); os.dup2(2, 1); os.execvp("cat", ["cat"])',
    'os.dup2(inner, 2); os.execv(sys.argv[1], sys.argv[1:])',
  ].join('\n');
  const recorder = await startRecord(t, [], { folder, prefix: ['python3', '-c', onTerminal] });
  await recorder.says(/waiting for a page/);
  await playPage(recorder, 12);
  await recorder.says(/recording: 12 frames, 12 calls, [\d.]+ kB/);
});
