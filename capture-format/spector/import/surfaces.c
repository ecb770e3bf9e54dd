/*
 * Which planes of a surface the trace has as the page had them. Planes are named by clear's bits. Each has a
 * bit for each layer, and the last bit stands for all the layers from there on.
 */
#include "spector/import/importer.h"

enum {
    LAST_BIT = 63
};

static const uint32_t plane_bits[IMPORT_PLANES] = {GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT,
                                                   GL_STENCIL_BUFFER_BIT};

static uint64_t layer_bits(import_place place) {
    uint64_t last = (uint64_t)place.first + MAX(place.count, 1) - 1;
    return UINT64_MAX << MIN(place.first, LAST_BIT) & UINT64_MAX >> (LAST_BIT - MIN(last, LAST_BIT));
}

import_place import_whole(import_surface *surface) {
    return (import_place){surface, 0, surface->layers};
}

uint32_t import_known_planes(import_place place) {
    uint32_t planes = 0;
    for (size_t i = 0; place.surface && i < IMPORT_PLANES; i++) {
        planes |= layer_bits(place) & ~place.surface->known[i] ? 0 : plane_bits[i];
    }
    return planes;
}

void import_learn(import_place place, uint32_t planes) {
    if (!place.surface) {
        return;
    }
    bool has_tail = place.first <= LAST_BIT && (uint64_t)place.first + place.count >= place.surface->layers;
    uint64_t bits = layer_bits(place) & (has_tail ? UINT64_MAX : UINT64_MAX >> 1);
    for (size_t i = 0; i < IMPORT_PLANES; i++) {
        place.surface->known[i] |= planes & plane_bits[i] ? bits : 0;
    }
}

void import_forget(import_place place, uint32_t planes) {
    for (size_t i = 0; place.surface && i < IMPORT_PLANES; i++) {
        place.surface->known[i] &= planes & plane_bits[i] ? ~layer_bits(place) : UINT64_MAX;
    }
}

void import_renew_surface(import_surface *surface, import_surface made) {
    *surface = made;
    import_learn(import_whole(surface), IMPORT_ALL_PLANES);
}

void import_describe_surface(import_surface *surface, node *tagged) {
    node *described = node_get(tagged, SPECTOR_CUSTOM_DATA);
    import_surface found = {
        .size = import_read_size(described),
        .format = spector_constant(node_get(described, "internalFormat"), 0),
        .type = spector_constant(node_get(described, "type"), 0),
        .layers = node_count(node_get(described, "depth"), PICTURE_MAX_SIDE, 0),
        .samples = node_count(node_get(described, "samples"), INT32_MAX, 0),
    };
    if (found.size.width > 0 &&
        (!spector_same_size(found.size, surface->size) || found.format != surface->format)) {
        *surface = found;
    }
}

webgl_layout import_surface_layout(const importer *self, const import_surface *surface) {
    const webgl_format *sized =
        self->is_webgl2 ? webgl_find_format(WEBGL_FOR_SIZED_IMAGES, surface->format, 0) : NULL;
    return sized ? webgl_own_layout(sized) : (webgl_layout){surface->format, surface->type};
}
