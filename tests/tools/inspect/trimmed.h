/* Trims a trace, and holds the result to the original. */
#ifndef INSPECT_TESTS_TRIMMED_H
#define INSPECT_TESTS_TRIMMED_H

#include <glreel/trim.h>

typedef struct trimming {
    const char *frames; /* NULL for all. */
    bool drop_redundant;
    bool without_driver;
    uint32_t history;
    const char *label; /* For a failure's message. */
} trimming;

/* Chooses Mesa's interpreter: on tiny pictures it is far quicker than compiling each state. */
void use_quick_renderer(void);

/* The GL driver, finishing each draw before the next. */
const reel_replayer_desc *steady_driver(void);

/*
 * Asserts that in the chosen frames each call gives the same error, answer, read pixels and target as in the
 * original, and that the calls kept from other frames raise no error. The result is in the scratch file
 * "trimmed.reel".
 */
reel_trim_result assert_trims(const char *path, trimming options);

/* Trims to "trimmed.reel", and asserts only that it succeeds. */
reel_trim_result trim_to_scratch(const reel_trim_desc *desc);

/* The records of that function in the last result. */
size_t trimmed_count(reel_opcode opcode);

#endif
