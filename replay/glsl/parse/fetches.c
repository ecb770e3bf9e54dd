/* The texture functions of GLSL ES 3.00 section 8.8, whose parameters follow from the sampler's shape. */
#include "glsl/parse/parser.h"

enum {
    MOST_PARAMETERS = 5
};

static bool exists_for(unsigned habit, glsl_sampler_shape shape) {
    if (shape.is_cube && (habit & (GLSL_FETCH_PROJECTS | GLSL_FETCH_HAS_OFFSET | GLSL_FETCH_TAKES_TEXEL))) {
        return false;
    }
    if ((shape.is_array && (habit & GLSL_FETCH_PROJECTS)) ||
        (shape.is_shadow && (habit & GLSL_FETCH_TAKES_TEXEL))) {
        return false;
    }
    bool has_four_coordinates = shape.is_shadow && (shape.is_cube || shape.is_array);
    return !has_four_coordinates || !habit || (habit & GLSL_FETCH_HAS_GRADIENTS);
}

/* Those after the sampler, without a bias. Returns their number. */
static uint32_t list_parameters(unsigned habit, glsl_sampler_shape shape, glsl_type given_coordinates,
                                glsl_type *parameters) {
    glsl_base base = habit & GLSL_FETCH_TAKES_TEXEL ? GLSL_INT : GLSL_FLOAT;
    unsigned coordinates = (unsigned)shape.dimensions + shape.is_array + shape.is_shadow;
    if (habit & GLSL_FETCH_PROJECTS) {
        coordinates = given_coordinates.rows == 4 ? 4 : coordinates + 1;
    }
    uint32_t count = 0;
    parameters[count++] = glsl_basic_type(base, coordinates, 1);
    if (habit & GLSL_FETCH_HAS_LEVEL) {
        parameters[count++] = glsl_basic_type(base, 1, 1);
    }
    for (int i = 0; i < 2 && (habit & GLSL_FETCH_HAS_GRADIENTS); i++) {
        parameters[count++] = glsl_basic_type(GLSL_FLOAT, shape.dimensions, 1);
    }
    if (habit & GLSL_FETCH_HAS_OFFSET) {
        parameters[count++] = glsl_basic_type(GLSL_INT, shape.dimensions, 1);
    }
    return count;
}

static bool takes_arguments(unsigned habit, reel_stage stage, glsl_sampler_shape shape,
                            const glsl_type *arguments, uint32_t count) {
    glsl_type parameters[MOST_PARAMETERS];
    uint32_t needed = list_parameters(habit, shape, arguments[0], parameters);
    bool takes_bias = stage == REEL_FRAGMENT &&
                      !(habit & (GLSL_FETCH_HAS_LEVEL | GLSL_FETCH_HAS_GRADIENTS)) &&
                      !(shape.is_array && shape.is_shadow);
    if (takes_bias && count > needed) {
        parameters[needed++] = glsl_basic_type(GLSL_FLOAT, 1, 1);
    }
    bool fits = count == needed && exists_for(habit, shape);
    for (uint32_t i = 0; fits && i < count; i++) {
        fits = glsl_type_equal(parameters[i], arguments[i]);
    }
    return fits;
}

glsl_type glsl_match_fetch(glsl_builtin_function function, reel_stage stage, const glsl_type *types,
                           uint32_t count) {
    glsl_type none = glsl_basic_type(GLSL_VOID, 1, 1);
    if (count < 2 || !glsl_type_is_sampler(types[0]) || types[0].array_size) {
        return none;
    }
    glsl_sampler_shape shape = glsl_sampler_shape_of(types[0]);
    if (function == GLSL_FN_TEXTURE_SIZE) {
        unsigned sides = shape.is_cube ? 2 : (unsigned)shape.dimensions + shape.is_array;
        return count == 2 && glsl_is_scalar(types[1], GLSL_INT) ? glsl_basic_type(GLSL_INT, sides, 1) : none;
    }
    if (!takes_arguments(glsl_fetch_habits(function), stage, shape, types + 1, count - 1)) {
        return none;
    }
    return glsl_basic_type(shape.texel_base, shape.is_shadow ? 1 : 4, 1);
}

void glsl_check_fetch_offset(glsl_parser *parser, const glsl_expression *call) {
    if (!(glsl_fetch_habits(call->builtin) & GLSL_FETCH_HAS_OFFSET)) {
        return;
    }
    const glsl_limits *limits = &parser->shader->limits;
    const glsl_expression *offset = call->operands[call->operand_count - 1];
    if (offset->type.base == GLSL_FLOAT) {
        offset = call->operands[call->operand_count - 2]; /* The last is a bias. */
    }
    for (unsigned i = 0; i < offset->type.rows; i++) {
        if (!offset->is_constant || offset->value[i].i < limits->min_program_texel_offset ||
            offset->value[i].i > limits->max_program_texel_offset) {
            PARSE_FAIL(parser, offset->position, "a texel offset must be a constant from %d to %d",
                       limits->min_program_texel_offset, limits->max_program_texel_offset);
        }
    }
}
