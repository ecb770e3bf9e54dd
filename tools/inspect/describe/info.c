/* The summary of a trace, as labelled lines or as JSON. */
#include "base/file.h"
#include "base/json_reader.h"
#include "base/json_writer.h"
#include "base/text.h"

#include <glreel/describe.h>

#include <inttypes.h>

static void print_text(FILE *stream, const char *label, const cJSON *text) {
    if (cJSON_IsString(text) && *text->valuestring) {
        reel_print_line(stream, "%-12s%s", label, text->valuestring);
    }
}

static void print_context(FILE *stream, const cJSON *context) {
    static const char *const attributes[] = {
        "alpha", "depth", "stencil", "antialias", "premultipliedAlpha", "preserveDrawingBuffer",
    };
    bytes enabled = {0};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        if (cJSON_IsTrue(json_member(json_member(context, "attributes"), attributes[i]))) {
            bytes_printf(&enabled, ", %s", attributes[i]);
        }
    }
    reel_print_line(stream, "context     #%.0f: WebGL %d, %.0fx%.0f, drawn in %.0f frames%s",
                    cJSON_GetNumberValue(json_member(context, "id")),
                    cJSON_GetNumberValue(json_member(context, "version")) == 2 ? 2 : 1,
                    cJSON_GetNumberValue(json_member(context, "width")),
                    cJSON_GetNumberValue(json_member(context, "height")),
                    cJSON_GetNumberValue(json_member(context, "frames")), bytes_text(&enabled));
    bytes_free(&enabled);
}

/* Nothing for a trace that has never been a capture. */
static void print_missing(FILE *stream, const reel_input *input, bool is_capture) {
    reel_missing missing;
    reel_reader_missing(input->reader, &missing);
    if (*missing.line || is_capture || missing.was_capture) {
        reel_print_line(stream, "draws       %s", missing.draws);
    }
    if (*missing.line) {
        reel_print_line(stream, "missing     %s", missing.data);
        reel_print_line(stream, "to get it   %s", missing.remedy);
    }
}

static void print_summary(FILE *stream, const reel_input *input, const reel_summary *summary,
                          const cJSON *details, bool verified) {
    bool is_capture = input->imported != NULL;
    reel_print_line(stream, "%-12s%s (%s)", is_capture ? "capture" : "trace", input->path,
                    reel_format_size(file_size(input->path)).text);
    print_text(stream, "page", json_member(json_member(details, "page"), "url"));
    print_text(stream, "browser", json_member(json_member(details, "page"), "userAgent"));
    const cJSON *contexts = json_member(details, "contexts");
    print_text(stream, "renderer", json_member(cJSON_GetArrayItem(contexts, 0), "renderer"));
    const cJSON *context;
    cJSON_ArrayForEach(context, contexts) {
        print_context(stream, context);
    }
    if (summary->contexts > (uint64_t)cJSON_GetArraySize(contexts)) {
        reel_print_line(stream, "contexts    %" PRIu64 " in all, %" PRIu64 " of them WebGL 2",
                        summary->contexts, summary->webgl2_contexts);
    }
    reel_print_line(stream,
                    "frames      %" PRIu64 " in %.1f s, with %" PRIu64 " reference picture%s and %" PRIu64
                    " digest%s",
                    summary->frames, summary->seconds, summary->references, text_plural(summary->references),
                    summary->digests, text_plural(summary->digests));
    if (summary->recorder_seconds > 0) {
        reel_print_line(stream, "recorder    the page waited %.2f s for it", summary->recorder_seconds);
    }
    reel_print_line(stream, "calls       %" PRIu64 ", with %" PRIu64 " draw%s", summary->calls,
                    summary->draws, text_plural(summary->draws));
    if (summary->inputs > 0) {
        reel_print_line(stream,
                        "input       %" PRIu64 " record%s of a player's input, which may hold typed text",
                        summary->inputs, text_plural(summary->inputs));
    }
    print_missing(stream, input, is_capture);
    if (summary->lost) {
        reel_print_line(stream, "complete    no: %s", summary->lost);
    } else if (summary->missing_draws || summary->missing_values) {
        reel_print_line(stream, "complete    no: some data is missing");
    } else {
        reel_print_line(stream, "complete    yes%s", verified ? "" : ", but the checksums were not tested");
    }
}

static void write_json(FILE *stream, const reel_info_desc *desc, const cJSON *details) {
    json_writer json = {.stream = stream, .indented_depth = 3};
    json_begin_object(&json, NULL);
    const cJSON *detail;
    cJSON_ArrayForEach(detail, details) {
        json_tree(&json, detail->string, detail);
    }
    if (!desc->as_import) {
        json_integer(&json, "bytes", (int64_t)file_size(desc->input->path));
        json_bool(&json, "verified", desc->verify);
    }
    json_end_object(&json);
    json_finish(&json);
}

reel_status reel_info(const reel_info_desc *desc, FILE *stream, reel_summary *summary, reel_error *error) {
    const reel_input *input = desc->input;
    reel_status status = reel_reader_summary(input->reader, desc->verify, summary, error);
    if (status != REEL_OK) {
        return status;
    }
    cJSON *details = cJSON_Parse(reel_reader_summary_json(input->reader));
    if (desc->json) {
        write_json(stream, desc, details);
    } else if (desc->as_import) {
        reel_print_line(stream, "trace       %s (%s, %" PRIu64 " call%s)", input->path,
                        reel_format_size(summary->file_size).text, summary->calls,
                        text_plural(summary->calls));
        print_missing(stream, input, true);
    } else {
        print_summary(stream, input, summary, details, desc->verify);
    }
    cJSON_Delete(details);
    return REEL_OK;
}
