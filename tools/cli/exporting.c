#include "exporting.h"

#include "base/json_writer.h"
#include "base/text.h"
#include "trace_input.h"

#include <inttypes.h>
#include <sys/stat.h>

typedef struct reporter {
    exporting_report kind;
    json_writer json;
} reporter;

static void show_progress(void *user, const char *activity, uint64_t frame) {
    (void)user;
    cli_progress("%s: frame %" PRIu64, activity, frame);
}

static void report_as_json(json_writer *json, const export_result *result) {
    json_begin_object(json, NULL);
    json_string(json, "path", result->path);
    json_integer(json, "frame", (int64_t)result->frame);
    json_integer(json, "context", result->context);
    json_integer(json, "commands", (int64_t)result->commands);
    json_integer(json, "draws", (int64_t)result->draws);
    json_integer(json, "bytes", (int64_t)result->size);
    json_end_object(json);
}

static void report(void *user, const export_result *result) {
    reporter *self = user;
    cli_progress_clear();
    if (self->kind == EXPORTING_AS_JSON) {
        report_as_json(&self->json, result);
    } else {
        (self->kind == EXPORTING_AS_RESULTS ? cli_result : cli_message)(
            "%s: frame %" PRIu64 ", %" PRIu64 " command%s with %" PRIu64 " draw%s (%s)", result->path,
            result->frame, result->commands, text_plural(result->commands), result->draws,
            text_plural(result->draws), text_format_size(result->size).text);
    }
    if (result->other_contexts) {
        cli_message("%s shows context %" PRIu32
                    " only; 'glreel export --context' chooses one of the other %" PRIu32,
                    result->path, result->context, result->other_contexts);
    }
}

static bool may_write(const exporting_request *request, const export_desc *desc) {
    bool may = true;
    for (uint64_t frame = 0; may && number_set_next(desc->frames, frame, &frame); frame++) {
        bytes name = {0};
        export_file_name(&name, desc, frame);
        struct stat info;
        if (trace_input_is_same_file(request->trace, bytes_text(&name))) {
            may = false;
            cli_message("%s is the input itself; name another file with -o", name.data);
        } else if (!request->overwrite && stat(name.data, &info) == 0 && S_ISREG(info.st_mode) &&
                   !trace_input_is_same_file("/dev/stdout", name.data)) {
            may = false;
            cli_message("%s: the file exists; choose another name, or pass --force", name.data);
        }
        bytes_free(&name);
    }
    return may;
}

static int write_captures(const exporting_request *request, const trace_input *input,
                          const number_set *frames) {
    reporter self = {request->report, {.stream = stdout, .indented_depth = 2}};
    export_desc desc = request->settings;
    desc.trace = trace_input_file(input);
    desc.frames = frames;
    desc.progress = show_progress;
    desc.written = report;
    desc.user = &self;
    if (!may_write(request, &desc)) {
        return EXIT_BAD_INPUT;
    }
    if (trace_input_is_same_file("/dev/stdout", desc.output)) {
        self.kind = EXPORTING_AS_MESSAGES;
    }
    if (self.kind == EXPORTING_AS_JSON) {
        json_begin_object(&self.json, NULL);
        json_begin_array(&self.json, "captures");
    }
    reel_error error;
    reel_status status = export_frames(&desc, &error);
    cli_progress_clear();
    if (self.kind == EXPORTING_AS_JSON) {
        json_end_array(&self.json);
        json_end_object(&self.json);
        json_finish(&self.json);
    }
    if (status == REEL_ERROR_ARGUMENT) {
        error_prefix(&error, "%s", request->trace);
    }
    return trace_input_exit_status(input, status, &error);
}

int exporting_run(const exporting_request *request) {
    trace_input input;
    if (!trace_input_open(&input, request->trace, true)) {
        return EXIT_BAD_INPUT;
    }
    number_set frames = {0};
    int status = trace_input_frames(&input, request->frames ? request->frames : "last", &frames)
                     ? write_captures(request, &input, &frames)
                     : EXIT_BAD_INPUT;
    number_set_free(&frames);
    trace_input_close(&input);
    return status;
}
