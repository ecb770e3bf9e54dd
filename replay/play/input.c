/* Opens a trace or a capture as one kind of input, and tells whether work on it had all the data. */
#include "base/file.h"
#include "base/text.h"
#include "spector/capture.h"

#include <glreel/input.h>
#include <glreel/spector.h>

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    QUICK_TO_VERIFY_SIZE = 128 << 20,
    IMPORT_STEPS = 10000,
};

struct reel_imported {
    temporary_file file;
};

static void report_fraction(void *progress, double fraction) {
    progress_report(*(reel_progress *)progress, "importing", (uint64_t)(fraction * IMPORT_STEPS),
                    IMPORT_STEPS);
}

reel_status reel_import_to_file(const char *capture, const reel_writer_desc *trace, reel_progress progress,
                                reel_error *error) {
    reel_writer *writer;
    reel_status status = reel_writer_open(trace, &writer, error);
    if (status == REEL_OK) {
        reel_sink sink = reel_writer_sink(writer);
        reel_import_desc desc = {.path = capture, .progress = report_fraction, .user = &progress};
        status = reel_import_spector(&desc, &sink, error);
    }
    reel_writer_destroy(writer);
    return status;
}

static reel_status import(reel_input *input, reel_progress progress, reel_error *error) {
    input->imported = malloc(sizeof *input->imported);
    if (!input->imported) {
        return error_out_of_memory(error);
    }
    reel_status status = temporary_file_open(&input->imported->file, error);
    input->trace = input->imported->file.path.text;
    reel_writer_desc desc = {.path = input->trace, .overwrite = true};
    return status == REEL_OK ? reel_import_to_file(input->path, &desc, progress, error) : status;
}

reel_status reel_input_open(const reel_input_desc *desc, reel_input *input, reel_error *error) {
    *input = (reel_input){.path = desc->path, .trace = desc->path};
    bool is_capture = desc->path && reel_may_be_spector_capture(desc->path);
    reel_status status = is_capture ? import(input, desc->progress, error) : REEL_OK;
    if (status == REEL_OK) {
        reel_reader_desc reader = {.path = input->trace, .skip_payloads = desc->skip_payloads};
        status = reel_reader_open(&reader, &input->reader, error);
    }
    if (status != REEL_OK) {
        reel_input_close(input);
    }
    return status;
}

void reel_input_close(reel_input *input) {
    reel_reader_destroy(input->reader);
    if (input->imported) {
        temporary_file_close(&input->imported->file);
        free(input->imported);
    }
    *input = (reel_input){0};
}

static reel_status parse_set(const reel_input *input, const char *text, bool of_frames, reel_set *set,
                             reel_error *error) {
    reel_summary summary;
    reel_status status = reel_reader_summary(input->reader, false, &summary, error);
    if (status != REEL_OK) {
        return status;
    }
    reel_error why;
    status = reel_set_parse(set, text, of_frames ? summary.frames : summary.calls,
                            of_frames ? "frame" : "call", &why);
    if (status != REEL_OK) {
        reel_error_set(error, status, "%s: %s%s%s", input->path, why.message,
                       summary.lost ? "; it is incomplete: " : "", summary.lost ? summary.lost : "");
    }
    return status;
}

reel_status reel_input_frames(const reel_input *input, const char *text, reel_set *frames,
                              reel_error *error) {
    return parse_set(input, text, true, frames, error);
}

reel_status reel_input_calls(const reel_input *input, const char *text, reel_set *calls, reel_error *error) {
    return parse_set(input, text, false, calls, error);
}

/* What has been read was tested as it was read. This is about the rest. */
static bool is_quick_to_verify(const reel_input *input) {
    struct stat file;
    return stat(input->trace, &file) != 0 || file.st_size <= QUICK_TO_VERIFY_SIZE;
}

reel_status reel_input_judge(const reel_input *input, reel_status ending, reel_error *error) {
    if (ending != REEL_OK && ending != REEL_END) {
        return ending;
    }
    reel_summary summary;
    reel_status status =
        reel_reader_summary(input->reader, ending == REEL_OK && is_quick_to_verify(input), &summary, error);
    if (status != REEL_OK) {
        return status;
    }
    if (summary.lost) {
        return reel_error_set(error, REEL_ERROR_INCOMPLETE, "%s: the trace is incomplete: %s", input->path,
                              summary.lost);
    }
    if (summary.missing_draws) {
        reel_missing missing;
        reel_reader_missing(input->reader, &missing);
        return reel_error_set(error, REEL_ERROR_INCOMPLETE, "%s: %s", input->path, missing.line);
    }
    if (summary.missing_values) {
        return reel_error_set(error, REEL_ERROR_INCOMPLETE,
                              "%s: the trace lacks the data of %" PRIu64 " value%s", input->path,
                              summary.missing_values, text_plural(summary.missing_values));
    }
    return REEL_OK;
}

reel_status reel_input_prepare_output(const reel_input *input, const char *path, bool overwrite,
                                      reel_error *error) {
    if (reel_is_same_file(input->path, path)) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "%s is the input itself; name another file with -o",
                              path);
    }
    struct stat info;
    if (!overwrite && stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
        !reel_is_same_file("/dev/stdout", path)) {
        return reel_error_set(error, REEL_ERROR_IO,
                              "%s: the file exists; choose another name, or pass --force", path);
    }
    return reel_prepare_file(path, error);
}

reel_status reel_prepare_result(const char *path, const char *noun, reel_error *error) {
    struct stat info;
    if (stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
        (reel_is_trace(path) || spector_capture_sniff(path) == SPECTOR_LIKE_A_CAPTURE)) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "%s is a recording; write the %s to another file",
                              path, noun);
    }
    return reel_prepare_file(path, error);
}
