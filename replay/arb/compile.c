/* The stages of the compiler in order, for one shader or for two that link. */
#include "arb/obstacles.h"
#include "arb/optimize.h"

#include <stdlib.h>
#include <string.h>

enum {
    COMMON_COORDINATE_SETS =
        8 /* What drivers offer. A shader on its own packs its varyings only past this. */
};

typedef struct owned_shader {
    reel_arb_shader shader;
    arena memory; /* Has all that the shader points to. */
} owned_shader;

static bool keep_bindings(reel_arb_shader *result, arena *memory, const bytes *found) {
    size_t count = BYTES_COUNT(found, reel_arb_binding);
    reel_arb_binding *bindings = arena_array(memory, count + 1, sizeof *bindings);
    for (size_t i = 0; bindings && i < count; i++) {
        bindings[i] = BYTES_ITEMS(found, reel_arb_binding)[i];
        bindings[i].name = arena_string(memory, bindings[i].name, strlen(bindings[i].name));
        if (!bindings[i].name) {
            return false;
        }
    }
    result->bindings = bindings;
    result->binding_count = count;
    return bindings != NULL;
}

static bool finish(reel_arb_shader *result, arena *memory, const assembly *program) {
    result->counts = program->counts;
    for (size_t i = 0; i < asm_count(program); i++) {
        result->opcodes[asm_at(program, i)->opcode]++;
    }
    bytes bindings = {0};
    bytes text = {0};
    if (asm_list_bindings(program, &bindings) && keep_bindings(result, memory, &bindings) &&
        asm_list_instructions(program, memory, result) && asm_print(program, result, &text)) {
        result->text = arena_string(memory, text.data, text.size);
    }
    bytes_free(&bindings);
    bytes_free(&text);
    return result->text != NULL;
}

/* A shader's layout and its graph before any pass. */
typedef struct lowered {
    arb_layout layout;
    ir_graph graph;
    bytes findings;
} lowered;

static bool lower(lowered *unit, const glsl_shader *shader, const arb_options *options,
                  const bytes *varyings) {
    *unit = (lowered){0};
    if (!arb_layout_init(&unit->layout, shader, options)) {
        return false;
    }
    unit->layout.varyings = varyings;
    return ir_init(&unit->graph, shader->stage) && arb_lower(&unit->layout, &unit->graph, &unit->findings);
}

static void lowered_free(lowered *unit) {
    arb_layout_free(&unit->layout);
    ir_free(&unit->graph);
    bytes_free(&unit->findings);
}

static reel_arb_shader *compile(const glsl_shader *shader, const arb_options *options,
                                const bytes *varyings) {
    owned_shader *owned = calloc(1, sizeof *owned);
    if (!owned) {
        return NULL;
    }
    reel_arb_shader *result = &owned->shader;
    result->stage = shader->stage;
    lowered unit;
    assembly program = {0};
    bool done = lower(&unit, shader, options, varyings) &&
                arb_report_obstacles(result, &owned->memory, &unit.graph, &unit.findings, options) &&
                (!result->compiled || (arb_optimize(&unit.layout, &unit.graph, &program) &&
                                       finish(result, &owned->memory, &program)));
    asm_free(&program);
    lowered_free(&unit);
    if (!done) {
        arb_shader_free(result);
        return NULL;
    }
    return result;
}

reel_arb_shader *arb_compile_shader(const glsl_shader *shader, const arb_options *options) {
    bytes varyings = {0};
    arena names = {0};
    bool is_listed = arb_list_varyings(shader, &names, &varyings);
    size_t declared =
        BYTES_COUNT(&varyings, arb_varying) - (varyings.size && shader->builtins[GLSL_POINT_COORD]);
    is_listed = is_listed && (declared <= COMMON_COORDINATE_SETS || arb_pack_varyings(&varyings));
    reel_arb_shader *result = is_listed ? compile(shader, options, &varyings) : NULL;
    bytes_free(&varyings);
    arena_free(&names);
    return result;
}

static bool keep_live_components(const ir_graph *graph, bytes *varyings) {
    uint32_t *uses = ir_count_uses(graph);
    for (size_t i = 0; uses && i < BYTES_COUNT(varyings, arb_varying); i++) {
        for (int component = 0; component < 4; component++) {
            ir_ref input;
            if (!ir_find(graph, &(ir_node){.op = IR_INPUT, .slot = i, .component = component}, &input) ||
                !uses[ir_index(input)]) {
                BYTES_ITEMS(varyings, arb_varying)[i].lanes[component] = REEL_ARB_NO_LANE;
            }
        }
    }
    bool done = uses != NULL;
    free(uses);
    return done;
}

/* Lowers the fragment shader once, only to see what it reads. One that is cut short keeps everything. */
static bool pack_for(const glsl_shader *fragment, const arb_options *options, bytes *varyings) {
    lowered unit;
    bool done = lower(&unit, fragment, options, varyings);
    size_t finding_count = BYTES_COUNT(&unit.findings, arb_finding);
    bool is_whole = true;
    for (size_t i = 0; i < finding_count; i++) {
        is_whole &= !BYTES_ITEMS(&unit.findings, arb_finding)[i].is_certain;
    }
    if (done && is_whole) {
        done = keep_live_components(&unit.graph, varyings);
    }
    lowered_free(&unit);
    return done && arb_pack_varyings(varyings);
}

bool arb_compile_program(const glsl_shader *vertex, const glsl_shader *fragment, const arb_options *options,
                         reel_arb_shader *results[2]) {
    bytes varyings = {0};
    arena names = {0};
    bool is_packed = arb_list_varyings(fragment, &names, &varyings) && pack_for(fragment, options, &varyings);
    results[REEL_FRAGMENT] = is_packed ? compile(fragment, options, &varyings) : NULL;
    results[REEL_VERTEX] = NULL;
    if (results[REEL_FRAGMENT]) {
        arb_options after = *options;
        after.first_unit = results[REEL_FRAGMENT]->counts.of[REEL_ARB_TEXTURE_UNITS];
        results[REEL_VERTEX] = compile(vertex, &after, &varyings);
    }
    bytes_free(&varyings);
    arena_free(&names);
    if (!results[REEL_VERTEX]) {
        arb_shader_free(results[REEL_FRAGMENT]);
        results[REEL_FRAGMENT] = NULL;
    }
    return results[REEL_VERTEX] != NULL;
}

void arb_shader_free(reel_arb_shader *shader) {
    if (shader) {
        arena_free(&((owned_shader *)shader)->memory);
        free(shader);
    }
}
