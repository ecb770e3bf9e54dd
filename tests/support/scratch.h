/* Helpers that every Criterion test may use. */
#ifndef SUPPORT_SCRATCH_H
#define SUPPORT_SCRATCH_H

#include <stdint.h>

/* A path in a folder of this test's own, which is removed when the test ends. The string lives until then. */
const char *scratch_path(const char *name);

/* The next number of a seeded sequence, for property tests. */
uint32_t test_random(uint64_t *state);

#endif
