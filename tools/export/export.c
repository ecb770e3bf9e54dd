/* Replays a trace up to each chosen frame, and gives that frame a writer and a file. */
#include "base/file.h"
#include "base/json_reader.h"
#include "export/frame_traces.h"
#include "export/writer.h"
#include "inspect/shortcut.h"

#include <glreel/play.h>

#include <inttypes.h>

typedef struct exporter {
    const reel_export_desc *desc;
    reel_set frames;
    export_plan plan;
    json_writer results;
    reel_replayer *replayer;
    object_numbers numbers;
    cJSON *page;

    /* The capture that is being written. */
    const planned_frame *frame;
    bytes path;
    output_file file;
    temporary_file spool;  /* In place of a pipe, in which the writer could not go back. */
    spector_writer writer; /* Its replayer is NULL between captures. */
} exporter;

/* Sets `path`, and gives it. */
static const char *name_capture(exporter *self, uint64_t frame) {
    const char *output = self->desc->output;
    const char *extension = path_extension(output);
    self->path.size = 0;
    bytes_append(&self->path, output, (size_t)(extension - output));
    if (reel_set_size(&self->frames) > 1) {
        bytes_printf(&self->path, "-%06" PRIu64, frame);
    }
    bytes_puts(&self->path, extension);
    return bytes_text(&self->path);
}

static void list_result(json_writer *json, const reel_export_result *result) {
    json_begin_object(json, NULL);
    json_string(json, "path", result->path);
    json_integer(json, "frame", (int64_t)result->frame);
    json_integer(json, "context", result->context);
    json_integer(json, "commands", (int64_t)result->commands);
    json_integer(json, "draws", (int64_t)result->draws);
    json_integer(json, "bytes", (int64_t)result->size);
    json_end_object(json);
}

static reel_status begin_capture(exporter *self, reel_error *error) {
    reel_status status = output_file_open(&self->file, name_capture(self, self->frame->frame), error);
    if (status == REEL_OK && !self->file.temporary_path) {
        status = temporary_file_open(&self->spool, error);
    }
    if (status != REEL_OK) {
        return status;
    }
    self->writer = (spector_writer){
        .replayer = self->replayer,
        .numbers = &self->numbers,
        .frame = self->frame,
        .pictures = self->desc->pictures,
        .json = {.stream = self->spool.stream ? self->spool.stream : self->file.stream, .indented_depth = 2},
    };
    writer_begin(&self->writer);
    return error_copy(error, &self->writer.failure);
}

static void drop_capture(exporter *self) {
    writer_free(&self->writer);
    self->writer = (spector_writer){0};
    output_file_discard(&self->file);
    temporary_file_close(&self->spool);
}

static reel_status finish_capture(exporter *self, reel_error *error) {
    const planned_frame *frame = self->frame++;
    spector_writer *writer = &self->writer;
    webgl_session *session = self->replayer->session;
    uint32_t current = session->context ? session->context->id : 0;
    if (!webgl_use_context(session, frame->context) || !writer->replayer) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "frame %" PRIu64 ": its context is gone",
                              frame->frame);
    }
    const char *path = bytes_text(&self->path);
    const char *user_agent = cJSON_GetStringValue(json_member(self->page, "userAgent"));
    reel_status status = writer_finish(writer, user_agent, self->plan.traces.stream, error);
    if (status == REEL_OK) {
        status = error_copy(error, &writer->failure);
    } else {
        reel_error_prefix(error, "%s", path);
    }
    webgl_use_context(session, current);
    reel_export_result result = {path,
                                 frame->frame,
                                 frame->context,
                                 frame->other_contexts,
                                 writer->command_count,
                                 writer->draw_count,
                                 (uint64_t)ftello(writer->json.stream)};
    if (status == REEL_OK && self->spool.stream) {
        rewind(self->spool.stream);
        if (!export_copy_stream(self->spool.stream, self->file.stream)) {
            status = error_from_errno(error, "%s: cannot write", path);
        }
    }
    if (status == REEL_OK) {
        status = output_file_commit(&self->file, error);
    }
    if (status == REEL_OK && self->desc->json) {
        list_result(&self->results, &result);
    }
    if (status == REEL_OK && self->desc->written) {
        self->desc->written(self->desc->user, &result);
    }
    drop_capture(self);
    return status;
}

static bool is_shown(const exporter *self, const reel_record *record) {
    return !(record->function->flags & REEL_FLAG_EVENT) && self->replayer->session->context &&
           record->frame == self->frame->frame && record->context == self->frame->context;
}

static reel_status before_record(void *user, const reel_record *record, reel_error *error) {
    exporter *self = user;
    return !self->writer.replayer && is_shown(self, record) ? begin_capture(self, error) : REEL_OK;
}

static reel_status after_record(void *user, const reel_record *record, const reel_effect *effect,
                                reel_error *error) {
    (void)effect;
    exporter *self = user;
    if (!object_numbers_follow(&self->numbers, record)) {
        return error_out_of_memory(error);
    }
    if (self->writer.replayer) {
        writer_forget_changed_textures(&self->writer, record);
    }
    if (is_shown(self, record)) {
        writer_add(&self->writer, record);
    }
    reel_opcode opcode = record->function->opcode;
    if (opcode == REEL_OP_page && !self->page) {
        self->page = json_parse(record->args[0].data, record->args[0].size);
    }
    return opcode == REEL_OP_endFrame && record->frame == self->frame->frame
               ? finish_capture(self, error)
               : error_copy(error, &self->writer.failure);
}

static reel_status write_captures(exporter *self, reel_error *error) {
    const reel_export_desc *desc = self->desc;
    reel_status status = export_plan_make(&self->plan, desc, &self->frames, error);
    if (status == REEL_OK) {
        reel_replayer_desc driver = desc->driver;
        driver.no_gl = desc->pictures == REEL_EXPORT_NO_PICTURES;
        status = shortcut_replayer_of(&self->plan.needed, &driver, &self->replayer, error);
    }
    if (status == REEL_OK) {
        self->frame = BYTES_ITEMS(&self->plan.frames, planned_frame);
        reel_play_desc play = {.path = desc->input->trace,
                               .replayer = self->replayer,
                               .frames = &self->frames,
                               .user = self,
                               .before = before_record,
                               .after = after_record,
                               .progress = desc->progress};
        status = reel_play(&play, error);
    }
    if (status == REEL_ERROR_ARGUMENT) {
        reel_error_prefix(error, "%s", desc->input->path);
    }
    return status == REEL_END
               ? reel_error_set(error, REEL_ERROR_FORMAT, "the trace changed while it was read")
               : status;
}

reel_status reel_export(const reel_export_desc *desc, reel_error *error) {
    exporter self = {.desc = desc, .results = {.stream = desc->json, .indented_depth = 2}};
    reel_status status =
        reel_input_frames(desc->input, desc->frames ? desc->frames : "last", &self.frames, error);
    for (uint64_t frame = 0; status == REEL_OK && reel_set_next(&self.frames, frame, &frame); frame++) {
        status = reel_input_prepare_output(desc->input, name_capture(&self, frame), desc->overwrite, error);
    }
    if (status == REEL_OK && desc->json) {
        json_begin_object(&self.results, NULL);
        json_begin_array(&self.results, "captures");
        status = write_captures(&self, error);
        json_end_array(&self.results);
        json_end_object(&self.results);
        json_finish(&self.results);
    } else if (status == REEL_OK) {
        status = write_captures(&self, error);
    }
    drop_capture(&self);
    object_numbers_free(&self.numbers);
    reel_replayer_destroy(self.replayer);
    export_plan_free(&self.plan);
    reel_set_free(&self.frames);
    cJSON_Delete(self.page);
    bytes_free(&self.path);
    return status;
}
