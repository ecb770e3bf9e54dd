/* Finds the titles, surveys each, and puts the results together. */
#include "needs/plan.h"
#include "needs/survey.h"

#include <glreel/suite.h>

#include <stdlib.h>

typedef struct owned_needs {
    reel_needs results;
    arena memory;
    reel_needs_title *titles;
    needs_demand *demands; /* Beside the titles. */
    reel_profile *profile;
    reel_profile *least;
} owned_needs;

static const char *keep(owned_needs *self, const char *text) {
    return arena_string(&self->memory, text, strlen(text));
}

/* They are found and named as `check` does it. */
static reel_status find_titles(owned_needs *self, const reel_needs_desc *desc, reel_error *error) {
    reel_suite *suite;
    reel_status status = reel_suite_create(
        &(reel_suite_desc){.paths = desc->paths, .path_count = desc->path_count}, &suite, error);
    if (status != REEL_OK) {
        return status;
    }
    size_t count = 0;
    while (reel_suite_trace(suite, count)) {
        count++;
    }
    self->titles = arena_array(&self->memory, count, sizeof *self->titles);
    self->demands = arena_array(&self->memory, count, sizeof *self->demands);
    bool is_kept = self->titles && self->demands;
    for (size_t i = 0; is_kept && i < count; i++) {
        const reel_checked_trace *trace = reel_suite_trace(suite, i);
        self->titles[i] = (reel_needs_title){keep(self, trace->name), keep(self, trace->path)};
        is_kept = self->titles[i].name && self->titles[i].path;
    }
    self->results.titles = self->titles;
    self->results.title_count = count;
    reel_suite_destroy(suite);
    return is_kept ? REEL_OK : error_out_of_memory(error);
}

static reel_status add_title(owned_needs *self, survey *counts, size_t index, reel_progress progress,
                             reel_error *error) {
    reel_needs_title *title = &self->titles[index];
    reel_error problem;
    reel_status status = survey_title(counts, title, &self->demands[index], progress, &problem);
    if (status == REEL_ERROR_INCOMPLETE) {
        title->lack = keep(self, problem.message);
        if (!title->lack) {
            return error_out_of_memory(error);
        }
    } else if (status != REEL_OK) {
        return error_copy(error, &problem);
    }
    title->fits = !demand_exceeds(&self->demands[index], &counts->allowed, NULL);
    self->results.fitting_count += title->fits;
    self->results.draws += title->draws;
    return REEL_OK;
}

static reel_status conclude(owned_needs *self, survey *counts, reel_error *error) {
    reel_needs *results = &self->results;
    if (!tally_publish(&counts->used, &self->memory, &results->used) ||
        !tally_publish(&counts->exceeded, &self->memory, &results->exceeded) ||
        !plan_steps(results, self->demands, counts->allowed, &self->memory)) {
        return error_out_of_memory(error);
    }
    needs_demand all = {0};
    for (size_t i = 0; i < results->title_count; i++) {
        demand_merge(&all, &self->demands[i]);
    }
    needs_offer least = plan_least_offer(&all, counts->has_unknown_point_size);
    reel_status status = offer_to_profile(&least, &self->least, error);
    results->least = self->least;
    return status;
}

static reel_status find(owned_needs *self, const reel_needs_desc *desc, reel_error *error) {
    needs_offer offer = offer_minimum();
    reel_status status = desc->profile ? offer_from_profile(desc->profile, &offer, error) : REEL_OK;
    status = status == REEL_OK ? offer_to_profile(&offer, &self->profile, error) : status;
    status = status == REEL_OK ? find_titles(self, desc, error) : status;
    self->results.profile = self->profile;
    self->results.is_given = desc->profile != NULL;
    survey counts;
    survey_begin(&counts, &offer);
    for (size_t i = 0; status == REEL_OK && i < self->results.title_count; i++) {
        status = add_title(self, &counts, i, desc->progress, error);
    }
    status = status == REEL_OK ? conclude(self, &counts, error) : status;
    survey_free(&counts);
    return status;
}

reel_status reel_needs_find(const reel_needs_desc *desc, reel_needs **needs, reel_error *error) {
    *needs = NULL;
    owned_needs *self = calloc(1, sizeof *self);
    if (!self) {
        return error_out_of_memory(error);
    }
    reel_status status = find(self, desc, error);
    if (status != REEL_OK) {
        reel_needs_destroy(&self->results);
        return status;
    }
    *needs = &self->results;
    return REEL_OK;
}

void reel_needs_destroy(reel_needs *needs) {
    owned_needs *self = (owned_needs *)needs;
    if (self) {
        reel_profile_free(self->profile);
        reel_profile_free(self->least);
        arena_free(&self->memory);
        free(self);
    }
}
