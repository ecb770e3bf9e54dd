/*
 * Which attributes and uniforms are active is the compiler's choice, within two rules: one that affects the
 * output is active, and all answers about one link agree. A claim that obeys them is kept, and any other is
 * refused. Chromium lists variables that its driver then drops, so one that is listed may have no location.
 */
#ifndef RECORDED_ACTIVITY_H
#define RECORDED_ACTIVITY_H

#include "recorded/follower.h"
#include "webgl/programs/programs.h"

/* What is known of whether one attribute or uniform is active in the recording's implementation. */
typedef struct known_variable {
    uint32_t needed;      /* So many of its elements affect the output, or were given a location. */
    uint32_t tried_from;  /* No proof was found that the elements from here on matter. */
    uint32_t denied_from; /* The elements from here on were given no location. */
    uint32_t listed_size; /* As getActiveAttrib or getActiveUniform gave it, or 0. */
    bool is_listed;
    uint32_t index;   /* At which it is. */
    int32_t location; /* That getAttribLocation gave, or -1. */
} known_variable;

/* The same for all attributes, or all uniforms. */
typedef struct known_listing {
    known_variable *variables;
    uint32_t least_count;
    uint32_t most_count;
} known_listing;

/* The attributes or the uniforms that a linked program declares. */
typedef struct variable_list {
    const webgl_call *call;
    webgl_executable *executable;
    bool of_uniforms;
    uint32_t count;
    known_listing *known;
} variable_list;

/* False after stopping the replay. */
bool variable_list_open(variable_list *list, const webgl_call *call, webgl_executable *executable,
                        bool of_uniforms);

static inline webgl_variable variable_at(const variable_list *list, uint32_t variable) {
    return executable_variable(list->executable, list->of_uniforms, variable);
}

/* How many variables are active, as far as the replay can tell. */
uint32_t variable_list_likely_count(const variable_list *list);

/* A refused claim leaves its reason in the call's effect. */

/* From `least` to `most` variables are active. */
bool claim_count(const variable_list *list, uint32_t least, uint32_t most);

/* This element of the variable has a location, or has none. */
bool claim_location(const variable_list *list, uint32_t variable, uint32_t element, bool has_location);

/* This variable is listed at `index`; is not listed at all; is listed with so many elements. */
bool claim_index(const variable_list *list, uint32_t variable, uint32_t index);
bool claim_unlisted(const variable_list *list, uint32_t variable);
bool claim_size(const variable_list *list, uint32_t variable, uint32_t size);

/* Its index and its size at once. */
bool claim_listed(const variable_list *list, uint32_t variable, uint32_t index, uint32_t size);

#endif
