/* Variables, fields, swizzles and indices, for reading and for writing. */
#include "arb/lower/state.h"

/* The largest offset that the grammar allows in c[A0.x + offset], plus one. */
enum {
    OFFSET_RANGE = 64
};

static size_t scalar_offset(const place *at, uint32_t i) {
    return at->offset + (at->is_swizzled ? at->swizzle[i] : i);
}

static ir_ref scalar_at(const lowering *state, const place *at, uint32_t i) {
    return (at->fixed ? at->fixed : flow_cells(state))[scalar_offset(at, i)];
}

/* The cell of one scalar, as one of the ways has it. */
static ir_ref *cell_by_way(const lowering *state, const place *at, size_t way, uint32_t i) {
    return &flow_cells(state)[scalar_offset(at, i) + at->ways[way].shift];
}

const ir_ref *lower_load(lowering *state, const place *from) {
    uint32_t count = glsl_type_scalars(from->type);
    ir_ref *value = lower_new_value(state, count);
    for (uint32_t i = 0; value && i < count; i++) {
        value[i] = from->ways ? *cell_by_way(state, from, 0, i) : scalar_at(state, from, i);
    }
    for (size_t way = 1; value && way < from->way_count; way++) {
        lower_next_vector(state);
        for (uint32_t i = 0; i < count && lower_spend(state, 1); i++) {
            value[i] = ir_select(state->graph, from->ways[way].condition, *cell_by_way(state, from, way, i),
                                 value[i]);
        }
    }
    return value;
}

void lower_store(lowering *state, const place *to, const ir_ref *value) {
    uint32_t count = glsl_type_scalars(to->type);
    if (!value || to->fixed || !lower_spend(state, count)) {
        return;
    }
    for (uint32_t i = 0; !to->ways && i < count; i++) {
        flow_cells(state)[scalar_offset(to, i)] = value[i];
    }
    for (size_t way = 0; to->ways && way < to->way_count; way++) {
        lower_next_vector(state);
        for (uint32_t i = 0; i < count && lower_spend(state, 1); i++) {
            ir_ref *cell = cell_by_way(state, to, way, i);
            *cell = ir_select(state->graph, to->ways[way].condition, value[i], *cell);
        }
    }
}

/* Reads an element of a uniform array, or a column of a uniform matrix, through the address register. */
static void address_element(lowering *state, const place *whole, ir_ref index, ir_ref *result) {
    ir_graph *graph = state->graph;
    const arb_uniform *uniform =
        arb_uniform_at(state->layout, ir_at(graph, scalar_at(state, whole, 0))->slot);
    uint32_t stride = uniform->variable_slots / glsl_type_length(whole->type);
    ir_ref distance = ir_mul(graph, index, ir_constant(graph, (float)stride));
    for (uint32_t i = 0; i < glsl_type_scalars(glsl_type_element(whole->type)); i++) {
        ir_node node = *ir_at(graph, scalar_at(state, whole, i));
        uint32_t excess = (node.slot - uniform->variable_slot) / OFFSET_RANGE * OFFSET_RANGE;
        node.operands[0] = ir_add(graph, distance, ir_constant(graph, (float)excess));
        node.slot -= excess;
        node.count = 1;
        result[i] = ir_intern(graph, &node);
    }
}

static void select_element(lowering *state, const place *whole, ir_ref index, ir_ref *result) {
    ir_graph *graph = state->graph;
    uint32_t scalars = glsl_type_scalars(glsl_type_element(whole->type));
    for (uint32_t element = 0; element < glsl_type_length(whole->type); element++) {
        ir_ref is_reached = ir_greater_equal(graph, index, ir_constant(graph, (float)element));
        for (uint32_t i = 0; i < scalars && lower_spend(state, 1); i++) {
            result[i] =
                ir_select(graph, is_reached, scalar_at(state, whole, element * scalars + i), result[i]);
        }
    }
}

/* A uniform variable, or a member of a block. */
static bool is_whole_uniform(const glsl_expression *node) {
    if (node->kind == GLSL_FIELD) {
        return glsl_is_block(node->operands[0]->type);
    }
    return node->kind == GLSL_VARIABLE && glsl_is_any_uniform(node->variable);
}

static const ir_ref *pick_element(lowering *state, const glsl_expression *indexed, const place *whole,
                                  ir_ref index) {
    ir_ref *result = lower_new_value(state, glsl_type_scalars(glsl_type_element(whole->type)));
    bool is_addressable = state->graph->stage == REEL_VERTEX && is_whole_uniform(indexed) &&
                          (whole->type.array_size || whole->type.columns > 1);
    /* An array that is addressed becomes local parameters, and a sampler in it would get no texture unit. */
    is_addressable &= !(glsl_type_samplers(whole->type) && lower_may_use(state, REEL_ARB_VERTEX_FETCH));
    if (result) {
        (is_addressable ? address_element : select_element)(state, whole, index, result);
    }
    return result;
}

/* Gives a target a way for each element, under each way that it has. */
static bool split_ways(lowering *state, place *at, ir_ref index) {
    static const place_way ONLY_WAY = {IR_ONE, 0};
    ir_graph *graph = state->graph;
    uint32_t length = glsl_type_length(at->type);
    uint32_t scalars = glsl_type_scalars(glsl_type_element(at->type));
    size_t count = (at->ways ? at->way_count : 1) * length;
    place_way *ways = (place_way *)lower_new_value(state, count * sizeof *ways / sizeof(ir_ref));
    for (size_t i = 0; ways && i < count && lower_spend(state, 1); i++) {
        place_way outer = at->ways ? at->ways[i / length] : ONLY_WAY;
        uint32_t element = i % length;
        ir_ref is_picked = lower_compare(graph, GLSL_EQUAL, index, ir_constant(graph, (float)element));
        ways[i].condition = ir_and(graph, outer.condition, is_picked);
        ways[i].shift = outer.shift + (uint32_t)(scalar_offset(at, element * scalars) - at->offset);
    }
    *at = (place){.offset = at->offset, .ways = ways, .way_count = count};
    return ways != NULL;
}

static bool apply_index(lowering *state, const glsl_expression *expression, bool is_target, place *at) {
    ir_graph *graph = state->graph;
    const ir_ref *given = lower_expression(state, expression->operands[1]);
    if (!given) {
        return false;
    }
    lower_next_vector(state);
    ir_ref last = ir_constant(graph, (float)(glsl_type_length(at->type) - 1));
    ir_ref index = last == IR_ZERO ? IR_ZERO : ir_min(graph, ir_max(graph, *given, IR_ZERO), last);
    if (!ir_is_constant(graph, index) && is_target) {
        return split_ways(state, at, index);
    }
    if (!ir_is_constant(graph, index)) {
        *at = (place){.fixed = pick_element(state, expression->operands[0], at, index)};
        return at->fixed != NULL;
    }
    uint32_t element = (uint32_t)ir_value(graph, index);
    at->offset = scalar_offset(at, element * glsl_type_scalars(expression->type));
    at->is_swizzled = false;
    return true;
}

static void apply_swizzle(const glsl_expression *expression, place *at) {
    place before = *at;
    for (int i = 0; i < expression->type.rows; i++) {
        at->swizzle[i] = before.is_swizzled ? before.swizzle[expression->swizzle[i]] : expression->swizzle[i];
    }
    at->is_swizzled = true;
}

static bool is_writable(const lowering *state, const glsl_variable *variable) {
    return variable->storage != GLSL_CONST && !glsl_is_any_uniform(variable) &&
           !glsl_is_input(variable, state->shader->stage);
}

static bool enter_place(lowering *state, const glsl_expression *expression, bool is_target, place *found);

static bool find_place(lowering *state, const glsl_expression *expression, bool is_target, place *found) {
    glsl_expression_kind kind = expression->value ? GLSL_LITERAL : expression->kind;
    if (kind == GLSL_VARIABLE && is_writable(state, expression->variable)) {
        *found = (place){.offset = state->homes[expression->variable->index].cell};
        return true;
    }
    if (kind != GLSL_INDEX && kind != GLSL_FIELD && kind != GLSL_SWIZZLE) {
        bool is_input = kind == GLSL_VARIABLE;
        *found =
            (place){.fixed = is_input ? lower_input(state, expression) : lower_expression(state, expression)};
        return found->fixed != NULL;
    }
    if (!enter_place(state, expression->operands[0], is_target, found)) {
        return false;
    }
    if (kind == GLSL_INDEX) {
        return apply_index(state, expression, is_target, found);
    }
    if (kind == GLSL_FIELD) {
        found->offset += found->type.structure->fields[expression->field].offset;
    } else {
        apply_swizzle(expression, found);
    }
    return true;
}

static bool enter_place(lowering *state, const glsl_expression *expression, bool is_target, place *found) {
    if (!lower_enter(state)) {
        return false;
    }
    bool is_found = find_place(state, expression, is_target, found);
    found->type = expression->type;
    lower_leave(state);
    return is_found && !state->stopped;
}

bool lower_place(lowering *state, const glsl_expression *expression, place *found) {
    return enter_place(state, expression, false, found);
}

bool lower_target(lowering *state, const glsl_expression *expression, place *found) {
    return enter_place(state, expression, true, found);
}
