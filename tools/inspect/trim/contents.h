/* What images and buffers held at the start of a frame, read from a replay so that a trim can upload it. */
#ifndef INSPECT_TRIM_CONTENTS_H
#define INSPECT_TRIM_CONTENTS_H

#include "inspect/trim/history.h"

#include <glreel/trim.h>

typedef struct stored_contents {
    built_slot place;
    uint32_t context;
    webgl_image image;   /* Its format is NULL for a buffer. */
    webgl_layout layout; /* Of the pixels, whose rows have no gaps. */
    bytes data;
} stored_contents;

/*
 * Replays the selection, and fills `contents` with a stored_contents for each slot that can be read and
 * uploaded without loss, in the order of their frames. Free them after a failure too.
 */
reel_status contents_read(const reel_trim_desc *desc, const selection *chosen, const long_history *history,
                          bytes *contents, reel_error *error);
void contents_free(bytes *contents);

/* The texture's or renderbuffer's image that a slot stands for; with no object, the drawing buffer's. */
webgl_image contents_image(const webgl_context *context, const webgl_object *object, slot_access slot);

/* Runs a record in the session, and says whether it went without an error. */
typedef bool restoring_call(void *user, const reel_record *record);

typedef struct restorer {
    webgl_context *context; /* The current one. */
    uint32_t *last_id;      /* No object of the trace has a higher one. */
    restoring_call *call;
    void *user;
    bool has_failed; /* Then only the calls that put the page's state back are made. */
} restorer;

/*
 * Makes ordinary calls that put the contents in their place, and leave all else as it is. Where the page's
 * state allows none, the contents are not written.
 */
void contents_restore(restorer *self, const stored_contents *stored);

#endif
