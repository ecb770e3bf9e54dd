/* The results of `glreel analyze` as text. */
#ifndef CLI_ANALYZE_PRINT_H
#define CLI_ANALYZE_PRINT_H

#include "analyze/study.h"

/* What is kept of the measured frames until the end. A zeroed one is empty. */
typedef struct digest {
    bool lists_every_draw;
    bytes frame_rows;
    bytes target_rows;
    bytes draws;                        /* Each with its frame. Only the slowest, unless all are listed. */
    bytes findings[FINDING_KIND_COUNT]; /* Each as text, from the frame with the most at stake. */
    int64_t stakes[FINDING_KIND_COUNT];
} digest;

/* A study's take_frame. */
void digest_add_frame(void *user, const analysis_frame *frame);

/* False when out of memory. */
bool digest_print(digest *kept, const study *job);

void digest_free(digest *kept);

#endif
