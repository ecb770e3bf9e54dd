/* A reel_profile whose names have been checked and turned into numbers. */
#ifndef NEEDS_OFFER_H
#define NEEDS_OFFER_H

#include "base/json_writer.h"
#include "webgl/profile.h"

#include <glreel/profile.h>

enum {
    OFFER_MAX_CAPS = 96 /* More than there are limits. */
};

typedef struct needs_cap {
    uint32_t name; /* Like GL_MAX_TEXTURE_SIZE. */
    double value;
} needs_cap;

typedef struct needs_offer {
    uint32_t version;
    uint64_t extensions; /* A bit for each api_extension. */
    needs_cap caps[OFFER_MAX_CAPS];
    size_t cap_count;
} needs_offer;

/* These check what a user wrote, and add it. */
reel_status offer_set_version(needs_offer *offer, double version, reel_error *error);
reel_status offer_add_limit(needs_offer *offer, const char *name, double value, reel_error *error);
reel_status offer_add_extension(needs_offer *offer, const char *name, reel_error *error);

reel_status offer_from_profile(const reel_profile *profile, needs_offer *offer, reel_error *error);

/* For reel_profile_free. */
reel_status offer_to_profile(const needs_offer *offer, reel_profile **profile, reel_error *error);

/* What the word "minimum" stands for. */
needs_offer offer_minimum(void);

/* Infinity for a limit that is not capped. */
double offer_cap(const needs_offer *offer, uint32_t name);

void offer_set_cap(needs_offer *offer, uint32_t name, double value);

/* The least value that WebGL lets an implementation have, which a page may count on without asking. */
double offer_least_value(uint32_t name, uint32_t version);

/* As that version of WebGL spells it. */
const char *offer_limit_name(uint32_t name, uint32_t version);

/* As an object. */
void profile_write_json(json_writer *json, const char *key, const reel_profile *profile);

#endif
