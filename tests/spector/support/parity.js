// Compares an export with Spector's own capture, field by field. docs/spector.md lists the same exceptions.
import { decodePicture, meanDifference } from './captures.js';

const MAX_PICTURE_DIFFERENCE = 1;
const THUMBNAIL_SIDE = 256;
const AVERAGED_SIDE = 16;
const FLAGS = { false: '0', true: '1' };

/** Fields that are meant to differ, by the end of their paths. Array indices and names are `*`. */
const DIFFERENT = [
  /(^|\.)(start|end|commandEnd|listenCommandsStart|listenCommandsEnd)Time$/,
  /^commands\.\*\.stackTrace$/,
  /^commands\.\*\.commandArguments\.\*\._pixiId$/,
  /^(memory|frameMemory|glreel)$/,
  /^context\.compressedTextures$/,
  /^context\.capabilities\.(RENDERER|VENDOR|VERSION|SHADING_LANGUAGE_VERSION|LINE_WIDTH|IMPLEMENTATION_.*)$/,
  /\.shaders\.\*\.translatedSource$/,
  /\.uniforms\.\*\.location$/,
  /\.__SPECTOR_Object_CustomData\.length$/,
];

/** Fields that only an export has. */
const ADDED = [
  /^context\.(extensions|capabilities)\./,
  /\.shaders\.\*\.(shader|SHADER_TYPE)$/,
  /\.frameBuffer\.depthStencilAttachment$/,
  /\.visual\.[^.]+$/,
  /\.AlignmentState\.UNPACK_ROW_LENGTH$/,
];

/** In WebGL 2, these differ too. */
const DIFFERENT_IN_WEBGL2 = [/\.(RECOMPILABLE|textureType)$/, /_CustomData\.(isCompressed|type)$/];

/** Spector notes nothing of a texture that texStorage made, unless it is a 2D one. */
const UNNOTED = /\.(internalFormat|width|height|depth|visual|texture\.__SPECTOR_Object_CustomData)$/;

/** Spector's value for what a context lacks, or for a parameter of no texture. */
const isNothing = (value) => value === null || /^Extension \w+ is unavailable\.$/.test(String(value));

/** Of two names for a constant, Spector may give the one with a suffix. */
const withoutSuffix = (value) => value?.replace?.(/_(EXT|WEBGL|BINDING)\b/g, '') ?? value;

/** A trace has only the part of an array that a call takes, and none of the arguments that say which. */
function takesPart(ours, theirs) {
  const isCut = (value, index) =>
    typeof value === 'string' && value.startsWith('Array Length') && value !== ours.commandArguments[index];
  return theirs.commandArguments.length > ours.commandArguments.length || theirs.commandArguments.some(isCut);
}

const typeOf = (value) => value?.__SPECTOR_Object_TAG?.typeName;
const isObject = (value) => typeof value === 'object' && value !== null;

/** A trace does not tell a list from a typed array, nor a flag that was passed as a number from a boolean. */
function plainArgument(value) {
  if (typeof value === 'boolean') {
    return Number(value);
  }
  return Array.isArray(value) ? { ...value } : value;
}

/** Spector names any number that equals a constant, so its `text` is compared where it has words. */
function sameText(ours, theirs) {
  const unnumbered = /(WebGLUniformLocation|WebGLVertexArrayObjectOES) - ID: \d+/g;
  const words = (text) => text.replace(unnumbered, '$1').split(/: |, | -> /);
  const unescaped = ours.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
  const [ourWords, theirWords] = [unescaped, theirs].map(words);
  const isFlag = (word) => Object.hasOwn(FLAGS, word);
  const isNumber = (word) => !Number.isNaN(Number(word));
  return ourWords.length === theirWords.length && ourWords.every((word, index) => {
    const other = theirWords[index];
    if (other.startsWith('[object ') || other === 'undefined') {
      return true;
    }
    if (isFlag(word) || isFlag(other)) {
      return (FLAGS[word] ?? word) === (FLAGS[other] ?? other);
    }
    if (word === 'POINTS' && other === '0') {
      return true;
    }
    if (isNumber(word)) {
      return isNumber(other) ? Math.fround(word) === Math.fround(other) : /^[A-Z0-9_]+$/.test(other);
    }
    return word === other;
  });
}

function byName(list) {
  return Object.fromEntries(list.map((entry) => [entry.name, entry]));
}

class Comparison {
  differences = [];
  fields = 0;
  pictures = 0;
  #comparedPictures = new Map();
  #isWebgl2;

  constructor(isWebgl2) {
    this.#isWebgl2 = isWebgl2;
  }

  /** Takes out of a pair of objects what is meant to differ in WebGL 2. */
  #alignWebgl2(ours, theirs) {
    if (theirs.commandArguments && takesPart(ours, theirs)) {
      return [ours, theirs].map((command) => ({ ...command, commandArguments: null, text: '' }));
    }
    if (theirs.blockName && (theirs.size > 1 || /BOOL|MAT(2|3|4x)/.test(theirs.type))) {
      // Spector reads the padding of such a member, or only a part of it.
      return [{ ...ours, value: theirs.value }, theirs];
    }
    if (theirs.name === 'blitFramebuffer') {
      return [{ ...ours, VisualState: undefined }, theirs];
    }
    if (theirs.Attachments) {
      // Spector leaves out those that it cannot read.
      const names = theirs.Attachments.map(({ attachmentName }) => attachmentName);
      const Attachments = ours.Attachments.filter(({ attachmentName }) => names.includes(attachmentName));
      return [{ ...ours, Attachments }, theirs];
    }
    if (theirs.usage && ours.target === 'ARRAY_BUFFER') {
      // A trace tells only whether a buffer holds indices.
      return [{ ...ours, target: theirs.target.replace('ELEMENT_', '') }, theirs];
    }
    if (theirs.magFilter && /^\d+$/.test(theirs.internalFormat)) {
      // Spector has no name for some compressed formats.
      return [{ ...ours, internalFormat: theirs.internalFormat }, theirs];
    }
    return [ours, theirs];
  }

  #differ(path, ours, theirs) {
    const show = (value) => JSON.stringify(value)?.slice(0, 200);
    this.differences.push(`${path.join('.')}: ${show(ours)}, but Spector has ${show(theirs)}`);
  }

  #comparePictures(path, ours, theirs, side) {
    if (this.#comparedPictures.get(ours) !== theirs) {
      this.#comparedPictures.set(ours, theirs);
      this.pictures++;
      const difference = meanDifference(decodePicture(ours), decodePicture(theirs), side);
      if (difference > MAX_PICTURE_DIFFERENCE) {
        this.differences.push(`${path.join('.')}: the pictures differ by ${difference}`);
      }
    }
  }

  #compareScalars(path, ours, theirs) {
    this.fields++;
    const isPicture = (value) => typeof value === 'string' && value.startsWith('data:image/png');
    if (isPicture(ours) && isPicture(theirs)) {
      this.#comparePictures(path, ours, theirs);
    } else if (path.at(-1) === 'text' ? !sameText(ours, theirs) : ours !== theirs) {
      // A trace holds an argument as the float that GL got.
      if (!(path.includes('commandArguments') && Math.fround(ours) === Math.fround(theirs))) {
        this.#differ(path, ours, theirs);
      }
    }
  }

  compare(ours, theirs, path = [], pattern = []) {
    const place = pattern.join('.');
    const isListed = (patterns) => patterns.some((each) => each.test(place));
    if (isListed(DIFFERENT) || (theirs === undefined && isListed(ADDED))) {
      return;
    }
    if (this.#isWebgl2) {
      const isAdded = theirs === undefined && UNNOTED.test(place);
      if (isListed(DIFFERENT_IN_WEBGL2) || isAdded || (ours === undefined && isNothing(theirs))) {
        return;
      }
      const areObjects = isObject(ours) && isObject(theirs);
      [ours, theirs] = areObjects ? this.#alignWebgl2(ours, theirs) : [ours, theirs].map(withoutSuffix);
    }
    if (place.startsWith('context.extensions.')) {
      ours ??= false;
    } else if (place.endsWith('CommandIds')) {
      // Spector lists a command up to sixteen times.
      [ours, theirs] = [ours, theirs].map((ids) => [...new Set(ids)].sort());
    } else if (place.endsWith('commandArguments.*')) {
      [ours, theirs] = [ours, theirs].map(plainArgument);
    }
    if (typeOf(ours) === 'WebGLVertexArrayObjectOES' || typeOf(ours) === 'WebGLUniformLocation') {
      // Spector has no identity for the first, and its own look-ups use up numbers for the second.
      [ours, theirs] = [typeOf(ours), typeOf(theirs) ?? 'WebGLVertexArrayObjectOES'];
    } else if (typeOf(ours) === 'WebGLProgram') {
      // Spector repeats both sources at each mention of a program.
      theirs = { ...theirs, __SPECTOR_Object_CustomData: undefined };
    }
    if (!isObject(ours) || !isObject(theirs)) {
      this.#compareScalars(path, ours, theirs);
      return;
    }
    if (theirs.magFilter === 'NEAREST' && theirs.width > THUMBNAIL_SIDE && theirs.visual?.TEXTURE_2D) {
      // The browser's rounding decides which of two equally near texels it keeps.
      this.#comparePictures(path, ours.visual.TEXTURE_2D, theirs.visual.TEXTURE_2D, AVERAGED_SIDE);
      [ours, theirs] = [ours, theirs].map((texture) => ({ ...texture, visual: null }));
    } else if (theirs.DrawCall?.frameBuffer) {
      // Spector asks the bound renderbuffer for its stencil bits, not the attached one.
      const { STENCIL_BITS } = theirs.StencilState;
      ours = { ...ours, StencilState: { ...ours.StencilState, STENCIL_BITS } };
    }
    this.#compareMembers(ours, theirs, path, pattern);
  }

  #compareMembers(ours, theirs, path, pattern) {
    const isList = Array.isArray(theirs);
    if (/DrawCall\.(uniforms|attributes)$/.test(pattern.join('.'))) {
      [ours, theirs] = [ours, theirs].map(byName);
      // Spector has no value for a uniform that the browser's driver found unused.
      for (const { name } of Object.values(theirs).filter((entry) => entry.location === undefined)) {
        delete ours[name];
        delete theirs[name];
      }
    }
    for (const key of new Set([...Object.keys(ours), ...Object.keys(theirs)])) {
      this.compare(ours[key], theirs[key], [...path, key], [...pattern, isList ? '*' : key]);
    }
  }
}

/** Gives `{ differences, fields, pictures }`: what differs, and how much was compared. */
export function compareCaptures(ours, theirs) {
  const comparison = new Comparison(theirs.context.version === 2);
  comparison.compare(ours, theirs);
  return comparison;
}
