/* What a shader reads from outside, and what it leaves behind. */
#include "arb/lower/state.h"

#include <string.h>

const ir_ref *lower_constant(lowering *state, glsl_type type, const glsl_scalar *scalars) {
    uint32_t count = glsl_type_scalars(type);
    ir_ref *value = lower_new_value(state, count);
    for (uint32_t i = 0; value && i < count && lower_spend(state, 0); i++) {
        bool is_float = glsl_type_scalar_base(type, i) == GLSL_FLOAT;
        value[i] = ir_constant(state->graph, is_float ? scalars[i].f : (float)scalars[i].i);
    }
    return value;
}

static ir_ref leaf(lowering *state, ir_op op, uint32_t slot, uint32_t component, glsl_base base) {
    uint32_t facts = base == GLSL_BOOL ? IR_BOOLEAN : base == GLSL_INT ? IR_WHOLE : 0;
    return ir_intern(state->graph,
                     &(ir_node){.op = op, .slot = slot, .component = component, .facts = facts});
}

static void read_uniform(lowering *state, const glsl_variable *variable, ir_ref *value) {
    const arb_uniform *uniform = arb_uniform_at(state->layout, state->layout->locations[variable->index]);
    for (const ir_ref *end = value + glsl_type_scalars(variable->type); value < end; uniform++) {
        for (uint32_t vector = 0; vector < arb_type_vectors(uniform->type); vector++) {
            for (uint32_t row = 0; row < uniform->type.rows; row++) {
                uint32_t slot = uniform->slot + (uniform->by_rows ? row : vector);
                *value++ = leaf(state, IR_UNIFORM, slot, uniform->by_rows ? vector : row, uniform->type.base);
            }
        }
    }
}

/* The first vector of the varying in the layout, or NULL when the other stage has no use for it. */
static const arb_varying *find_varying(lowering *state, const glsl_variable *variable) {
    const arb_varying *varyings = BYTES_ITEMS(state->layout->varyings, arb_varying);
    size_t count = BYTES_COUNT(state->layout->varyings, arb_varying);
    for (size_t i = 0; i < count && lower_spend(state, 1); i += arb_type_vectors(varyings[i].type)) {
        if (strcmp(varyings[i].name, variable->name) == 0) {
            return glsl_type_equal(varyings[i].type, variable->type) ? &varyings[i] : NULL;
        }
    }
    return NULL;
}

static void read_varying(lowering *state, const glsl_variable *variable, ir_ref *value) {
    const arb_varying *vectors = find_varying(state, variable);
    for (uint32_t i = 0; vectors && i < glsl_type_scalars(variable->type); i++) {
        const arb_varying *vector = &vectors[i / variable->type.rows];
        uint8_t lane = vector->lanes[i % variable->type.rows];
        if (lane != REEL_ARB_NO_LANE) {
            value[i] = leaf(state, IR_INPUT, vector->index, lane, GLSL_FLOAT);
        }
    }
}

static const ir_ref *read_input(lowering *state, const glsl_variable *variable) {
    if (variable->storage == GLSL_CONST) {
        return lower_constant(state, variable->type, variable->value);
    }
    uint32_t count = glsl_type_scalars(variable->type);
    ir_ref *value = lower_new_value(state, count);
    if (!value) {
        return NULL;
    }
    if (glsl_is_uniform(variable)) {
        read_uniform(state, variable, value);
    } else if (variable->storage == GLSL_VARYING || variable->builtin == GLSL_POINT_COORD) {
        read_varying(state, variable, value);
    } else {
        bool is_attribute = variable->storage == GLSL_ATTRIBUTE;
        uint32_t slot = is_attribute ? state->layout->locations[variable->index] : IR_FRAG_COORD;
        for (uint32_t i = 0; i < count; i++) {
            value[i] =
                leaf(state, IR_INPUT, slot + i / variable->type.rows, i % variable->type.rows, GLSL_FLOAT);
        }
    }
    return value;
}

static ir_ref front_facing(lowering *state, const glsl_expression *use) {
    if (lower_may_use(state, REEL_ARB_FRONT_FACING)) {
        return ir_less(state->graph, IR_ZERO, leaf(state, IR_INPUT, IR_FACING, 0, GLSL_FLOAT));
    }
    arb_finding finding = {REEL_ARB_FRONT_FACING, use->position, use->variable->name, true};
    return lower_obstacle(state, &finding, IR_ONE, NULL, 0);
}

const ir_ref *lower_input(lowering *state, const glsl_expression *use) {
    const glsl_variable *variable = use->variable;
    if (variable->builtin == GLSL_FRONT_FACING) {
        ir_ref *value = lower_new_value(state, 1);
        if (value) {
            *value = front_facing(state, use);
        }
        return value;
    }
    variable_home *home = &state->homes[variable->index];
    if (!home->fixed) {
        home->fixed = read_input(state, variable);
    }
    return home->fixed;
}

void lower_declare_outputs(lowering *state) {
    for (size_t i = 0; i < state->shader->variables.count; i++) {
        const glsl_variable *variable = state->shader->variables.items[i];
        if (glsl_is_output(variable, state->shader->stage)) {
            state->homes[variable->index].cell = flow_push(state, variable->type, NULL);
        }
    }
}

static void write_vector(lowering *state, uint32_t slot, const ir_ref *value) {
    for (uint32_t lane = 0; lane < 4; lane++) {
        ir_add_output(state->graph, slot, lane, value[lane]);
    }
}

static void write_varying(lowering *state, const glsl_variable *variable, const ir_ref *value) {
    const arb_varying *vectors = find_varying(state, variable);
    for (uint32_t i = 0; vectors && i < glsl_type_scalars(variable->type); i++) {
        const arb_varying *vector = &vectors[i / variable->type.rows];
        uint8_t lane = vector->lanes[i % variable->type.rows];
        if (lane != REEL_ARB_NO_LANE) {
            ir_add_output(state->graph, IR_TEXCOORD + vector->index, lane, value[i]);
        }
    }
}

/* An index that is not constant names every element, so those that are still zero are left out. */
static void write_frag_data(lowering *state, const glsl_variable *variable, const ir_ref *value) {
    bool names_all = state->shader->frag_data_mask == UINT32_MAX >> (32 - variable->type.array_size) ||
                     state->shader->frag_data_mask == UINT32_MAX;
    for (uint32_t buffer = 0; buffer < variable->type.array_size; buffer++, value += 4) {
        bool is_zero = (value[0] | value[1] | value[2] | value[3]) == IR_ZERO;
        if (buffer == 0 || (state->shader->frag_data_mask >> buffer & 1 && !(names_all && is_zero))) {
            write_vector(state, IR_COLOR + buffer, value);
        }
    }
}

static void write_output(lowering *state, const glsl_variable *variable, const ir_ref *value) {
    switch (variable->builtin) {
    case GLSL_USER_VARIABLE:
        write_varying(state, variable, value);
        break;
    case GLSL_POSITION:
        write_vector(state, IR_POSITION, value);
        break;
    case GLSL_POINT_SIZE:
        ir_add_output(state->graph, IR_POINT_SIZE, 0, value[0]);
        break;
    case GLSL_FRAG_COLOR:
        write_vector(state, IR_COLOR, value);
        break;
    case GLSL_FRAG_DATA:
        write_frag_data(state, variable, value);
        break;
    case GLSL_FRAG_DEPTH:
        ir_add_output(state->graph, IR_DEPTH, 2, value[0]);
        break;
    default:
        lower_note(state,
                   &(arb_finding){REEL_ARB_DUAL_SOURCE, variable->position, variable->name, false, true});
    }
}

void lower_write_outputs(lowering *state) {
    static const ir_ref ZEROS[4] = {IR_ZERO};
    const glsl_shader *shader = state->shader;
    if (shader->stage == REEL_VERTEX && !shader->builtins[GLSL_POSITION]) {
        write_vector(state, IR_POSITION, ZEROS);
    }
    for (size_t i = 0; i < shader->variables.count; i++) {
        const glsl_variable *variable = shader->variables.items[i];
        if (glsl_is_output(variable, state->shader->stage)) {
            write_output(state, variable, flow_cells(state) + state->homes[variable->index].cell);
        }
    }
}
