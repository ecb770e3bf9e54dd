/*
 * `record --live`: runs `glreel check --follow` on each trace. These processes only read the files, and have
 * the lowest priority, so nothing that a driver does can harm the recording or slow the page.
 */
#ifndef RECORD_LIVE_H
#define RECORD_LIVE_H

#include "cli.h"
#include "record/traces.h"

typedef struct live_checks {
    const cli_args *args; /* NULL without --live. */
    const recorded_trace *newest;
    bytes processes; /* pid_t */
} live_checks;

/* On a bad option, says why and gives false. */
bool live_checks_init(live_checks *self, const cli_args *args);

/* Starts following the traces that are new. */
void live_checks_step(live_checks *self, const trace_set *traces);

/* Waits until the checks have caught up, or for Ctrl-C. Gives the exit status of `record`. */
int live_checks_finish(live_checks *self, const trace_set *traces, int recording_status);

#endif
