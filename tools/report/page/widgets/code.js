// Colours for calls and for shader sources.
import { h } from '../dom.js';

const CALL_TOKENS = new RegExp([
  /(?<string>"(?:[^"\\]|\\.)*")/,
  /(?<object>\b[a-z]+#\d+)/,
  /(?<name>^\w+)/,
  /(?<constant>\b[A-Z][A-Z\d_]+\b)/,
  /(?<number>-?\b\d[\w.+-]*|\b(?:true|false|null)\b)/,
].map((pattern) => pattern.source).join('|'), 'g');

const KEYWORDS = ['attribute', 'uniform', 'varying', 'const', 'in', 'out', 'inout', 'invariant', 'precision',
  'lowp', 'mediump', 'highp', 'layout', 'flat', 'smooth', 'centroid'];

const SOURCE_TOKENS = new RegExp([
  /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$(?![^])))/,
  /(?<directive>^[ \t]*#[ \t]*\w*)/,
  new RegExp(`(?<keyword>\\b(?:${KEYWORDS.join('|')})\\b)`),
  /(?<control>\b(?:if|else|switch|case|default|for|while|do|break|continue|return|discard|struct)\b)/,
  /(?<constant>\b(?:void|bool|u?int|float|[biu]?vec[234]|mat[234](?:x[234])?|[iu]?sampler[23C]\w+)\b)/,
  /(?<object>\bgl_\w+)/,
  /(?<name>\b[A-Za-z_]\w*(?=\())/,
  /(?<number>(?:\b\d+\.?|\B\.\d)\w*|\b(?:true|false)\b)/,
].map((pattern) => pattern.source).join('|'), 'gm');

/**
 * Pieces of text, each with its kind or none.
 * @param {string} text
 * @param {RegExp} pattern
 */
function* tokens(text, pattern) {
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    yield { text: text.slice(end, match.index), kind: undefined };
    yield { text: match[0], kind: Object.entries(match.groups ?? {}).find(([, value]) => value)?.[0] };
    end = match.index + match[0].length;
  }
  yield { text: text.slice(end), kind: undefined };
}

/** @param {string} text @param {string | undefined} kind */
const colored = (text, kind) => (kind && text ? h(`span.token-${kind}`, text) : text);

/**
 * A call as `glreel dump` prints it, with a uniform's name in place of its location.
 * @param {Call} call
 */
export function callCode({ text, uniform }) {
  const pieces = [...tokens(text, CALL_TOKENS)];
  return h('code', pieces.map((token) =>
    colored(uniform && token.kind === 'object' ? uniform : token.text, token.kind)));
}

/**
 * The contents of each line.
 * @param {string} source
 */
export function sourceLines(source) {
  /** @type {(HTMLElement | string)[][]} */
  const lines = [[]];
  for (const { text, kind } of tokens(source.replace(/\r\n?/g, '\n'), SOURCE_TOKENS)) {
    text.split('\n').forEach((piece, index) => {
      if (index > 0) {
        lines.push([]);
      }
      lines[lines.length - 1].push(colored(piece, kind));
    });
  }
  return lines;
}
