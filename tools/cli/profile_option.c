/* Reads a profile from a JSON file, or the word "minimum". */
#include "profile_option.h"

bool profile_option_read(const cli_args *args, reel_profile **profile) {
    const char *path = cli_value(args, "--profile");
    reel_error error;
    *profile = NULL;
    if (path && reel_profile_read(path, profile, &error) != REEL_OK) {
        cli_usage_error(args, "--profile: %s", error.message);
        return false;
    }
    return true;
}
