/* What variables, operators and statements are evidence of. */
#include "shaders/analysis/evidence.h"

enum {
    LAST_MRT4_BUFFER = 3
};

static bool has_feature(const findings *found, reel_shader_feature feature) {
    return found->result->needs.features >> feature & 1;
}

static bool has_highp_float(glsl_type type) {
    return type.base == GLSL_FLOAT && type.precision == GLSL_HIGHP;
}

void note_builtin_variable(findings *found, const glsl_expression *use) {
    /* The gaps hold feature 0, which no variable shows. */
    static const reel_shader_feature features[GLSL_BUILTIN_VARIABLE_COUNT] = {
        [GLSL_POINT_SIZE] = REEL_SHADER_POINT_SIZE,
        [GLSL_FRONT_FACING] = REEL_SHADER_FRONT_FACING,
        [GLSL_POINT_COORD] = REEL_SHADER_POINT_COORD,
        [GLSL_FRAG_DEPTH] = REEL_SHADER_FRAGMENT_DEPTH,
        [GLSL_SECONDARY_FRAG_COLOR] = REEL_SHADER_DUAL_SOURCE_BLENDING,
        [GLSL_SECONDARY_FRAG_DATA] = REEL_SHADER_DUAL_SOURCE_BLENDING,
        [GLSL_VERTEX_ID] = REEL_SHADER_VERTEX_ID,
        [GLSL_CLIP_DISTANCE] = REEL_SHADER_CLIP_DISTANCES,
        [GLSL_CULL_DISTANCE] = REEL_SHADER_CLIP_DISTANCES,
        [GLSL_VIEW_ID] = REEL_SHADER_MULTIVIEW,
        [GLSL_SAMPLE_ID] = REEL_SHADER_SAMPLE_SHADING,
        [GLSL_SAMPLE_POSITION] = REEL_SHADER_SAMPLE_SHADING,
        [GLSL_SAMPLE_MASK_IN] = REEL_SHADER_SAMPLE_SHADING,
        [GLSL_SAMPLE_MASK] = REEL_SHADER_SAMPLE_SHADING,
        [GLSL_NUM_SAMPLES] = REEL_SHADER_SAMPLE_SHADING,
    };
    const glsl_variable *variable = use->variable;
    if (variable->builtin == GLSL_FRAG_COORD) {
        note_at(found, EVIDENCE_REQUIREMENT, REEL_UNITY_FRAGCOORD, use, variable->name);
    } else if (variable->builtin == GLSL_INSTANCE_ID) {
        note_at(found, EVIDENCE_REQUIREMENT, REEL_UNITY_INSTANCING, use, variable->name);
    } else if (features[variable->builtin]) {
        note_at(found, EVIDENCE_FEATURE, features[variable->builtin], use, variable->name);
    }
}

/* What the declaration of an input or an output asks for. */
static void note_qualifiers(findings *found, const glsl_expression *use) {
    const glsl_variable *variable = use->variable;
    bool is_integer = glsl_type_is_integer(variable->type);
    const struct {
        bool applies;
        evidence_kind kind;
        int topic;
    } rules[] = {
        {is_integer, EVIDENCE_REQUIREMENT, REEL_UNITY_INTEGERS},
        {is_integer && variable->storage == GLSL_FRAGMENT_OUTPUT, EVIDENCE_FEATURE,
         REEL_SHADER_INTEGER_OUTPUTS},
        {variable->blend_index > 0, EVIDENCE_FEATURE, REEL_SHADER_DUAL_SOURCE_BLENDING},
        {variable->interpolation == GLSL_FLAT, EVIDENCE_FEATURE, REEL_SHADER_FLAT_VARYINGS},
        {variable->interpolation == GLSL_NOPERSPECTIVE, EVIDENCE_FEATURE, REEL_SHADER_NOPERSPECTIVE_VARYINGS},
        {variable->sampling == GLSL_AT_CENTROID, EVIDENCE_FEATURE, REEL_SHADER_CENTROID_VARYINGS},
        {variable->sampling == GLSL_AT_SAMPLE, EVIDENCE_FEATURE, REEL_SHADER_SAMPLE_SHADING},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].applies) {
            note_at(found, rules[i].kind, rules[i].topic, use, variable->name);
        }
    }
}

void note_first_use(findings *found, const glsl_expression *use) {
    const glsl_variable *variable = use->variable;
    found->first_uses[variable->index] = use;
    if (variable->builtin != GLSL_USER_VARIABLE) {
        note_builtin_variable(found, use);
        return;
    }
    note_precision(found, use);
    reel_stage stage = found->shader->stage;
    if (glsl_is_input(variable, stage) || glsl_is_output(variable, stage)) {
        note_qualifiers(found, use);
    }
}

void note_precision(findings *found, const glsl_expression *expression) {
    if (found->shader->stage == REEL_FRAGMENT && !has_feature(found, REEL_SHADER_FRAGMENT_HIGHP) &&
        has_highp_float(expression->type)) {
        const glsl_variable *variable = glsl_root_variable(expression);
        if (variable && variable->builtin == GLSL_USER_VARIABLE) {
            note_at(found, EVIDENCE_FEATURE, REEL_SHADER_FRAGMENT_HIGHP, expression, variable->name);
        }
    }
}

void note_call(findings *found, const glsl_expression *call) {
    helper_kind helper = found->helpers[call->function->index];
    if (helper != NOT_A_HELPER && !findings_in_helper(found)) {
        reel_shader_feature feature =
            helper == INTEGER_HELPER ? REEL_SHADER_EMULATED_INTEGERS : REEL_SHADER_DYNAMIC_INDEXING;
        note_at(found, EVIDENCE_FEATURE, feature, call, call->function->name);
    }
}

void note_discard(findings *found, const glsl_statement *discard) {
    findings_add(found, EVIDENCE_FEATURE, REEL_SHADER_DISCARD, discard, discard->position, "discard");
}

void note_loop(findings *found, const found_branch *loop) {
    if (!findings_in_helper(found)) {
        findings_add(found, EVIDENCE_FEATURE, REEL_SHADER_LOOPS, loop->node, loop->branch.position,
                     reel_shader_construct_name(loop->branch.construct));
    }
}

/* A write to one element of a variable, or to a variable that is no array. */
static void note_draw_buffer(findings *found, const glsl_expression *written, uint32_t element) {
    const glsl_variable *variable = written->variable;
    bool is_declared = variable->storage == GLSL_FRAGMENT_OUTPUT;
    uint32_t buffer = (is_declared ? (uint32_t)variable->location : 0) + element;
    if (buffer == 0 || !(is_declared || variable->builtin == GLSL_FRAG_DATA)) {
        return;
    }
    bytes what = {0};
    bytes_puts(&what, variable->name);
    if (variable->type.array_size) {
        bytes_printf(&what, "[%u]", element);
    }
    found->out_of_memory |= what.failed;
    note_at(found, EVIDENCE_REQUIREMENT, buffer > LAST_MRT4_BUFFER ? REEL_UNITY_MRT8 : REEL_UNITY_MRT4,
            written, bytes_text(&what));
    bytes_free(&what);
}

void note_target(findings *found, const glsl_expression *target) {
    const glsl_expression *whole = target;
    while (whole->kind != GLSL_VARIABLE) {
        whole = whole->operands[0];
    }
    /* note_index knows which element of an array is written. */
    if (whole == target || !whole->type.array_size) {
        note_draw_buffer(found, whole, glsl_type_elements(whole->type) - 1);
    }
}

void note_index(findings *found, const glsl_expression *index, reel_shader_variation variation,
                uint32_t highest, bool is_written) {
    const glsl_expression *indexed = index->operands[0];
    if (variation != REEL_SHADER_STATIC && !findings_in_helper(found)) {
        const glsl_variable *variable = glsl_root_variable(indexed);
        note_at(found, EVIDENCE_FEATURE, REEL_SHADER_DYNAMIC_INDEXING, index,
                variable ? variable->name : glsl_type_name(indexed->type));
    }
    if (is_written && indexed->kind == GLSL_VARIABLE && indexed->type.array_size) {
        note_draw_buffer(found, indexed, highest);
    }
}

bool needs_integers(const glsl_expression *expression) {
    switch (expression->kind) {
    case GLSL_UNARY:
    case GLSL_BINARY:
    case GLSL_ASSIGN:
        return glsl_is_integer_operator(expression->op);
    case GLSL_BUILTIN_CALL:
        return glsl_works_on_bits(expression->builtin);
    case GLSL_VARIABLE:
    case GLSL_FIELD:
    case GLSL_CONSTRUCT:
        return expression->type.base == GLSL_UINT;
    default:
        return false;
    }
}

void note_integers(findings *found, const glsl_expression *expression) {
    const char *what = glsl_type_name(expression->type);
    if (expression->kind == GLSL_VARIABLE) {
        /* One line is enough for each variable. */
        what = expression->variable->name;
        expression = found->first_uses[expression->variable->index];
    } else if (expression->kind == GLSL_BUILTIN_CALL) {
        what = glsl_builtin_function_name(expression->builtin, found->shader->stage);
    } else if (expression->kind != GLSL_FIELD && expression->kind != GLSL_CONSTRUCT) {
        what = glsl_operator_text(expression->op);
    }
    note_at(found, EVIDENCE_REQUIREMENT, REEL_UNITY_INTEGERS, expression, what);
}
