/* What chooses a driver: its options, and Mesa's and glvnd's environment. */
#ifndef CHECK_PAIR_DRIVERS_H
#define CHECK_PAIR_DRIVERS_H

#include "base/bytes.h"

#include <glreel/replay.h>

/* It must not move. */
typedef struct reference_driver {
    reel_replayer_desc desc; /* Opens it again in the same process. */
    char device[16];
} reference_driver;

/* Opens the system's llvmpipe, whatever the environment asks for. It changes that, so call it in a child. */
reel_status drivers_open_reference(reference_driver *driver, reel_replayer **replayer, reel_error *error);

/* Whether these options, which led to this renderer, draw as that reference does. */
bool drivers_is_reference(const reel_replayer_desc *driver, const char *renderer);

/* Appends a shell's command that runs glreel on the trace and the same driver. Options may follow. */
void drivers_append_command(bytes *out, const char *command, const char *trace,
                            const reel_replayer_desc *driver);

/* Appends nothing for a NULL value. */
void drivers_append_option(bytes *out, const char *name, const char *value);

#endif
