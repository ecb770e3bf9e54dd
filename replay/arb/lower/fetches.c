/* Lowers texture fetches, and notes those that ARB lacks. */
#include "arb/lower/state.h"

/* A fetch as ARB has it: any level of detail, gradients or offset are left out. */
static ir_node plain_fetch(lowering *state, const glsl_expression *call, const ir_ref *const *arguments) {
    ir_graph *graph = state->graph;
    const ir_ref *coordinate = arguments[1];
    int given = call->operands[1]->type.rows;
    int size = glsl_sampler_shape_of(call->operands[0]->type).dimensions;
    bool is_projective = given > size;
    uint32_t last = call->operand_count - 1;
    bool takes_bias = last > 1 && call->operands[last]->type.base == GLSL_FLOAT &&
                      !glsl_is_explicit_lod_fetch(call->builtin);
    bool has_bias = takes_bias && arguments[last][0] != IR_ZERO;
    ir_ref divisor = is_projective ? coordinate[given - 1] : IR_ONE;

    ir_node node = {.op = IR_TEX, .count = size, .slot = ir_at(graph, arguments[0][0])->slot};
    for (int i = 0; i < size; i++) {
        node.operands[i] = has_bias ? ir_div(graph, coordinate[i], divisor) : coordinate[i];
    }
    if (has_bias || divisor != IR_ONE) {
        node.op = has_bias ? IR_TXB : IR_TXP;
        node.operands[node.count++] = has_bias ? arguments[last][0] : divisor;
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
    node.operands[node.count++] =
        glsl_fetch_habits(call->builtin) & GLSL_FETCH_HAS_LEVEL ? arguments[2][0] : IR_ZERO;
    return node;
}

const ir_ref *lower_fetch(lowering *state, const glsl_expression *call, const ir_ref *const *arguments) {
    ir_graph *graph = state->graph;
    ir_ref *result = lower_new_value(state, 4);
    if (!result) {
        return NULL;
    }
    glsl_sampler_shape shape = glsl_sampler_shape_of(call->operands[0]->type);
    unsigned habits = glsl_fetch_habits(call->builtin);
    bool in_vertex = graph->stage == REEL_VERTEX;
    bool has_one_sampler = ir_is(graph, arguments[0][0], IR_UNIFORM);
    bool lacks_fetches = in_vertex && !(lower_may_use(state, REEL_ARB_VERTEX_FETCH) && has_one_sampler);
    bool lacks_type = shape.is_array || shape.is_shadow || shape.texel_base != GLSL_FLOAT;
    bool needs_size = call->builtin == GLSL_FN_TEXTURE_SIZE || (habits & GLSL_FETCH_TAKES_TEXEL);
    if (lacks_fetches || lacks_type || needs_size) {
        result[3] = IR_ONE;
    } else {
        ir_node node = (in_vertex ? vertex_fetch : plain_fetch)(state, call, arguments);
        lower_next_vector(state);
        for (node.component = 0; node.component < 4; node.component++) {
            result[node.component] = ir_intern(graph, &node);
        }
    }

    unsigned lacking_levels = GLSL_FETCH_HAS_GRADIENTS | (in_vertex ? 0 : GLSL_FETCH_HAS_LEVEL);
    const struct {
        bool applies;
        arb_finding finding;
    } lacks[] = {
        {lacks_fetches, {REEL_ARB_VERTEX_FETCH, .has_substitute = true}},
        {lacks_type, {REEL_ARB_SAMPLER_TYPE}},
        {needs_size || (habits & GLSL_FETCH_HAS_OFFSET),
         {REEL_ARB_TEXEL_ACCESS, .has_substitute = !needs_size}},
        {!lacks_fetches && !needs_size && (habits & lacking_levels),
         {REEL_ARB_EXPLICIT_LOD, .has_substitute = true}},
    };
    for (size_t i = 0; i < COUNT_OF(lacks); i++) {
        if (lacks[i].applies) {
            lower_block_call(state, call, arguments, lacks[i].finding, result);
        }
    }
    return result;
}
