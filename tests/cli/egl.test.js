// Drivers that have only some of what EGL and its extensions allow.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { test } from 'node:test';
import { runGlreel, scratchPath } from '../browser/support/program.js';
import { expectRefusal } from '../support/expect.js';
import { STORED_TRACE } from '../support/traces.js';

const driver = scratchPath('libnarrow.so');
const source = path.join(import.meta.dirname, 'egl/narrow_driver.c');
const links = ['-Wl,--no-as-needed,-Bsymbolic', '-lEGL', '-ldl'];
execFileSync(process.env.CC ?? 'cc', ['-shared', '-fPIC', '-o', driver, source, ...links]);

for (const [name, attribute, options, isRobust] of [
  ['EGL 1.5 alone', '0x31B2', [], true],
  ['EGL_EXT_create_context_robustness alone', '0x30BF', [], true],
  ['EGL_KHR_create_context alone', '0x30FC', ['--shaders', 'arb'], true],
  ['no robust access', '0', [], false],
]) {
  test(`a driver with ${name} gives the most robust context that it has`, async () => {
    const args = ['replay', STORED_TRACE, '--egl', driver, ...options];
    const { status, stderr } = await runGlreel(args, { env: { ROBUSTNESS: attribute } });
    assert.equal(status, 0, stderr);
    assert.equal(stderr.includes('a robust context'), isRobust, stderr);
  });
}

test('a GPU with no render node is not listed as software', () =>
  expectRefusal(['replay', STORED_TRACE, '--egl', driver, '--device', '99'], /this driver has: 0 the-card/));
