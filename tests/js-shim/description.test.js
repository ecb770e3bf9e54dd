// The API description against the standard's IDL, and the size of the bundle.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { listAll } from '@webref/idl';
import { BUILD, SHIM } from '../browser/support/program.js';

const api = JSON.parse(readFileSync(path.join(BUILD, 'generated/api.json')));

/** The kind that stands for each IDL type. Any other result is of the kind `any`. */
const KINDS = {
  bool: ['GLboolean', 'boolean'],
  enum: ['GLenum'],
  int: ['GLint', 'GLsizei'],
  uint: ['GLuint', 'GLbitfield', 'unsigned long'],
  int64: ['GLintptr', 'GLsizeiptr', 'unsigned long long', 'GLint64', 'GLuint64'],
  float: ['GLfloat', 'GLclampf'],
  string: ['DOMString'],
  floats: ['Float32List'],
  ints: ['Int32List', 'Int32Array|sequence<GLint>', 'Int32Array|sequence<GLsizei>'],
  uints: ['Uint32List', 'sequence<GLuint>'],
  strings: ['sequence<DOMString>'],
  enums: ['sequence<GLenum>'],
  view: ['ArrayBufferView'],
  data: ['AllowSharedBufferSource'],
  image: ['TexImageSource'],
  buffer: ['WebGLBuffer'],
  framebuffer: ['WebGLFramebuffer'],
  program: ['WebGLProgram'],
  renderbuffer: ['WebGLRenderbuffer'],
  shader: ['WebGLShader'],
  texture: ['WebGLTexture'],
  location: ['WebGLUniformLocation'],
  vertexarray: ['WebGLVertexArrayObjectOES', 'WebGLVertexArrayObject'],
  query: ['WebGLTimerQueryEXT', 'WebGLQuery'],
  sampler: ['WebGLSampler'],
  sync: ['WebGLSync'],
  feedback: ['WebGLTransformFeedback'],
};

function typeName({ idlType, generic, union }) {
  if (typeof idlType === 'string') {
    return idlType;
  }
  return union ? idlType.map(typeName).join('|') : `${generic}<${typeName(idlType[0])}>`;
}

function kindOf(type) {
  return Object.keys(KINDS).find((kind) => KINDS[kind].includes(typeName(type)));
}

function resultKind({ name, idlType }) {
  if (typeName(idlType) === 'undefined') {
    return undefined;
  }
  const kind = name === 'getExtension' ? 'bool' : kindOf(idlType);
  return kind && name !== 'getQuery' && !['string', 'strings', 'uints'].includes(kind) ? kind : 'any';
}

function signature(name, parameters, result) {
  return `${name}(${parameters.map(({ kind, nullable }) => kind + (nullable ? '?' : ''))}) ${result}`;
}

function idlSignature(operation) {
  const types = operation.arguments.map(({ idlType }) => idlType);
  const parameters = types.map((type) => ({ kind: kindOf(type), nullable: type.nullable }));
  return signature(operation.name, parameters, resultKind(operation));
}

function ofType(members, type) {
  return members.filter((member) => member.type === type);
}

function assertHasConstants(constants, members) {
  assert.deepEqual(
    Object.fromEntries(constants.map(({ name, value }) => [name, value])),
    Object.fromEntries(ofType(members, 'const').map(({ name, value }) => [name, Number(value.value)])),
  );
}

function assertDescribes(belongs, members) {
  const rows = api.functions.filter((row) => belongs(row) && !row.flags.includes('event'));
  assert.deepEqual(
    rows.map((row) => signature(row.name, row.parameters, row.result?.kind)).sort(),
    ofType(members, 'operation').map(idlSignature).sort(),
  );
  assertHasConstants(api.constants.filter(belongs), members);
}

const idlFiles = await listAll();

test('the description has the methods and constants of WebGL 1', async () => {
  const definitions = await idlFiles.webgl1.parse();
  const mixins = definitions.filter(({ name }) => /^WebGLRenderingContext(Base|Overloads)$/.test(name));
  const members = mixins.flatMap((mixin) => mixin.members);
  assert.equal(new Set(members.filter(({ type }) => type === 'operation').map(({ name }) => name)).size, 137);
  assertDescribes(({ extension, version }) => !extension && version === 1, members);
});

/** Each list of argument kinds that an operation takes, without and with its optional ones. */
function idlForms({ name, arguments: all, idlType }) {
  const kinds = all.map((argument) => ({ kind: kindOf(argument.idlType) }));
  const required = all.filter(({ optional }) => !optional).length;
  return Array.from({ length: all.length - required + 1 }, (_, extra) => {
    return signature(name, kinds.slice(0, required + extra), resultKind({ name, idlType }));
  });
}

/** The same for a row. An array that has a range is always a view. */
function rowForms({ name, overload, parameters, range, result }) {
  const plain = parameters.map(({ kind }) => ({ kind }));
  const viewed = plain.map(({ kind }) => ({ kind: kind === 'data' ? 'view' : kind }));
  const extras = range.map((word) => ({ kind: word === 'offset' ? 'int64' : 'uint' }));
  const ranged = extras.map((_, index) => [...viewed, ...extras.slice(0, index + 1)]);
  const forms = overload === 'range' ? ranged : [plain, ...ranged];
  return forms.map((kinds) => signature(name, kinds, result?.kind));
}

test('the description has the methods, ranges and constants of WebGL 2', async () => {
  const definitions = [...(await idlFiles.webgl1.parse()), ...(await idlFiles.webgl2.parse())];
  const membersOf = (wanted) => definitions.flatMap((each) => (wanted.test(each.name) ? each.members : []));
  const added = membersOf(/^WebGL2RenderingContext(Base|Overloads)$/);
  const operations = ofType([...membersOf(/^WebGLRenderingContextBase$/), ...added], 'operation');
  const rows = api.functions.filter(({ extension, flags }) => !extension && !flags.includes('event'));
  assert.deepEqual(new Set(rows.flatMap(rowForms)), new Set(operations.flatMap(idlForms)));

  // It is -1, and so no enum.
  const enums = added.filter(({ name }) => name !== 'TIMEOUT_IGNORED');
  assertHasConstants(api.constants.filter(({ extension, version }) => !extension && version === 2), enums);
});

// The IDL package lacks the newest extensions. behaviour.test.js holds all of them against Chromium.
test('the description has the methods and constants of each extension in the IDL', async () => {
  const known = api.extensions.filter((name) => idlFiles[name]);
  assert.ok(known.length >= 30, `only ${known}`);
  for (const extension of known) {
    const definitions = await idlFiles[extension].parse();
    const { members } = definitions.find(({ name }) => name === extension);
    assertDescribes((row) => row.extension === extension, members);
  }
});

test('the bundle is under 36 kB when gzipped, and evaluates no strings', () => {
  const bundle = readFileSync(SHIM, 'utf8');
  const size = gzipSync(bundle, { level: 9 }).length;
  assert.ok(size < 36_000, `${size} bytes`);
  assert.doesNotMatch(bundle, /\beval\b|\bFunction\(/);
});
