/* Names and describes what a shader needs and ARB lacks. */
#include "arb/obstacles.h"

#include <stdlib.h>

static const struct {
    const char *name;
    const char *problem;
    const char *substitute;
} FEATURES[REEL_ARB_FEATURE_COUNT] = {
    [REEL_ARB_DERIVATIVES] = {"derivatives", "ARB has no derivatives", "taken as 0"},
    [REEL_ARB_EXPLICIT_LOD] = {"explicit_lod", "ARB has no fetch with a level of detail or gradients",
                               "an ordinary fetch, which picks its own level"},
    [REEL_ARB_VERTEX_FETCH] = {"vertex_fetch", "ARB vertex programs cannot read textures",
                               "taken as (0, 0, 0, 1)"},
    [REEL_ARB_FRONT_FACING] = {"front_facing", "ARB fragment programs cannot tell front from back",
                               "taken as true"},
    [REEL_ARB_DUAL_SOURCE] = {"dual_source", "ARB has no second colour for blending"},
    [REEL_ARB_UNBOUNDED_LOOP] = {"unbounded_loop"},
    [REEL_ARB_TOO_LARGE] = {"too_large"},
    [REEL_ARB_INTEGERS] = {"integers", "ARB has only floats, and this needs an integer of 32 bits"},
    [REEL_ARB_TEXEL_ACCESS] = {"texel_access",
                               "ARB does not know a texture's size, and cannot count its texels",
                               "the offset is left out"},
    [REEL_ARB_SAMPLER_TYPE] = {"sampler_type", "ARB has no array, shadow or integer textures"},
    [REEL_ARB_VERTEX_ID] = {"vertex_id",
                            "ARB vertex programs are not told the number of a vertex or an instance"},
    [REEL_ARB_INTERPOLATION] = {"interpolation",
                                "ARB shades a pixel once, with each varying smooth and read at the centre",
                                "smooth, and read at the pixel's centre"},
    [REEL_ARB_NAN_TEST] = {"nan_test", "ARB promises neither a NaN nor an infinity", "taken as false"},
    [REEL_ARB_TRANSFORM_FEEDBACK] = {"transform_feedback", "ARB has no transform feedback to capture this"},
    [REEL_ARB_CLIP_DISTANCE] = {"clip_distance", "ARB has no clip or cull distances"},
    [REEL_ARB_MULTIVIEW] = {"multiview", "ARB draws one view at a time"},
};

const char *reel_arb_feature_name(reel_arb_feature feature) {
    return FEATURES[feature].name;
}

static void describe(bytes *out, const arb_finding *finding, bool substituted, const arb_options *options) {
    if (finding->feature == REEL_ARB_TOO_LARGE) {
        bytes_printf(out,
                     "inlining and unrolling stop here, at the limit of %d scalar operations, %d steps or %d "
                     "levels of nesting",
                     ARB_MAX_OPERATIONS, ARB_MAX_STEPS, ARB_MAX_NESTING);
    } else if (finding->feature == REEL_ARB_UNBOUNDED_LOOP) {
        bytes_printf(
            out,
            substituted
                ? "loop: cut off after %u iterations"
                : "loop: ARB has no branches, and this may run past the %u iterations that are unrolled",
            arb_max_unroll(options));
    } else {
        bytes_printf(out, "%s: %s", finding->subject,
                     substituted ? FEATURES[finding->feature].substitute
                                 : FEATURES[finding->feature].problem);
    }
}

static bool mark_live_findings(const ir_graph *graph, arb_finding *findings) {
    uint32_t *uses = ir_count_uses(graph);
    for (uint32_t index = 0; uses && index < ir_count(graph); index++) {
        const ir_node *node = ir_at(graph, ir_ref_of(index));
        if (uses[index] && node->op == IR_OBSTACLE) {
            findings[node->slot].is_certain = true;
        }
    }
    bool done = uses != NULL;
    free(uses);
    return done;
}

static int compare_obstacles(const void *first, const void *second) {
    const reel_arb_obstacle *a = first;
    const reel_arb_obstacle *b = second;
    int order = glsl_position_compare(a->position, b->position);
    return order ? order : (int)a->feature - (int)b->feature;
}

bool arb_report_obstacles(reel_arb_shader *result, arena *memory, const ir_graph *graph, bytes *findings,
                          const arb_options *options) {
    arb_finding *items = BYTES_ITEMS(findings, arb_finding);
    size_t count = BYTES_COUNT(findings, arb_finding);
    reel_arb_obstacle *obstacles = arena_array(memory, count + 1, sizeof *obstacles);
    if (!obstacles || !mark_live_findings(graph, items)) {
        return false;
    }
    /* A lowering that has stopped leaves no outputs to tell what matters. */
    bool has_stopped = count > 0 && items[count - 1].feature == REEL_ARB_TOO_LARGE;
    result->obstacles = obstacles;
    result->compiled = true;
    for (size_t i = 0; i < count; i++) {
        if (!items[i].is_certain && !has_stopped) {
            continue;
        }
        bool substituted = options->approximate && items[i].has_substitute;
        bytes text = {0};
        describe(&text, &items[i], substituted, options);
        const char *message = text.failed ? NULL : arena_string(memory, text.data, text.size);
        bytes_free(&text);
        if (!message) {
            return false;
        }
        obstacles[result->obstacle_count++] =
            (reel_arb_obstacle){items[i].feature, items[i].position, substituted, message};
        result->compiled &= substituted;
    }
    qsort(obstacles, result->obstacle_count, sizeof *obstacles, compare_obstacles);
    return true;
}
