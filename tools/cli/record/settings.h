/* The options of `record`, checked and parsed. */
#ifndef RECORD_SETTINGS_H
#define RECORD_SETTINGS_H

#include "base/bytes.h"
#include "cli.h"

#include <glreel/proxy.h>

typedef struct record_settings {
    reel_proxy_desc proxy; /* Without its callbacks. */
    bool port_is_default;
    const char *output;
    bool force;
    bool json;
    bool open;
    double seconds; /* 0 for no limit. */
    double timeout; /* The same. */

    bool headless;
    const char *browser; /* NULL to look on PATH. */
    bool swiftshader;
    int width;
    int height;

    /* Arrays of strings, which end with NULL. */
    bytes browser_arguments;
    bytes allowed_hosts;
    bytes allowed_origins;
} record_settings;

/* On a bad option, says why and gives false. The settings are freed in either case. */
bool record_settings_parse(const cli_args *args, record_settings *settings);
void record_settings_free(record_settings *settings);

#endif
