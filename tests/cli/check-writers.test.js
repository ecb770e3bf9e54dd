// A failed check names the calls that last wrote the pixels that differ, and the commands to go on with.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { BLUE, RED, picture } from '../support/frames.js';
import { byteArray, call, floats } from '../support/records.js';
import { traceOf } from '../support/traces.js';
import { GL, cover, program, webgl2Page } from '../support/webgl2.js';
import { check, checkTrace, faultyDriver } from './check/support.js';

/** Red all over, then blue at 1,2 by an indexed draw, then a red corner that changes nothing that differs. */
const records = [
  webgl2Page(4),
  call('clearColor', floats(1, 0, 0, 1)),
  call('clear', GL.COLOR_BUFFER_BIT),
  call('createBuffer', 7),
  call('bindBuffer', GL.ELEMENT_ARRAY_BUFFER, 7),
  call('bufferData', GL.ELEMENT_ARRAY_BUFFER, byteArray([0, 1, 2]), GL.STATIC_DRAW),
  program(10, 'out vec4 o; void main() { o = gl_FragCoord.x > 1.0 ? vec4(0, 0, 1, 1) : vec4(1, 0, 0, 1); }'),
  call('viewport', 1, 2, 1, 1),
  call('drawElements', GL.TRIANGLES, 3, GL.UNSIGNED_BYTE, 0, 0),
  call('viewport', 0, 0, 1, 1),
  cover,
  call('readPixels', 1, 2, 2, 1, GL.RGBA, GL.UNSIGNED_BYTE, byteArray([...BLUE, ...RED])),
  call('present', picture(RED, BLUE)),
  call('endFrame', 0, 0),
];

const faulty = ['--gles', faultyDriver()];
const writersOf = ({ differences }) =>
  differences.map(({ writers }) => writers.map((writer) => [writer.function, writer.program, writer.pixels]));

test('a draw that the driver lost is named, and so is a clear that it spoiled', async () => {
  const trace = await traceOf(records);
  const lost = await checkTrace(trace, faulty, { FAULT: 'no-sprite' });
  assert.deepEqual(writersOf(lost), [[['drawElements', 10, 1]], [['drawElements', 10, 1]]], lost.report);

  const folder = path.dirname(trace);
  const { stdout } = await check(folder, [trace, ...faulty, '--junit', 'out.xml'], { FAULT: 'clear' });
  const lines = /1 pixel last written by call 1, clear\(COLOR_BUFFER_BIT\)[^]*14 pixels last written by call 1,/;
  assert.match(stdout, lines);
  assert.match(fs.readFileSync(path.join(folder, 'out.xml'), 'utf8'), lines);
});

test('the suggested commands keep the driver, quoted for a shell', async () => {
  const trace = await traceOf(records, 'it\'s $(here)');
  const options = ['--device', '0', ...faulty, '--precision', 'highp'];
  const env = { FAULT: 'clear', GALLIUM_DRIVER: 'llvmpipe' };
  const failed = await checkTrace(trace, [...options, '--tolerance', '2,0.5%'], env);
  const echo = 'glreel() { printf "%s\\n" $GALLIUM_DRIVER "$@"; }';
  const run = (command) => String(execFileSync('sh', ['-c', `${echo}; ${command}`])).trim().split('\n');
  assert.deepEqual(run(failed.report_command), ['llvmpipe', 'report', trace, ...options]);
  assert.deepEqual(run(failed.bisect_command),
    ['llvmpipe', 'bisect', trace, ...options, '--tolerance', '2,0.5%']);
});
