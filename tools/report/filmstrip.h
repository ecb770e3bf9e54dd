/* The frames that a report shows: some in detail, and more for a thumbnail. */
#ifndef REPORT_FILMSTRIP_H
#define REPORT_FILMSTRIP_H

#include "report/overview.h"

#include <glreel/report.h>

enum {
    FILMSTRIP_SPREAD_FRAMES = 24, /* Evenly through the trace. */
    FILMSTRIP_MAX_FRAMES = FILMSTRIP_SPREAD_FRAMES + REEL_REPORT_MAX_DETAILED_FRAMES,
};

typedef struct filmstrip_frame {
    uint64_t frame;
    bool is_detailed;
    bool is_lent;       /* Its thumbnail is the trace's own picture. */
    const char *reason; /* Why it was detailed without being asked for, or NULL. */

    /* Replaying fills these in. */
    uint32_t thumbnail; /* A picture's number; 0 when no canvas was drawn. */
    uint64_t findings;
} filmstrip_frame;

typedef struct filmstrip {
    filmstrip_frame frames[FILMSTRIP_MAX_FRAMES]; /* In order. */
    size_t count;
    uint64_t opening_frame; /* The detailed one that the page shows first. */
} filmstrip;

/* `detailed` has at most REEL_REPORT_MAX_DETAILED_FRAMES members, or none for a few telling frames. */
void filmstrip_choose(filmstrip *strip, const overview *trace, const reel_set *detailed);

/* The frames to replay, or only the detailed ones, as a set that borrows `ranges`. */
reel_set filmstrip_set(const filmstrip *strip, bool only_detailed, reel_range ranges[FILMSTRIP_MAX_FRAMES]);

size_t filmstrip_detailed_count(const filmstrip *strip);

/* NULL for a frame that is not in it. */
filmstrip_frame *filmstrip_find(filmstrip *strip, uint64_t frame);

/* The members "filmstrip" and "opening_frame" of an open object. */
void filmstrip_write_json(const filmstrip *strip, const overview *trace, json_writer *json);

#endif
