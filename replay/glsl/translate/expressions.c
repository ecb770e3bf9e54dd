/*
 * Expressions keep their shape, fully bracketed, with constants folded.
 *
 * A driver picks an operation's precision from its operands, and a literal has none. So, as in the browser, a
 * constant that has a precision of its own or from its context becomes a named constant of that precision. On
 * a driver with 16-bit mediump this decides pixels.
 */
#include "glsl/translate/writer.h"

static void put(glsl_writer *writer, const char *text) {
    bytes_puts(&writer->line, text);
}

static glsl_precision precision_in(const glsl_expression *node, glsl_precision context) {
    if (node->type.base != GLSL_FLOAT && node->type.base != GLSL_INT && node->type.base != GLSL_UINT) {
        return GLSL_NO_PRECISION;
    }
    return node->type.precision ? node->type.precision : context;
}

/* Skips the parts that constants decide or that do nothing, and turns the context into what is left's
 * precision. */
static const glsl_expression *simplify(const glsl_expression *node, glsl_precision *precision) {
    *precision = precision_in(node, *precision);
    if (node->kind == GLSL_CONDITIONAL && node->operands[0]->value) {
        return simplify(node->operands[node->operands[0]->value->i ? 1 : 2], precision);
    }
    if (!node->value && node->kind == GLSL_SEQUENCE && !node->operands[0]->has_side_effects) {
        return simplify(node->operands[1], precision);
    }
    if (!node->value && glsl_picked_argument(node)) {
        return simplify(glsl_picked_argument(node), precision);
    }
    return node;
}

/* Starts a declaration before the present line, and returns the number in its name. */
static uint32_t begin_temporary(glsl_writer *writer, const char *qualifier, glsl_type type) {
    bytes_printf(&writer->text, "  %s", qualifier);
    glsl_write_type(writer, &writer->text, type);
    bytes_printf(&writer->text, "_t%u", writer->temporary_count);
    return writer->temporary_count++;
}

static void write_named_constant(glsl_writer *writer, glsl_type type, const glsl_scalar *value) {
    bytes_printf(&writer->line, "_t%u", begin_temporary(writer, "const ", type));
    bytes_puts(&writer->text, " = ");
    glsl_write_constant(writer, &writer->text, type, value);
    bytes_puts(&writer->text, ";\n");
}

static const glsl_pinned_index *find_pin(const glsl_writer *writer, const glsl_expression *node) {
    const glsl_pinned_index *pin = writer->pinned;
    while (pin && pin->node != node) {
        pin = pin->outer;
    }
    return pin;
}

/* In floats, as the browser does it: GLSL ES 1.00 has no clamp for ints. */
static void write_clamped_index(glsl_writer *writer, const glsl_expression *index, uint32_t length) {
    glsl_type bound = {.base = GLSL_FLOAT, .precision = GLSL_HIGHP, .rows = 1, .columns = 1};
    put(writer, "int(clamp(float(");
    glsl_write_expression(writer, index, GLSL_HIGHP);
    put(writer, "), 0.0, ");
    write_named_constant(writer, bound, &(glsl_scalar){.f = (float)(length - 1)});
    put(writer, "))");
}

static void write_index(glsl_writer *writer, const glsl_expression *node, glsl_precision precision) {
    const glsl_pinned_index *pin = find_pin(writer, node);
    glsl_write_expression(writer, node->operands[0], precision);
    put(writer, "[");
    if (pin) {
        bytes_printf(&writer->line, "%u", pin->element);
    } else if (node->operands[1]->value) {
        bytes_printf(&writer->line, "%d", node->operands[1]->value->i);
    } else {
        write_clamped_index(writer, node->operands[1], glsl_type_length(node->operands[0]->type));
    }
    put(writer, "]");
}

/* `node` is a swizzle, or a constant index on one. A chain of them becomes one, as in the browser. */
static void write_swizzle(glsl_writer *writer, const glsl_expression *node, glsl_precision precision) {
    uint8_t picks[4] = {0};
    for (unsigned i = 0; i < node->type.rows; i++) {
        picks[i] = node->kind == GLSL_SWIZZLE ? node->swizzle[i] : (uint8_t)node->operands[1]->value->i;
    }
    const glsl_expression *vector = node->operands[0];
    for (; vector->kind == GLSL_SWIZZLE; vector = vector->operands[0]) {
        for (unsigned i = 0; i < node->type.rows; i++) {
            picks[i] = vector->swizzle[picks[i]];
        }
    }
    glsl_write_expression(writer, vector, precision);
    put(writer, ".");
    for (unsigned i = 0; i < node->type.rows; i++) {
        bytes_append(&writer->line, &"xyzw"[picks[i]], 1);
    }
}

static bool is_written_as_swizzle(const glsl_expression *node) {
    return node->kind == GLSL_SWIZZLE ||
           (node->kind == GLSL_INDEX && node->operands[0]->kind == GLSL_SWIZZLE && node->operands[1]->value);
}

static void write_field(glsl_writer *writer, const glsl_expression *node, glsl_precision precision) {
    glsl_write_expression(writer, node->operands[0], precision);
    put(writer, ".");
    glsl_write_field_name(&writer->line, node->operands[0]->type.structure, node->field);
}

static void write_unary(glsl_writer *writer, const glsl_expression *node, glsl_precision precision) {
    bool is_postfix = node->op == GLSL_POST_INCREMENT || node->op == GLSL_POST_DECREMENT;
    put(writer, "(");
    put(writer, is_postfix ? "" : glsl_operator_text(node->op));
    put(writer, node->op == GLSL_NEGATE ? " " : ""); /* The operand may simplify to a negative literal. */
    glsl_write_expression(writer, node->operands[0], precision);
    put(writer, is_postfix ? glsl_operator_text(node->op) : "");
    put(writer, ")");
}

static void write_binary(glsl_writer *writer, const glsl_expression *node, glsl_precision precision) {
    put(writer, "(");
    if (node->kind == GLSL_SEQUENCE) {
        glsl_write_operand(writer, node->operands[0], GLSL_NO_PRECISION);
        put(writer, ", ");
    } else {
        glsl_write_operand(writer, node->operands[0], precision);
        put(writer, " ");
        put(writer, glsl_operator_text(node->op));
        put(writer, node->kind == GLSL_ASSIGN ? "= " : " ");
    }
    if (node->kind == GLSL_ASSIGN && !node->op) {
        glsl_write_expression(writer, node->operands[1], precision);
    } else {
        glsl_write_operand(writer, node->operands[1], precision);
    }
    put(writer, ")");
}

static void write_conditional(glsl_writer *writer, const glsl_expression *node, glsl_precision precision) {
    static const char *const before[] = {"(", " ? ", " : "};
    for (int i = 0; i < 3; i++) {
        put(writer, before[i]);
        glsl_write_operand(writer, node->operands[i], precision);
    }
    put(writer, ")");
}

static const char *builtin_name(const glsl_writer *writer, glsl_builtin_function function) {
    static const char *const fetches_300[] = {"texture",     "textureProj",     "texture",
                                              "textureLod",  "textureProjLod",  "textureLod",
                                              "textureGrad", "textureProjGrad", "textureGrad"};
    if (glsl_is_fetch(function) && function < GLSL_FN_TEXTURE &&
        writer->options.target == GLSL_TARGET_300_ES) {
        return fetches_300[function - GLSL_FN_TEXTURE_2D];
    }
    return glsl_builtin_function_name(function, writer->shader->stage);
}

/* What a function of one argument hands down to it, when its result has `precision`. */
static glsl_precision only_argument_precision(glsl_builtin_function function, glsl_precision precision) {
    if (function >= GLSL_FN_FLOAT_BITS_TO_INT && function <= GLSL_FN_UNPACK_HALF) {
        return GLSL_HIGHP;
    }
    return function >= GLSL_FN_PACK_SNORM && function <= GLSL_FN_PACK_HALF ? GLSL_NO_PRECISION : precision;
}

static void write_argument(glsl_writer *writer, const glsl_expression *call, uint32_t index,
                           glsl_precision precision) {
    const glsl_expression *argument = call->operands[index];
    if (call->kind == GLSL_CALL) {
        glsl_write_expression(writer, argument, call->function->parameters[index]->type.precision);
    } else if (call->kind == GLSL_CONSTRUCT) {
        glsl_write_operand(writer, argument, precision);
    } else if (call->operand_count == 1) {
        glsl_write_operand(writer, argument, only_argument_precision(call->builtin, precision));
    } else if (glsl_is_fetch(call->builtin) || glsl_is_interpolation(call->builtin)) {
        glsl_write_expression(writer, argument, GLSL_NO_PRECISION);
    } else {
        glsl_write_operand(writer, argument, GLSL_NO_PRECISION);
    }
}

/* An index on the way to an argument's samplers that is neither constant nor pinned, or NULL. */
static const glsl_expression *find_sampler_index(const glsl_writer *writer, const glsl_expression *call) {
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const glsl_expression *node = call->operands[i];
        while (glsl_type_samplers(node->type) && node->operand_count) {
            if (node->kind == GLSL_INDEX && !node->operands[1]->value && !find_pin(writer, node)) {
                return node;
            }
            node = node->operands[node->kind == GLSL_SEQUENCE ? 1 : 0];
        }
    }
    return NULL;
}

static void write_call(glsl_writer *writer, const glsl_expression *call, glsl_precision precision);

/* GLSL ES 3.00 indexes samplers by constants only, so the call is written once for each element. */
static void write_sampler_choice(glsl_writer *writer, const glsl_expression *call,
                                 const glsl_expression *index, glsl_precision precision) {
    glsl_type type = {.base = GLSL_INT, .precision = GLSL_HIGHP, .rows = 1, .columns = 1};
    uint32_t chosen = begin_temporary(writer, "", type);
    bytes_puts(&writer->text, ";\n");
    bytes_printf(&writer->line, "(_t%u = ", chosen);
    glsl_write_expression(writer, index->operands[1], GLSL_HIGHP);
    put(writer, ", ");

    glsl_pinned_index pin = {.node = index, .outer = writer->pinned};
    writer->pinned = &pin;
    for (; pin.element + 1 < index->operands[0]->type.array_size && !glsl_writer_failed(writer);
         pin.element++) {
        bytes_printf(&writer->line, "_t%u <= %u ? ", chosen, pin.element);
        write_call(writer, call, precision);
        put(writer, " : ");
    }
    write_call(writer, call, precision);
    writer->pinned = pin.outer;
    put(writer, ")");
}

static void write_call(glsl_writer *writer, const glsl_expression *call, glsl_precision precision) {
    bool changes_version = writer->shader->version == 100 && writer->options.target == GLSL_TARGET_300_ES;
    const glsl_expression *index = changes_version ? find_sampler_index(writer, call) : NULL;
    if (index) {
        write_sampler_choice(writer, call, index, precision);
        return;
    }
    if (call->kind == GLSL_CALL) {
        glsl_write_function_name(&writer->line, call->function);
    } else if (call->kind == GLSL_BUILTIN_CALL) {
        put(writer, builtin_name(writer, call->builtin));
    } else {
        glsl_write_type_name(writer, &writer->line, call->type);
        glsl_write_array_size(&writer->line, call->type);
    }
    put(writer, "(");
    for (uint32_t i = 0; i < call->operand_count; i++) {
        put(writer, i ? ", " : "");
        write_argument(writer, call, i, precision);
    }
    put(writer, ")");
}

bool glsl_is_too_large_to_fold(const glsl_writer *writer, glsl_type type) {
    enum {
        MOST_SCALARS = 16
    };
    return writer->shader->version == 300 && (glsl_has_array(type) || glsl_type_scalars(type) > MOST_SCALARS);
}

static bool is_written_as_value(const glsl_writer *writer, const glsl_expression *node) {
    return node->value && (node->kind == GLSL_LITERAL || !glsl_is_too_large_to_fold(writer, node->type));
}

void glsl_write_expression(glsl_writer *writer, const glsl_expression *node, glsl_precision context) {
    glsl_precision precision = context;
    node = simplify(node, &precision);
    if (glsl_writer_failed(writer)) {
        return;
    }
    if (is_written_as_value(writer, node)) {
        glsl_write_constant(writer, &writer->line, node->type, node->value);
    } else if (node->kind == GLSL_VARIABLE) {
        glsl_write_variable_name(writer, &writer->line, node->variable);
    } else if (is_written_as_swizzle(node)) {
        write_swizzle(writer, node, precision);
    } else if (node->kind == GLSL_INDEX) {
        write_index(writer, node, precision);
    } else if (node->kind == GLSL_FIELD) {
        write_field(writer, node, precision);
    } else if (node->kind == GLSL_UNARY || (node->kind == GLSL_CONSTRUCT && node->op == GLSL_ADD)) {
        write_unary(writer, node, precision);
    } else if (node->kind == GLSL_BINARY || node->kind == GLSL_ASSIGN || node->kind == GLSL_SEQUENCE) {
        write_binary(writer, node, precision);
    } else if (node->kind == GLSL_CONDITIONAL) {
        write_conditional(writer, node, precision);
    } else {
        write_call(writer, node, precision);
    }
}

void glsl_write_operand(glsl_writer *writer, const glsl_expression *node, glsl_precision context) {
    node = simplify(node, &context);
    glsl_type type = node->type;
    type.precision = context;
    if (is_written_as_value(writer, node) && type.precision >= GLSL_MEDIUMP &&
        !writer->options.promote_to_highp) {
        write_named_constant(writer, type, node->value);
    } else {
        glsl_write_expression(writer, node, context);
    }
}
