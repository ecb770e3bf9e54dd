/* The browsers that --headless and --open start. */
#ifndef RECORD_BROWSER_H
#define RECORD_BROWSER_H

#include "record/keeper.h"
#include "record/settings.h"

#include <stdio.h>

/* A zeroed one is not running. */
typedef struct headless_browser {
    bytes path;
    keeper process;
    FILE *log;
} headless_browser;

/* Apart from starting it, so that a missing browser is reported before an address is printed. */
reel_status headless_find(headless_browser *browser, const record_settings *settings, reel_error *error);
reel_status headless_start(headless_browser *browser, const record_settings *settings, const char *address,
                           reel_error *error);

/* Prints the end of the page's console, or else of the browser's own log, to explain a failure. */
void headless_print_log(headless_browser *browser, bool console_only);

/* Ends the browser and removes its profile. */
void headless_stop(headless_browser *browser);

/* Opens the address in the user's own browser, which is left running. A failure is only a message. */
void open_in_browser(const char *browser, const char *address);

#endif
