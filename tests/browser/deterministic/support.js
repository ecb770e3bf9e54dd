// The pages of these tests, and what they leave in a trace.
import { ASSETS } from '../../games/site.js';
import { glreelJson, scratchFolder } from '../support/program.js';
import { buildSite } from '../support/site.js';

const MORE_ASSETS = {
  'large.bin': Buffer.alloc(3_000_000),
  'empty.wasm': Buffer.from('\0asm\x01\0\0\0'),
  'first.js': 'window.ran = [...window.ran ?? [], 1];',
  'second.js': 'window.ran = [...window.ran ?? [], 2];',
  'outer.js': "export { default } from './inner.js';",
  'inner.js': "export default 'imported';",
  'style.css': 'body { margin: 1px }',
};

export function pageSite() {
  const assets = Object.entries({ ...ASSETS, ...MORE_ASSETS });
  const folder = scratchFolder(Object.fromEntries(assets.map(([name, data]) => [`assets/${name}`, data])));
  return buildSite({ '.': 'tests/browser/deterministic/pages' }, folder);
}

/** What pages/notes.js wrote, as `{ frame, text }`. */
export async function notesOf(trace) {
  const { records } = await glreelJson('dump', trace, '--function', 'shaderSource', '--full');
  return records.map(({ frame, args }) => ({ frame, text: args.source }));
}

export async function inputOf(trace) {
  const { records } = await glreelJson('dump', trace, '--function', 'input', '--full');
  return records.map(({ args }) => args.entry);
}
