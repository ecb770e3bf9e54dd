/* Writes JUnit XML. */
#ifndef CHECK_JUNIT_H
#define CHECK_JUNIT_H

#include "base/bytes.h"

/* Its texts may hold any bytes. */
typedef struct junit_case {
    const char *name;
    const char *file;
    double seconds;
    const char
        *mark; /* "failure", "error" or "skipped". NULL for a pass, which has none of the next three. */
    const char *type; /* Optional. */
    bytes message;
    bytes details;
    bytes output;
    bytes log;
} junit_case;

typedef struct junit_suite {
    const char *command; /* Like "check". */
    size_t count;
    void (*describe)(const void *user, size_t index, junit_case *described); /* The writer frees the texts. */
    const void *user;
} junit_suite;

/* The file is written whole or not at all. */
reel_status junit_write(const junit_suite *suite, const char *path, reel_error *error);

#endif
