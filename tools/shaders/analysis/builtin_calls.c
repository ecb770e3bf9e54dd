/* What fetches, derivatives and interpolation functions are evidence of. */
#include "shaders/analysis/evidence.h"

#include <ctype.h>
#include <string.h>

enum {
    FETCH_TOPIC = EVIDENCE_KINDS * TOPICS_PER_KIND,
    DEPENDENT_FETCH_TOPIC
};

static bool names_explicit_lod(const char *word, size_t length) {
    return memmem(word, length, "LodEXT", strlen("LodEXT")) ||
           memmem(word, length, "GradEXT", strlen("GradEXT"));
}

bool may_have_lod_fallbacks(const glsl_shader *shader, uint32_t extensions) {
    return shader->stage == REEL_FRAGMENT && shader->version == 100 &&
           !(extensions & GLSL_EXT_SHADER_TEXTURE_LOD) &&
           names_explicit_lod(shader->source, shader->source_length);
}

/* Unity maps an explicit-LOD fetch to a plain one, by a macro or in a wrapper, without the extension. */
static bool is_lod_fallback(const findings *found, const glsl_expression *call) {
    const char *wrapper = found->function->name;
    if (names_explicit_lod(wrapper, strlen(wrapper))) {
        return true;
    }
    size_t line_length;
    const char *line = glsl_source_line(found->shader, call->position.line, &line_length);
    size_t start = call->position.column - 1;
    size_t end = start;
    while (end < line_length && (isalnum((unsigned char)line[end]) || line[end] == '_')) {
        end++;
    }
    return end > start && names_explicit_lod(line + start, end - start);
}

static void count_fetch(findings *found, const glsl_expression *call, const char *name,
                        uint32_t fetch_depth) {
    uint32_t *counts = found->result->needs.counts;
    uint64_t inlined_place = (uintptr_t)call ^ found->call_path;
    if (findings_is_first_sight(found, inlined_place, FETCH_TOPIC)) {
        counts[REEL_SHADER_FETCHES]++;
        if (found->may_have_lod_fallbacks && is_lod_fallback(found, call)) {
            note_at(found, EVIDENCE_WARNING, REEL_SHADER_LOD_FALLBACK, call, name);
        }
    }
    if (fetch_depth > 0 && findings_is_first_sight(found, inlined_place, DEPENDENT_FETCH_TOPIC)) {
        counts[REEL_SHADER_DEPENDENT_FETCHES]++;
    }
    if (fetch_depth >= counts[REEL_SHADER_FETCH_DEPTH]) {
        counts[REEL_SHADER_FETCH_DEPTH] = fetch_depth + 1;
    }
}

/* The kind of texture, and what is asked of it. */
static void note_sampler(findings *found, const glsl_expression *call, const char *name) {
    glsl_sampler_shape shape = glsl_sampler_shape_of(call->operands[0]->type);
    unsigned habits = glsl_fetch_habits(call->builtin);
    bool has_integer_texels = shape.texel_base != GLSL_FLOAT;
    bool takes_texel = habits & GLSL_FETCH_TAKES_TEXEL;
    const struct {
        bool applies;
        evidence_kind kind;
        int topic;
    } rules[] = {
        {glsl_is_explicit_lod_fetch(call->builtin), EVIDENCE_REQUIREMENT, REEL_UNITY_SAMPLELOD},
        {shape.is_array, EVIDENCE_REQUIREMENT, REEL_UNITY_2DARRAY},
        {has_integer_texels || takes_texel, EVIDENCE_REQUIREMENT, REEL_UNITY_INTEGERS},
        {found->shader->stage == REEL_VERTEX, EVIDENCE_FEATURE, REEL_SHADER_VERTEX_TEXTURE_FETCH},
        {shape.dimensions == 3 && !shape.is_cube, EVIDENCE_FEATURE, REEL_SHADER_TEXTURE_3D},
        {shape.is_shadow, EVIDENCE_FEATURE, REEL_SHADER_SHADOW_SAMPLERS},
        {has_integer_texels, EVIDENCE_FEATURE, REEL_SHADER_INTEGER_TEXTURES},
        {takes_texel, EVIDENCE_FEATURE, REEL_SHADER_TEXEL_FETCH},
        {call->builtin == GLSL_FN_TEXTURE_SIZE, EVIDENCE_FEATURE, REEL_SHADER_TEXTURE_SIZE},
        {habits & GLSL_FETCH_HAS_OFFSET, EVIDENCE_FEATURE, REEL_SHADER_TEXTURE_OFFSETS},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].applies) {
            note_at(found, rules[i].kind, rules[i].topic, call, name);
        }
    }
}

void note_builtin_call(findings *found, const glsl_expression *call, reel_shader_variation control,
                       uint32_t fetch_depth) {
    glsl_builtin_function function = call->builtin;
    reel_stage stage = found->shader->stage;
    const char *name = glsl_builtin_function_name(function, stage);
    if (glsl_is_derivative(function)) {
        note_at(found, EVIDENCE_REQUIREMENT, REEL_UNITY_DERIVATIVES, call, name);
    } else if (glsl_is_interpolation(function)) {
        note_at(found, EVIDENCE_FEATURE, REEL_SHADER_SAMPLE_SHADING, call, name);
    } else if (glsl_is_fetch(function)) {
        note_sampler(found, call, name);
    }
    if (glsl_reads_texels(function)) {
        count_fetch(found, call, name, fetch_depth);
    }
    if (stage != REEL_FRAGMENT || control != REEL_SHADER_DIVERGENT) {
        return;
    }
    if (glsl_is_derivative(function)) {
        note_at(found, EVIDENCE_WARNING, REEL_SHADER_DIVERGENT_DERIVATIVE, call, name);
    } else if (glsl_reads_texels(function) && !glsl_is_explicit_lod_fetch(function)) {
        note_at(found, EVIDENCE_WARNING, REEL_SHADER_DIVERGENT_FETCH, call, name);
    }
}
