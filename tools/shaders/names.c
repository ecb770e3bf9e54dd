#include "shaders/classify.h"

const char *shader_feature_name(shader_feature feature) {
    static const char *const names[SHADER_FEATURE_COUNT] = {
        [SHADER_VERTEX_TEXTURE_FETCH] = "vertex_texture_fetch",
        [SHADER_FRAGMENT_DEPTH] = "fragment_depth",
        [SHADER_FRAGMENT_HIGHP] = "fragment_highp",
        [SHADER_DISCARD] = "discard",
        [SHADER_LOOPS] = "loops",
        [SHADER_DYNAMIC_INDEXING] = "dynamic_indexing",
        [SHADER_EMULATED_INTEGERS] = "emulated_integers",
        [SHADER_FRONT_FACING] = "front_facing",
        [SHADER_POINT_COORD] = "point_coord",
        [SHADER_POINT_SIZE] = "point_size",
        [SHADER_DUAL_SOURCE_BLENDING] = "dual_source_blending",
    };
    return names[feature];
}

const char *shader_count_name(shader_count count) {
    static const char *const names[SHADER_COUNT_KINDS] = {
        [SHADER_VARYINGS] = "varyings",
        [SHADER_UNIFORM_VECTORS] = "uniform_vectors",
        [SHADER_SAMPLERS] = "samplers",
        [SHADER_FETCHES] = "fetches",
        [SHADER_DEPENDENT_FETCHES] = "dependent_fetches",
        [SHADER_FETCH_DEPTH] = "fetch_depth",
    };
    return names[count];
}

const char *shader_warning_name(shader_warning warning) {
    static const char *const names[SHADER_WARNING_COUNT] = {
        [SHADER_DIVERGENT_DERIVATIVE] = "divergent_derivative",
        [SHADER_DIVERGENT_FETCH] = "divergent_fetch",
        [SHADER_LOD_FALLBACK] = "lod_fallback",
    };
    return names[warning];
}

const char *shader_warning_text(shader_warning warning) {
    static const char *const texts[SHADER_WARNING_COUNT] = {
        [SHADER_DIVERGENT_DERIVATIVE] =
            "takes a derivative under divergent control flow, where it is undefined;"
            " take it before the branch",
        [SHADER_DIVERGENT_FETCH] =
            "has an implicit LOD under divergent control flow, which is undefined for a"
            " mipmapped texture; give the LOD, or fetch before the branch",
        [SHADER_LOD_FALLBACK] = "stands in for an explicit-LOD fetch, because EXT_shader_texture_lod was not"
                                " enabled; the LOD is lost or acts as a bias",
    };
    return texts[warning];
}

const char *shader_variation_name(shader_variation variation) {
    static const char *const names[] = {
        [SHADER_STATIC] = "static",
        [SHADER_UNIFORM] = "uniform",
        [SHADER_DIVERGENT] = "divergent",
    };
    return names[variation];
}

const char *shader_construct_name(shader_construct construct) {
    static const char *const names[] = {
        [SHADER_IF] = "if", [SHADER_CONDITIONAL] = "?:", [SHADER_FOR] = "for"};
    return names[construct];
}
