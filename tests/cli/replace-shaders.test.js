// `--replace-shaders`, on a page that never asks where its attributes are.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import { replayPictures } from '../browser/support/pictures.js';
import { glreel, glreelJson, scratchFolder } from '../browser/support/program.js';
import { expectRefusal, expectRun } from '../support/expect.js';
import { picture } from '../support/frames.js';
import { call, floats, string } from '../support/records.js';
import { STORED_TRACE, traceOf } from '../support/traces.js';
import { COVER, GL, buffer, cover, program, webgl2Page } from '../support/webgl2.js';
import { checkTrace } from './check/support.js';

const VERTEX = `in float red; in float green; out vec2 mixed;
  void main() { mixed = vec2(red, green); ${COVER} }`;
const FRAGMENT = `in vec2 mixed; uniform float blue; uniform Spare { float spare; }; out vec4 colour;
  void main() { colour = vec4(mixed, blue, 1); }`;

let trace;
before(async () => {
  trace = await traceOf([
    webgl2Page(4),
    program(10, FRAGMENT, VERTEX),
    buffer(5, GL.UNIFORM_BUFFER, [0, 0, 0, 0]),
    call('bindBufferBase', GL.UNIFORM_BUFFER, 0, 5),
    call('getUniformLocation', 10, string('blue'), 20),
    call('uniform1f', 20, floats(0.6)),
    call('vertexAttrib1f', 0, floats(0.2)),
    call('vertexAttrib1f', 1, floats(0.4)),
    cover,
    call('getError', 0),
    call('present', picture([51, 102, 153, 255])),
    call('endFrame', 0, 0),
  ]);
});

/** Each edit is [extension, old text, new text]. Gives the option. */
async function edited(...edits) {
  const folder = scratchFolder();
  await glreel('shaders', trace, '-o', folder);
  for (const [extension, from, to] of edits) {
    const file = path.join(folder, fs.readdirSync(folder).find((name) => name.endsWith(extension)));
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
  }
  return ['--replace-shaders', folder];
}

test('an edit may leave an attribute unused, take a uniform away, and have a byte order mark', async () => {
  const option = await edited(['.vert', '(red,', '(1,'], ['.vert', /^/, '\ufeff'],
    ['.frag', 'uniform float blue;', ''], ['.frag', 'blue', '0']);
  const [{ data }] = await replayPictures(trace, ...option);
  assert.deepEqual([...data.subarray(0, 4)], [255, 102, 0, 255]);
  const checked = await checkTrace(trace, option);
  assert.deepEqual(checked.differences.map(({ kind }) => kind), ['picture'], checked.report);
  assert.equal((await glreelJson('replay', trace, '--benchmark', '--loops', 2, ...option)).timed_frames, 2);
});

test('a folder without a change draws as before, and says so', async () => {
  await expectRun(['check', trace, ...await edited()], 0, /no shader in .* has been changed/);
});

test('an edit that cannot be used stops the replay, and names its file', async () => {
  await expectRefusal(['replay', trace, ...await edited(['.frag', 'blue, 1', 'bleu, 1'])],
    /\(compileShader\): the edited shader does not compile: \S+\.frag:3:\d+: .*bleu/);
  await expectRefusal(['replay', trace, ...await edited(['.frag', /mixed/g, 'other'])],
    /after the edit of \S+\.frag, the program does not link: .*other/);
  await expectRefusal(['replay', trace, ...await edited(['.frag', /uniform Spare.*};/, ''])],
    /\.frag removes the uniform block Spare/);
});

test('a folder that matches nothing is refused before the work', async () => {
  const option = await edited(['.frag', 'blue, 1', '0, 1']);
  await expectRefusal(['replay', STORED_TRACE, ...option], /no shader in .* matches one of/);
  await expectRefusal(['check', path.dirname(STORED_TRACE), ...option], /matches one of these traces/);
  await expectRefusal(['replay', trace, '--replace-shaders', scratchFolder()], /holds no shader/);
});
