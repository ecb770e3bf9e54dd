/* A profile: the version of WebGL, the limits and the extensions that a GPU offers. See docs/needs.md. */
#ifndef GLREEL_PROFILE_H
#define GLREEL_PROFILE_H

#include <glreel/base.h>

/*
 * A limit by the name that getParameter knows, like "MAX_TEXTURE_SIZE". A range, such as
 * ALIASED_POINT_SIZE_RANGE or MAX_VIEWPORT_DIMS, is given by its upper end. SAMPLES 0 means no antialiasing.
 */
typedef struct reel_limit {
    const char *name;
    double value;
} reel_limit;

/* A plug-in can write one as a static constant. A list that is NULL is empty. */
typedef struct reel_profile {
    uint32_t webgl;                /* 1 or 2; 0 means 1. A GPU with WebGL 2 runs WebGL 1 too. */
    const reel_limit *limits;      /* Ends with an empty row. One that is left out is not capped. */
    const char *const *extensions; /* Ends with NULL. One that is left out is absent. */
    uint64_t reserved[4];
} reel_profile;

/*
 * Reads a JSON file. The word "minimum" gives WebGL 1 with no extensions and its least limits, but 2048 for
 * sizes. The result goes to reel_profile_free.
 */
REEL_API reel_status reel_profile_read(const char *path, reel_profile **profile, reel_error *error);

/* The same from JSON in memory. */
REEL_API reel_status reel_profile_parse(const char *json, size_t size, reel_profile **profile,
                                        reel_error *error);

/* Fails for an unknown name or a wrong value. The copy borrows nothing, and goes to reel_profile_free. */
REEL_API reel_status reel_profile_copy(const reel_profile *profile, reel_profile **copy, reel_error *error);

/* Only for a profile that the library made. */
REEL_API void reel_profile_free(reel_profile *profile);

/* As reel_profile_read takes it, for the caller to free. NULL when out of memory. */
REEL_API char *reel_profile_json(const reel_profile *profile);

#endif
