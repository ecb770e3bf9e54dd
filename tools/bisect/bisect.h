/* The inside of a reel_bisect: a search, and what it found in the terms of the trace. */
#ifndef BISECT_BISECT_H
#define BISECT_BISECT_H

#include "base/arena.h"
#include "bisect/search.h"

struct reel_bisect {
    reel_bisect_desc desc;
    search found;
    reel_bisect_result result;
    reel_bisect_step *steps;
    arena memory;
    bool is_out_of_memory;
};

/* reel_bisect_create, for any trace. See `search` for `wants_visible`. */
reel_status bisect_trace(const reel_bisect_desc *desc, const char *trace, bool wants_visible,
                         reel_bisect **created, reel_error *error);

/* A copy that lives as long as the result. After running out of memory it is empty, and that is noted. */
const char *bisect_keep_text(reel_bisect *self, const char *text, size_t length);

#endif
