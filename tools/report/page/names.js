// What the views call programs, targets and steps.

const MATERIAL = /^#define SHADER_TYPE (\w+)/m;
export const FACES = ['+X', '-X', '+Y', '-Y', '+Z', '-Z'];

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
 * Empty for a clear or a blit.
 * @param {ShaderBlock} block
 * @param {Step | undefined} step
 */
export function stepProgramName(block, step) {
  return step?.program_id ? programName(block, step.program, step.program_id) : '';
}

/** @param {Target} target */
export function imageName({ kind, id, depth, level, face, layer }) {
  const name = kind === 'canvas' ? 'Canvas' : `${kind}#${id}`;
  const part = [depth && 'depth', face !== undefined && `face ${FACES[face]}`, level > 0 && `level ${level}`,
    layer !== undefined && `layer ${layer}`].filter(Boolean).join(', ');
  return part ? `${name} (${part})` : name;
}

/** @param {Target | undefined} target */
export function targetName(target) {
  return target ? `${imageName(target)} · ${target.width} × ${target.height}` : 'No target';
}

/** @param {{ format: string, samples: number }} target */
export function formatName({ format, samples }) {
  return samples > 1 ? `${format}, ${samples} samples` : format;
}
