/* The option --profile, which `record` and `needs` share. */
#ifndef CLI_PROFILE_OPTION_H
#define CLI_PROFILE_OPTION_H

#include "cli.h"

#include <glreel/profile.h>

/* Gives NULL without the option. Says what is wrong itself, and returns false. */
bool profile_option_read(const cli_args *args, reel_profile **profile);

#endif
