/* Opens the back end that the options name. */
#include "back_end_options.h"

#include "profile_option.h"

#include <math.h>

reel_live *back_end_open(const cli_args *args, reel_live_desc desc) {
    const double year = 365 * 24 * 3600.0;
    reel_profile *profile = NULL;
    if (!replay_options_read(args, &desc.replayer) ||
        !cli_number(args, "--patience", 0, year, &desc.patience) || !profile_option_read(args, &profile)) {
        return NULL;
    }
    if (cli_value(args, "--patience") && desc.patience == 0) {
        desc.patience = INFINITY;
    }
    desc.profile = profile;
    replay_tune_allocator();
    reel_live *live;
    reel_error error;
    if (reel_live_create(&desc, &live, &error) != REEL_OK) {
        cli_fail(&error);
    }
    reel_profile_free(profile);
    return live;
}
