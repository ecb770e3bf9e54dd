// Inputs for the commands: stored ones, ones written by hand through the real proxy, and ones cut short.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, scratchFolder, scratchPath, startRecorder } from '../browser/support/program.js';
import { connectPage } from '../proxy/support.js';
import { joined } from './records.js';

const MAX_MESSAGE = 4 << 20;

export const STORED_TRACE = path.join(ROOT, 'tests/traces/version-1.reel');
/** It has a context of WebGL 1 and a larger one of WebGL 2. */
export const STORED_WEBGL2_TRACE = path.join(ROOT, 'tests/traces/version-2.reel');

export function storedCapture(name) {
  return path.join(ROOT, 'tests/fuzz/seeds/spector', name);
}

/** A new folder with a trace for each name. Each has a list of records, which may be nested. */
export async function writeTraces(traces, folder = scratchFolder()) {
  for (const [name, records] of Object.entries(traces)) {
    const file = path.join(folder, `${name}.reel`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const recorder = await startRecorder(null, ['--force', '--frames', 1_000_000], file);
    const page = await connectPage({ address: new URL(recorder.address) });
    const stream = joined(records);
    for (let at = 0; at < stream.length; at += MAX_MESSAGE) {
      page.send(stream.subarray(at, at + MAX_MESSAGE));
    }
    await page.end();
    await recorder.stop();
  }
  return folder;
}

export async function traceOf(records, name = 'game') {
  return path.join(await writeTraces({ [name]: records }), `${name}.reel`);
}

/** Gives the path of cut.reel, a copy of the trace without its last bytes. */
export function cutShort(trace, byteCount) {
  return scratchPath('cut.reel', fs.readFileSync(trace).subarray(0, -byteCount));
}
