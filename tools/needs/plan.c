/*
 * A title often needs several things at once, so a step is all that some title still lacks. Of these, the
 * next step is the one that lets the most titles run for each feature that it adds.
 */
#include "needs/plan.h"

#include "needs/rows/rows.h"

#include <math.h>

/* Textures are offered in powers of two. */
static uint32_t offered_value(needs_limit limit, uint32_t used) {
    bool is_side = limit == NEEDS_MAX_TEXTURE_SIZE || limit == NEEDS_MAX_CUBE_MAP_TEXTURE_SIZE ||
                   limit == NEEDS_MAX_3D_TEXTURE_SIZE || limit == NEEDS_MAX_RENDERBUFFER_SIZE ||
                   limit == NEEDS_MAX_VIEWPORT_DIMS;
    return is_side && used > 1 && used <= INT32_MAX ? 1U << needs_bit_span(used - 1) : used;
}

static bool has_limit(const needs_offer *offer, uint32_t name) {
    const webgl_limit *limit = webgl_find_limit(name);
    uint32_t extension = limit ? limit->extension : WEBGL_CORE;
    if (extension >= API_EXTENSION_COUNT) {
        return extension != WEBGL_2 || offer->version == 2;
    }
    return offer->extensions >> extension & 1 ||
           (offer->version == 2 && api_extension_offers[extension] == API_OFFER_PROMOTED);
}

needs_offer plan_least_offer(const needs_demand *all, bool has_unknown_point_size) {
    needs_offer offer = {all->version ? all->version : 1, all->extensions};
    for (needs_limit limit = 0; limit < NEEDS_LIMIT_COUNT; limit++) {
        uint32_t name = needs_limit_names[limit];
        bool is_open = limit == NEEDS_ALIASED_POINT_SIZE_RANGE && has_unknown_point_size;
        if (has_limit(&offer, name) && !is_open) {
            offer_set_cap(
                &offer, name,
                fmax(offered_value(limit, all->limits[limit]), offer_least_value(name, offer.version)));
        }
        if (offer.version == 2 && needs_limit_in_components(limit)) {
            offer_set_cap(&offer, needs_limit_in_components(limit), 4 * offer_cap(&offer, name));
        }
    }
    offer_set_cap(&offer, GL_SAMPLES, 0);
    return offer;
}

typedef struct candidate {
    needs_demand added;
    size_t features;
    size_t titles;
} candidate;

/* WebGL 2 brings its own least limits, which are then no features of their own. */
static void add_version(needs_demand *allowed, uint32_t version) {
    if (version <= allowed->version) {
        return;
    }
    allowed->version = version;
    for (needs_limit limit = 0; limit < NEEDS_LIMIT_COUNT; limit++) {
        demand_raise(allowed, limit, (uint32_t)offer_least_value(needs_limit_names[limit], version));
    }
}

static needs_demand with_step(needs_demand allowed, const needs_demand *added) {
    add_version(&allowed, added->version);
    demand_merge(&allowed, added);
    return allowed;
}

static candidate step_for(const needs_demand *demand, const needs_demand *allowed) {
    candidate step = {0};
    needs_demand with_version = *allowed;
    add_version(&with_version, demand->version);
    demand_exceeds(demand, &with_version, &step.added);
    step.added.version = demand->version > allowed->version ? demand->version : 0;
    step.features = (step.added.version != 0) + (size_t)__builtin_popcountll(step.added.extensions);
    for (needs_limit limit = 0; limit < NEEDS_LIMIT_COUNT; limit++) {
        step.added.limits[limit] = offered_value(limit, step.added.limits[limit]);
        step.features += step.added.limits[limit] != 0;
    }
    return step;
}

/* WebGL 2 is far more work than any other feature, so it comes when nothing else helps. */
static bool is_better(const candidate *a, const candidate *b) {
    if (b->titles == 0 || a->added.version != b->added.version) {
        return b->titles == 0 || a->added.version < b->added.version;
    }
    size_t gain = a->titles * b->features;
    size_t other_gain = b->titles * a->features;
    return gain != other_gain ? gain > other_gain : a->features < b->features;
}

typedef struct planner {
    const reel_needs_title *titles;
    const needs_demand *demands;
    size_t *waiting; /* The titles that do not run yet. */
    size_t waiting_count;
    needs_demand allowed;
    arena *memory;
} planner;

static candidate best_step(const planner *self) {
    candidate best = {0};
    for (size_t i = 0; i < self->waiting_count; i++) {
        candidate step = step_for(&self->demands[self->waiting[i]], &self->allowed);
        needs_demand after = with_step(self->allowed, &step.added);
        for (size_t other = 0; other < self->waiting_count; other++) {
            step.titles += !demand_exceeds(&self->demands[self->waiting[other]], &after, NULL);
        }
        best = is_better(&step, &best) ? step : best;
    }
    return best;
}

static bool name_features(const candidate *chosen, arena *memory, reel_needs_step *step) {
    const char **names = arena_array(memory, chosen->features, sizeof *names);
    if (!names) {
        return false;
    }
    step->features = names;
    if (chosen->added.version) {
        names[step->feature_count++] = "WebGL 2";
    }
    for (uint64_t rest = chosen->added.extensions; rest; rest &= rest - 1) {
        names[step->feature_count++] = api_extension_names[__builtin_ctzll(rest)];
    }
    for (needs_limit limit = 0; limit < NEEDS_LIMIT_COUNT; limit++) {
        if (chosen->added.limits[limit]) {
            char text[80];
            snprintf(text, sizeof text, "%s %u", needs_limit_name(limit), chosen->added.limits[limit]);
            names[step->feature_count] = arena_string(memory, text, strlen(text));
            if (!names[step->feature_count++]) {
                return false;
            }
        }
    }
    return true;
}

static bool take_step(planner *self, reel_needs_step *step) {
    candidate chosen = best_step(self);
    const reel_needs_title **titles = arena_array(self->memory, chosen.titles, sizeof(reel_needs_title *));
    if (!titles || !name_features(&chosen, self->memory, step)) {
        return false;
    }
    step->titles = titles;
    self->allowed = with_step(self->allowed, &chosen.added);
    size_t kept = 0;
    for (size_t i = 0; i < self->waiting_count; i++) {
        size_t title = self->waiting[i];
        if (demand_exceeds(&self->demands[title], &self->allowed, NULL)) {
            self->waiting[kept++] = title;
        } else {
            titles[step->title_count++] = &self->titles[title];
        }
    }
    self->waiting_count = kept;
    return true;
}

bool plan_steps(reel_needs *needs, const needs_demand *demands, needs_demand allowed, arena *memory) {
    planner self = {needs->titles, demands, .allowed = allowed, .memory = memory};
    self.waiting = arena_array(memory, needs->title_count, sizeof *self.waiting);
    reel_needs_step *steps = arena_array(memory, needs->title_count, sizeof *steps);
    if (!self.waiting || !steps) {
        return false;
    }
    needs->steps = steps;
    for (size_t i = 0; i < needs->title_count; i++) {
        if (!needs->titles[i].fits) {
            self.waiting[self.waiting_count++] = i;
        }
    }
    while (self.waiting_count > 0) {
        if (!take_step(&self, &steps[needs->step_count++])) {
            return false;
        }
    }
    return true;
}
