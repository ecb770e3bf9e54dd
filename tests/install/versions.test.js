// CMake names a dependency whose version is not supported.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { test } from 'node:test';
import { ROOT, scratchFolder, scratchPath } from '../browser/support/program.js';

// In one folder the compiler is probed only once.
const build = scratchFolder();

function assertRefused(pattern, args, env) {
  const options = { encoding: 'utf8', env: { ...process.env, ...env } };
  const forget = ['-U', '*WEBSOCKETS*', '-U', 'ESBUILD'];
  const { status, stderr } = spawnSync('cmake', ['-S', ROOT, '-B', build, ...forget, ...args], options);
  assert.notEqual(status, 0);
  assert.match(stderr, pattern);
}

test('a libwebsockets that is too old or too new is refused', () => {
  for (const version of ['3.2.1', '5.0.0']) {
    const description = `Name: libwebsockets\nDescription: A version only\nVersion: ${version}\n`;
    const folder = scratchFolder({ 'libwebsockets.pc': description });
    assertRefused(new RegExp(`needs libwebsockets .* found ${version}`), [], { PKG_CONFIG_PATH: folder });
  }
});

test('an esbuild that is too old is refused', () => {
  const esbuild = scratchPath('esbuild', '#!/bin/sh\necho 0.8.57\n');
  chmodSync(esbuild, 0o755);
  assertRefused(/needs esbuild .* found 0\.8\.57/, [`-DESBUILD=${esbuild}`]);
});
