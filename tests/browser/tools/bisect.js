// `bisect` on the recording of a scene, with five faults in a wrapper around the driver.
import assert from 'node:assert/strict';
import { checkTrace, faultyDriver, runBisect } from '../../cli/check/support.js';
import { glreel, glreelJson, scratchPath } from '../support/program.js';

/** For each fault of faulty_driver.c: the function whose first call it strikes. */
const FAULTS = {
  clear: 'clear',
  blocks: 'compressedTexSubImage2D',
  instances: 'drawElementsInstanced',
  'no-blit': 'blitFramebuffer',
  'late-crash': 'drawElementsInstanced',
};

export async function tryBisect(t, trace, scene) {
  if (scene !== 'webgl2/three') {
    return t.skip('one scene has all that the faults need');
  }
  const driver = ['--gles', faultyDriver()];
  const { stdout } = await glreel('dump', trace);
  const calls = [...stdout.matchAll(/^ *\d+ +(\d+) {2}(.*)$/gm)];
  for (const [fault, name] of Object.entries(FAULTS)) {
    const [, call, text] = calls.find((each) => each[2].startsWith(`${name}(`));
    const small = scratchPath('small.reel');
    const found = await runBisect(trace, [...driver, '-o', small], { FAULT: fault, LP_NUM_THREADS: '0' });
    assert.deepEqual([fault, found.status, found.call, found.call_text], [fault, 1, Number(call), text]);
    assert.ok((await glreelJson('info', small)).draws <= 5, found.report);
    const kept = await glreel('dump', small, '--calls', found.output.call);
    assert.ok(kept.stdout.includes(text), found.report);
    if (found.verdict === 'differs' && found.output.visible) {
      assert.equal((await checkTrace(small, driver, { FAULT: fault })).verdict, 'failed', fault);
    }
  }
}
