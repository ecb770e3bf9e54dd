/* Both comparisons as JSON. docs/diff.md lists the keys. */
#include "diff/calls/print.h"
#include "diff/frame_diff.h"

#include <stdlib.h>

const char *const json_side_names[2] = {"old", "new"};

static void write_difference(json_writer *json, const difference *found) {
    static const char *const kinds[FACT_GROUPS] = {
        [FACT_SHADER] = "shader",   [FACT_ARGUMENT] = "argument", [FACT_SETTING] = "state",
        [FACT_UNIFORM] = "uniform", [FACT_TEXTURE] = "texture",   [FACT_ATTRIBUTE] = "attribute",
        [FACT_TARGET] = "target",
    };
    json_begin_object(json, NULL);
    json_string(json, "kind", kinds[found->group]);
    json_string(json, "name", found->name);
    for (size_t side = 0; side < 2; side++) {
        json_string(json, json_side_names[side], found->has_value[side] ? found->values[side] : NULL);
    }
    json_end_object(json);
}

static void write_place(json_writer *json, const change *found, size_t side) {
    if (found->kind == (side ? CHANGE_LOST : CHANGE_ADDED)) {
        json_null(json, json_side_names[side]);
        return;
    }
    json_begin_object(json, json_side_names[side]);
    json_integer(json, "call", (int64_t)found->calls[side]);
    if (found->step == STEP_DRAW) {
        json_integer(json, "draw", (int64_t)found->numbers[side]);
    }
    json_end_object(json);
}

static void write_changes(json_writer *json, const bytes *changes) {
    static const char *const kinds[] = {[CHANGE_CHANGED] = "changed",
                                        [CHANGE_ADDED] = "added",
                                        [CHANGE_LOST] = "lost",
                                        [CHANGE_MOVED] = "moved"};
    for (size_t i = 0; i < BYTES_COUNT(changes, change); i++) {
        const change *found = &BYTES_ITEMS(changes, change)[i];
        json_begin_object(json, NULL);
        json_string(json, "change", kinds[found->kind]);
        json_string(json, "step", text_step_name(found->step));
        json_integer(json, "frame", (int64_t)found->frame);
        write_place(json, found, 0);
        write_place(json, found, 1);
        json_string(json, "program", *found->program ? found->program : NULL);
        json_string(json, "text", found->summary);
        json_begin_array(json, "differences");
        for (size_t each = 0; each < found->difference_count; each++) {
            write_difference(json, &found->differences[each]);
        }
        json_end_array(json);
        json_integer(json, "more_differences", (int64_t)found->more_differences);
        json_end_object(json);
    }
}

static void write_pair(json_writer *json, const char *key, const uint64_t counts[2]) {
    json_begin_object(json, key);
    for (size_t side = 0; side < 2; side++) {
        json_integer(json, json_side_names[side], (int64_t)counts[side]);
    }
    json_end_object(json);
}

void json_write_frame(json_writer *json, const differing_frame *frame) {
    json_integer(json, "frame", (int64_t)frame->number);
    json_text(json, "message", frame->message.data, frame->message.size);
    if (frame->has_pixels) {
        pixels_write_json(json, &frame->pixels);
    }
    write_pair(json, "draws", frame->draws);
    json_bool(json, "aligned", !frame->changes->is_too_large);
    json_begin_array(json, "changes");
    write_changes(json, &frame->causes);
    write_changes(json, &frame->changes->changes);
    json_end_array(json);
    json_integer(json, "more_changes", (int64_t)frame->changes->more_changes);
}

reel_status json_add_frame(FILE *lines, const differing_frame *frame, reel_error *error) {
    json_writer json = {.stream = lines};
    json_begin_object(&json, NULL);
    json_write_frame(&json, frame);
    json_end_object(&json);
    return json_finish(&json) && fflush(lines) == 0
               ? REEL_OK
               : error_from_errno(error, "cannot write a temporary file in %s", temporary_folder());
}

static void write_frame_numbers(json_writer *json, const reel_set *frames) {
    json_begin_array(json, "frames");
    for (uint64_t frame = 0; reel_set_next(frames, frame, &frame); frame++) {
        json_integer(json, NULL, (int64_t)frame);
    }
    json_end_array(json);
}

static reel_status write_details(json_writer *json, const temporary_file *file, reel_error *error) {
    FILE *lines = file->stream ? fopen(file->path.text, "re") : NULL;
    char *line = NULL;
    size_t capacity = 0;
    json_begin_array(json, "frame_details");
    for (ssize_t length; lines && (length = getline(&line, &capacity, lines)) > 0;) {
        json_raw(json, NULL, line, (size_t)length - 1);
    }
    json_end_array(json);
    free(line);
    bool is_read = !file->stream || (lines && feof(lines));
    reel_status status = is_read ? REEL_OK : error_from_errno(error, "cannot read a temporary file");
    if (lines) {
        fclose(lines);
    }
    return status;
}

static reel_status write_pictures(json_writer *json, const reel_frame_diff *diff, reel_error *error) {
    const reel_frame_diff_result *result = &diff->result;
    write_frame_numbers(json, &result->frames);
    json_integer(json, "compared_frames", (int64_t)result->compared_frames);
    write_pair(json, "frame_counts", result->frame_counts);
    json_integer(json, "drawn_frames", (int64_t)result->drawn_frames);
    json_integer(json, "replayed_draws", (int64_t)result->draws);
    json_string(json, "renderer", *diff->renderer ? diff->renderer : NULL);
    return write_details(json, &diff->json, error);
}

reel_status reel_diff_report_write_json(const reel_diff_report *report, FILE *stream, reel_error *error) {
    json_writer json = {.stream = stream, .indented_depth = 1};
    reel_status status = REEL_OK;
    json_begin_object(&json, NULL);
    calls_write_json(&json, report->calls);
    if (report->pictures) {
        status = write_pictures(&json, report->pictures, error);
    } else {
        json_null(&json, "frames");
        json_string(&json, "obstacle", report->obstacle);
    }
    json_end_object(&json);
    return json_finish(&json) || ferror(stream) ? status : error_out_of_memory(error);
}
