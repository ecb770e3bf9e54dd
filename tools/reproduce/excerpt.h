/* What a reproducer is written from: the chosen frames, trimmed into a temporary trace. */
#ifndef REPRODUCE_EXCERPT_H
#define REPRODUCE_EXCERPT_H

#include "base/file.h"

#include <glreel/reproduce.h>

/* A zeroed one is closed. */
typedef struct excerpt {
    temporary_file file;          /* `file.path.text` opens the trace, whose frames count from 0. */
    reel_set frames;              /* Their numbers in the original. */
    reel_reproduce_result counts; /* All but the size. */
    bytes original_calls;
} excerpt;

/* Close it after a failure too. */
reel_status excerpt_open(excerpt *self, const reel_reproduce_desc *desc, reel_error *error);
reel_status excerpt_open_without_added_pictures(excerpt *self, const reel_reproduce_desc *desc,
                                                reel_error *error);
void excerpt_close(excerpt *self);

/* A call's number in the original. UINT64_MAX for one that trimming added. */
uint64_t excerpt_original_call(const excerpt *self, uint64_t call);

/* Finds out before the work whether `path` may be written: it is not the input, and is new or may go. */
reel_status reproduce_prepare_file(const reel_reproduce_desc *desc, const char *path, reel_error *error);

#endif
