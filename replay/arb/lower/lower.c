/* Lowers a whole shader within its budgets, and keeps what was found in the way. */
#include "arb/lower/state.h"

enum {
    MOST_CALL_SCALARS = 14 /* textureProjGradOffset has 13 in a volume. */
};

static void stop_too_large(lowering *state) {
    arb_finding finding = {REEL_ARB_TOO_LARGE, state->position, .is_certain = true};
    state->stopped = true;
    if (!bytes_append(state->findings, &finding, sizeof finding)) {
        lower_out_of_memory(state);
    }
}

void lower_out_of_memory(lowering *state) {
    state->failed = true;
    state->stopped = true;
}

bool lower_spend(lowering *state, size_t steps) {
    state->steps += steps;
    if (state->graph->failed) {
        lower_out_of_memory(state);
    }
    if (!state->stopped && (state->steps > ARB_MAX_STEPS || ir_count(state->graph) > ARB_MAX_OPERATIONS)) {
        stop_too_large(state);
    }
    return !state->stopped;
}

bool lower_enter(lowering *state) {
    if (!state->stopped && state->nesting == ARB_MAX_NESTING) {
        stop_too_large(state);
    }
    if (!lower_spend(state, 1)) {
        return false;
    }
    state->nesting++;
    return true;
}

void lower_leave(lowering *state) {
    state->nesting--;
}

ir_ref *lower_new_value(lowering *state, size_t scalars) {
    /* A small allocation takes the room of four. */
    if (!lower_spend(state, scalars + 3)) {
        return NULL;
    }
    ir_ref *value = arena_array(&state->memory, scalars ? scalars : 1, sizeof *value);
    if (!value) {
        lower_out_of_memory(state);
    }
    return value;
}

static uint64_t key_of(reel_arb_feature feature, reel_position position) {
    _Static_assert(REEL_ARB_FEATURE_COUNT <= 16, "a feature has four bits");
    return (uint64_t)position.line << 36 | (uint64_t)position.column << 4 | feature;
}

const arb_finding *lower_find_note(const lowering *state, reel_arb_feature feature, reel_position position) {
    const uint32_t *number = map_get(&state->finding_numbers, key_of(feature, position));
    return number && !state->failed ? &BYTES_ITEMS(state->findings, arb_finding)[*number] : NULL;
}

uint32_t lower_note(lowering *state, const arb_finding *finding) {
    uint64_t key = key_of(finding->feature, finding->position);
    uint32_t *number = map_get(&state->finding_numbers, key);
    if (number && !state->failed) {
        arb_finding *known = &BYTES_ITEMS(state->findings, arb_finding)[*number];
        if (known->has_substitute && !finding->has_substitute) {
            *known = *finding;
        }
        return *number;
    }
    number = arena_alloc(&state->memory, sizeof *number);
    if (!number || !map_put(&state->finding_numbers, key, number) ||
        !bytes_append(state->findings, finding, sizeof *finding)) {
        lower_out_of_memory(state);
        return 0;
    }
    *number = BYTES_COUNT(state->findings, arb_finding) - 1;
    return *number;
}

ir_ref lower_obstacle(lowering *state, const arb_finding *finding, ir_ref substitute, const ir_ref *inputs,
                      size_t input_count) {
    /* Each has a number of its own. Two that were one node could cancel, as in `texel.r - texel.g`. */
    ir_ref serial = ir_constant(state->graph, (float)state->obstacle_count++);
    ir_node node = {
        .op = IR_OBSTACLE, .count = 2, .slot = lower_note(state, finding), .operands = {substitute, serial}};
    bool is_boolean = finding->feature == REEL_ARB_FRONT_FACING || finding->feature == REEL_ARB_NAN_TEST;
    node.facts = is_boolean ? IR_BOOLEAN : 0;
    for (size_t i = 0; i < input_count; i++) {
        if (node.count == IR_MAX_OPERANDS) {
            node.operands[0] = ir_intern(state->graph, &node);
            node.count = 1;
        }
        node.operands[node.count++] = inputs[i];
    }
    return ir_intern(state->graph, &node);
}

void lower_block_call(lowering *state, const glsl_expression *call, const ir_ref *const *arguments,
                      arb_finding finding, ir_ref *result) {
    finding.position = call->position;
    finding.subject = glsl_builtin_function_name(call->builtin, state->shader->stage);
    ir_ref inputs[MOST_CALL_SCALARS];
    size_t input_count = 0;
    for (uint32_t i = glsl_is_fetch(call->builtin); i < call->operand_count; i++) {
        for (int j = 0; j < call->operands[i]->type.rows; j++) {
            inputs[input_count++] = arguments[i][j];
        }
    }
    for (int i = 0; i < call->type.rows; i++) {
        result[i] = lower_obstacle(state, &finding, result[i], inputs, input_count);
    }
}

bool arb_lower(const arb_layout *layout, ir_graph *graph, bytes *findings) {
    const glsl_shader *shader = layout->shader;
    lowering state = {.layout = layout, .shader = shader, .graph = graph, .findings = findings};
    state.position = shader->main->position;
    state.homes = arena_array(&state.memory, shader->variables.count + 1, sizeof *state.homes);
    if (!state.homes) {
        lower_out_of_memory(&state);
    } else if (layout->is_too_large) {
        stop_too_large(&state);
    } else {
        lower_declare_outputs(&state);
        lower_statements(&state, shader->globals);
        lower_function(&state, shader->main);
    }
    if (lower_spend(&state, 0)) {
        lower_write_outputs(&state);
    } else {
        graph->outputs.size = 0;
    }
    map_free(&state.finding_numbers);
    arena_free(&state.memory);
    bytes_free(&state.cells);
    bytes_free(&state.vector_starts);
    return !state.failed && !graph->failed;
}
