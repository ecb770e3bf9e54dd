/*
 * The search has three kinds of pass, each a fresh replay on both drivers:
 *
 *   scan     compares seldom, and finds an image that has gone wrong;
 *   locate   compares it after each write, and finds the one that spoiled it;
 *   examine  compares what that call reads. If the fault was there already, `locate` goes on with that.
 *
 * Each round ends at an earlier call than the one before, so the search ends.
 */
#ifndef BISECT_SEARCH_H
#define BISECT_SEARCH_H

#include "check/pair/pair.h"
#include "check/pair/walk.h"

#include <glreel/bisect.h>

typedef struct comparison_rule {
    reel_tolerance tolerance;
    bool is_local;
    bool is_exact; /* Then any difference is a fault, whether it shows or not. */
} comparison_rule;

/* Two contents that differ. */
typedef struct evidence {
    bytes message;
    reel_pixel_difference pixels;
    picture pictures[3]; /* Empty for a buffer. */
} evidence;

/* Contents that differ at some place, and that agreed, or were replaced, at `from`. */
typedef struct suspect {
    content_name name;
    uint64_t from;
    bool is_writable; /* With content_replace. */
    bool is_drawn;
    bool is_blank; /* Nothing has been put into it since it was made or discarded. */
    uint64_t last_write;
} suspect;

/* The record at `place` spoiled these contents. */
typedef struct fault_link {
    uint64_t place;
    content_name name;
    bool has_inputs; /* It reads some contents. */
} fault_link;

typedef struct search {
    const reel_bisect_desc *desc;
    const char *trace;
    bool wants_visible; /* Only the canvas and readPixels count, whatever the rule. */

    driver_pair pair;       /* Of the pass that is running. */
    side_driver drivers[2]; /* llvmpipe, and the tested one. */
    comparison_rule rule;

    reel_bisect_verdict verdict;
    uint64_t comparisons;
    uint64_t noticed_at; /* The place of the record that showed the fault. */
    uint64_t noticed_frame;
    content_name noticed_in;
    bool is_visible; /* That was on the canvas, in readPixels, or by stopping. */
    bool is_noticed_by_read;
    bool is_repeatable;
    bytes links;       /* fault_link items, from what was noticed back to the cause. */
    bytes messages;    /* A string beside each. */
    evidence shown;    /* Of the last link that has pictures... */
    size_t shown_link; /* ...which is this one. */
    bytes log;
} search;

/* search.c */

/* Takes a search that has its first three members. Free it after a failure too. */
reel_status search_run(search *self, reel_error *error);
void search_free(search *self);

static inline const fault_link *search_cause(const search *self) {
    return &BYTES_ITEMS(&self->links, fault_link)[BYTES_COUNT(&self->links, fault_link) - 1];
}

/* The zeros of a new or discarded image matter only once something reads them. */
static inline bool history_is_blank(const content_history *history) {
    const reel_function *writer = history->last_writer;
    return writer->flags & REEL_FLAG_EVENT || writer->opcode == REEL_OP_renderbufferStorage ||
           writer->opcode == REEL_OP_renderbufferStorageMultisample;
}

/* Runs a walk beside a fresh pair, which stays as the walk left it until the next pass. */
reel_status search_pass(search *self, walk_desc walk, reel_error *error);

/* Passes on the end of a side. */
reel_status search_fail(const search *self, reel_error *error);

/* compare.c */

typedef enum likeness {
    LIKENESS_UNKNOWN, /* A side cannot show it. */
    LIKENESS_SAME,
    LIKENESS_DIFFERENT,
} likeness;

/*
 * Has both sides run the records before `until`, and compares. `found` is optional, and is replaced when they
 * differ. Fails when a side has ended.
 */
reel_status search_compare(search *self, const content_history *history, uint64_t until, bool may_draw,
                           likeness *result, evidence *found, reel_error *error);

void evidence_free(evidence *self);

/* scan.c. Adds suspect items that differ after `noticed_at`, or none, with the evidence of the first. */
reel_status search_scan(search *self, bytes *suspects, evidence *found, reel_error *error);

/* locate.c. Finds the earliest write before `until` that spoiled one. `found` stays empty if none did. */
reel_status search_locate(search *self, const bytes *suspects, uint64_t until, bool may_draw,
                          fault_link *link, evidence *found, reel_error *error);

/* examine.c. Adds the inputs that explain what the link's record did, if any, to an empty list. */
reel_status search_examine(search *self, fault_link link, bytes *suspects, reel_error *error);

#endif
