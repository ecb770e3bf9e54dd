/* What a program's shaders do, and what they come to as ARB assembly. */
#include "arb/compile.h"
#include "needs/rows/rows.h"
#include "shaders/classify.h"

#include <stdio.h>

typedef struct valued_row {
    tally_row *row;
    uint32_t value;
} valued_row;

typedef struct row_list {
    size_t count;
    valued_row items[];
} row_list;

typedef struct gatherer {
    tally *counts;
    bytes rows;
} gatherer;

static void gather(gatherer *self, reel_need_kind kind, const char *name, uint32_t rank, uint32_t value) {
    valued_row item = {tally_row_named(self->counts, kind, name, rank), value};
    bytes_append(&self->rows, &item, sizeof item);
}

static void gather_features(gatherer *self, const glsl_shader *shader) {
    arena memory = {0};
    reel_classification result;
    if (!shader_classify(shader, shader->extensions_enabled, &memory, &result)) {
        self->counts->out_of_memory = true;
        result = (reel_classification){0};
    }
    for (uint32_t rest = result.needs.features; rest; rest &= rest - 1) {
        gather(self, REEL_NEED_SHADER_FEATURE, reel_shader_feature_name(__builtin_ctz(rest)), 0, 0);
    }
    for (uint32_t rest = result.needs.require; rest; rest &= rest - 1) {
        gather(self, REEL_NEED_SHADER_FEATURE, reel_unity_value_name(__builtin_ctz(rest)), 0, 0);
    }
    arena_free(&memory);
}

static void gather_assembly(gatherer *self, const reel_arb_shader *shader) {
    const char *stage = reel_stage_name(shader->stage);
    char name[64];
    for (reel_arb_resource resource = 0; resource < REEL_ARB_RESOURCE_COUNT; resource++) {
        if (shader->counts.of[resource]) {
            snprintf(name, sizeof name, "%s %s", stage, reel_arb_resource_label(resource));
            gather(self, REEL_NEED_ARB_SIZE, name, shader->stage * REEL_ARB_RESOURCE_COUNT + resource,
                   shader->counts.of[resource]);
        }
    }
    for (unsigned opcode = 0; reel_arb_opcode_name(opcode); opcode++) {
        if (shader->opcodes[opcode]) {
            snprintf(name, sizeof name, "%s %s", stage, reel_arb_opcode_name(opcode));
            gather(self, REEL_NEED_ARB_OPCODE, name, shader->stage, 0);
        }
    }
}

static void gather_arb(gatherer *self, const webgl_executable *executable) {
    const glsl_program *program = executable->glsl;
    arb_options options = {.captured = program->captured_count ? program->captured[0].name : NULL};
    reel_arb_shader *shaders[2];
    if (!arb_compile_program(executable->stages[REEL_VERTEX]->glsl, executable->stages[REEL_FRAGMENT]->glsl,
                             &options, shaders)) {
        self->counts->out_of_memory = true;
        return;
    }
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        for (size_t i = 0; i < shaders[stage]->obstacle_count; i++) {
            gather(self, REEL_NEED_ARB_OBSTACLE, reel_arb_feature_name(shaders[stage]->obstacles[i].feature),
                   0, 0);
        }
        if (shaders[REEL_VERTEX]->compiled && shaders[REEL_FRAGMENT]->compiled) {
            gather_assembly(self, shaders[stage]);
        }
    }
    arb_shader_free(shaders[REEL_VERTEX]);
    arb_shader_free(shaders[REEL_FRAGMENT]);
}

/* NULL when out of memory. */
static row_list *list_rows(tally *counts, const webgl_executable *executable) {
    gatherer self = {counts};
    gather_features(&self, executable->stages[REEL_VERTEX]->glsl);
    gather_features(&self, executable->stages[REEL_FRAGMENT]->glsl);
    if (executable->glsl->version == 300) {
        gather(&self, REEL_NEED_SHADER_FEATURE, "glsl_es_300", 0, 0);
    }
    gather_arb(&self, executable);
    row_list *list = self.rows.failed ? NULL : arena_alloc(&counts->memory, sizeof *list + self.rows.size);
    for (size_t i = 0; list && i < BYTES_COUNT(&self.rows, valued_row); i++) {
        list->items[list->count++] = BYTES_ITEMS(&self.rows, valued_row)[i];
    }
    bytes_free(&self.rows);
    return list;
}

void rows_of_program(tally *counts, program_rows *known, const webgl_context *context) {
    const webgl_executable *executable = context->program->executable;
    uint64_t key = needs_program_key(context, executable);
    row_list *list = map_get(known, key);
    if (!list) {
        list = list_rows(counts, executable);
        if (!list || !map_put(known, key, list)) {
            counts->out_of_memory = true;
            return;
        }
    }
    for (size_t i = 0; i < list->count; i++) {
        tally_count(counts, list->items[i].row, list->items[i].value);
    }
}
