/* What must be known of the later records of an excerpt before its earlier ones can be written. */
#ifndef REPRODUCE_PAGE_SURVEY_H
#define REPRODUCE_PAGE_SURVEY_H

#include "base/arena.h"
#include "base/bytes.h"
#include "base/map.h"

typedef struct surveyed_attribute {
    const char *name;
    int32_t location; /* As the recording had it, or -1 when that needs no binding. */
} surveyed_attribute;

typedef struct surveyed_link {
    size_t count;
    surveyed_attribute attributes[];
} surveyed_link;

/* A zeroed one is empty. */
typedef struct page_survey {
    map links;         /* A surveyed_link by the number of each linkProgram call that succeeds. */
    bytes setup_sizes; /* A uint64_t for each frame: how many of its records belong to its set-up. */
    arena memory;
} page_survey;

/* Free it after a failure too. */
reel_status page_survey_make(page_survey *self, const char *trace, reel_progress progress, reel_error *error);
void page_survey_free(page_survey *self);

#endif
