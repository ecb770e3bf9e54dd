/* What the parts of a conformance run share. */
#ifndef CONFORMANCE_RUN_H
#define CONFORMANCE_RUN_H

#include "base/arena.h"
#include "base/bytes.h"

#include <glreel/conformance.h>

struct reel_conformance {
    reel_conformance_desc desc;
    reel_conformance_page *pages;
    size_t count;
    size_t next; /* The first that has not run. */
    arena memory;
};

/* Appends a reel_conformance_page for each page that the suite's own lists name. */
reel_status conformance_read_lists(const char *suite, arena *memory, bytes *pages, reel_error *error);

#endif
