import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { test } from 'node:test';
import { glreel, scratchFolder, until } from '../browser/support/program.js';
import { expectRefusal } from '../support/expect.js';
import { words } from '../support/records.js';
import {
  connectPage, frames, info, listen, note, opening, playPage, request, startRecord,
} from './support.js';

async function assertTrace(trace, frameCount, reason) {
  const summary = await info(trace);
  assert.deepEqual([summary.frames, summary.complete, summary.status], [frameCount, !reason, reason ? 3 : 0]);
  assert.match(summary.incomplete_reason ?? '', reason ?? /^$/);
}

test('Ctrl-C gets the rest from the page, and only the address goes to standard output', async (t) => {
  const recorder = await startRecord(t);
  await playPage(recorder, 5);
  assert.equal(await recorder.interrupt(), 0);
  await assertTrace(recorder.trace, 6);
  assert.equal(recorder.stdout, `${recorder.address}\n`);
  assert.match(recorder.stderr, /wrote .*game\.reel: 6 frames, 6 calls/);
});

test('records may span messages and fragments of any size', async (t) => {
  const recorder = await startRecord(t);
  const page = await connectPage(recorder);
  const text = randomBytes(3 << 20).toString('hex');
  const stream = Buffer.concat([opening(), frames(3), note(text), frames(2)]);
  const cuts = [0, 1, 1, 3, 10, 41, 200, 4 << 20, stream.length - 1, stream.length];
  cuts.slice(1).forEach((cut, i) => page.send(stream.subarray(cuts[i], cut), { fin: i % 2 === 0 }));
  page.socket.send('{"type":', { fin: false });
  page.socket.ping();
  page.socket.send('"end"}');
  assert.equal(await page.closed, 1000);
  assert.equal(page.acknowledged, stream.length);
  await assertTrace(recorder.trace, 5);
});

test('a message may end with an empty fragment', async (t) => {
  const recorder = await startRecord(t);
  const page = await playPage(recorder, 1);
  const large = note('a'.repeat(3 << 20));
  for (const message of [large, large, '{"type":"end"}']) {
    page.socket.send(message, { fin: false });
    page.socket.send('');
  }
  assert.equal(await page.closed, 1000);
  await assertTrace(recorder.trace, 1);
});

test('a blank stands for a MiB of one word', async (t) => {
  const recorder = await startRecord(t);
  const page = await playPage(recorder, 1);
  const text = `<${'abcd'.repeat(1 << 18)}>`.padStart((1 << 20) + 5);
  const whole = note(text);
  const start = whole.indexOf('abcd');
  page.send(whole.subarray(0, start));
  page.say({ type: 'blank', word: whole.readUInt32LE(start) });
  page.send(whole.subarray(start + (1 << 20)));
  await page.end();
  assert.equal(page.acknowledged, page.sent + (1 << 20));
  const { stdout } = await glreel('dump', recorder.trace, '--full', '--json');
  assert.ok(JSON.parse(stdout).records.at(-1).args.text === text);
});

test('a message whose text was cut inside a character does not end the recording', async (t) => {
  const recorder = await startRecord(t);
  const page = await playPage(recorder, 1);
  page.say({ type: 'warning', text: 'before\0after 😀'.slice(0, -1) });
  page.send(frames(1));
  await page.end();
  await assertTrace(recorder.trace, 2);
  await recorder.says(/before\ufffdafter \ufffd/);
});

test('a message that only begins as one of the protocol is refused', async (t) => {
  for (const message of ['{"type":"end"}x', '{"type":"blank","word":0.5}']) {
    const recorder = await startRecord(t);
    const page = await playPage(recorder, 1);
    page.socket.send(message);
    await page.closed;
    await assertTrace(recorder.trace, 1, /not part of the protocol|no 32-bit word/);
  }
});

test('all is kept of a page that has gone before the proxy comes to read it', async (t) => {
  const recorder = await startRecord(t);
  const page = await playPage(recorder, 1);
  recorder.child.kill('SIGSTOP');
  for (let message = 0; message < 20; message++) {
    page.send(frames(1000));
  }
  await new Promise((written) => page.socket.send('{"type":"end"}', written));
  page.socket.terminate();
  await page.closed;
  recorder.child.kill('SIGCONT');
  await recorder.says(/wrote|incomplete/);
  await assertTrace(recorder.trace, 20_001);
});

test('the options reach the shim', async (t) => {
  const settingsOf = async (args, target = '/glreel.js') => {
    const recorder = await startRecord(t, args);
    const { text } = await request(recorder, target, { headers: { host: 'localhost:1' } });
    await (await connectPage(recorder)).end();
    return JSON.parse(/\}\)\((.*)\);\n$/.exec(text)[1]);
  };
  const socket = 'ws://localhost:1/glreel-socket';
  const flags = { checkErrors: false, webgl2: true, answerDialogs: false, workerLoader: false };
  const defaults = { socket, frames: 0, ...flags };
  assert.deepEqual(await settingsOf([]), defaults);
  assert.deepEqual(await settingsOf(['--webgl2']), defaults);
  assert.deepEqual(await settingsOf(['--reference-every', '0']), { ...defaults, referenceEvery: 0 });
  const args = [scratchFolder(), '--frames', '7', '--reference-every', '3', '--check-errors', '--no-webgl2'];
  assert.deepEqual(await settingsOf(args, '/js/worker.js?a=1&glreel-worker=2'), {
    socket: '/glreel-socket',
    frames: 7,
    referenceEvery: 3,
    checkErrors: true,
    webgl2: false,
    answerDialogs: false,
    workerLoader: true,
  });
});

test('Ctrl-C waits for a page that has loaded the shim and is still connecting', async (t) => {
  const recorder = await startRecord(t);
  await request(recorder, '/glreel.js');
  recorder.interrupt();
  await recorder.says(/waiting for the page's last frames/);
  const page = await connectPage(recorder, { obedient: false });
  await until(() => page.askedToStop, 'the request to stop');
  page.send(Buffer.concat([opening(), frames(2)]));
  await page.end();
  assert.equal(await recorder.exited, 0);
  await assertTrace(recorder.trace, 2);
});

test('--frames, --seconds and --timeout each end the recording', async (t) => {
  for (const args of [['--frames', '3'], ['--seconds', '0.2'], ['--timeout', '2']]) {
    const recorder = await startRecord(t, args);
    await playPage(recorder, 3);
    assert.equal(await recorder.exited, 0);
    await assertTrace(recorder.trace, 4);
  }
});

test('each page load with a context has its own trace, whose name it cannot choose', async (t) => {
  const folder = scratchFolder({ 'game-2.reel': 'earlier' });
  const recorder = await startRecord(t, ['--json'], { folder });
  await (await connectPage(recorder)).end();
  const first = await playPage(recorder, 1);
  const second = await connectPage(recorder, { query: '?name=chosen.reel' });
  second.send(Buffer.concat([opening({ url: '../chosen.reel', title: 'chosen.reel' }), frames(7)]));
  first.send(frames(1));
  await Promise.all([first.end(), second.end()]);
  assert.equal(await recorder.interrupt(), 0);

  assert.deepEqual(fs.readdirSync(folder).sort(), ['game-2.reel', 'game-3.reel', 'game.reel']);
  assert.equal(fs.readFileSync(path.join(folder, 'game-2.reel'), 'utf8'), 'earlier');
  const describe = (name, count) => ({
    path: path.join(folder, name),
    frames: count,
    calls: count,
    file_size: fs.statSync(path.join(folder, name)).size,
    complete: true,
    incomplete_reason: null,
  });
  const { traces } = JSON.parse(recorder.stdout.split('\n')[1]);
  assert.deepEqual(traces, [describe('game.reel', 2), describe('game-3.reel', 7)]);
});

test('a trace is replaced only with --force, and only once there is something to record', async (t) => {
  const folder = scratchFolder({ 'game.reel': 'earlier' });
  await expectRefusal(['record', '-o', 'game.reel'], /exists.*--force/, { cwd: folder });

  const unused = await startRecord(t, ['--force'], { folder });
  const noisy = await connectPage(unused);
  noisy.send(words(63));
  await noisy.closed;
  assert.equal(await unused.interrupt(), 2);
  assert.equal(fs.readFileSync(unused.trace, 'utf8'), 'earlier');

  const used = await startRecord(t, ['--force'], { folder });
  await (await playPage(used, 2)).end();
  await assertTrace(used.trace, 2);
});

test('recording nothing exits with 2 and says why', async (t) => {
  for (const [messages, expected, options] of [
    [null, /no page with the shim connected/],
    [[], /the page made no WebGL context/],
    [[{ type: 'webgl2' }], /the page made no WebGL context/],
    [[{ type: 'webgl2' }], /asked for WebGL 2.*without --no-webgl2/, ['--no-webgl2']],
    [[{ type: 'later' }, { type: 'warning', text: '\x1b[2J%s' }], /the page warns: \\x1b\[2J%s/],
  ]) {
    const recorder = await startRecord(t, options);
    if (messages) {
      const page = await connectPage(recorder);
      messages.forEach(page.say);
      await page.end();
    }
    assert.equal(await recorder.interrupt(), 2);
    assert.match(recorder.stderr, expected);
    assert.deepEqual(fs.readdirSync(recorder.folder), []);
  }
});

const breakages = {
  'a closed tab': [(page) => page.socket.terminate(), /connection closed/],
  'a shim that gives up': [(page) => page.say({ type: 'lost', reason: 'too slow' }), /too slow/],
  'half a record': [(page) => [page.send(words(82 | (1 << 16))), page.end()], /middle of a record/],
  'an unknown opcode': [(page) => page.send(words(63)), /unknown opcode 63/],
  'a record past the limit': [(page) => page.send(words(0xffff0000 | 82, 1 << 28)), /limit/],
  'a message past the limit': [(page) => page.send(Buffer.alloc((4 << 20) + 4)), /limit of 4 MiB/],
  'a text past the limit': [(page) => page.say({ type: 'x'.repeat(4096) }), /limit of 4 KiB/],
  'a blank with no word': [(page) => page.say({ type: 'blank', word: 2 ** 32 }), /no 32-bit word/],
  'a text that is not JSON': [(page) => page.socket.send('end'), /not part of the protocol/],
};

for (const [name, [breakIt, reason]] of Object.entries(breakages)) {
  test(`${name} leaves all that came before, in a trace that says it is incomplete`, async (t) => {
    const recorder = await startRecord(t);
    breakIt(await playPage(recorder, 4));
    await recorder.says(/incomplete/);
    await (await playPage(recorder, 2)).end();
    assert.equal(await recorder.interrupt(), 3);
    await assertTrace(recorder.trace, 4, reason);
    await assertTrace(path.join(recorder.folder, 'game-2.reel'), 2);
  });
}

test('a second Ctrl-C does not wait for a page that hangs', async (t) => {
  const recorder = await startRecord(t);
  await playPage(recorder, 4, { obedient: false });
  recorder.interrupt();
  await recorder.says(/Ctrl-C gives them up/);
  assert.equal(await recorder.interrupt(), 3);
  await assertTrace(recorder.trace, 4, /ended before the page had sent everything/);
});

test('one Ctrl-C that arrives twice loses nothing', async (t) => {
  const recorder = await startRecord(t);
  const page = await playPage(recorder, 4, { obedient: false });
  recorder.interrupt();
  await until(() => page.askedToStop, 'the request to stop');
  recorder.interrupt();
  await recorder.says(/waiting for the page's last frames/);
  await page.end();
  assert.equal(await recorder.exited, 0);
});

// container_test.c has how long a record may wait to be stored.
test('frames are stored while more keep coming, and outlast a proxy that is killed', async (t) => {
  const recorder = await startRecord(t);
  const page = await playPage(recorder, 10);
  const steady = setInterval(() => page.send(frames(1)), 20);
  t.after(() => clearInterval(steady));
  await until(async () => (await info(recorder.trace)).frames >= 10, 'the first block');
  recorder.child.kill('SIGKILL');
  await recorder.exited;
  const summary = await info(recorder.trace);
  assert.deepEqual([summary.status, summary.complete, summary.frames >= 10], [3, false, true]);
});

test('a full disk stops the recording with a message and a readable file', async (t) => {
  const recorder = await startRecord(t, ['--json'], { prefix: ['prlimit', '--fsize=100000'] });
  const page = await playPage(recorder, 4);
  await until(async () => (await info(recorder.trace)).frames === 4, 'the first block');
  page.send(Buffer.concat([frames(2), note(randomBytes(200_000).toString('hex'))]));
  assert.equal(await recorder.exited, 3);
  assert.match(recorder.stderr, /the recording stops: .*game\.reel: cannot write: File too large/);
  await assertTrace(recorder.trace, 4, /cut short/);
  assert.equal(JSON.parse(recorder.stdout.split('\n')[1]).traces[0].frames, 4);
});

test('a disk that is full from the start gets a message', async (t) => {
  const recorder = await startRecord(t, ['-o', '/dev/full', '--force']);
  (await connectPage(recorder)).send(opening());
  assert.equal(await recorder.exited, 2);
  assert.equal(recorder.stderr.match(/No space left on device/g).length, 1);
});

test('bad input gets a message that says what to do', async (t) => {
  const cwd = scratchFolder({ 'site/index.html': '', 'game.zip': '' });
  const busy = String(await listen(t, net.createServer()));
  for (const [line, expected] of [
    ['absent', /absent does not exist; give the folder/],
    ['localhost:5173', /starts with http:\/\//],
    ['game.zip', /not a folder or an \.html file/],
    ['ftp://localhost/', /write it like http:\/\//],
    ['http://user:word@localhost/', /no user name/],
    ['http://localhost:99999/', /write it like http:\/\//],
    [`site --port ${busy}`, /port \d+ is in use; choose another with --port/],
    ['site --port 65536', /--port/],
    ['site --listen 127.0.0.1:80', /an IP address without a port/],
    ['site --frames 0', /--frames/],
    ['site --seconds soon', /--seconds/],
    ['site --allow-origin games.test', /not an origin; write it like/],
    ['site --allow-host http://games.test', /not a host name/],
    ['site -o site', /is a folder/],
    ['site -o game.zip/game.reel', /game\.zip\/game\.reel: cannot write: Not a directory/],
    ['site -o', /-o|--output/],
    ['--headless', /need a folder/],
    ['site --headless --open', /choose one/],
    ['site --swiftshader', /need --headless/],
    ['site --headless --window-size 100', /like 1280x720/],
    ['site --headless --browser ./absent', /no browser \.\/absent/],
    ['site --headless --browser firefox-esr', /headless Firefox has no WebGL/],
    ['site --headless', /apt install chromium/],
  ]) {
    const args = ['record', '-o', 'game.reel', '--port', '0', ...line.split(' ')];
    await expectRefusal(args, expected, { cwd, env: { PATH: cwd } });
  }
  await expectRefusal(['record', 'site'], /name the trace to write with -o/, { cwd });
  assert.deepEqual(fs.readdirSync(cwd).sort(), ['game.zip', 'site']);
});
