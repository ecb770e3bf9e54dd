// What the views call programs, targets and steps.

const MATERIAL = /^#define SHADER_TYPE (\w+)/m;

/**
 * The name that an engine gave its shaders, if any, and the object's name in the calls.
 * @param {ShaderBlock} block
 * @param {number} index
 */
export function programName(block, index, id = block.ids[index]) {
  const shaders = block.programs[index]?.shaders ?? [];
  const titles = shaders.map((each) => block.shaders[each].title || MATERIAL.exec(block.sources[each])?.[1]);
  const title = titles.find(Boolean);
  if (!id) {
    return title ?? 'a program that does not link';
  }
  return title ? `${title} #${id}` : `program#${id}`;
}

/**
 * Empty for a clear.
 * @param {ShaderBlock} block
 * @param {Step | undefined} step
 */
export function stepProgramName(block, step) {
  return step?.program_id ? programName(block, step.program, step.program_id) : '';
}

/** @param {Target | undefined} target */
export function targetName(target) {
  if (!target) {
    return 'No target';
  }
  const name = target.kind === 'canvas' ? 'Canvas' : `${target.kind}#${target.id}`;
  return `${name}${target.depth ? ' (depth)' : ''} · ${target.width} × ${target.height}`;
}
