// Traces written by hand and sent through the real proxy, and ways to check them.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, scratchFolder, startRecorder } from '../../browser/support/program.js';
import { connectPage, record, run, tagged, words } from '../../proxy/support.js';

export const RED = [255, 0, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const GL = {
  POINTS: 0,
  INVALID_ENUM: 0x500,
  BLEND: 0xbe2,
  TEXTURE_2D: 0xde1,
  UNSIGNED_BYTE: 0x1401,
  RGBA: 0x1908,
  COLOR_BUFFER_BIT: 0x4000,
  ARRAY_BUFFER: 0x8892,
  STATIC_DRAW: 0x88e4,
  FRAGMENT_SHADER: 0x8b30,
  VERTEX_SHADER: 0x8b31,
};

const MAX_MESSAGE = 4 << 20;

const description = fs.readFileSync(path.join(ROOT, 'capture-format/api/functions.api'), 'utf8');

/** A record. Its arguments and result are words or buffers. */
export function call(name, ...values) {
  const opcode = Number(new RegExp(`^(\\d+) ${name}\\(`, 'm').exec(description)[1]);
  return record(opcode, ...values.map((value) => (Buffer.isBuffer(value) ? value : words(value))));
}

export const NULL = words(0, 0);
export const MISSING = words(1, 0);
export const string = (text) => tagged(6, Buffer.from(text));
export const byteArray = (bytes) => tagged(14, Buffer.from(bytes));
export const enums = (...values) => tagged(19, words(...values));
const json = (value) => tagged(7, Buffer.from(JSON.stringify(value)));

/** A 4x4 picture of one colour, apart from the pixel at 1,2 from the bottom left. */
export function picture(colour, odd = colour) {
  const pixels = Array.from({ length: 16 }, (_, index) => (index === 9 ? odd : colour)).flat();
  return tagged(10, Buffer.concat([words(4, 4), Buffer.from(pixels)]));
}

export function opening({ renderer, parameters, checkErrors, attributes = { antialias: false } } = {}) {
  const info = { renderer, parameters, attributes };
  return [call('page', json({ source: 'shim', checkErrors })), call('createContext', 1, 4, 4, json(info))];
}

/** A frame of two calls, which clear to a colour. */
export function frame(colour, reference = picture(colour)) {
  const levels = Buffer.from(new Float32Array(colour.map((level) => level / 255)).buffer);
  return [
    call('clearColor', levels),
    call('clear', GL.COLOR_BUFFER_BIT),
    call('present', reference),
    call('endFrame', 0, 0),
  ];
}

/** Twelve calls, of which the last draws a point that lies outside the canvas. */
export function drawPoint() {
  const shader = (id, type, body) => [
    call('createShader', type, id),
    call('shaderSource', id, string(`void main() { ${body} }`)),
    call('compileShader', id),
    call('attachShader', 10, id),
  ];
  return [
    call('createProgram', 10),
    shader(11, GL.VERTEX_SHADER, 'gl_Position = vec4(9, 9, 0, 1); gl_PointSize = 1.0;'),
    shader(12, GL.FRAGMENT_SHADER, 'gl_FragColor = vec4(1);'),
    call('linkProgram', 10),
    call('useProgram', 10),
    call('drawArrays', GL.POINTS, 0, 1),
  ];
}

export function joined(...records) {
  return Buffer.concat(records.flat(Infinity));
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

/** Runs `glreel check` in a folder. With --json, what it prints is merged into the result. */
export async function check(cwd, args, env = {}) {
  const result = await run(['check', ...args], { cwd, env: { ...process.env, ...env } });
  return args.includes('--json') ? { ...result, ...JSON.parse(result.stdout) } : result;
}

/** Builds faulty_driver.c, and gives the library's path. */
export function faultyDriver() {
  const library = path.join(scratchFolder(), 'libfaulty.so');
  const source = path.join(import.meta.dirname, 'faulty_driver.c');
  const links = ['-Wl,--no-as-needed,-Bsymbolic', '-lEGL', '-ldl'];
  execFileSync(process.env.CC ?? 'cc', ['-shared', '-fPIC', '-o', library, source, ...links]);
  return library;
}
