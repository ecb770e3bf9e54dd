/* Makes the smaller traces that shrinking tries. */
#ifndef BISECT_CUT_H
#define BISECT_CUT_H

#include "base/file.h"
#include "bisect/search.h"

/* Places count records, as in a walk. */
typedef struct cut_desc {
    const char *source;
    const search *found;    /* In the source. The cut ends with what it noticed, and keeps its links. */
    uint64_t first_dropped; /* Counts the other draws, from 0. */
    uint64_t dropped_count;
    bool trims; /* Also leaves out all that its last call does not depend on. */
} cut_desc;

/* Opens `file`, which starts zeroed. Close it after a failure too. */
reel_status cut_write(const cut_desc *desc, temporary_file *file, reel_error *error);

/* The draws that a cut could drop. */
reel_status cut_count_draws(const char *source, const search *found, uint64_t *count, reel_error *error);

#endif
