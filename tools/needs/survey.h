/* Replays titles without a driver, and counts what their work uses. */
#ifndef NEEDS_SURVEY_H
#define NEEDS_SURVEY_H

#include "needs/rows/rows.h"

typedef struct survey {
    needs_demand allowed;
    tally used;
    tally exceeded;
    bool has_unknown_point_size;
    tally_place place;
    program_rows programs;
} survey;

/* It must then stay where it is. */
void survey_begin(survey *self, const needs_offer *offer);
void survey_free(survey *self);

/*
 * Fills in the title's draws, and all that it needs. REEL_ERROR_INCOMPLETE says what the trace lacks, after
 * the rest was counted.
 */
reel_status survey_title(survey *self, reel_needs_title *title, needs_demand *demand, reel_progress progress,
                         reel_error *error);

#endif
