/* The browsers that a recording starts. */
#ifndef RECORDER_BROWSER_H
#define RECORDER_BROWSER_H

#include "base/bytes.h"
#include "recorder/inputs.h"
#include "recorder/keeper.h"

#include <glreel/recorder.h>

enum {
    BROWSER_LOG_LINES = 5,
    BROWSER_LOG_LINE_SIZE = 400,
};

/* A zeroed one is not running. */
typedef struct headless_browser {
    bytes path;
    bool is_deterministic;
    player_window window; /* The one to copy, if input is played. */
    keeper process;
    FILE *log;
    char last_lines[BROWSER_LOG_LINES][BROWSER_LOG_LINE_SIZE];
} headless_browser;

/* Apart from starting it, so that a missing browser is reported before an address is printed. */
reel_status headless_find(headless_browser *browser, const reel_browser_desc *desc, reel_error *error);
reel_status headless_start(headless_browser *browser, const reel_browser_desc *desc, const char *address,
                           reel_error *error);

/* Ends the browser and removes its profile. Gives the end of the page's console, or else of its own log. */
void headless_stop(headless_browser *browser, bool console_only, const char *lines[BROWSER_LOG_LINES]);

void headless_free(headless_browser *browser);

/* Opens the address in the user's own browser, which is left running. */
reel_status open_in_browser(const char *browser, const char *address, reel_error *error);

#endif
