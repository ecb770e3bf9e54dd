/* Adds the script of a fixed clock, and the input that it plays, to the shim's settings. */
#include "inject/deterministic.h"

#include "inject/inject.h"

extern const char glreel_deterministic_script[];
extern const size_t glreel_deterministic_script_size;

bool inject_may_have_input(const http_head *request) {
    /* Any site can load the script, and would then hear the keys. Browsers say who asks, on loopback. */
    const char *asker = http_field_value(request, "Sec-Fetch-Site");
    return url_path_is(request->target, SHIM_SCRIPT_PATH) && (!asker || strcmp(asker, "same-origin") == 0);
}

void inject_clock_settings(json_writer *settings, reel_clock clock, const char *input) {
    if (clock == REEL_CLOCK_REAL) {
        return;
    }
    json_bool(settings, "unattended", clock == REEL_CLOCK_UNATTENDED);
    json_string(settings, "input", input);
    /* A function, which is no JSON; the settings are read as JavaScript. */
    json_raw(settings, "deterministic", glreel_deterministic_script, glreel_deterministic_script_size);
}
