/* The least limits and the extensions with which a program links, counted as the linker counts. */
#include "needs/use.h"
#include "needs/walk.h"

enum {
    DEPTH_RANGE_VECTORS = 3
};

static void demand_shader_extensions(needs_demand *demand, const glsl_shader *shader) {
    for (uint32_t rest = shader->extensions_used | shader->extensions_required; rest; rest &= rest - 1) {
        const char *name = glsl_extension_webgl_name(rest & -rest);
        demand_extension(demand, api_extension_by_name(name, strlen(name)));
    }
    if (!shader->frag_data_is_dynamic && shader->frag_data_mask > 1) {
        demand_raise(demand, NEEDS_MAX_DRAW_BUFFERS, needs_bit_span(shader->frag_data_mask));
    }
}

static void demand_uniforms(needs_demand *demand, const webgl_executable *executable, reel_stage stage) {
    const glsl_shader *shader = executable->stages[stage]->glsl;
    uint32_t vectors = (glsl_active_builtin(shader, GLSL_DEPTH_RANGE) ? DEPTH_RANGE_VECTORS : 0) +
                       (glsl_active_builtin(shader, GLSL_DRAW_ID) != NULL);
    uint32_t samplers = 0;
    for (size_t i = 0; i < executable->glsl->uniform_count; i++) {
        const glsl_uniform *uniform = &executable->glsl->uniforms[i];
        if (uniform->block >= 0 || !uniform->variables[stage] || !uniform->variables[stage]->is_active) {
            continue;
        }
        if (glsl_type_is_sampler(uniform->type)) {
            samplers += uniform->size;
        } else {
            vectors += uniform->size * uniform->type.columns;
        }
    }
    bool is_vertex = stage == REEL_VERTEX;
    demand->limits[is_vertex ? NEEDS_MAX_VERTEX_UNIFORM_VECTORS : NEEDS_MAX_FRAGMENT_UNIFORM_VECTORS] =
        vectors;
    demand->limits[is_vertex ? NEEDS_MAX_VERTEX_TEXTURE_IMAGE_UNITS : NEEDS_MAX_TEXTURE_IMAGE_UNITS] =
        samplers;
    demand->limits[NEEDS_MAX_COMBINED_TEXTURE_IMAGE_UNITS] += samplers;
}

static void demand_blocks(needs_demand *demand, const glsl_program *program) {
    for (size_t i = 0; i < program->block_count; i++) {
        const glsl_block *block = &program->blocks[i];
        demand_raise(demand, NEEDS_MAX_UNIFORM_BLOCK_SIZE, block->size);
        demand->limits[NEEDS_MAX_VERTEX_UNIFORM_BLOCKS] += block->is_used_by[REEL_VERTEX];
        demand->limits[NEEDS_MAX_FRAGMENT_UNIFORM_BLOCKS] += block->is_used_by[REEL_FRAGMENT];
    }
    demand->limits[NEEDS_MAX_COMBINED_UNIFORM_BLOCKS] =
        demand->limits[NEEDS_MAX_VERTEX_UNIFORM_BLOCKS] + demand->limits[NEEDS_MAX_FRAGMENT_UNIFORM_BLOCKS];
}

/* Call it after the limits of vectors are known. */
static void demand_components(needs_demand *demand, const glsl_program *program) {
    uint32_t *limits = demand->limits;
    uint32_t vertex = 4 * limits[NEEDS_MAX_VERTEX_UNIFORM_VECTORS];
    uint32_t fragment = 4 * limits[NEEDS_MAX_FRAGMENT_UNIFORM_VECTORS];
    for (size_t i = 0; i < program->block_count; i++) {
        const glsl_block *block = &program->blocks[i];
        vertex += block->is_used_by[REEL_VERTEX] ? block->size / 4 : 0;
        fragment += block->is_used_by[REEL_FRAGMENT] ? block->size / 4 : 0;
    }
    limits[NEEDS_MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS] = vertex;
    limits[NEEDS_MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS] = fragment;
    limits[NEEDS_MAX_FRAGMENT_INPUT_COMPONENTS] = 4 * limits[NEEDS_MAX_VARYING_VECTORS];
    /* gl_Position is an output too. */
    limits[NEEDS_MAX_VERTEX_OUTPUT_COMPONENTS] = 4 * (limits[NEEDS_MAX_VARYING_VECTORS] + 1);
}

/* A GPU keeps offsets in two's complement, so the least that it takes is one below the negative of the most.
 */
static void demand_texel_offset(void *user, const glsl_expression *node) {
    if (node->kind != GLSL_BUILTIN_CALL || !glsl_is_fetch(node->builtin)) {
        return;
    }
    /* After the sampler and the coordinates, no other operand is a vector of integers. */
    for (uint32_t i = 2; i < node->operand_count; i++) {
        const glsl_expression *offset = node->operands[i];
        bool is_offset = offset->type.base == GLSL_INT && offset->type.rows > 1 && offset->value;
        for (uint32_t axis = 0; is_offset && axis < offset->type.rows; axis++) {
            int32_t texels = offset->value[axis].i;
            demand_raise(user, NEEDS_MAX_PROGRAM_TEXEL_OFFSET, (uint32_t)(texels < 0 ? ~texels : texels));
        }
    }
}

static uint32_t distance_count(const glsl_shader *shader, glsl_builtin_variable builtin) {
    const glsl_variable *distances = glsl_active_builtin(shader, builtin);
    return distances ? distances->type.array_size : 0;
}

static void demand_distances(needs_demand *demand, const glsl_shader *shader) {
    uint32_t clips = distance_count(shader, GLSL_CLIP_DISTANCE);
    uint32_t culls = distance_count(shader, GLSL_CULL_DISTANCE);
    demand_raise(demand, NEEDS_MAX_CLIP_DISTANCES_WEBGL, clips);
    demand_raise(demand, NEEDS_MAX_CULL_DISTANCES_WEBGL, culls);
    /* The combined limit is 0 where there is no culling. */
    demand_raise(demand, NEEDS_MAX_COMBINED_CLIP_AND_CULL_DISTANCES_WEBGL, culls ? clips + culls : 0);
}

/* WebGL 1.0, "Packing Restrictions for Uniforms and Varyings". */
static bool demand_varyings(needs_demand *demand, const glsl_shader *vertex, const glsl_shader *fragment) {
    const glsl_variable *builtins[] = {
        glsl_active_builtin(vertex, GLSL_POINT_SIZE),
        glsl_active_builtin(fragment, GLSL_FRAG_COORD),
        glsl_active_builtin(fragment, GLSL_FRONT_FACING),
        glsl_active_builtin(fragment, GLSL_POINT_COORD),
    };
    bytes packed = {0};
    bytes_append(&packed, fragment->varyings.items, fragment->varyings.count * sizeof(glsl_variable *));
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (builtins[i]) {
            bytes_append(&packed, &builtins[i], sizeof(glsl_variable *));
        }
    }
    demand->limits[NEEDS_MAX_VARYING_VECTORS] = glsl_packed_vectors((glsl_variable_list){
        BYTES_ITEMS(&packed, const glsl_variable *), BYTES_COUNT(&packed, glsl_variable *)});
    bool is_done = !packed.failed;
    bytes_free(&packed);
    return is_done;
}

bool demand_program(needs_demand *demand, const webgl_executable *executable) {
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        demand_shader_extensions(demand, executable->stages[stage]->glsl);
        demand_uniforms(demand, executable, stage);
        demand_distances(demand, executable->stages[stage]->glsl);
        needs_walk_shader(executable->stages[stage]->glsl, demand_texel_offset, demand);
    }
    demand_blocks(demand, executable->glsl);
    bool is_done = demand_varyings(demand, executable->stages[REEL_VERTEX]->glsl,
                                   executable->stages[REEL_FRAGMENT]->glsl);
    if (demand->version == 2) {
        demand_components(demand, executable->glsl);
    }
    return is_done;
}
