/* Writes a C program: replays the excerpt on a driver, and has a transcript taken of that. */
#include "reproduce/program/transcript.h"

#include "inspect/trim/passes.h"
#include "play/replayer.h"
#include "reproduce/excerpt.h"

#include <glreel/play.h>

#include <inttypes.h>

typedef struct program_writer {
    excerpt source;
    reel_replayer *replayer;
    transcript text;
    uint64_t frame; /* In the original trace: the chosen one that is being written, or comes next. */
    bool is_in_setup;
    bytes presented; /* The ids of the contexts that showed a picture in this frame. */
} program_writer;

/* Of the first chosen frame from this one on. */
static void begin_frame(program_writer *self, uint64_t from) {
    reel_set_next(&self->source.frames, from, &self->frame);
    self->is_in_setup = self->frame > from;
    function_begin(&self->text, self->is_in_setup ? "before_frame" : "frame", self->frame);
}

/* The files have the names that `glreel replay --png` gives them. */
static reel_status save_pictures(program_writer *self, reel_error *error) {
    const uint32_t *ids = BYTES_ITEMS(&self->presented, uint32_t);
    size_t count = BYTES_COUNT(&self->presented, uint32_t);
    size_t largest = replayer_largest_canvas(self->replayer, ids, count);
    reel_status status = self->presented.failed ? error_out_of_memory(error) : REEL_OK;
    for (size_t i = 0; i < count && status == REEL_OK; i++) {
        reel_canvas canvas = {0};
        if (replayer_canvas_area(self->replayer, ids[i]) > 0) {
            status = reel_replayer_read_canvas(self->replayer, ids[i], &canvas, error);
        }
        if (status == REEL_OK && canvas.pixels) {
            bytes *out = statement_begin(&self->text);
            bytes_printf(out, "save_picture(\"frame-%06" PRIu64, self->frame);
            if (i != largest) {
                bytes_printf(out, "-context-%u", ids[i]);
            }
            bytes_printf(out, ".png\", %u, %u, GL_%s, %s)", canvas.width, canvas.height,
                         reel_enum_name(self->text.read_type, REEL_GROUP_ENUM),
                         canvas.premultiplied ? "PREMULTIPLIED" : "STRAIGHT");
            statement_end(&self->text);
        }
    }
    self->presented.size = 0;
    return status;
}

static reel_status before_record(void *user, const reel_record *record, reel_error *error) {
    (void)error;
    program_writer *self = user;
    if (self->is_in_setup && trim_is_start_note(record)) {
        self->is_in_setup = false;
        function_end(&self->text, false);
        function_begin(&self->text, "frame", self->frame);
    }
    self->text.record = record;
    self->text.call = excerpt_original_call(&self->source, record->call);
    self->text.context_id = record->context;
    return REEL_OK;
}

static reel_status after_record(void *user, const reel_record *record, const reel_effect *effect,
                                reel_error *error) {
    (void)effect;
    program_writer *self = user;
    reel_status status = REEL_OK;
    if (record->function->opcode == REEL_OP_present && !self->is_in_setup) {
        bytes_append(&self->presented, &record->context, sizeof record->context);
    } else if (record->function->opcode == REEL_OP_endFrame) {
        status = save_pictures(self, error);
        function_end(&self->text, true);
        begin_frame(self, self->frame + 1);
    }
    self->text.record = NULL;
    return status;
}

static reel_status transcribe(program_writer *self, const reel_reproduce_desc *desc, reel_error *error) {
    reel_status status = reel_replayer_create(&desc->driver, &self->replayer, error);
    if (status != REEL_OK) {
        return status;
    }
    transcript_start(&self->text, reel_replayer_device(self->replayer));
    begin_frame(self, 0);
    reel_error damage; /* The caller judges the input. */
    reel_play_desc play = {.path = self->source.file.path.text,
                           .name = desc->input->path,
                           .replayer = self->replayer,
                           .user = self,
                           .before = before_record,
                           .after = after_record,
                           .progress = desc->progress,
                           .activity = "writing",
                           .damage = &damage};
    status = reel_play(&play, error);
    self->text.record = NULL;
    if (status != REEL_END) {
        return status;
    }
    /* The trace may end in the middle of a frame. */
    function_end(&self->text, false);
    return transcript_finish(&self->text, basename(desc->input->path), error);
}

reel_status reel_reproduce_program(const reel_reproduce_desc *desc, reel_reproduce_result *result,
                                   reel_error *error) {
    const reel_replayer_desc *driver = &desc->driver;
    if (driver->no_gl || driver->backend || driver->backend_library || driver->prefers_arb ||
        driver->desktop_gl) {
        return reel_error_set(
            error, REEL_ERROR_ARGUMENT,
            "a C program is written by replaying on an OpenGL ES driver, so it cannot go with "
            "--quick, --backend or --shaders arb");
    }
    program_folder folder;
    program_writer self = {.text.folder = &folder};
    reel_status status = program_folder_open(&folder, desc, error);
    if (status == REEL_OK) {
        status = excerpt_open_without_added_pictures(&self.source, desc, error);
    }
    if (status == REEL_OK) {
        status = transcribe(&self, desc, error);
    }
    if (status == REEL_OK) {
        *result = self.source.counts;
        status = program_folder_commit(&folder, &result->size, error);
    }
    /* This comes first, so that the replayer's cleaning up is not written. */
    program_folder_close(&folder);
    reel_replayer_destroy(self.replayer);
    transcript_free(&self.text);
    excerpt_close(&self.source);
    bytes_free(&self.presented);
    return status;
}
