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

const ir_ref *lower_load(lowering *state, const place *from) {
    uint32_t count = glsl_type_scalars(from->type);
    ir_ref *value = lower_new_value(state, count);
    for (uint32_t i = 0; value && i < count; i++) {
        value[i] = scalar_at(state, from, i);
    }
    return value;
}

static ir_ref index_is(lowering *state, ir_ref index, uint32_t element) {
    lower_next_vector(state);
    ir_ref equal = lower_compare(state->graph, GLSL_EQUAL, index, ir_constant(state->graph, (float)element));
    lower_next_vector(state);
    return equal;
}

/* Changes the part of each element that `to` names, on the condition that the index picks that element. */
static void store_through_index(lowering *state, const place *to, const ir_ref *value) {
    const place *whole = to->whole;
    uint32_t stride = glsl_type_scalars(glsl_type_element(whole->type));
    ir_ref *changed = lower_new_value(state, glsl_type_scalars(whole->type));
    for (uint32_t i = 0; changed && i < glsl_type_scalars(whole->type); i++) {
        changed[i] = scalar_at(state, whole, i);
    }
    for (uint32_t element = 0; changed && element < glsl_type_length(whole->type); element++) {
        ir_ref is_picked = index_is(state, to->index, element);
        for (uint32_t i = 0; i < glsl_type_scalars(to->type) && lower_spend(state, 1); i++) {
            ir_ref *scalar = &changed[element * stride + scalar_offset(to, i)];
            *scalar = ir_select(state->graph, is_picked, value[i], *scalar);
        }
    }
    lower_store(state, whole, changed);
}

void lower_store(lowering *state, const place *to, const ir_ref *value) {
    uint32_t count = glsl_type_scalars(to->type);
    if (!value || !lower_spend(state, count)) {
        return;
    }
    if (to->whole) {
        store_through_index(state, to, value);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        flow_cells(state)[scalar_offset(to, i)] = value[i];
    }
}

/* How many slots lie between elements, if each is the one before it moved along; otherwise 0. */
static uint32_t uniform_stride(const lowering *state, const place *whole, uint32_t scalars) {
    const ir_graph *graph = state->graph;
    uint32_t stride = 0;
    for (uint32_t i = scalars; i < glsl_type_scalars(whole->type); i++) {
        ir_ref previous = scalar_at(state, whole, i - scalars);
        ir_ref current = scalar_at(state, whole, i);
        if (!ir_is(graph, previous, IR_UNIFORM) || !ir_is(graph, current, IR_UNIFORM)) {
            return 0;
        }
        const ir_node *a = ir_at(graph, previous);
        const ir_node *b = ir_at(graph, current);
        stride = stride ? stride : b->slot - a->slot;
        if (b->slot <= a->slot || b->slot - a->slot != stride || a->component != b->component ||
            a->operands[0] != b->operands[0] ||
            arb_uniform_at(state->layout, a->slot)->variable_slot !=
                arb_uniform_at(state->layout, b->slot)->variable_slot) {
            return 0;
        }
    }
    return stride;
}

/* The uniform `distance` slots after `first`. */
static ir_ref relative_uniform(lowering *state, ir_ref first, ir_ref distance) {
    ir_graph *graph = state->graph;
    ir_node node = *ir_at(graph, first);
    uint32_t offset = node.slot - arb_uniform_at(state->layout, node.slot)->variable_slot;
    uint32_t excess = offset - offset % OFFSET_RANGE;
    ir_ref address = ir_add(graph, distance, node.operands[0]);
    node.operands[0] = ir_add(graph, address, ir_constant(graph, (float)excess));
    node.slot -= excess;
    node.count = 1;
    return ir_intern(graph, &node);
}

static const ir_ref *pick_element(lowering *state, const place *whole, ir_ref index) {
    ir_graph *graph = state->graph;
    uint32_t scalars = glsl_type_scalars(glsl_type_element(whole->type));
    ir_ref *result = lower_new_value(state, scalars);
    if (!result || !lower_spend(state, glsl_type_scalars(whole->type))) {
        return NULL;
    }
    uint32_t stride = graph->stage == GLSL_VERTEX ? uniform_stride(state, whole, scalars) : 0;
    ir_ref distance = ir_mul(graph, index, ir_constant(graph, (float)stride));
    for (uint32_t i = 0; i < scalars; i++) {
        result[i] = scalar_at(state, whole, i);
        result[i] = stride ? relative_uniform(state, result[i], distance) : result[i];
    }
    for (uint32_t element = 1; !stride && element < glsl_type_length(whole->type); element++) {
        lower_next_vector(state);
        ir_ref is_earlier = ir_less(graph, index, ir_constant(graph, (float)element));
        lower_next_vector(state);
        for (uint32_t i = 0; i < scalars && lower_spend(state, 1); i++) {
            result[i] =
                ir_select(graph, is_earlier, result[i], scalar_at(state, whole, element * scalars + i));
        }
    }
    return result;
}

static bool apply_index(lowering *state, const glsl_expression *expression, place *at) {
    ir_graph *graph = state->graph;
    const ir_ref *given = lower_expression(state, expression->operands[1]);
    if (!given) {
        return false;
    }
    lower_next_vector(state);
    ir_ref last = ir_constant(graph, (float)(glsl_type_length(at->type) - 1));
    ir_ref index = last == IR_ZERO ? IR_ZERO : ir_min(graph, ir_max(graph, *given, IR_ZERO), last);
    if (!ir_is_constant(graph, index)) {
        place *whole = (place *)(void *)lower_new_value(state, sizeof(place) / sizeof(ir_ref));
        if (!whole) {
            return false;
        }
        *whole = *at;
        *at = (place){.fixed = pick_element(state, whole, index), .whole = whole, .index = index};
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

static bool find_place(lowering *state, const glsl_expression *expression, place *found) {
    glsl_expression_kind kind = expression->value ? GLSL_LITERAL : expression->kind;
    if (kind == GLSL_VARIABLE && lower_is_writable(state, expression->variable)) {
        *found = (place){.offset = state->homes[expression->variable->index].cell};
        return true;
    }
    if (kind != GLSL_INDEX && kind != GLSL_FIELD && kind != GLSL_SWIZZLE) {
        bool is_input = kind == GLSL_VARIABLE;
        *found =
            (place){.fixed = is_input ? lower_input(state, expression) : lower_expression(state, expression)};
        return found->fixed != NULL;
    }
    if (!lower_place(state, expression->operands[0], found)) {
        return false;
    }
    if (kind == GLSL_INDEX) {
        return apply_index(state, expression, found);
    }
    if (kind == GLSL_FIELD) {
        found->offset += found->type.structure->fields[expression->field].offset;
    } else {
        apply_swizzle(expression, found);
    }
    return true;
}

bool lower_place(lowering *state, const glsl_expression *expression, place *found) {
    if (!lower_enter(state)) {
        return false;
    }
    bool is_found = find_place(state, expression, found);
    found->type = expression->type;
    lower_leave(state);
    return is_found && !state->stopped;
}
