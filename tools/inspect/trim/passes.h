/* The passes over the trace that trimming makes. */
#ifndef INSPECT_TRIM_PASSES_H
#define INSPECT_TRIM_PASSES_H

#include "inspect/trim/selection.h"

#include <glreel/trim.h>

typedef struct dry_run {
    access_log log; /* An entry for each record up to the end of the last chosen frame. */
    uint64_t redundant_calls;
    uint64_t wanted_draws;
    reel_error damage; /* REEL_ERROR_INCOMPLETE when the trace ended before that. */
} dry_run;

static inline bool trim_is_chosen(const reel_trim_desc *desc, const reel_record *record) {
    return !desc->frames || reel_set_has(desc->frames, record->frame);
}

/* Runs the trace without GL, and logs what each record does. Free the log after a failure too. */
reel_status trim_dry_run(const reel_trim_desc *desc, dry_run *found, reel_error *error);

/* Selects by a dry run, and notes what it found in `result`. Free the selection after a failure too. */
reel_status trim_select(const reel_trim_desc *desc, selection *chosen, reel_trim_result *result,
                        reel_error *error);

/* `index` is that of the record in the trace. A record that trimming adds has UINT64_MAX. */
typedef reel_status trim_receiver(void *user, uint64_t index, const reel_record *record, reel_error *error);

/* Gives the selected records to `receive`, as a trace of their own. REEL_END from it stops early. */
reel_status trim_emit(const reel_trim_desc *desc, const selection *chosen, const char *activity,
                      trim_receiver *receive, void *user, reel_error *error);

/* Replays the selection, and adds to `doubted` the painter of each assumed draw that misses a pixel. */
reel_status trim_try_assumptions(const reel_trim_desc *desc, const selection *chosen, map *doubted,
                                 reel_error *error);

#endif
