/* The names of the kinds of need, and the phrases of the results. */
#include "needs/output/words.h"

#include "base/text.h"
#include "needs/rows/rows.h"

#include <math.h>

static const struct {
    const char *key;
    const char *heading;
} kinds[REEL_NEED_KIND_COUNT] = {
    [REEL_NEED_VERSION] = {"versions", "Versions"},
    [REEL_NEED_EXTENSION] = {"extensions", "Extensions"},
    [REEL_NEED_LIMIT] = {"limits", "Limits"},
    [REEL_NEED_TEXTURE_FORMAT] = {"texture_formats", "Texture formats"},
    [REEL_NEED_TEXTURE_SIZE] = {"texture_sizes", "Texture sizes"},
    [REEL_NEED_FILTER] = {"filters", "Filters"},
    [REEL_NEED_WRAP] = {"wraps", "Wraps"},
    [REEL_NEED_TARGET_FORMAT] = {"target_formats", "Target formats"},
    [REEL_NEED_TARGET_SIZE] = {"target_sizes", "Target sizes"},
    [REEL_NEED_VERTEX_FORMAT] = {"vertex_formats", "Vertex formats"},
    [REEL_NEED_INDEX_FORMAT] = {"index_formats", "Index formats"},
    [REEL_NEED_PRIMITIVE] = {"primitives", "Primitives"},
    [REEL_NEED_RASTER_MODE] = {"raster_modes", "Raster modes"},
    [REEL_NEED_BLEND_MODE] = {"blend_modes", "Blend modes"},
    [REEL_NEED_DEPTH_MODE] = {"depth_modes", "Depth modes"},
    [REEL_NEED_STENCIL_MODE] = {"stencil_modes", "Stencil modes"},
    [REEL_NEED_SHADER_FEATURE] = {"shader_features", "Shader features"},
    [REEL_NEED_ARB_OBSTACLE] = {"arb_obstacles", "What ARB assembly lacks"},
    [REEL_NEED_ARB_SIZE] = {"arb_sizes", "ARB sizes"},
    [REEL_NEED_ARB_OPCODE] = {"arb_opcodes", "ARB opcodes"},
    [REEL_NEED_TRANSFER] = {"transfers", "Transfers"},
};

const char *reel_need_kind_name(reel_need_kind kind) {
    return kinds[kind].key;
}

const char *words_heading(reel_need_kind kind) {
    return kinds[kind].heading;
}

reel_need_list words_section(reel_need_list all, size_t first) {
    size_t end = first;
    while (end < all.count && all.items[end].kind == all.items[first].kind) {
        end++;
    }
    return (reel_need_list){all.items + first, end - first};
}

void words_verdict(bytes *out, const reel_needs *needs) {
    bytes_printf(out, "%zu of %zu title%s fit%s the %sprofile", needs->fitting_count, needs->title_count,
                 text_plural(needs->title_count), needs->fitting_count == 1 ? "s" : "",
                 needs->is_given ? "" : "minimum ");
}

void words_share(bytes *out, const reel_needs *needs, uint64_t draws) {
    if (draws == 0 || draws == needs->draws) {
        bytes_puts(out, draws ? "100%" : "no draw");
        return;
    }
    int tenths = (int)fmin(round(1000.0 * (double)draws / (double)needs->draws), 999);
    if (tenths == 0) {
        bytes_puts(out, "<0.1%");
    } else {
        bytes_printf(out, "%d.%d%%", tenths / 10, tenths % 10);
    }
}

static void count_the_rest(bytes *out, size_t count, size_t most) {
    if (count > most) {
        bytes_printf(out, " and %zu more", count - most);
    }
}

void words_titles(bytes *out, const reel_needs *needs, const reel_need *need, size_t most) {
    for (size_t i = 0; i < need->use_count && i < most; i++) {
        bytes_printf(out, "%s%s", i ? ", " : "", need->uses[i].title->name);
        if (need->value && needs->title_count > 1) {
            bytes_printf(out, " (%u)", need->uses[i].value);
        }
    }
    count_the_rest(out, need->use_count, most);
}

void words_step_titles(bytes *out, const reel_needs_step *step, size_t most) {
    for (size_t i = 0; i < step->title_count && i < most; i++) {
        bytes_printf(out, "%s%s", i ? ", " : "", step->titles[i]->name);
    }
    count_the_rest(out, step->title_count, most);
}

uint32_t words_cap(const reel_needs *needs, const reel_need *need) {
    needs_offer offer;
    offer_from_profile(needs->profile, &offer, NULL);
    needs_limit limit = 0;
    while (limit + 1 < NEEDS_LIMIT_COUNT && strcmp(needs_limit_name(limit), need->name) != 0) {
        limit++;
    }
    return demand_allowed(&offer).limits[limit];
}
