/* What some work needs of a profile: a version, extensions and least limits. */
#ifndef NEEDS_DEMAND_H
#define NEEDS_DEMAND_H

#include "needs/offer.h"

/* clang-format off */
#define NEEDS_LIMITS(X) \
    X(MAX_TEXTURE_SIZE) X(MAX_CUBE_MAP_TEXTURE_SIZE) X(MAX_3D_TEXTURE_SIZE) X(MAX_ARRAY_TEXTURE_LAYERS) \
    X(MAX_RENDERBUFFER_SIZE) X(MAX_VIEWPORT_DIMS) X(MAX_VERTEX_ATTRIBS) X(MAX_VERTEX_UNIFORM_VECTORS) \
    X(MAX_FRAGMENT_UNIFORM_VECTORS) X(MAX_VARYING_VECTORS) X(MAX_VERTEX_TEXTURE_IMAGE_UNITS) \
    X(MAX_TEXTURE_IMAGE_UNITS) X(MAX_COMBINED_TEXTURE_IMAGE_UNITS) X(MAX_COLOR_ATTACHMENTS) \
    X(MAX_DRAW_BUFFERS) X(MAX_TEXTURE_MAX_ANISOTROPY_EXT) X(ALIASED_LINE_WIDTH_RANGE) X(MAX_SAMPLES) \
    X(MAX_VIEWS_OVR) X(MAX_UNIFORM_BUFFER_BINDINGS) X(MAX_UNIFORM_BLOCK_SIZE) X(MAX_VERTEX_UNIFORM_BLOCKS) \
    X(MAX_FRAGMENT_UNIFORM_BLOCKS) X(MAX_COMBINED_UNIFORM_BLOCKS) \
    X(MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS) X(MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS) \
    X(MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS) X(ALIASED_POINT_SIZE_RANGE) X(MAX_ELEMENT_INDEX) \
    X(MAX_PROGRAM_TEXEL_OFFSET) X(MAX_VERTEX_OUTPUT_COMPONENTS) X(MAX_FRAGMENT_INPUT_COMPONENTS) \
    X(MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS) X(MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS) \
    X(MAX_CLIP_DISTANCES_WEBGL) X(MAX_CULL_DISTANCES_WEBGL) X(MAX_COMBINED_CLIP_AND_CULL_DISTANCES_WEBGL)

/* The limits whose use is measured. */
typedef enum needs_limit {
#define NEEDS_ENUMERATOR(name) NEEDS_##name,
    NEEDS_LIMITS(NEEDS_ENUMERATOR)
#undef NEEDS_ENUMERATOR
    NEEDS_LIMIT_COUNT
} needs_limit;
/* clang-format on */

/* Like GL_MAX_TEXTURE_SIZE. */
extern const uint32_t needs_limit_names[NEEDS_LIMIT_COUNT];

/* The name of WebGL 2's twin of a limit of vectors, which is four times as large; or 0. */
uint32_t needs_limit_in_components(needs_limit limit);

/* A zeroed one needs nothing. */
typedef struct needs_demand {
    uint32_t version;
    uint64_t extensions; /* A bit for each api_extension. */
    uint32_t limits[NEEDS_LIMIT_COUNT];
} needs_demand;

static inline void demand_raise(needs_demand *demand, needs_limit limit, uint32_t value) {
    demand->limits[limit] = value > demand->limits[limit] ? value : demand->limits[limit];
}

/* Takes what may stand in place of an extension too. WebGL 2 needs none of those that only WebGL 1 has. */
static inline void demand_extension(needs_demand *demand, uint32_t extension) {
    if (extension < API_EXTENSION_COUNT &&
        (demand->version != 2 || api_extension_offers[extension] == API_OFFER_BOTH ||
         api_extension_offers[extension] == API_OFFER_WEBGL2)) {
        demand->extensions |= (uint64_t)1 << extension;
    }
}

void demand_merge(needs_demand *demand, const needs_demand *other);

/* The most that the offer allows. */
needs_demand demand_allowed(const needs_offer *offer);

/* Gives the parts of `demand` that go past `allowed`, and whether there are any. `excess` may be NULL. */
bool demand_exceeds(const needs_demand *demand, const needs_demand *allowed, needs_demand *excess);

#endif
