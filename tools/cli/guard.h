/* Runs work that draws in a process of its own, so that a crash or a hang ends with a message. */
#ifndef CLI_GUARD_H
#define CLI_GUARD_H

#include "cli.h"

#include <glreel/isolate.h>

// clang-format off
#define GUARD_OPTION \
    {"--timeout", NULL, "N", "The seconds that a trace may take (0: any). Default: 120 for each call."}
// clang-format on

/* Reads GUARD_OPTION. Says what is wrong itself, and returns false. */
bool guard_read_limit(const cli_args *args, reel_time_limit *limit);

/* Gives the exit status that `work` gives, or EXIT_FAILED when it does not get that far. */
int guard_run(const char *trace, reel_time_limit limit, int (*work)(const void *user), const void *user);

/* The same, but says nothing when the work does not finish: `outcome` tells how it ended. */
int guard_try(const char *trace, reel_time_limit limit, int (*work)(const void *user), const void *user,
              reel_isolated *outcome);

/* guard_run for a whole command, whose first input is the trace. */
int guard_run_command(const cli_args *args);

#endif
