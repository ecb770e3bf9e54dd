/* Follows what draws and resolves leave in WebGL 2's images, to find what nothing reads. */
#ifndef ANALYSIS_FINDINGS_UNREAD_H
#define ANALYSIS_FINDINGS_UNREAD_H

#include "analysis/findings/log.h"
#include "webgl/session.h"

enum {
    LEFTOVER_FRAMES = 100 /* Contents that last longer are kept on purpose. */
};

/* Zeroed apart from its log, it is ready to use. */
typedef struct unread_finder {
    finding_log *log;
    map objects;          /* By id: a list of the parts of its images that were written. */
    uint64_t pass;        /* Counts the runs of draws and clears that have the same attachments. */
    uint64_t attachments; /* Their hash; 0 once the pass has ended. */
    uint64_t frame;       /* Of the last record. */
    size_t open_count;    /* Leftovers of counted frames whose fate is not yet known. */
} unread_finder;

/* Takes each record after it has run. False when out of memory. */
bool unread_add(unread_finder *finder, const webgl_session *session, const reel_record *record,
                bool is_counted);

/* Judges what is still open by what became of the same image at the frame's end before. */
void unread_finish(unread_finder *finder);

void unread_free(unread_finder *finder);

#endif
