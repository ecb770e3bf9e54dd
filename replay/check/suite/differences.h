/* Keeps the differences of the trace that a worker checks, with the pictures and the masks of the first. */
#ifndef CHECK_DIFFERENCES_H
#define CHECK_DIFFERENCES_H

#include "check/suite/suite.h"

typedef struct difference_keeper {
    const reel_checked_trace *trace;
    check_findings *findings;
    int masks; /* As for check_work. */
    size_t kept[CHECK_SUBJECTS];
    bool has_pictures[CHECK_SUBJECTS];
} difference_keeper;

/* Without its pictures. */
reel_kept_difference differences_summarise(const reel_difference *found);

void differences_keep(difference_keeper *self, const reel_difference *found);

/* Takes back those of a context from this frame on. */
void differences_withdraw(difference_keeper *self, uint32_t context, uint64_t first_frame);

#endif
