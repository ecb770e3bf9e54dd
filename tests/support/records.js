// Short ways to write a page's stream by hand, in the encoding of docs/format.md.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../browser/support/program.js';

export const GL = {
  POINTS: 0,
  ONE: 1,
  TRIANGLE_STRIP: 5,
  INVALID_ENUM: 0x500,
  BLEND: 0xbe2,
  TEXTURE_2D: 0xde1,
  UNSIGNED_BYTE: 0x1401,
  FLOAT: 0x1406,
  RGBA: 0x1908,
  NEAREST: 0x2600,
  TEXTURE_MIN_FILTER: 0x2801,
  COLOR_BUFFER_BIT: 0x4000,
  ARRAY_BUFFER: 0x8892,
  STATIC_DRAW: 0x88e4,
  FRAGMENT_SHADER: 0x8b30,
  VERTEX_SHADER: 0x8b31,
  COLOR_ATTACHMENT0: 0x8ce0,
  FRAMEBUFFER: 0x8d40,
};

const description = fs.readFileSync(path.join(ROOT, 'capture-format/api/functions.api'), 'utf8');

export function words(...numbers) {
  return Buffer.from(new Uint32Array(numbers).buffer);
}

export function tagged(type, data) {
  return Buffer.concat([words(type, data.length), data, Buffer.alloc(-data.length & 3)]);
}

function record(opcode, ...parts) {
  const body = Buffer.concat(parts);
  const length = body.length / 4;
  const header = length < 0xffff ? words(opcode | (length << 16)) : words(opcode | 0xffff0000, length);
  return Buffer.concat([header, body]);
}

/** A record. Its arguments and result are words or buffers. */
export function call(name, ...values) {
  const opcode = Number(new RegExp(`^(\\d+) ${name}\\(`, 'm').exec(description)[1]);
  return record(opcode, ...values.map((value) => (Buffer.isBuffer(value) ? value : words(value))));
}

export const NULL = words(0, 0);
export const MISSING = words(1, 0);
export const floats = (...values) => Buffer.from(new Float32Array(values).buffer);
export const string = (text) => tagged(6, Buffer.from(text));
export const byteArray = (bytes) => tagged(14, Buffer.from(bytes));
export const enums = (...values) => tagged(19, words(...values));
export const json = (value) => tagged(7, Buffer.from(JSON.stringify(value)));

export function joined(...records) {
  return Buffer.concat(records.flat(Infinity));
}
