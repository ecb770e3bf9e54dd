/* The options of the commands that answer a running page. */
#ifndef CLI_BACK_END_OPTIONS_H
#define CLI_BACK_END_OPTIONS_H

#include "replay_options.h"

#include <glreel/live.h>

// clang-format off
#define BACK_END_OPTIONS \
    REPLAY_OPTIONS, \
    {"--profile", NULL, "FILE", "Offer the page no more than this: JSON, a plug-in's FILE.so, or minimum."}, \
    {"--patience", NULL, "N", "The seconds that the back end may take for one call (default: 30; 0: any)."}
// clang-format on

/* Adds the options to `desc`, and opens the back end. NULL after saying why not. */
reel_live *back_end_open(const cli_args *args, reel_live_desc desc);

#endif
