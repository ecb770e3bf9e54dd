/*
 * One run of `record`, in steps, so that the command can do other work between them:
 *
 *     recording_start, recording_step until it gives false, recording_finish, recording_free
 */
#ifndef RECORD_RECORDING_H
#define RECORD_RECORDING_H

#include "base/map.h"
#include "record/browser.h"
#include "record/traces.h"

typedef enum stop_cause {
    STOP_NOT_YET,
    STOP_ASKED, /* By the user, or by --frames or --seconds. */
    STOP_FAILURE,
    STOP_TIMEOUT,
    STOP_BROWSER_EXITED,
} stop_cause;

/* Times are from clock_seconds, and 0 for what has not happened. */
typedef struct recording {
    const record_settings *settings;
    reel_proxy *proxy;
    trace_set traces;
    headless_browser browser;

    stop_cause cause;
    double stopped_at;
    bool offered_to_give_up;
    double first_record_at;
    double active_at; /* The start, or the last time that a page sent records. */
    uint64_t bytes_received;

    bool script_loaded;
    bool page_connected;
    double webgl2_asked_at;
    bool webgl2_explained;
    map notices_shown; /* By their hash. */
} recording;

/* Listens, prints the address and starts any browser. The recording is freed even when this fails. */
reel_status recording_start(recording *self, const record_settings *settings, reel_error *error);

/* Works for up to a tenth of a second. */
bool recording_step(recording *self);

/* Closes the traces, which stay listed in `traces`, ends the browser and reports. Gives the exit status. */
int recording_finish(recording *self);

void recording_free(recording *self);

#endif
