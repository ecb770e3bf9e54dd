#include "missing.h"

#include "base/json_reader.h"
#include "base/text.h"
#include "cli.h"
#include "container/summary.h"

#include <inttypes.h>
#include <string.h>

/* Beside summary_lack_names. */
static const char *const lack_descriptions[SUMMARY_LACK_COUNT] = {
    "vertex data",
    "index data",
    "texture pixels",
    "exact texture pixels",
    "the render target's size or earlier contents",
    "shader sources",
    "uniform or attribute values",
    "the snapshot of the state",
};

static uint64_t count_of(const cJSON *object, const char *key) {
    double count = cJSON_GetNumberValue(json_member(object, key));
    return count >= 0 && count < 0x1p62 ? (uint64_t)count : 0;
}

static void describe_draws(bytes *out, const cJSON *details) {
    uint64_t draws = count_of(details, "draws");
    bytes_printf(out, "%" PRIu64 " of %" PRIu64 " draw%s really replayed",
                 count_of(details, "replayed_draws"), draws, text_plural(draws));
    if (count_of(details, "stand_ins")) {
        bytes_printf(out, "; Spector's picture is a stand-in for %" PRIu64, count_of(details, "stand_ins"));
    }
}

static void describe_data(bytes *out, const cJSON *details) {
    const char *separator = "";
    for (size_t bit = 0; bit < SUMMARY_LACK_COUNT; bit++) {
        uint64_t draws = count_of(json_member(details, "missing"), summary_lack_names[bit]);
        if (draws) {
            bytes_printf(out, "%s%s (%" PRIu64 " draw%s)", separator, lack_descriptions[bit], draws,
                         text_plural(draws));
            separator = ", ";
        }
    }
}

static void describe_remedy(bytes *out, const cJSON *details) {
    bytes_puts(out,
               cJSON_IsTrue(json_member(json_member(details, "page"), "companion"))
                   ? "load the companion before the page makes its context, or use 'glreel record'"
                   : "capture again with the script that 'glreel companion' prints, or use 'glreel record'");
}

void missing_describe(bytes *out, const char *summary_json) {
    cJSON *details = cJSON_Parse(summary_json);
    if (count_of(details, "missing_draws")) {
        describe_draws(out, details);
        bytes_puts(out, ". Missing: ");
        describe_data(out, details);
        bytes_puts(out, ". To get it, ");
        describe_remedy(out, details);
    }
    cJSON_Delete(details);
}

static void print_line(const char *label, void (*describe)(bytes *, const cJSON *), const cJSON *details) {
    bytes line = {0};
    describe(&line, details);
    cli_result("%-12s%s", label, bytes_text(&line));
    bytes_free(&line);
}

void missing_print(const cJSON *details, bool is_capture) {
    const char *source = cJSON_GetStringValue(json_member(json_member(details, "page"), "source"));
    bool lacks_draws = count_of(details, "missing_draws") > 0;
    if (lacks_draws || is_capture || (source && strcmp(source, "spector") == 0)) {
        print_line("draws", describe_draws, details);
    }
    if (lacks_draws) {
        print_line("missing", describe_data, details);
        print_line("to get it", describe_remedy, details);
    }
}
