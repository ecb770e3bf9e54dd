/* The passes over the trace that trimming makes. */
#ifndef INSPECT_TRIM_PASSES_H
#define INSPECT_TRIM_PASSES_H

#include "inspect/trim/contents.h"

/* What must come out as in a replay of the whole trace. */
typedef enum trim_goal {
    TRIM_FOR_FRAMES, /* What the chosen frames show, read and answer. */
    TRIM_FOR_DRAWS,  /* Also the target after each of their draws. */
    TRIM_FOR_STATE,  /* Also every image, buffer and query result, at each of their calls. */
} trim_goal;

/* Contents that take the place of a long past, and the calls that put them there. A zeroed one has none. */
typedef struct trim_storage {
    bytes contents;  /* stored_contents items. */
    bytes additions; /* They point into the contents. */
    uint32_t last_id;
} trim_storage;

typedef struct dry_run {
    access_log log; /* An entry for each record up to the end of the last chosen frame. */
    uint64_t redundant_calls;
    uint64_t wanted_draws;
    uint32_t last_id;  /* The highest that an object or a context got. */
    reel_error damage; /* REEL_ERROR_INCOMPLETE when the trace ended before that. */
} dry_run;

static inline bool trim_is_chosen(const reel_trim_desc *desc, const reel_record *record) {
    return !desc->frames || reel_set_has(desc->frames, record->frame);
}

/*
 * Runs the trace without GL, and logs what each record does. With `storage`, the calls that restore its
 * contents are logged too, and become its additions. Free the log after a failure too.
 */
reel_status trim_dry_run(const reel_trim_desc *desc, trim_goal goal, trim_storage *storage, dry_run *found,
                         reel_error *error);

/*
 * Finds the trace's own records that the goal needs, to be replayed once: cover is proved only where that
 * costs less than it saves. `damage` is as for reel_play, and may be NULL. Free the selection after a failure
 * too.
 */
reel_status trim_find_needed(const reel_trim_desc *desc, trim_goal goal, selection *chosen,
                             reel_error *damage, reel_error *error);

/* The same for TRIM_FOR_DRAWS, noting what it found in `result`. */
reel_status trim_select(const reel_trim_desc *desc, selection *chosen, reel_trim_result *result,
                        reel_error *error);

/* Finds the smallest trace that it can, with stored contents. Free the storage too, after the selection. */
reel_status trim_select_smallest(const reel_trim_desc *desc, selection *chosen, trim_storage *storage,
                                 reel_trim_result *result, reel_error *error);
void trim_storage_free(trim_storage *storage);

/* `index` is that of the record in the selection. An event that trimming adds has UINT64_MAX. */
typedef reel_status trim_receiver(void *user, uint64_t index, const reel_record *record, reel_error *error);

/* Gives the selected records to `receive`, as a trace of their own. REEL_END from it stops early. */
reel_status trim_emit(const reel_trim_desc *desc, const selection *chosen, const char *activity,
                      trim_receiver *receive, void *user, reel_error *error);

/* Gives the sink those records, with what makes them a whole trace, and closes it. */
reel_status trim_write(const reel_trim_desc *desc, const selection *chosen, const reel_sink *sink,
                       reel_error *error);

typedef struct trim_note {
    char text[96];
} trim_note;

/* What marks the start of a chosen frame, unless the desc has a note of its own. */
trim_note trim_note_of(uint64_t frame, uint64_t call);

/* Whether the record is such a note, which stands between the calls of other frames and a run of chosen ones.
 */
bool trim_is_start_note(const reel_record *record);

/* Replays the selection, says whether all its assumptions hold, and doubts those that are found wrong. */
reel_status trim_try_assumptions(const reel_trim_desc *desc, const selection *chosen, doubts *doubted,
                                 bool *hold, reel_error *error);

#endif
