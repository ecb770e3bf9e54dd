/* The names of the terms of a classification, and the texts of its warnings. */
#include "shaders/classify.h"

const char *reel_shader_feature_name(reel_shader_feature feature) {
    static const char *const names[REEL_SHADER_FEATURE_COUNT] = {
        [REEL_SHADER_VERTEX_TEXTURE_FETCH] = "vertex_texture_fetch",
        [REEL_SHADER_FRAGMENT_DEPTH] = "fragment_depth",
        [REEL_SHADER_FRAGMENT_HIGHP] = "fragment_highp",
        [REEL_SHADER_DISCARD] = "discard",
        [REEL_SHADER_LOOPS] = "loops",
        [REEL_SHADER_DYNAMIC_INDEXING] = "dynamic_indexing",
        [REEL_SHADER_EMULATED_INTEGERS] = "emulated_integers",
        [REEL_SHADER_FRONT_FACING] = "front_facing",
        [REEL_SHADER_POINT_COORD] = "point_coord",
        [REEL_SHADER_POINT_SIZE] = "point_size",
        [REEL_SHADER_DUAL_SOURCE_BLENDING] = "dual_source_blending",
        [REEL_SHADER_UNIFORM_BLOCKS] = "uniform_blocks",
        [REEL_SHADER_VERTEX_ID] = "vertex_id",
        [REEL_SHADER_TEXTURE_3D] = "texture_3d",
        [REEL_SHADER_SHADOW_SAMPLERS] = "shadow_samplers",
        [REEL_SHADER_INTEGER_TEXTURES] = "integer_textures",
        [REEL_SHADER_TEXEL_FETCH] = "texel_fetch",
        [REEL_SHADER_TEXTURE_SIZE] = "texture_size",
        [REEL_SHADER_TEXTURE_OFFSETS] = "texture_offsets",
        [REEL_SHADER_INTEGER_OUTPUTS] = "integer_outputs",
        [REEL_SHADER_FLAT_VARYINGS] = "flat_varyings",
        [REEL_SHADER_CENTROID_VARYINGS] = "centroid_varyings",
        [REEL_SHADER_NOPERSPECTIVE_VARYINGS] = "noperspective_varyings",
        [REEL_SHADER_SAMPLE_SHADING] = "sample_shading",
        [REEL_SHADER_CLIP_DISTANCES] = "clip_distances",
        [REEL_SHADER_MULTIVIEW] = "multiview",
    };
    return names[feature];
}

const char *reel_shader_count_name(reel_shader_count count) {
    static const char *const names[REEL_SHADER_COUNT_KINDS] = {
        [REEL_SHADER_VARYINGS] = "varyings",
        [REEL_SHADER_UNIFORM_VECTORS] = "uniform_vectors",
        [REEL_SHADER_SAMPLERS] = "samplers",
        [REEL_SHADER_FETCHES] = "fetches",
        [REEL_SHADER_DEPENDENT_FETCHES] = "dependent_fetches",
        [REEL_SHADER_FETCH_DEPTH] = "fetch_depth",
        [REEL_SHADER_BLOCKS] = "blocks",
        [REEL_SHADER_BLOCK_VECTORS] = "block_vectors",
    };
    return names[count];
}

const char *reel_shader_warning_name(reel_shader_warning warning) {
    static const char *const names[REEL_SHADER_WARNING_COUNT] = {
        [REEL_SHADER_DIVERGENT_DERIVATIVE] = "divergent_derivative",
        [REEL_SHADER_DIVERGENT_FETCH] = "divergent_fetch",
        [REEL_SHADER_LOD_FALLBACK] = "lod_fallback",
    };
    return names[warning];
}

const char *reel_shader_warning_text(reel_shader_warning warning) {
    static const char *const texts[REEL_SHADER_WARNING_COUNT] = {
        [REEL_SHADER_DIVERGENT_DERIVATIVE] =
            "takes a derivative under divergent control flow, where it is undefined;"
            " take it before the branch",
        [REEL_SHADER_DIVERGENT_FETCH] =
            "has an implicit LOD under divergent control flow, which is undefined for a"
            " mipmapped texture; give the LOD, or fetch before the branch",
        [REEL_SHADER_LOD_FALLBACK] =
            "stands in for an explicit-LOD fetch, because EXT_shader_texture_lod was not"
            " enabled; the LOD is lost or acts as a bias",
    };
    return texts[warning];
}

const char *reel_shader_variation_name(reel_shader_variation variation) {
    static const char *const names[] = {
        [REEL_SHADER_STATIC] = "static",
        [REEL_SHADER_UNIFORM] = "uniform",
        [REEL_SHADER_DIVERGENT] = "divergent",
    };
    return names[variation];
}

const char *reel_shader_construct_name(reel_shader_construct construct) {
    static const char *const names[] = {
        [REEL_SHADER_IF] = "if",       [REEL_SHADER_CONDITIONAL] = "?:", [REEL_SHADER_FOR] = "for",
        [REEL_SHADER_WHILE] = "while", [REEL_SHADER_DO] = "do",          [REEL_SHADER_SWITCH] = "switch",
    };
    return names[construct];
}

const char *shader_topic_name(evidence_kind kind, int topic) {
    return kind == EVIDENCE_REQUIREMENT ? reel_unity_value_name(topic)
           : kind == EVIDENCE_FEATURE   ? reel_shader_feature_name(topic)
                                        : reel_shader_warning_name(topic);
}
