/* What a shader reads from outside, and what it leaves behind. */
#include "arb/lower/state.h"

#include <string.h>

const ir_ref *lower_constant(lowering *state, const glsl_expression *node, const glsl_scalar *scalars) {
    uint32_t count = glsl_type_scalars(node->type);
    ir_ref *value = lower_new_value(state, count);
    for (uint32_t i = 0; value && i < count && lower_spend(state, 0); i++) {
        value[i] = lower_number(state, node->position, scalars[i], glsl_type_scalar_base(node->type, i));
    }
    return value;
}

static ir_ref leaf(lowering *state, ir_op op, uint32_t slot, uint32_t component, glsl_base base) {
    static const uint32_t FACTS[GLSL_STRUCT] = {
        [GLSL_BOOL] = IR_BOOLEAN, [GLSL_INT] = IR_WHOLE, [GLSL_UINT] = IR_WHOLE | IR_NOT_NEGATIVE};
    return ir_intern(state->graph,
                     &(ir_node){.op = op, .slot = slot, .component = component, .facts = FACTS[base]});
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

/* The vectors of the varying in the layout, and their count: 0 when the other stage has no use for it. */
static size_t find_varying(lowering *state, const glsl_variable *variable, const arb_varying **vectors) {
    const arb_varying *varyings = BYTES_ITEMS(state->layout->varyings, arb_varying);
    size_t count = BYTES_COUNT(state->layout->varyings, arb_varying);
    for (size_t first = 0; first < count && lower_spend(state, 1);
         first += arb_type_vectors(varyings[first].type)) {
        const glsl_variable *listed = varyings[first].variable;
        if (strcmp(listed->name, variable->name) == 0 &&
            glsl_type_scalars(listed->type) == glsl_type_scalars(variable->type)) {
            size_t end = first;
            while (end < count && varyings[end].variable == listed) {
                end++;
            }
            *vectors = &varyings[first];
            return end - first;
        }
    }
    return 0;
}

static void read_varying(lowering *state, const glsl_variable *variable, ir_ref *value) {
    const arb_varying *vector;
    for (size_t left = find_varying(state, variable, &vector); left > 0; left--, vector++) {
        for (int i = 0; i < vector->type.rows; i++) {
            if (vector->lanes[i] != REEL_ARB_NO_LANE) {
                value[vector->offset + i] =
                    leaf(state, IR_INPUT, vector->index, vector->lanes[i], GLSL_FLOAT);
            }
        }
    }
}

/* Makes each scalar of a variable an obstacle, for which it is itself the substitute. */
static void block_scalars(lowering *state, const arb_finding *finding, ir_ref *value, uint32_t count) {
    for (uint32_t i = 0; i < count && lower_spend(state, 1); i++) {
        value[i] = lower_obstacle(state, finding, value[i], NULL, 0);
    }
}

/* An input's declaration may ask for what ARB lacks. */
static void check_declaration(lowering *state, const glsl_variable *variable, ir_ref *value) {
    arb_finding finding = {REEL_ARB_INTEGERS, variable->position, variable->name};
    if (variable->interpolation != GLSL_SMOOTH || variable->sampling != GLSL_AT_CENTER) {
        finding.feature = REEL_ARB_INTERPOLATION;
        finding.has_substitute = variable->type.base == GLSL_FLOAT;
    } else if (variable->storage != GLSL_ATTRIBUTE || !glsl_type_is_integer(variable->type)) {
        return;
    }
    block_scalars(state, &finding, value, glsl_type_scalars(variable->type));
}

static const ir_ref *read_input(lowering *state, const glsl_expression *use) {
    const glsl_variable *variable = use->variable;
    if (variable->storage == GLSL_CONST) {
        return lower_constant(state, use, variable->value);
    }
    uint32_t count = glsl_type_scalars(variable->type);
    ir_ref *value = lower_new_value(state, count);
    if (!value) {
        return NULL;
    }
    if (glsl_is_any_uniform(variable)) {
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
    check_declaration(state, variable, value);
    return value;
}

/* What ARB lacks for a built-in variable; REEL_ARB_FEATURE_COUNT if nothing. */
static reel_arb_feature lack_of(glsl_builtin_variable builtin) {
    switch (builtin) {
    case GLSL_FRONT_FACING:
        return REEL_ARB_FRONT_FACING;
    case GLSL_SECONDARY_FRAG_COLOR:
    case GLSL_SECONDARY_FRAG_DATA:
        return REEL_ARB_DUAL_SOURCE;
    case GLSL_VERTEX_ID:
    case GLSL_INSTANCE_ID:
        return REEL_ARB_VERTEX_ID;
    case GLSL_CLIP_DISTANCE:
    case GLSL_CULL_DISTANCE:
        return REEL_ARB_CLIP_DISTANCE;
    case GLSL_VIEW_ID:
        return REEL_ARB_MULTIVIEW;
    default:
        return builtin >= GLSL_SAMPLE_ID ? REEL_ARB_INTERPOLATION : REEL_ARB_FEATURE_COUNT;
    }
}

/* Each use is an obstacle of its own, so that every line is named. */
static const ir_ref *read_lacking(lowering *state, const glsl_expression *use, reel_arb_feature lack) {
    uint32_t count = glsl_type_scalars(use->type);
    ir_ref *value = lower_new_value(state, count);
    bool is_facing = lack == REEL_ARB_FRONT_FACING;
    if (value && is_facing && lower_may_use(state, lack)) {
        *value = ir_less(state->graph, IR_ZERO, leaf(state, IR_INPUT, IR_FACING, 0, GLSL_FLOAT));
    } else if (value) {
        *value = is_facing ? IR_ONE : IR_ZERO;
        block_scalars(state, &(arb_finding){lack, use->position, use->variable->name, is_facing}, value,
                      count);
    }
    return value;
}

const ir_ref *lower_input(lowering *state, const glsl_expression *use) {
    reel_arb_feature lack = lack_of(use->variable->builtin);
    if (lack != REEL_ARB_FEATURE_COUNT) {
        return read_lacking(state, use, lack);
    }
    variable_home *home = &state->homes[use->variable->index];
    if (!home->fixed) {
        home->fixed = read_input(state, use);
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
    const arb_varying *vector;
    for (size_t left = find_varying(state, variable, &vector); left > 0; left--, vector++) {
        for (int i = 0; i < vector->type.rows; i++) {
            if (vector->lanes[i] != REEL_ARB_NO_LANE) {
                ir_add_output(state->graph, IR_TEXCOORD + vector->index, vector->lanes[i],
                              value[vector->offset + i]);
            }
        }
    }
}

static void refuse(lowering *state, reel_arb_feature feature, const glsl_variable *variable) {
    lower_note(state, &(arb_finding){feature, variable->position, variable->name, .is_certain = true});
}

/* A declared output of GLSL ES 3.00. It is widened with zeros, as in the translation. */
static void write_colors(lowering *state, const glsl_variable *variable, const ir_ref *value) {
    if (variable->blend_index > 0 || variable->type.base != GLSL_FLOAT) {
        refuse(state, variable->blend_index > 0 ? REEL_ARB_DUAL_SOURCE : REEL_ARB_INTEGERS, variable);
        return;
    }
    for (uint32_t element = 0; element < glsl_type_elements(variable->type); element++) {
        ir_ref color[4] = {IR_ZERO};
        memcpy(color, value + element * variable->type.rows, variable->type.rows * sizeof *color);
        write_vector(state, IR_COLOR + (uint32_t)variable->location + element, color);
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
        if (variable->storage == GLSL_VARYING) {
            write_varying(state, variable, value);
        } else if (variable->is_active) {
            write_colors(state, variable, value);
        }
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
        refuse(state, lack_of(variable->builtin), variable);
    }
}

/* The name may be that of a field. */
static bool is_captured(const lowering *state, const glsl_variable *variable) {
    const char *name = state->shader->stage == REEL_VERTEX ? state->layout->options->captured : NULL;
    size_t length = strlen(variable->name);
    return name && strcspn(name, ".") == length && memcmp(name, variable->name, length) == 0;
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
            if (is_captured(state, variable)) {
                refuse(state, REEL_ARB_TRANSFORM_FEEDBACK, variable);
            }
        }
    }
    if (shader->view_count > 0) {
        lower_note(state, &(arb_finding){REEL_ARB_MULTIVIEW, shader->main->position, "num_views",
                                         .is_certain = true});
    }
}
