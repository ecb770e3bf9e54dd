/* Collects the draws of each finding, and says what to do about it. */
#include "analysis/findings/findings.h"

#include "analysis/counts.h"

enum {
    /* No order is perfect, so hidden opaque fragments count only from one in this many of those written. */
    NOTABLE_SHARE = 100
};

const char *const finding_messages[REEL_FINDING_KIND_COUNT] = {
    [REEL_FINDING_EARLY_DEPTH] =
        "The fragment shader writes depth, or can discard while depth writes are on, so the GPU may shade "
        "fragments before it tests their depth. Draw these after the other opaque geometry, and use a shader "
        "without discard where none is needed.",
    [REEL_FINDING_OPAQUE_ORDER] =
        "Opaque draws paint over farther ones that were shaded for nothing. Sort opaque "
        "draws front to back, and draw the background last.",
    [REEL_FINDING_BLENDED_ORDER] =
        "Blended draws lie behind earlier blended ones, so they are mixed in the wrong "
        "order or fail the depth "
        "test. Sort them back to front, and turn blending off for what is opaque.",
    [REEL_FINDING_COPLANAR] =
        "Draws overlap at depths that the depth buffer can barely tell apart, so they may "
        "flicker. Move them apart, use polygonOffset, or move the near plane out.",
    [REEL_FINDING_BATCHABLE] =
        "Draws have the program, textures and settings of the draw before, and either its uniforms or its "
        "vertices. Merge the first kind into one draw, and instance the second.",
    [REEL_FINDING_UNREAD_RESOLVE] =
        "Blits resolve samples into an image that is replaced before anything reads it. Leave that buffer "
        "out of the blit's mask, or resolve once, after the last draw.",
    [REEL_FINDING_COULD_INVALIDATE] =
        "Passes leave contents in an attachment that are replaced before anything reads them, and a tiled "
        "GPU writes those to memory for nothing. Call invalidateFramebuffer for it right after these calls.",
    [REEL_FINDING_STALLING_READ] =
        "Reads make the page wait until the GPU has finished earlier work. Read pixels into a "
        "PIXEL_PACK_BUFFER, make a fence, and call getBufferSubData only once that fence is signaled.",
};

void finding_set_add(finding_set *set, reel_analysis_finding_kind kind, uint64_t call, uint64_t earlier_call,
                     int64_t amount) {
    finding_list *list = &set->lists[kind];
    size_t count = BYTES_COUNT(&list->calls, uint64_t);
    list->amount = figure_sum(list->amount, amount);
    /* The parts of a multi-draw call are named once. */
    if (count == 0 || BYTES_ITEMS(&list->calls, uint64_t)[count - 1] != call) {
        bytes_append(&list->calls, &call, sizeof call);
        bytes_append(&list->earlier_calls, &earlier_call, sizeof earlier_call);
    }
}

bool finding_set_raise(finding_set *set, reel_analysis_frame *frame) {
    frame->findings = set->raised;
    for (size_t kind = 0; kind < MEASURED_KIND_COUNT; kind++) {
        const finding_list *list = &set->lists[kind];
        if (list->calls.failed || list->earlier_calls.failed) {
            return false;
        }
        bool is_slight = kind == REEL_FINDING_OPAQUE_ORDER &&
                         list->amount < frame->figures.values[REEL_FIGURE_WRITTEN] / NOTABLE_SHARE;
        if (list->calls.size && !is_slight) {
            set->raised[frame->finding_count++] = (reel_analysis_finding){
                .kind = (reel_analysis_finding_kind)kind,
                .message = finding_messages[kind],
                .calls = BYTES_ITEMS(&list->calls, uint64_t),
                .earlier_calls =
                    kind == REEL_FINDING_EARLY_DEPTH ? NULL : BYTES_ITEMS(&list->earlier_calls, uint64_t),
                .call_count = BYTES_COUNT(&list->calls, uint64_t),
                .amount = list->amount,
            };
        }
    }
    return true;
}

void finding_set_free(finding_set *set) {
    for (size_t kind = 0; kind < MEASURED_KIND_COUNT; kind++) {
        bytes_free(&set->lists[kind].calls);
        bytes_free(&set->lists[kind].earlier_calls);
    }
    *set = (finding_set){0};
}
