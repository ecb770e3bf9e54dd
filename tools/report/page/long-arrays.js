// A state has only the start of a long array of uniforms. The whole is a table, which equal arrays share.
import { float32 } from './format.js';
import { hasContent, loadWords } from './tables.js';

const MAX_CACHED = 64;

/** @type {Map<string, UniformState['value']>} */
const cache = new Map();

/** @param {number} content @param {string} type Like FLOAT_VEC3. */
async function loadValues(content, type) {
  if (type.startsWith('FLOAT')) {
    return Array.from(await loadWords(content, 'float'), float32);
  }
  const values = [...await loadWords(content, type.startsWith('UNSIGNED') ? 'uint' : 'int')];
  return type.startsWith('BOOL') ? values.map(Boolean) : values;
}

/**
 * Gives each long array all its values.
 * @param {State} state
 */
export async function completeArrays(state) {
  const program = state.programs?.[0];
  const lists = [program?.uniforms, ...(program?.uniform_blocks ?? []).map(({ members }) => members)];
  for (const [index, contents] of (state.long_arrays ?? []).entries()) {
    for (const uniform of (lists[index] ?? []).filter(({ name }) => hasContent(contents[name]))) {
      const key = `${contents[uniform.name]} ${uniform.type}`;
      if (cache.size > MAX_CACHED) {
        cache.clear();
      }
      uniform.value = cache.get(key) ?? await loadValues(contents[uniform.name], uniform.type);
      cache.set(key, uniform.value);
    }
  }
  return state;
}
