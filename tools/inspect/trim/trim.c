/* Puts the passes of a trim together: the dry run, the selection, its trials on a driver, and writing. */
#include "base/file.h"
#include "base/json_writer.h"
#include "inspect/trim/chosen_draws.h"
#include "inspect/trim/passes.h"
#include "inspect/trim/pictures.h"

#include <glreel/trace.h>

/* Each trial replays what is selected. After this many, nothing is assumed. */
enum {
    MOST_TRIALS = 8
};

typedef struct trim_output {
    const reel_trim_desc *desc;
    picture_adder pictures;
    reel_trim_result *result;
} trim_output;

/* Replaces the selection with a smaller one, if there is one whose assumptions all hold on the driver. */
static reel_status select_fewer_draws(const reel_trim_desc *desc, access_log *log, selection *chosen,
                                      reel_trim_result *result, reel_error *error) {
    map doubted = {0};
    reel_status status = REEL_OK;
    bool is_done = false;
    for (int trial = 0; !is_done && trial < MOST_TRIALS; trial++) {
        selection hopeful;
        status = selection_make(&hopeful, log, &doubted, error);
        size_t known_doubts = doubted.count;
        is_done = status != REEL_OK || hopeful.setup_draws >= chosen->setup_draws;
        if (!is_done) {
            result->needed_driver = !desc->driver || desc->driver->no_gl ||
                                    trim_try_assumptions(desc, &hopeful, &doubted, NULL) != REEL_OK;
            is_done = result->needed_driver;
        }
        if (!is_done && doubted.count == known_doubts) {
            selection larger = *chosen;
            *chosen = hopeful;
            hopeful = larger;
            is_done = true;
        }
        selection_free(&hopeful);
    }
    map_free(&doubted);
    return status;
}

static reel_status write_record(void *user, uint64_t index, const reel_record *record, reel_error *error) {
    trim_output *out = user;
    reel_trim_result *result = out->result;
    reel_record renumbered = *record;
    renumbered.call = result->calls;
    renumbered.frame = result->frames;
    if (!(record->function->flags & REEL_FLAG_EVENT)) {
        result->calls++;
        result->setup_calls += !trim_is_chosen(out->desc, record);
        if (out->desc->kept) {
            out->desc->kept(out->desc->user, index == UINT64_MAX ? UINT64_MAX : record->call);
        }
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

reel_status trim_select(const reel_trim_desc *desc, selection *chosen, reel_trim_result *result,
                        reel_error *error) {
    *chosen = (selection){0};
    dry_run found;
    reel_status status = trim_dry_run(desc, &found, error);
    if (status == REEL_OK && desc->draws && desc->draws->count && !found.wanted_draws &&
        found.damage.status == REEL_OK) {
        status = reel_error_set(error, REEL_ERROR_ARGUMENT,
                                "%s: none of the chosen calls is a draw of the chosen frames", desc->path);
    }
    if (status == REEL_OK) {
        status = selection_make(chosen, &found.log, NULL, error);
    }
    if (status == REEL_OK && chosen->setup_draws > 0) {
        status = select_fewer_draws(desc, &found.log, chosen, result, error);
    }
    result->damage = found.damage;
    result->redundant_calls = found.redundant_calls;
    access_log_free(&found.log);
    return status;
}

static reel_status write_selection(const reel_trim_desc *desc, const selection *chosen, const reel_sink *sink,
                                   reel_trim_result *result, reel_error *error) {
    trim_output out = {desc, {.sink = sink}, result};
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

static reel_status trim_frames(const reel_trim_desc *desc, const reel_sink *sink, reel_trim_result *result,
                               reel_error *error) {
    reel_trim_result counts = {0};
    selection chosen;
    reel_status status = trim_select(desc, &chosen, &counts, error);
    if (status == REEL_OK) {
        status = write_selection(desc, &chosen, sink, &counts, error);
    }
    bool is_cut = counts.damage.status == REEL_ERROR_INCOMPLETE;
    if (status == REEL_OK && is_cut && counts.frames == 0) {
        status = reel_error_set(error, REEL_ERROR_FORMAT,
                                "%s; no chosen frame is whole, so nothing is written", counts.damage.message);
    }
    if (status == REEL_OK) {
        status = copy_unrecorded(desc->path, sink, error);
    }
    if (status == REEL_OK && sink->close) {
        status = sink->close(sink->user, is_cut ? "the trace that it was trimmed from is incomplete" : NULL,
                             error);
    }
    if (result) {
        *result = counts;
    }
    selection_free(&chosen);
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
    json_integer(&json, "redundant_calls", (int64_t)result->redundant_calls);
    json_integer(&json, "added_pictures", (int64_t)result->added_pictures);
    json_integer(&json, "bytes", (int64_t)file_size(output));
    json_integer(&json, "original_bytes", (int64_t)file_size(input));
    json_end_object(&json);
    json_finish(&json);
}
