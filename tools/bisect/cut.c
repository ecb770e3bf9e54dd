/*
 * A cut is the trace up to the fault, less some draws. It ends with the last link, or with the readPixels
 * that showed it. To trim it, that call gets a frame of its own, and `trim` keeps what the frame depends on.
 */
#include "bisect/cut.h"

#include "container/temporary_trace.h"

#include <glreel/play.h>
#include <glreel/trim.h>

typedef struct cutter {
    const cut_desc *desc;
    reel_writer *writer; /* NULL while only counting. */
    uint64_t place;
    uint64_t other_draws;
    uint64_t frames;
    reel_value time; /* Of the last frame's end. */
    bool is_last_call_dropped;
} cutter;

static bool is_link(const search *found, uint64_t place) {
    for (size_t i = 0; i < BYTES_COUNT(&found->links, fault_link); i++) {
        if (BYTES_ITEMS(&found->links, fault_link)[i].place == place) {
            return true;
        }
    }
    return false;
}

static reel_status add(cutter *self, const reel_record *record, reel_error *error) {
    self->frames += record->function->opcode == REEL_OP_endFrame;
    return self->writer ? reel_writer_add(self->writer, record, error) : REEL_OK;
}

static reel_status add_event(cutter *self, reel_opcode opcode, reel_value argument, reel_error *error) {
    return add(self, &(reel_record){reel_function_by_opcode(opcode), .args = {argument}}, error);
}

/* What the browser showed no longer holds once draws are gone. */
static reel_status copy(cutter *self, const reel_record *record, reel_error *error) {
    switch (record->function->opcode) {
    case REEL_OP_canvasCopy:
    case REEL_OP_digest:
    case REEL_OP_replayed:
        return REEL_OK;
    case REEL_OP_errors:
        return self->is_last_call_dropped ? REEL_OK : add(self, record, error);
    case REEL_OP_present:
        return add_event(self, REEL_OP_present, (reel_value){0}, error);
    case REEL_OP_endFrame:
        self->time = record->args[0];
        return add(self, record, error);
    default:
        return add(self, record, error);
    }
}

static reel_status close_frame(cutter *self, const reel_record *last, reel_error *error) {
    reel_opcode opcode = last->function->opcode;
    bool needs_present = last->context != 0 && opcode != REEL_OP_present && opcode != REEL_OP_endFrame;
    reel_status status = needs_present ? add_event(self, REEL_OP_present, (reel_value){0}, error) : REEL_OK;
    return status == REEL_OK && opcode != REEL_OP_endFrame
               ? add_event(self, REEL_OP_endFrame, self->time, error)
               : status;
}

static reel_status cut_record(void *user, const reel_record *record, reel_error *error) {
    cutter *self = user;
    const cut_desc *desc = self->desc;
    uint64_t place = self->place++;
    const search *found = desc->found;
    uint64_t last =
        found->is_noticed_by_read ? found->noticed_at : BYTES_ITEMS(&found->links, fault_link)[0].place;
    bool is_dropped = record->function->flags & REEL_FLAG_DRAW && !is_link(found, place) &&
                      self->other_draws++ - desc->first_dropped < desc->dropped_count;
    if (!(record->function->flags & REEL_FLAG_EVENT)) {
        self->is_last_call_dropped = is_dropped;
    }
    reel_status status =
        desc->trims && place == last ? add_event(self, REEL_OP_endFrame, self->time, error) : REEL_OK;
    status = status == REEL_OK && !is_dropped ? copy(self, record, error) : status;
    if (status != REEL_OK || place < last) {
        return status;
    }
    status = close_frame(self, record, error);
    return status == REEL_OK ? REEL_END : status;
}

static reel_status run_cutter(cutter *self, reel_error *error) {
    self->time = value_integer(0);
    reel_play_desc play = {
        .path = self->desc->source, .skip_payloads = !self->writer, .user = self, .before = cut_record};
    reel_status status = reel_play(&play, error);
    return status == REEL_END ? REEL_OK : status;
}

reel_status cut_count_draws(const char *source, const search *found, uint64_t *count, reel_error *error) {
    cutter self = {&(cut_desc){source, found}};
    reel_status status = run_cutter(&self, error);
    *count = self.other_draws;
    return status;
}

static reel_status write_untrimmed(const cut_desc *desc, temporary_file *file, uint64_t *frames,
                                   reel_error *error) {
    cutter self = {desc};
    reel_status status = temporary_trace_open(file, &self.writer, error);
    status = status == REEL_OK ? run_cutter(&self, error) : status;
    status = status == REEL_OK ? reel_writer_finish(self.writer, NULL, error) : status;
    reel_writer_destroy(self.writer);
    *frames = self.frames;
    return status;
}

/* Trim's notes would name frames and calls of a cut that nobody sees. */
static reel_status add_unless_note(void *writer, const reel_record *record, reel_error *error) {
    return record->function->opcode == REEL_OP_note ? REEL_OK : reel_writer_add(writer, record, error);
}

static reel_status write_trimmed(const reel_trim_desc *desc, temporary_file *file, reel_error *error) {
    reel_writer *writer;
    reel_status status = temporary_trace_open(file, &writer, error);
    status = status == REEL_OK ? reel_trim(desc, &(reel_sink){writer, add_unless_note}, NULL, error) : status;
    status = status == REEL_OK ? reel_writer_finish(writer, NULL, error) : status;
    reel_writer_destroy(writer);
    return status;
}

reel_status cut_write(const cut_desc *desc, temporary_file *file, reel_error *error) {
    uint64_t frames;
    if (!desc->trims) {
        return write_untrimmed(desc, file, &frames, error);
    }
    temporary_file untrimmed;
    reel_status status = write_untrimmed(desc, &untrimmed, &frames, error);
    if (status == REEL_OK) {
        reel_set last = {&(reel_range){frames - 1, frames - 1}, 1};
        status = write_trimmed(&(reel_trim_desc){untrimmed.path.text, &last}, file, error);
    }
    temporary_file_close(&untrimmed);
    return status;
}
