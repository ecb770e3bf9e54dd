/* The files in folders that are neither shaders nor recordings, and why. */
#include "shaders/inventory.h"

#include "base/text.h"

static const struct {
    const char *name;
    const char *label;
} reasons[REEL_SKIP_REASON_COUNT] = {
    [REEL_SKIP_NO_MAIN] = {"no_main", "GLSL with no main"},
    [REEL_SKIP_PRELUDE] = {"prelude", "given as a prelude"},
    [REEL_SKIP_OTHER_STAGE] = {"other_stage", "of a stage that WebGL lacks"},
    [REEL_SKIP_OTHER_LANGUAGE] = {"other_language", "in another language"},
    [REEL_SKIP_TOO_LARGE] = {"too_large", "too large for a shader"},
    [REEL_SKIP_NOT_GLSL] = {"not_glsl", "neither GLSL nor a recording"},
};

typedef struct reason_tally {
    size_t count;
    const char *first_path;
} reason_tally;

const char *reel_skip_reason_name(reel_skip_reason reason) {
    return reasons[reason].name;
}

/* Of the skipped files from `first` on. */
static reason_tally tally(const reel_inventory *inventory, size_t first, reel_skip_reason reason) {
    reason_tally found = {0};
    for (size_t i = first; i < inventory->skipped_files; i++) {
        const reel_skipped_file *file = reel_inventory_skipped_file(inventory, i);
        if (file->reason == reason && found.count++ == 0) {
            found.first_path = file->path;
        }
    }
    return found;
}

void passed_over_describe(bytes *out, const reel_inventory *inventory, size_t first) {
    const char *separator = "; passed over: ";
    for (reel_skip_reason reason = 0; reason < REEL_SKIP_REASON_COUNT; reason++) {
        size_t count = tally(inventory, first, reason).count;
        if (count) {
            bytes_printf(out, "%s%zu %s", separator, count, reasons[reason].label);
            separator = ", ";
        }
    }
}

void passed_over_print(const reel_inventory *inventory, FILE *out) {
    if (inventory->skipped_files == 0) {
        return;
    }
    reel_print_line(out, "Passed over %zu of %zu file%s:", inventory->skipped_files, inventory->read_files,
                    text_plural(inventory->read_files));
    for (reel_skip_reason reason = 0; reason < REEL_SKIP_REASON_COUNT; reason++) {
        reason_tally found = tally(inventory, 0, reason);
        if (found.count) {
            reel_print_line(out, "  %zu %s (%s%s)", found.count, reasons[reason].label, found.first_path,
                            found.count > 1 ? ", ..." : "");
        }
    }
}

void passed_over_write_json(const reel_inventory *inventory, json_writer *json) {
    json_begin_object(json, "passed_over");
    json_integer(json, "count", (int64_t)inventory->skipped_files);
    json_begin_object(json, "by_reason");
    for (reel_skip_reason reason = 0; reason < REEL_SKIP_REASON_COUNT; reason++) {
        json_integer(json, reasons[reason].name, (int64_t)tally(inventory, 0, reason).count);
    }
    json_end_object(json);
    json_begin_array(json, "files");
    for (size_t i = 0; i < inventory->skipped_files; i++) {
        const reel_skipped_file *file = reel_inventory_skipped_file(inventory, i);
        json_begin_object(json, NULL);
        json_string(json, "path", file->path);
        json_string(json, "reason", reasons[file->reason].name);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}
