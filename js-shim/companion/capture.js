// The additions to one capture. They are commands in Spector's own form, each placed before one of Spector's.

const TAG = '__SPECTOR_Object_TAG';
const FIRST_OWN_ID = 2 ** 30;
const BASE64_CHUNK = 3 * 8192;

/**
 * @typedef {object} Command
 * @property {string} name
 * @property {unknown[]} commandArguments
 * @property {object} [object] What it acts on, in place of what is bound.
 * @property {object} [result]
 * @property {number} [unit]
 * @property {string} [text]
 * @property {object} [AlignmentState]
 * @property {boolean} [lacksStencil] Of an upload of depths and stencil values.
 */

/** Bytes that become base64 only if a capture needs them. */
export class Stored {
  /**
   * @param {ArrayBufferView} view Not copied.
   * @param {{ width: number, height: number }} [size] Of texels that are as the browser converted them.
   */
  constructor(view, size) {
    this.bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    this.size = size && { width: size.width, height: size.height };
  }

  encode() {
    let base64 = '';
    for (let at = 0; at < this.bytes.length; at += BASE64_CHUNK) {
      base64 += btoa(String.fromCharCode(...this.bytes.subarray(at, at + BASE64_CHUNK)));
    }
    return { ...this.size, base64 };
  }
}

/**
 * The bytes of an array, not copied. WebGL 2 takes a part by counting elements, and a count of 0 is the rest.
 * @param {any} data A view or an ArrayBuffer.
 * @param {number[]} range
 */
export function bytesOf(data, ...[first = 0, count = 0]) {
  const all = new Stored(ArrayBuffer.isView(data) ? data : new Uint8Array(data)).bytes;
  const size = data.BYTES_PER_ELEMENT ?? 1;
  return all.subarray(first * size, count ? (first + count) * size : undefined);
}

export class Capture {
  /** @type {{ name: string, additions: Command[] }[]} One for each of the page's calls that was watched. */
  #calls = [];
  /** @type {Command[]} */
  #pending = [];
  /** @type {Map<object, number>} */
  #numbers = new Map();
  /** @type {[Record<string, unknown>, any][]} */
  #references = [];
  /** @type {Map<string, string>} */
  #lastSaid = new Map();
  #defined = new WeakSet();

  /**
   * @param {string} name
   * @param {unknown[]} commandArguments
   * @param {Partial<Command>} [more]
   */
  add(name, commandArguments, more) {
    const encoded = commandArguments.map((value) => (value instanceof Stored ? value.encode() : value));
    this.#pending.push({ ...more, name, commandArguments: encoded });
  }

  /**
   * Adds a command unless it repeats the last one about the same thing.
   * @param {string} subject
   * @param {string} name
   * @param {unknown[]} commandArguments
   * @param {Partial<Command>} [more]
   */
  update(subject, name, commandArguments, more) {
    if (this.isNews(subject, [name, commandArguments])) {
      this.add(name, commandArguments, more);
    }
  }

  /**
   * False when this is what was last said about the subject.
   * @param {string} subject
   * @param {unknown} statement
   */
  isNews(subject, statement) {
    const said = JSON.stringify(statement);
    return this.#lastSaid.get(subject) !== said && Boolean(this.#lastSaid.set(subject, said));
  }

  /**
   * Gives the lists of the call that follows, since Spector drops those that are part of a long array.
   * @param {ArrayBufferView[]} lists
   */
  addLists(lists) {
    this.add('lists', lists.map((list) => new Stored(list)));
  }

  /**
   * True once for each object.
   * @param {object} object
   */
  isFirstUse(object) {
    return !this.#defined.has(object) && Boolean(this.#defined.add(object));
  }

  /** @param {object} object */
  hasUsed(object) {
    return this.#defined.has(object);
  }

  /**
   * Makes the object's next use a first one.
   * @param {object | null} object
   */
  forget(object) {
    this.#defined.delete(object ?? {});
  }

  /** @param {object | null} object */
  numberOf(object) {
    if (object && !this.#numbers.has(object)) {
      this.#numbers.set(object, FIRST_OWN_ID + this.#numbers.size);
    }
    return (object && this.#numbers.get(object)) ?? 0;
  }

  /**
   * How a command names an object. Spector may not have tagged it yet, so its tag is put in at the end.
   * @param {object} object
   * @param {object} [description]
   */
  reference(object, description) {
    const reference = { [TAG]: { id: this.numberOf(object) }, __SPECTOR_Object_CustomData: description };
    this.#references.push([reference, object]);
    return reference;
  }

  /**
   * Ties what was added since the last call to this one.
   * @param {string} name
   */
  endCall(name) {
    this.#calls.push({ name, additions: this.#pending });
    this.#pending = [];
  }

  /**
   * The watched calls are the page's, so they pair off with Spector's commands in order.
   * @param {{ name: string }[]} commands
   */
  finish(commands) {
    for (const [reference, object] of this.#references) {
      // A page may give several textures one label as their tag, and no snapshot needs to name a texture.
      const isUsable = object[TAG] && (object[TAG].id !== undefined || !(object instanceof WebGLTexture));
      reference[TAG] = isUsable ? object[TAG] : reference[TAG];
    }
    const spied = new Set(commands.map(({ name }) => name));
    let next = 0;
    return this.#calls.flatMap(({ name, additions }) => {
      if (!spied.has(name)) {
        // A draw that Spector cannot see has no snapshot, which the import then reports.
        const unseen = /draw/i.test(name) ? [{ name, commandArguments: [] }] : [];
        return [...additions, ...unseen].map((addition) => ({ before: next, ...addition }));
      }
      while (next < commands.length && commands[next].name !== name) {
        next++;
      }
      const before = next++;
      return additions.map((addition) => ({ before, ...addition }));
    });
  }
}

/**
 * @param {any} program
 * @param {any} uniform As a DrawCall lists it.
 * @returns {Command[]}
 */
function spellUniform(program, uniform) {
  const location = { [TAG]: { id: FIRST_OWN_ID } };
  /** @type {{ value: unknown }[]} */
  const elements = uniform.blockIndice >= 0 ? [] : uniform.values ?? [uniform];
  return elements.flatMap(({ value }, index) => {
    const numbers = [value].flat();
    if (!numbers.some((number) => typeof number === 'number' && !Number.isFinite(number))) {
      return [];
    }
    const name = uniform.values ? `${uniform.name}[${index}]` : uniform.name;
    return [
      { name: 'getUniformLocation', commandArguments: [{ [TAG]: program[TAG] }, name], result: location },
      { name: 'uniform1fv', commandArguments: [location, []], text: ['uniform', ...numbers].join(', ') },
    ];
  });
}

/**
 * JSON has only null for NaN and the infinities, so such uniforms are spelled out as Spector spells a call.
 * @param {{ DrawCall?: { programStatus: any, uniforms?: any[] } }[]} commands
 */
export function spellUniforms(commands) {
  return commands.flatMap(({ DrawCall }, before) => {
    const spelled = DrawCall?.uniforms?.flatMap((each) => spellUniform(DrawCall.programStatus.program, each));
    return spelled?.map((addition) => ({ before, ...addition })) ?? [];
  });
}
