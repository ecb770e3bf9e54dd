// Seeded random fragment shaders in GLSL ES 3.00: what random_shader.js makes, and what that version adds.
import { FLOATS, Generator } from './random_shader.js';

const INTEGERS = ['int', 'uint'];
const ONE_OPERAND = ['sinh', 'cosh', 'tanh', 'asinh', 'trunc', 'round', 'roundEven'];
const HEADER = `#version 300 es
precision mediump int;
out highp vec4 color;
`;

class Generator300 extends Generator {
  types = [...this.types, 'uint', 'uint', 'mat2x3'];

  literal(type) {
    if (type === 'uint') {
      return this.pick(['1u', '3u', '250u', '0xFFFu', '70000u']);
    }
    if (type === 'mat2x3') {
      return `mat2x3(${this.literal('vec3')}, ${this.literal('vec3')})`;
    }
    return super.literal(type);
  }

  integerForms(type, of) {
    const suffix = type === 'uint' ? 'u' : '';
    const divisor = () => `((${of(type)} & 7${suffix}) + 1${suffix})`;
    return [
      () => `(${of(type)} ${this.pick(['+', '-', '*', '&', '|', '^'])} ${of(type)})`,
      () => `((${of(type)} & 0xFFF${suffix}) ${this.pick(['%', '/'])} ${divisor()})`,
      () => `(${of(type)} ${this.pick(['<<', '>>'])} (${of('int')} & 7))`,
      () => `(~${of(type)})`,
      () => `${this.pick(['min', 'max'])}(${of(type)}, ${of(type)})`,
      () => `${type}(${of(this.pick(INTEGERS))})`,
      () => `${type}(abs(${of('float')}))`,
      () => `${type}(${this.pick(['packHalf2x16', 'packUnorm2x16', 'packSnorm2x16'])}(${of('vec2')}) >> 20)`,
      () => `${type}(floatBitsToUint(${of('float')}) >> 21)`,
    ];
  }

  /** Never constant, so it may be out of range. */
  index(of) {
    return `${of('int')} + int(uv.x)`;
  }

  element(type, of) {
    const array = `${type}[](${of(type)}, ${of(type)}, ${of(type)})`;
    return `${array}[${this.onlyConstants || this.random() < 0.3 ? '1' : this.index(of)}]`;
  }

  floatForms(type, of) {
    const bools = type === 'float' ? 'bool' : `b${type}`;
    const fetches = this.onlyConstants ? [] : [
      () => `textureOffset(image, ${of('vec2')}, ivec2(1, -2))`,
      () => `textureLod(image, ${of('vec2')}, 0.0)`,
      () => `texelFetch(image, ivec2(${of('int')} & 7, 3), 0)`,
      () => `vec4(textureSize(image, 0), TABLE[${this.index(of)}], TABLE.length())`,
    ];
    return [
      () => `${this.pick(ONE_OPERAND)}(${of(type)})`,
      () => `mix(${of(type)}, ${of(type)}, ${bools}(${of('bool')}))`,
      () => `${type}(${of('uint')} & 0xFFu)`,
      () => this.element(type, of),
      ...{
        float: [() => `determinant(${of('mat2')})`],
        vec2: [
          () => `(${of('vec3')} * ${of('mat2x3')})`,
          () => `${this.pick(['unpackUnorm2x16', 'unpackSnorm2x16'])}(${of('uint')})`,
        ],
        vec3: [() => `(${of('mat2x3')} * ${of('vec2')})`],
        vec4: fetches,
      }[type],
    ];
  }

  forms(type, of) {
    if (type === 'mat2x3') {
      return [
        () => `outerProduct(${of('vec3')}, ${of('vec2')})`,
        () => `(${of(type)} * ${of(this.pick(['mat2', 'float']))})`,
        () => `mat2x3(${of('mat2')})`,
      ];
    }
    if (INTEGERS.includes(type)) {
      return this.integerForms(type, of);
    }
    if (type === 'mat2') {
      return [...super.forms(type, of), () => `(transpose(${of('mat2x3')}) * ${of('mat2x3')})`];
    }
    return [...super.forms(type, of), ...(FLOATS.includes(type) ? this.floatForms(type, of) : [])];
  }

  /** A sequence is not constant in this version. */
  sequence(left, right) {
    return this.onlyConstants ? right : super.sequence(left, right);
  }

  loop(depth) {
    const name = `i${this.nameCount++}`;
    const body = this.block(depth - 1, { name, type: 'int', isLoopIndex: true });
    return this.pick([
      `for (int ${name} = 0, end = 3; ${name} < end; ${name}++) ${body}`,
      `{ int ${name} = 0; while (${name}++ < 2) ${body} }`,
      `{ int ${name} = 0; do ${body} while (++${name} < 2); }`,
    ]);
  }

  statement(depth) {
    const choice = depth > 0 ? this.random() : 1;
    if (choice < 0.15) {
      const value = this.expression('int');
      const cases = ['case 0:', 'case 1:', 'default:'].map((label) =>
        `${label} ${this.block(depth - 1)} ${this.pick(['break;', ''])}`);
      return `switch (${value} & 3) {\n${cases.join('\n')}\n}`;
    }
    return choice < 0.35 ? this.loop(depth) : super.statement(depth);
  }

  shader() {
    const type = this.withPrecision('float');
    const table = `const ${type} TABLE[] = float[](0.1, 0.27, ${this.literal('float')});`;
    const source = super.shader().replace('varying vec2 uv;', `in vec2 uv;\n${table}`);
    return HEADER + source.replaceAll('texture2D(', 'texture(').replace('gl_FragColor', 'color');
  }
}

export function randomShader300(seed) {
  return new Generator300(seed, 0).shader();
}
