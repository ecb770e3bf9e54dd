// `bisect` on the recording of a scene, with five faults in a wrapper around the driver.
import assert from 'node:assert/strict';
import { checkTrace, faultyDriver, runBisect } from '../../cli/check/support.js';
import { glreel, glreelJson, scratchPath } from '../support/program.js';

const isLarge = (text) => /^bufferData.*Float32Array\((\d+)\)/.exec(text)?.[1] * 4 > 3000;

/** For each fault of faulty_driver.c: what tells the first call that it strikes, and what that spoils. */
const FAULTS = {
  instances: [(text) => text.startsWith('drawElementsInstanced'), /^texture#/],
  'no-blit': [(text) => text.startsWith('blitFramebuffer'), /^texture#/],
  blocks: [(text) => text.startsWith('compressedTexSubImage2D'), /^texture#/],
  buffers: [isLarge, /^buffer#/],
  'clear-depth': [(text) => /^clear\(.*DEPTH/.test(text), /^the depth of /],
};

export async function tryBisect(t, trace, scene) {
  if (scene !== 'webgl2/three') {
    return t.skip('one scene has all that the faults need');
  }
  const driver = ['--gles', faultyDriver()];
  const { stdout } = await glreel('dump', trace);
  const calls = [...stdout.matchAll(/^ *\d+ +(\d+) {2}(.*)$/gm)];
  for (const [fault, [isStruck, subject]] of Object.entries(FAULTS)) {
    const [, call, text] = calls.find((each) => isStruck(each[2]));
    const small = scratchPath('small.reel');
    const found = await runBisect(trace, [...driver, '-o', small], { FAULT: fault });
    assert.deepEqual([fault, found.status, found.call, found.call_text], [fault, 1, Number(call), text]);
    assert.match(found.subject, subject);
    assert.ok((await glreelJson('info', small)).draws <= 5, found.report);
    const kept = await glreel('dump', small, '--calls', found.output.call);
    assert.ok(kept.stdout.includes(text), found.report);
    if (found.output.visible) {
      assert.equal((await checkTrace(small, driver, { FAULT: fault })).verdict, 'failed');
    }
  }
}
