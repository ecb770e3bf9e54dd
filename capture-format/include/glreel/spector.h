/* Turns a capture that Spector.js saved into records. See docs/spector.md. */
#ifndef GLREEL_SPECTOR_H
#define GLREEL_SPECTOR_H

#include <glreel/record.h>

typedef struct reel_import_desc {
    const char *path;
    /* Optional. Hears how much of the capture has been read, from 0 to 1. */
    void (*progress)(void *user, double fraction);
    void *user;
    uint64_t reserved[8];
} reel_import_desc;

/* Whether the file begins like a JSON object. Only an import can tell more. */
REEL_API bool reel_may_be_spector_capture(const char *path);

/*
 * Hands the capture to the sink as one frame, and closes the sink if all went well. A draw that the capture
 * holds too little of is followed by a standIn event.
 */
REEL_API reel_status reel_import_spector(const reel_import_desc *desc, const reel_sink *sink,
                                         reel_error *error);

/* The JavaScript that makes the captures of a page complete, if loaded first. The string is static. */
REEL_API const char *reel_companion_script(void);

#endif
