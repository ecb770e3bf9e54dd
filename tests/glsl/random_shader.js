// Seeded random fragment shaders that mix precisions, constants and every kind of expression.

export const FLOATS = ['float', 'vec2', 'vec3', 'vec4'];
const PRECISIONS = ['', '', 'lowp ', 'mediump ', 'highp '];
const ONE_OPERAND = `radians degrees sin cos tan asin acos atan exp log exp2 log2 sqrt inversesqrt abs
  sign floor ceil fract normalize`.split(/\s+/);
const TWO_OPERANDS = ['atan', 'pow', 'min', 'max', 'step', 'reflect'];
const THREE_OPERANDS = ['clamp', 'mix', 'faceforward'];

export class Generator {
  types = [...FLOATS, 'mat2', 'int', 'bool'];

  constructor(seed, mistakeRate) {
    this.state = seed * 2654435761;
    this.mistakeRate = mistakeRate;
    this.variables = [{ name: 'uv', type: 'vec2' }];
    this.functions = [];
    this.onlyConstants = false;
    this.nameCount = 0;
  }

  random() {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  }

  pick(list) {
    return list[Math.floor(this.random() * list.length)];
  }

  errs() {
    return this.random() < this.mistakeRate;
  }

  literal(type) {
    if (type === 'bool' || type === 'int') {
      return this.pick(type === 'bool' ? ['true', 'false'] : ['1', '2', '3', '7']);
    }
    if (type === 'float') {
      return (this.random() * 2).toFixed(this.pick([1, 3, 12]));
    }
    const count = type === 'mat2' ? 4 : FLOATS.indexOf(type) + 1;
    return `${type}(${Array.from({ length: count }, () => this.literal('float')).join(', ')})`;
  }

  leaf(type) {
    const usable = (variable) => !this.onlyConstants || variable.isConstant || this.errs();
    const candidates = this.variables.filter((variable) => variable.type === type && usable(variable));
    return candidates.length && this.random() < 0.7 ? this.pick(candidates).name : this.literal(type);
  }

  /** The ways to make a value of a type from `of(type)`, as functions. */
  forms(type, of) {
    const vector = this.pick(FLOATS.slice(1));
    const shared = [
      () => `(${of('bool')} ? ${of(type)} : ${of(type)})`,
      () => `${type}(${of(this.pick(['float', 'int', 'bool', 'vec4']))})`,
    ];
    if (type === 'bool') {
      return [
        ...shared,
        () => `(${of('float')} ${this.pick(['<', '>=', '!='])} ${of('float')})`,
        () => `(${of('int')} > ${of('int')})`,
        () => `(${of('bool')} ${this.pick(['&&', '||', '^^'])} !${of('bool')})`,
        () => `${this.pick(['any', 'all'])}(lessThan(${of(vector)}, ${of(vector)}))`,
      ];
    }
    const arithmetic = () => `(${of(type)} ${this.pick(['+', '-', '*'])} ${of(type)})`;
    shared.push(arithmetic, arithmetic, () => `(${this.pick(['-', '+'])} ${of(type)})`);
    if (type === 'int' || type === 'mat2') {
      return shared;
    }
    const call = (names, count) => () =>
      `${this.pick(names)}(${Array.from({ length: count }, () => of(type)).join(', ')})`;
    const size = FLOATS.indexOf(type) + 1;
    return [
      ...shared,
      arithmetic,
      () => `(${of(type)} ${this.pick(['*', '/'])} ${this.divisor(of('float'))})`,
      () => `mod(${of(type)}, ${this.divisor(of(type))})`,
      () => `smoothstep(${type}(0), ${this.divisor(of(type))}, ${of(type)})`,
      () => this.sequence(of(vector), of(type)),
      () => `${of('vec4')}.${Array.from({ length: size }, () => this.pick('xyzw')).join('')}`,
      () => `refract(${of(type)}, ${of(type)}, ${of('float')})`,
      call(ONE_OPERAND, 1),
      call(ONE_OPERAND, 1),
      call(TWO_OPERANDS, 2),
      call(THREE_OPERANDS, 3),
      ...{
        float: [
          () => `${this.pick(['dot', 'distance'])}(${of(vector)}, ${of(vector)})`,
          () => this.indexed(of),
        ],
        vec2: [() => `(${of('mat2')} * ${of('vec2')})`, () => `(${of('vec2')} * ${of('mat2')})`],
        vec3: [() => `cross(${of('vec3')}, ${of('vec3')})`, () => `vec3(${of('vec2')}, ${of('int')})`],
        vec4: [() => (this.onlyConstants ? of('vec4') : `texture2D(image, ${of('vec2')})`)],
      }[type],
    ];
  }

  sequence(left, right) {
    return `(${left}, ${right})`;
  }

  /** On llvmpipe, dividing by a constant zero gives whatever a register held, which differs between runs. */
  divisor(value) {
    return this.onlyConstants ? value : `(abs(${value}) + 0.3)`;
  }

  indexed(of) {
    const loop = this.variables.findLast((variable) => variable.isLoopIndex);
    const index = loop && !this.onlyConstants ? `${loop.name} * 3 - 1` : '2';
    return `${of('vec4')}[${this.errs() ? of('int') : index}]`;
  }

  expression(wanted, depth = 3) {
    const type = this.errs() ? this.pick(this.types) : wanted;
    if (depth === 0 || this.random() < 0.15) {
      return this.leaf(type);
    }
    const of = (operandType) => this.expression(operandType, depth - 1);
    const callable = this.onlyConstants ? [] : this.functions.filter(({ result }) => result === type);
    const calls = callable.map(({ name, parameter }) => () => `${name}(${of(parameter)})`);
    return this.pick([...this.forms(type, of), ...calls])();
  }

  withPrecision(type) {
    return (type === 'bool' && !this.errs() ? '' : this.pick(PRECISIONS)) + type;
  }

  declaration(qualifier, type = this.pick(this.types)) {
    const name = `v${this.nameCount++}`;
    const isConstant = qualifier === 'const ';
    this.onlyConstants = isConstant;
    const isInitialized = isConstant || (!qualifier && this.random() < 0.8);
    const initializer = isInitialized ? ` = ${this.expression(type)}` : '';
    this.onlyConstants = false;
    this.variables.push({ name, type, isConstant, isWritable: !qualifier });
    return `${qualifier}${this.withPrecision(type)} ${name}${initializer};`;
  }

  /** `addition` is a variable that only the block sees. `last` makes its final statement. */
  block(depth, addition, last = () => '') {
    const outer = this.variables;
    this.variables = addition ? [...outer, addition] : [...outer];
    const statements = [this.statement(depth), this.statement(depth), last()];
    this.variables = outer;
    return `{\n${statements.join('\n')}\n}`;
  }

  statement(depth) {
    const choice = this.random();
    const target = this.pick(this.variables.filter((variable) => variable.isWritable || this.errs()));
    if (depth > 0 && choice < 0.15) {
      return `if (${this.expression('bool')}) ${this.block(depth - 1)} else ${this.block(depth - 1)}`;
    }
    if (depth > 0 && choice < 0.3) {
      const name = `i${this.nameCount++}`;
      const body = this.block(depth - 1, { name, type: 'int', isLoopIndex: true });
      return `for (int ${name} = 0; ${name} < 3; ${name}++) ${body}`;
    }
    if (!target || choice < 0.5) {
      return this.declaration(this.pick(['', '', 'const ']));
    }
    const operator = target.type === 'bool' ? '=' : this.pick(['=', '+=', '-=', '*=']);
    return `${target.name} ${operator} ${this.expression(target.type)};`;
  }

  definition() {
    const [name, result, parameter] = [`f${this.nameCount++}`, this.pick(FLOATS), this.pick(FLOATS)];
    const body = this.block(0, { name: 'p', type: parameter }, () => `return ${this.expression(result)};`);
    this.functions.push({ name, result, parameter });
    return `${this.withPrecision(result)} ${name}(${this.withPrecision(parameter)} p) ${body}`;
  }

  shader() {
    const lines = [
      `precision ${this.pick(['mediump', 'mediump', 'highp'])} float;`,
      'varying vec2 uv;',
      'uniform sampler2D image;',
      ...[...this.types, ...FLOATS].map((type) => this.declaration('uniform ', type)),
      ...FLOATS.map((type) => this.declaration('const ', type)),
      this.definition(),
      'void main() {',
      this.declaration('', 'vec4'),
      ...Array.from({ length: 4 }, () => this.statement(1)),
    ];
    const sum = this.variables.filter((variable) => variable.isWritable).map(({ name, type }) =>
      type === 'vec4' || type === 'mat2' ? `vec4(${name})` : `vec4(float(${name}))`);
    // The low bits of the sum show even in an 8-bit picture.
    lines.push(`highp vec4 sum = ${sum.join(' + ')};`, 'gl_FragColor = fract(sum * 64.0);', '}');
    return lines.join('\n');
  }
}

/** It is valid, unless `mistakeRate` gives each of its choices a chance to be wrong. */
export function randomShader(seed, mistakeRate = 0) {
  return new Generator(seed, mistakeRate).shader();
}
