/* Trims the chosen frames into a temporary trace, and has what else all reproducers share. */
#include "reproduce/excerpt.h"

#include "base/json_writer.h"
#include "container/temporary_trace.h"

#include <glreel/trim.h>

static void note_call(void *user, uint64_t call) {
    bytes_append(&((excerpt *)user)->original_calls, &call, sizeof call);
}

static reel_status cut(excerpt *self, const reel_reproduce_desc *desc, bool adds_pictures,
                       reel_error *error) {
    *self = (excerpt){0};
    reel_writer *writer = NULL;
    reel_status status =
        reel_input_frames(desc->input, desc->frames ? desc->frames : "last", &self->frames, error);
    if (status == REEL_OK) {
        status = temporary_trace_open(&self->file, &writer, error);
    }
    if (status != REEL_OK) {
        return status;
    }
    reel_trim_desc trim = {.path = desc->input->trace,
                           .frames = &self->frames,
                           .driver = desc->driver.no_gl ? NULL : &desc->driver,
                           .add_pictures = adds_pictures,
                           .progress = desc->progress,
                           .kept = note_call,
                           .user = self};
    reel_sink sink = reel_writer_sink(writer);
    reel_trim_result kept;
    status = reel_trim(&trim, &sink, &kept, error);
    self->counts = (reel_reproduce_result){.frames = kept.frames,
                                           .calls = kept.calls,
                                           .draws = reel_writer_summary(writer).draws,
                                           .setup_calls = kept.setup_calls,
                                           .setup_draws = kept.setup_draws};
    reel_writer_destroy(writer);
    return status == REEL_OK && self->original_calls.failed ? error_out_of_memory(error) : status;
}

reel_status excerpt_open(excerpt *self, const reel_reproduce_desc *desc, reel_error *error) {
    return cut(self, desc, true, error);
}

reel_status excerpt_open_without_added_pictures(excerpt *self, const reel_reproduce_desc *desc,
                                                reel_error *error) {
    return cut(self, desc, false, error);
}

void excerpt_close(excerpt *self) {
    temporary_file_close(&self->file);
    reel_set_free(&self->frames);
    bytes_free(&self->original_calls);
}

uint64_t excerpt_original_call(const excerpt *self, uint64_t call) {
    const bytes *calls = &self->original_calls;
    return call < BYTES_COUNT(calls, uint64_t) ? BYTES_ITEMS(calls, uint64_t)[call] : UINT64_MAX;
}

reel_status reproduce_prepare_file(const reel_reproduce_desc *desc, const char *path, reel_error *error) {
    reel_status status = reel_input_prepare_output(desc->input, path, desc->overwrite, error);
    return status == REEL_OK ? reel_prepare_result(path, "reproducer", error) : status;
}

void reel_reproduce_write_json(const reel_reproduce_result *result, const char *output, FILE *stream) {
    json_writer json = {.stream = stream, .indented_depth = 1};
    json_begin_object(&json, NULL);
    json_string(&json, "output", output);
    json_integer(&json, "frames", (int64_t)result->frames);
    json_integer(&json, "calls", (int64_t)result->calls);
    json_integer(&json, "draws", (int64_t)result->draws);
    json_integer(&json, "setup_calls", (int64_t)result->setup_calls);
    json_integer(&json, "setup_draws", (int64_t)result->setup_draws);
    json_integer(&json, "bytes", (int64_t)result->size);
    json_end_object(&json);
    json_finish(&json);
}
