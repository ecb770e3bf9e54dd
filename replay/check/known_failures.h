/* A file of known failures: a name or a shell pattern on each line, and comments after "#". */
#ifndef CHECK_KNOWN_FAILURES_H
#define CHECK_KNOWN_FAILURES_H

#include <glreel/base.h>

typedef struct known_failures {
    const char *path;
    const char *noun; /* What the lines name, like "trace". */
    size_t count;
    /* Marks one of them if the pattern names it, and says whether it does. */
    bool (*mark)(void *items, size_t index, const char *pattern);
    void *items;
    void (*warn)(void *user, const char *text); /* Optional. Hears of a line that names nothing. */
    void *user;
} known_failures;

reel_status known_failures_mark(const known_failures *list, reel_error *error);

#endif
