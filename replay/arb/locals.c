#include "arb/locals.h"

#include <glreel/constants.h>

#include <string.h>

/* For a name like "Block[1].member". */
static const glsl_block *find_block_element(const glsl_program *program, const char *name) {
    for (size_t i = 0; i < program->block_count; i++) {
        const glsl_block *block = &program->blocks[i];
        if (strchr(block->name, '[') && strncmp(name, block->name, strlen(block->name)) == 0) {
            return block;
        }
    }
    return NULL;
}

const glsl_uniform *arb_find_uniform(const glsl_program *program, const reel_arb_binding *binding) {
    /* The program lists the members of an array of blocks once, without the index. */
    const glsl_block *element = find_block_element(program, binding->name);
    const char *wanted = binding->name + (element ? strlen(element->name) : 0);
    size_t length = strlen(wanted);
    size_t end = element ? element->first_uniform + element->uniform_count : program->uniform_count;
    for (size_t i = element ? element->first_uniform : 0; i < end; i++) {
        const char *name = program->uniforms[i].name + (element ? strcspn(element->name, "[") : 0);
        if (strncmp(name, wanted, length) == 0 &&
            strcmp(name + length, binding->type.array_size ? "[0]" : "") == 0) {
            return &program->uniforms[i];
        }
    }
    return NULL;
}

const glsl_block *arb_find_block(const glsl_program *program, const reel_arb_binding *binding) {
    const glsl_block *element = find_block_element(program, binding->name);
    const glsl_uniform *uniform = element ? NULL : arb_find_uniform(program, binding);
    return uniform && uniform->block >= 0 ? &program->blocks[uniform->block] : element;
}

static float as_float(const void *values, size_t index, uint32_t type) {
    glsl_scalar scalar;
    memcpy(&scalar, (const char *)values + index * sizeof scalar, sizeof scalar);
    if (type == GL_BOOL) {
        return (float)(scalar.i != 0);
    }
    return type == GL_FLOAT ? scalar.f : type == GL_INT ? (float)scalar.i : (float)scalar.u;
}

uint32_t arb_local_count(const reel_arb_shader *shader) {
    uint32_t count = 0;
    for (size_t i = 0; i < shader->binding_count; i++) {
        const reel_arb_binding *binding = &shader->bindings[i];
        uint32_t end = binding->index + binding->count * binding->type.columns;
        count = binding->kind == REEL_ARB_UNIFORM && end > count ? end : count;
    }
    return count;
}

void arb_fill_locals(const reel_arb_binding *binding, const void *values, float (*locals)[4]) {
    uint32_t rows = binding->type.rows;
    uint32_t columns = binding->type.columns;
    for (uint32_t vector = 0; vector < binding->count * columns; vector++) {
        for (uint32_t i = 0; i < rows; i++) {
            size_t index =
                binding->by_rows ? i * rows + vector : (binding->element * columns + vector) * rows + i;
            locals[binding->index + vector][i] = as_float(values, index, binding->type.scalar);
        }
    }
}
