/* Adding demands up, and holding them against an offer. */
#include "needs/demand.h"

#include <math.h>

const uint32_t needs_limit_names[NEEDS_LIMIT_COUNT] = {
#define NEEDS_NAME(name) GL_##name,
    NEEDS_LIMITS(NEEDS_NAME)
#undef NEEDS_NAME
};

uint32_t needs_limit_in_components(needs_limit limit) {
    switch (limit) {
    case NEEDS_MAX_VERTEX_UNIFORM_VECTORS:
        return GL_MAX_VERTEX_UNIFORM_COMPONENTS;
    case NEEDS_MAX_FRAGMENT_UNIFORM_VECTORS:
        return GL_MAX_FRAGMENT_UNIFORM_COMPONENTS;
    case NEEDS_MAX_VARYING_VECTORS:
        return GL_MAX_VARYING_COMPONENTS;
    default:
        return 0;
    }
}

void demand_merge(needs_demand *demand, const needs_demand *other) {
    demand->version = other->version > demand->version ? other->version : demand->version;
    demand->extensions |= other->extensions;
    for (needs_limit limit = 0; limit < NEEDS_LIMIT_COUNT; limit++) {
        demand_raise(demand, limit, other->limits[limit]);
    }
}

needs_demand demand_allowed(const needs_offer *offer) {
    needs_demand allowed = {offer->version, offer->extensions};
    for (needs_limit limit = 0; limit < NEEDS_LIMIT_COUNT; limit++) {
        double cap = fmin(offer_cap(offer, needs_limit_names[limit]),
                          offer_cap(offer, needs_limit_in_components(limit)) / 4);
        allowed.limits[limit] = (uint32_t)fmin(cap, UINT32_MAX);
    }
    return allowed;
}

bool demand_exceeds(const needs_demand *demand, const needs_demand *allowed, needs_demand *excess) {
    needs_demand past = {demand->version > allowed->version ? demand->version : 0,
                         demand->extensions & ~allowed->extensions};
    uint64_t any = past.version | past.extensions;
    for (needs_limit limit = 0; limit < NEEDS_LIMIT_COUNT; limit++) {
        past.limits[limit] = demand->limits[limit] > allowed->limits[limit] ? demand->limits[limit] : 0;
        any |= past.limits[limit];
    }
    if (excess) {
        *excess = past;
    }
    return any != 0;
}
