/* The first difference between two traces, as text and as JSON. */
#include "diff/calls/print.h"

#include "api/describe.h"
#include "base/text.h"

#include <glreel/output.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_QUOTE = 160
};

static const char *const kind_names[] = {
    [REEL_DIFF_LENGTH] = "length",     [REEL_DIFF_FUNCTION] = "function", [REEL_DIFF_CONTEXT] = "context",
    [REEL_DIFF_ARGUMENT] = "argument", [REEL_DIFF_RESULT] = "result",
};

static describe_style style_of(const reel_diff_result *result, size_t side) {
    return result->is_webgl2[side] ? DESCRIBE_WEBGL2 : DESCRIBE_BRIEF;
}

void calls_write_json(json_writer *json, const reel_diff_result *result) {
    json_bool(json, "same", result->kind == REEL_DIFF_NONE);
    json_bool(json, "complete", result->damage.status == REEL_OK);
    json_integer(json, "call", (int64_t)result->calls);
    json_integer(json, "frame", (int64_t)result->frames);
    json_string(json, "difference", kind_names[result->kind]);
    if (result->kind == REEL_DIFF_ARGUMENT) {
        json_string(json, "argument", result->parameter->name);
    }
    if (result->has_offset) {
        json_integer(json, "byte", result->offset);
    }
    for (size_t side = 0; result->kind != REEL_DIFF_NONE && side < 2; side++) {
        const char *key = side == 0 ? "a" : "b";
        if (result->records[side]) {
            json_begin_object(json, key);
            describe_record_json(json, result->records[side], style_of(result, side));
            json_end_object(json);
        } else {
            json_null(json, key);
        }
    }
}

void reel_diff_write_json(const reel_diff_result *result, FILE *stream) {
    json_writer json = {.stream = stream, .indented_depth = 1};
    json_begin_object(&json, NULL);
    calls_write_json(&json, result);
    json_end_object(&json);
    json_finish(&json);
}

void calls_describe(bytes *out, const reel_diff_result *result) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (stream) {
        reel_diff_print(result, stream);
    }
    out->failed |= !stream || fclose(stream) != 0;
    bytes_append(out, text, size);
    free(text);
}

static void describe_line(bytes *out, const reel_value *string, uint32_t offset) {
    const char *text = string->size ? string->data : "";
    uint32_t line = 1;
    uint32_t start = 0;
    for (uint32_t i = 0; i < offset; i++) {
        if (text[i] == '\n') {
            line++;
            start = i + 1;
        }
    }
    start = offset - start > LONGEST_QUOTE / 2 ? offset - LONGEST_QUOTE / 2 : start;
    uint32_t end = offset;
    while (end < string->size && end - start < LONGEST_QUOTE && text[end] != '\n') {
        end++;
    }
    bytes_printf(out, "line %" PRIu32 ": ", line);
    text_append_printable(out, text + start, end - start);
}

/* A long value is cut short in the record's line, so the place in it gets a line of its own. */
static void describe_place(bytes *out, const reel_value *value, uint32_t offset) {
    const reel_image *image = value->type == REEL_TYPE_IMAGE ? value->data : NULL;
    size_t element = offset / api_element_size(value->type);
    if (value->type == REEL_TYPE_STRING) {
        describe_line(out, value, offset);
    } else if (offset >= value->size) {
        bytes_printf(out, "ends after %" PRIu32 " bytes", value->size);
    } else if (image && offset < sizeof *image) {
        bytes_printf(out, "%" PRIu32 " by %" PRIu32 " pixels", image->width, image->height);
    } else if (image) {
        bytes_printf(out, "byte %zu of the pixels is %u", offset - sizeof *image,
                     reel_image_pixels(image)[offset - sizeof *image]);
    } else {
        bytes_printf(out, "element %zu is %.10g", element, api_element(value, element));
    }
}

void reel_diff_print(const reel_diff_result *result, FILE *stream) {
    static const char *const causes[] = {
        [REEL_DIFF_LENGTH] = "one trace ends",   [REEL_DIFF_FUNCTION] = "another function or event",
        [REEL_DIFF_CONTEXT] = "another context", [REEL_DIFF_ARGUMENT] = "argument ",
        [REEL_DIFF_RESULT] = "the result",
    };
    if (result->kind == REEL_DIFF_NONE) {
        reel_print_line(stream, "no difference in %s%" PRIu64 " call%s and %" PRIu64 " frame%s",
                        result->is_cut ? "the first " : "", result->calls, text_plural(result->calls),
                        result->frames, text_plural(result->frames));
        return;
    }
    const char *const *paths = result->paths;
    reel_print_line(stream, "first difference at call %" PRIu64 ", in frame %" PRIu64 ": %s%s", result->calls,
                    result->frames, causes[result->kind],
                    result->kind == REEL_DIFF_ARGUMENT ? result->parameter->name : "");
    int width = (int)(strlen(paths[0]) > strlen(paths[1]) ? strlen(paths[0]) : strlen(paths[1]));
    bytes line = {0};
    for (size_t side = 0; side < 2; side++) {
        line.size = 0;
        if (result->records[side]) {
            describe_record(&line, result->records[side], style_of(result, side));
        } else {
            bytes_puts(&line, "(the end)");
        }
        reel_print_line(stream, "  %-*s  %s", width, paths[side], bytes_text(&line));
        if (result->has_offset) {
            line.size = 0;
            describe_place(&line, result->values[side], result->offset);
            reel_print_line(stream, "  %-*s    %s", width, "", bytes_text(&line));
        }
    }
    bytes_free(&line);
}
