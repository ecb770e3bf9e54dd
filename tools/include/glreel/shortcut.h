/* Reaches late frames of a trace without drawing the earlier ones. See docs/replay.md. */
#ifndef GLREEL_SHORTCUT_H
#define GLREEL_SHORTCUT_H

#include <glreel/replay.h>
#include <glreel/set.h>

/* What must be right in the chosen frames. Each includes those before it. */
typedef enum reel_shortcut_goal {
    REEL_SHORTCUT_FRAMES = 0, /* Their pictures, and what their calls read and answer. */
    REEL_SHORTCUT_DRAWS = 1,  /* The target after each draw. */
    REEL_SHORTCUT_STATE = 2,  /* The contents of every image and buffer. */
} reel_shortcut_goal;

typedef struct reel_shortcut_desc {
    const char *path;       /* A trace. */
    const reel_set *frames; /* NULL or empty for all. */
    reel_shortcut_goal goal;
    const reel_replayer_desc *driver;
    reel_progress progress;
    uint64_t reserved[8];
} reel_shortcut_desc;

/*
 * Creates a replayer that leaves out the draws, clears, copies and texture updates that the goal does not
 * depend on. Give it every record of that trace, from the first: its state and errors are then as in a whole
 * replay. Finding what to leave out uses the driver, so the thread must have no other replayer.
 */
REEL_API reel_status reel_shortcut_replayer(const reel_shortcut_desc *desc, reel_replayer **replayer,
                                            reel_error *error);

#endif
