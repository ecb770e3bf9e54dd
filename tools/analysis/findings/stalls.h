/* Finds the reads in WebGL 2 that have to wait for the GPU. */
#ifndef ANALYSIS_FINDINGS_STALLS_H
#define ANALYSIS_FINDINGS_STALLS_H

#include "analysis/findings/log.h"
#include "webgl/session.h"

/* A zeroed one is ready to use. Its maps hold times: the number of a call plus one. */
typedef struct stall_finder {
    map written;  /* By id: the GPU's last work on a buffer or in a context, or the making of a fence. */
    map finished; /* By context: the page knows that the work up to this time is done. */
} stall_finder;

/* Takes each record after it has run. `log` is NULL in a frame that is not counted. False: out of memory. */
bool stalls_add(stall_finder *finder, const webgl_session *session, const reel_record *record,
                finding_log *log);

void stalls_free(stall_finder *finder);

#endif
