#include "arb/locals.h"

#include <glreel/constants.h>

#include <string.h>

const glsl_uniform *arb_find_uniform(const glsl_program *program, const reel_arb_binding *binding) {
    size_t length = strlen(binding->name);
    for (size_t i = 0; i < program->uniform_count; i++) {
        const char *name = program->uniforms[i].name;
        if (strncmp(name, binding->name, length) == 0 &&
            strcmp(name + length, binding->type.array_size ? "[0]" : "") == 0) {
            return &program->uniforms[i];
        }
    }
    return NULL;
}

static float as_float(const void *values, size_t index, uint32_t type) {
    glsl_scalar scalar;
    memcpy(&scalar, (const char *)values + index * sizeof scalar, sizeof scalar);
    return type == GL_FLOAT ? scalar.f : type == GL_INT ? (float)scalar.i : (float)(scalar.i != 0);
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
