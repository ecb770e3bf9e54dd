/* The parts of variables that indices, fields and swizzles pick, and writes to them. */
#include "shaders/analysis/flow.h"

cell flow_evaluate_index(flow *run, const glsl_expression *expression, bool is_written) {
    cell index = *flow_evaluate(run, expression->operands[1]);
    int32_t last = (int32_t)glsl_type_length(expression->operands[0]->type) - 1;
    if (!index.is_known || index.constant.i > last) {
        index.constant.i = last;
    } else if (index.constant.i < 0) {
        index.constant.i = 0;
    }
    if (run->is_reached) {
        note_index(run->found, expression, index.variation, (uint32_t)index.constant.i, is_written);
    }
    return index;
}

uint32_t flow_field_offset(flow *run, const glsl_expression *expression) {
    if (run->is_reached) {
        note_precision(run->found, expression);
    }
    return expression->operands[0]->type.structure->fields[expression->field].offset;
}

static void place_variable(flow *run, const glsl_expression *expression, place *whole) {
    if (run->is_reached) {
        note_variable(run->found, expression);
    }
    uint32_t count = cell_count(expression->type);
    uint32_t first = flow_slot_of(run, expression->variable);
    uint32_t *slots = flow_bytes(run, count * sizeof *slots);
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = first + i;
    }
    *whole =
        (place){.slots = slots, .ways = 1, .count = count, .is_summarised = is_summarised(expression->type)};
}

/* Narrows the place of the expression's operand to that of the expression. */
static void narrow_place(flow *run, const glsl_expression *expression, place *part) {
    const uint32_t *whole_slots = part->slots;
    uint32_t whole_count = part->count;
    part->count = cell_count(expression->type);
    uint32_t offset = expression->kind == GLSL_FIELD ? flow_field_offset(run, expression) : 0;
    bool picks_part = !part->is_summarised;
    if (expression->kind == GLSL_INDEX) {
        cell index = flow_evaluate_index(run, expression, true);
        part->selector = cell_join(part->selector, index);
        offset = (uint32_t)index.constant.i * part->count;
        if (picks_part && !index.is_known) {
            part->ways *= whole_count / part->count;
            picks_part = false;
        }
    }
    if (picks_part) {
        part->slots = flow_bytes(run, part->ways * part->count * sizeof *part->slots);
        for (uint32_t way = 0; way < part->ways; way++) {
            for (uint32_t i = 0; i < part->count; i++) {
                uint32_t picked = expression->kind == GLSL_SWIZZLE ? expression->swizzle[i] : offset + i;
                part->slots[way * part->count + i] = whole_slots[way * whole_count + picked];
            }
        }
    }
}

static void find_place(flow *run, const glsl_expression *expression, place *found) {
    if (expression->kind == GLSL_VARIABLE) {
        place_variable(run, expression, found);
        return;
    }
    flow_descend(run);
    find_place(run, expression->operands[0], found);
    narrow_place(run, expression, found);
    flow_ascend(run);
}

void flow_find_target(flow *run, const glsl_expression *expression, place *found) {
    find_place(run, expression, found);
    if (run->is_reached) {
        note_target(run->found, expression);
    }
}

cell *flow_load(flow *run, const place *from) {
    if (from->is_summarised) {
        return flow_repeat(run, cell_join(run->variables[*from->slots], from->selector), from->count);
    }
    cell *result = flow_cells(run, from->count);
    for (uint32_t i = 0; i < from->ways * from->count; i++) {
        cell value = run->variables[from->slots[i]];
        cell *merged = &result[i % from->count];
        *merged = i < from->count ? value : cell_select(*merged, value, from->selector);
    }
    return result;
}

void flow_store(flow *run, const place *to, const cell *values) {
    if (to->is_summarised) {
        cell all = cell_join(cells_join_all(values, to->count), to->selector);
        all = cell_join(all, run->variables[*to->slots]);
        flow_write(run, *to->slots, &all, 1);
        return;
    }
    for (uint32_t way = 0; way < to->ways; way++) {
        for (uint32_t i = 0; i < to->count; i++) {
            uint32_t slot = to->slots[way * to->count + i];
            cell value =
                to->ways > 1 ? cell_select(run->variables[slot], values[i], to->selector) : values[i];
            flow_write(run, slot, &value, 1);
        }
    }
}
