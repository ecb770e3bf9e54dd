/* Puts the passes of a trim together: the selection, and the writing of it. */
#include "base/file.h"
#include "base/json_writer.h"
#include "inspect/trim/chosen_draws.h"
#include "inspect/trim/passes.h"
#include "inspect/trim/pictures.h"

#include <glreel/trace.h>

typedef struct trim_output {
    const reel_trim_desc *desc;
    const selection *chosen;
    size_t next_addition;
    picture_adder pictures;
    reel_trim_result *result;
} trim_output;

static bool is_added(trim_output *out, uint64_t index) {
    const bytes *additions = out->chosen->additions;
    size_t count = additions ? BYTES_COUNT(additions, addition) : 0;
    while (out->next_addition < count && BYTES_ITEMS(additions, addition)[out->next_addition].index < index) {
        out->next_addition++;
    }
    return out->next_addition < count && BYTES_ITEMS(additions, addition)[out->next_addition].index == index;
}

static reel_status write_record(void *user, uint64_t index, const reel_record *record, reel_error *error) {
    trim_output *out = user;
    reel_trim_result *result = out->result;
    reel_record renumbered = *record;
    renumbered.call = result->calls;
    renumbered.frame = result->frames;
    if (!(record->function->flags & REEL_FLAG_EVENT)) {
        if (out->desc->kept) {
            out->desc->kept(out->desc->user, is_added(out, index) ? UINT64_MAX : record->call);
        }
        result->calls++;
        result->setup_calls += !trim_is_chosen(out->desc, record);
    }
    if (record->function->flags & REEL_FLAG_DRAW) {
        bool is_chosen = trim_is_chosen(out->desc, record);
        result->draws++;
        result->setup_draws += !is_chosen;
        result->input_draws += is_chosen && out->desc->draws && !reel_set_has(out->desc->draws, record->call);
    }
    result->frames += record->function->opcode == REEL_OP_endFrame;
    return picture_adder_add(&out->pictures, &renumbered, error);
}

static reel_status write_selection(const reel_trim_desc *desc, const selection *chosen, const reel_sink *sink,
                                   reel_trim_result *result, reel_error *error) {
    trim_output out = {desc, chosen, .pictures.sink = sink, .result = result};
    if (desc->add_pictures && desc->driver) {
        picture_adder_start(&out.pictures, desc->driver);
    }
    reel_status status = trim_emit(desc, chosen, "writing", write_record, &out, error);
    if (status == REEL_OK) {
        status = picture_adder_finish(&out.pictures, error);
    }
    result->added_pictures = out.pictures.added;
    result->bare_pictures = out.pictures.bare;
    result->driver_failure = out.pictures.failure;
    picture_adder_free(&out.pictures);
    return status;
}

/* What could not be recorded may have drawn in any frame, so every part of the trace lacks it. */
static reel_status copy_unrecorded(const char *path, const reel_sink *sink, reel_error *error) {
    reel_reader *reader;
    reel_summary summary;
    reel_status status = reel_reader_open(&(reel_reader_desc){.path = path}, &reader, error);
    if (status == REEL_OK) {
        status = reel_reader_summary(reader, false, &summary, error);
    }
    if (status == REEL_OK && summary.unrecorded) {
        reel_record mark = {
            .function = reel_function_by_opcode(REEL_OP_unrecorded),
            .args = {value_bytes(REEL_TYPE_STRING, summary.unrecorded, strlen(summary.unrecorded))},
        };
        status = sink->record(sink->user, &mark, error);
    }
    reel_reader_destroy(reader);
    return status;
}

/* `counts` has what the selection found. */
static reel_status write_trace(const reel_trim_desc *desc, const selection *chosen, const reel_sink *sink,
                               reel_trim_result *counts, reel_error *error) {
    reel_status status = write_selection(desc, chosen, sink, counts, error);
    bool is_cut = counts->damage.status == REEL_ERROR_INCOMPLETE;
    if (status == REEL_OK && is_cut && counts->frames == 0) {
        status =
            reel_error_set(error, REEL_ERROR_FORMAT, "%s; no chosen frame is whole, so nothing is written",
                           counts->damage.message);
    }
    if (status == REEL_OK) {
        status = copy_unrecorded(desc->path, sink, error);
    }
    if (status == REEL_OK && sink->close) {
        status = sink->close(sink->user, is_cut ? "the trace that it was trimmed from is incomplete" : NULL,
                             error);
    }
    return status;
}

reel_status trim_write(const reel_trim_desc *desc, const selection *chosen, const reel_sink *sink,
                       reel_error *error) {
    return write_trace(desc, chosen, sink, &(reel_trim_result){0}, error);
}

static reel_status trim_frames(const reel_trim_desc *desc, const reel_sink *sink, reel_trim_result *result,
                               reel_error *error) {
    reel_trim_result counts = {0};
    selection chosen;
    trim_storage storage;
    reel_status status = trim_select_smallest(desc, &chosen, &storage, &counts, error);
    if (status == REEL_OK) {
        status = write_trace(desc, &chosen, sink, &counts, error);
    }
    if (result) {
        *result = counts;
    }
    selection_free(&chosen);
    trim_storage_free(&storage);
    return status;
}

reel_status reel_trim(const reel_trim_desc *desc, const reel_sink *sink, reel_trim_result *result,
                      reel_error *error) {
    if (desc->frames || !desc->draws) {
        return trim_frames(desc, sink, result, error);
    }
    reel_set frames;
    reel_trim_desc with_frames = *desc;
    with_frames.frames = &frames;
    reel_status status = frames_of_draws(desc->path, desc->draws, &frames, error);
    if (status == REEL_OK) {
        status = trim_frames(&with_frames, sink, result, error);
    } else if (result) {
        *result = (reel_trim_result){0};
    }
    reel_set_free(&frames);
    return status;
}

void reel_trim_write_json(const reel_trim_result *result, const char *input, const char *output,
                          FILE *stream) {
    json_writer json = {.stream = stream, .indented_depth = 1};
    json_begin_object(&json, NULL);
    json_string(&json, "output", output);
    json_integer(&json, "frames", (int64_t)result->frames);
    json_integer(&json, "calls", (int64_t)result->calls);
    json_integer(&json, "draws", (int64_t)result->draws);
    json_integer(&json, "input_draws", (int64_t)result->input_draws);
    json_integer(&json, "setup_calls", (int64_t)result->setup_calls);
    json_integer(&json, "setup_draws", (int64_t)result->setup_draws);
    json_integer(&json, "covered_images", (int64_t)result->covered_images);
    json_integer(&json, "stored_images", (int64_t)result->stored_images);
    json_integer(&json, "stored_buffers", (int64_t)result->stored_buffers);
    json_bool(&json, "has_long_past", result->has_long_past);
    json_integer(&json, "redundant_calls", (int64_t)result->redundant_calls);
    json_integer(&json, "added_pictures", (int64_t)result->added_pictures);
    json_integer(&json, "bytes", (int64_t)file_size(output));
    json_integer(&json, "original_bytes", (int64_t)file_size(input));
    json_end_object(&json);
    json_finish(&json);
}
