/* Lowers texture fetches, and notes those that ARB lacks. */
#include "arb/lower/state.h"

/* A fetch as ARB has it: any level of detail or gradients are left out. */
static ir_node plain_fetch(lowering *state, const glsl_expression *call, const ir_ref *const *arguments) {
    ir_graph *graph = state->graph;
    const ir_ref *coordinate = arguments[1];
    int given = call->operands[1]->type.rows;
    int size = call->operands[0]->type.base == GLSL_SAMPLER_CUBE ? 3 : 2;
    bool is_projective = given > size;
    bool has_bias =
        call->operand_count == 3 && !glsl_is_explicit_lod_fetch(call->builtin) && arguments[2][0] != IR_ZERO;
    ir_ref divisor = is_projective ? coordinate[given - 1] : IR_ONE;

    ir_node node = {.op = IR_TEX, .count = size, .slot = ir_at(graph, arguments[0][0])->slot};
    for (int i = 0; i < size; i++) {
        node.operands[i] = has_bias ? ir_div(graph, coordinate[i], divisor) : coordinate[i];
    }
    if (has_bias || divisor != IR_ONE) {
        node.op = has_bias ? IR_TXB : IR_TXP;
        node.operands[node.count++] = has_bias ? arguments[2][0] : divisor;
    }
    return node;
}

/* In a vertex program, a fetch that names no level of detail has level 0. */
static ir_node vertex_fetch(lowering *state, const glsl_expression *call, const ir_ref *const *arguments) {
    ir_node node = plain_fetch(state, call, arguments);
    if (node.op == IR_TXP) {
        node.count--;
        for (int i = 0; i < node.count; i++) {
            node.operands[i] = ir_div(state->graph, node.operands[i], node.operands[node.count]);
        }
    }
    node.op = IR_TXL;
    node.operands[node.count++] = call->operand_count == 3 ? arguments[2][0] : IR_ZERO;
    return node;
}

const ir_ref *lower_fetch(lowering *state, const glsl_expression *call, const ir_ref *const *arguments) {
    ir_graph *graph = state->graph;
    ir_ref *result = lower_new_value(state, 4);
    if (!result) {
        return NULL;
    }
    bool in_vertex = graph->stage == REEL_VERTEX;
    bool has_one_sampler = ir_is(graph, arguments[0][0], IR_UNIFORM);
    if (in_vertex && !(lower_may_use(state, REEL_ARB_VERTEX_FETCH) && has_one_sampler)) {
        result[3] = IR_ONE;
    } else {
        ir_node node = (in_vertex ? vertex_fetch : plain_fetch)(state, call, arguments);
        lower_next_vector(state);
        for (node.component = 0; node.component < 4; node.component++) {
            result[node.component] = ir_intern(graph, &node);
        }
        if (in_vertex || !glsl_is_explicit_lod_fetch(call->builtin)) {
            return result;
        }
    }

    const char *name = glsl_builtin_function_name(call->builtin, graph->stage);
    arb_finding finding = {in_vertex ? REEL_ARB_VERTEX_FETCH : REEL_ARB_EXPLICIT_LOD, call->position, name,
                           true};
    ir_ref inputs[12];
    size_t input_count = 0;
    for (uint32_t i = 1; i < call->operand_count; i++) {
        for (int j = 0; j < call->operands[i]->type.rows; j++) {
            inputs[input_count++] = arguments[i][j];
        }
    }
    for (int i = 0; i < 4; i++) {
        result[i] = lower_obstacle(state, &finding, result[i], inputs, input_count);
    }
    return result;
}
