/* The results of a suite as JSON. */
#include "check/pixels.h"
#include "check/suite/suite.h"

#include <math.h>

static const char *const subject_names[CHECK_SUBJECTS] = {"error", "result", "pixel_read", "picture"};
static const char *const subject_plurals[CHECK_SUBJECTS] = {"errors", "results", "pixel_reads", "pictures"};

static void write_count(json_writer *json, const char *key, uint64_t count) {
    json_integer(json, key, (int64_t)count);
}

static void write_text_or_null(json_writer *json, const char *key, const char *text) {
    json_string(json, key, *text ? text : NULL);
}

static void write_rounded(json_writer *json, const char *key, double number) {
    json_number(json, key, round(number * 1000) / 1000);
}

static void write_place(json_writer *json, uint64_t frame, uint64_t call, uint32_t opcode) {
    const reel_function *function = reel_function_by_opcode(opcode);
    write_count(json, "frame", frame);
    write_count(json, "call", call);
    json_string(json, "function", function ? function->name : NULL);
}

static void write_by_subject(json_writer *json, const char *key, const uint64_t *counts) {
    json_begin_object(json, key);
    for (size_t subject = 0; subject < CHECK_SUBJECTS; subject++) {
        write_count(json, subject_plurals[subject], counts[subject]);
    }
    json_end_object(json);
}

static void write_writers(json_writer *json, const reel_pixel_writers *writers) {
    json_begin_array(json, "writers");
    for (const reel_pixel_writer *writer = writers->calls; writer < writers->calls + writers->count;
         writer++) {
        json_begin_object(json, NULL);
        write_place(json, writer->frame, writer->call, writer->opcode);
        json_string(json, "call_text", writer->call_text);
        write_count(json, "program", writer->program);
        write_count(json, "pixels", writer->pixels);
        json_end_object(json);
    }
    json_end_array(json);
    write_count(json, "other_pixels", writers->other_pixels);
}

void check_write_difference_json(json_writer *json, const reel_checked_trace *trace,
                                 const reel_kept_difference *difference, const reel_pixel_writers *writers) {
    json_begin_object(json, NULL);
    json_string(json, "kind", subject_names[difference->subject]);
    write_place(json, difference->frame, difference->call, difference->opcode);
    write_count(json, "context", difference->context);
    write_text_or_null(json, "call_text", difference->call_text);
    json_string(json, "message", difference->message);
    const reel_pixel_difference *pixels = &difference->pixels;
    if (pixels->pixels > 0) {
        pixels_write_json(json, pixels);
    }
    if (writers && writers->count > 0) {
        write_writers(json, writers);
    }
    bytes path = {0};
    json_begin_object(json, "pictures");
    for (int which = 0; which < CHECK_PICTURES; which++) {
        if (*difference->pictures[which]) {
            json_string(json, check_picture_names[which],
                        check_path(&path, trace, difference->pictures[which]));
        }
    }
    json_end_object(json);
    json_end_object(json);
    bytes_free(&path);
}

static void write_counts(json_writer *json, const reel_check_result *result) {
    const reel_check_counts *counts = &result->counts;
    write_count(json, "frames", counts->frames);
    write_count(json, "calls", counts->calls);
    write_by_subject(json, "compared", counts->compared);
    write_by_subject(json, "differing", counts->differing);
    write_count(json, "compared_frames", counts->compared_frames);
    write_count(json, "digests", counts->digests);
    write_count(json, "replayed_pictures", counts->replayed);
    write_count(json, "choices", counts->choices);
    write_count(json, "skipped", counts->skipped);
    write_count(json, "undecided", counts->undecided);
    write_count(json, "missing", counts->missing);
    write_count(json, "tolerated", counts->tolerated);
    write_rounded(json, "lowest_psnr", counts->tolerated > 0 ? counts->lowest_psnr : NAN);
    write_count(json, "goldens_written", result->goldens_written);
}

void check_write_trace_json(json_writer *json, const char *key, const reel_checked_trace *trace) {
    const reel_check_result *result = &trace->result;
    bytes text = {0};
    check_describe_outcome(&text, trace);
    json_begin_object(json, key);
    json_string(json, "path", trace->path);
    json_string(json, "name", trace->name);
    json_string(json, "verdict", reel_verdict_name(result->verdict));
    json_bool(json, "known_failure", trace->is_known_failure);
    json_string(json, "message", bytes_text(&text));
    write_rounded(json, "seconds", trace->seconds);
    write_text_or_null(json, "renderer", result->renderer);
    write_text_or_null(json, "version", result->version);
    write_text_or_null(json, "recorded_renderer", result->recorded_renderer);
    json_string(json, "tolerance", check_tolerance_text(&text, result));
    write_counts(json, result);
    if (check_is_failure(result->verdict) && result->verdict != REEL_VERDICT_FAILED && result->opcode) {
        json_begin_object(json, "stopped_at");
        write_place(json, result->frame, result->call, result->opcode);
        json_end_object(json);
    }
    json_begin_array(json, "differences");
    for (size_t i = 0; i < result->difference_count; i++) {
        check_write_difference_json(json, trace, &result->differences[i],
                                    trace->writers ? &trace->writers[i] : NULL);
    }
    json_end_array(json);
    json_string(json, "report_command", trace->report_command);
    json_string(json, "bisect_command", trace->bisect_command);
    json_string(json, "report", trace->has_page ? check_path(&text, trace, CHECK_PAGE_NAME) : NULL);
    json_end_object(json);
    bytes_free(&text);
}

void reel_suite_write_json(const reel_suite *suite, FILE *stream) {
    json_writer json = {.stream = stream, .indented_depth = 4};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "traces");
    for (size_t i = 0; i < suite->count; i++) {
        check_write_trace_json(&json, NULL, &suite->traces[i]);
    }
    json_end_array(&json);
    reel_suite_totals totals = reel_suite_count(suite);
    json_begin_object(&json, "totals");
    write_count(&json, "traces", suite->count);
    write_count(&json, "passed", totals.passed);
    write_count(&json, "failed", totals.failed);
    write_count(&json, "known_failures", totals.known_failures);
    write_count(&json, "unexpected_passes", totals.unexpected_passes);
    write_count(&json, "incomplete", totals.incomplete);
    write_count(&json, "unchecked", totals.unchecked);
    write_count(&json, "errors", totals.errors);
    json_end_object(&json);
    json_end_object(&json);
    json_finish(&json);
}
