/* Reads a trace again, and passes on the selected records with the events that make them a trace. */
#include "container/reader.h"
#include "inspect/trim/passes.h"

#include <glreel/play.h>

#include <inttypes.h>

typedef struct emitter {
    const reel_trim_desc *desc;
    const selection *chosen;
    trim_receiver *receive;
    void *user;
    reel_reader *reader;
    uint64_t index;     /* Of the next record. */
    uint64_t next_kept; /* As it was at the end of some frame. */
    size_t starts_ahead;
    const frame_start *sought; /* While the reader is on its way there. */
    size_t next_addition;
    uint32_t context; /* The current one in the output. */
    bool kept_last_call;
    bool is_in_chosen_run;
    uint64_t frame_start; /* In microseconds, in the trace. */
    uint64_t output_time;
} emitter;

static reel_status add_event(emitter *out, const reel_record *before, reel_opcode opcode, reel_value argument,
                             reel_error *error) {
    reel_record event = {.function = reel_function_by_opcode(opcode),
                         .call = before->call,
                         .frame = before->frame,
                         .context = before->context,
                         .args = {argument}};
    return out->receive(out->user, UINT64_MAX, &event, error);
}

static const char note_words[] = " of the original starts here, at its call ";

trim_note trim_note_of(uint64_t frame, uint64_t call) {
    trim_note note;
    snprintf(note.text, sizeof note.text, "frame %" PRIu64 "%s%" PRIu64, frame, note_words, call);
    return note;
}

bool trim_is_start_note(const reel_record *record) {
    const reel_value *text = &record->args[0];
    return record->function->opcode == REEL_OP_note && text->type == REEL_TYPE_STRING && text->data &&
           memmem(text->data, text->size, note_words, sizeof note_words - 1);
}

/* Marks where the calls from other frames end. */
static reel_status add_note(emitter *out, const reel_record *record, reel_error *error) {
    trim_note usual = trim_note_of(record->frame, record->call);
    const char *text = out->desc->note ? out->desc->note : usual.text;
    reel_value note = value_bytes(REEL_TYPE_STRING, text, strlen(text));
    return *text ? add_event(out, record, REEL_OP_note, note, error) : REEL_OK;
}

static bool needs_context(reel_opcode opcode) {
    return opcode != REEL_OP_page && opcode != REEL_OP_endFrame && opcode != REEL_OP_release &&
           opcode != REEL_OP_note && opcode != REEL_OP_recorderTime && opcode != REEL_OP_pageFailed &&
           opcode != REEL_OP_unrecorded;
}

static reel_status emit_record(emitter *out, uint64_t index, const reel_record *record, reel_error *error) {
    reel_opcode opcode = record->function->opcode;
    if (opcode == REEL_OP_endFrame) {
        /* Each frame keeps its length. */
        reel_record end = *record;
        out->output_time += (uint64_t)record->args[0].integer - out->frame_start;
        end.args[0].integer = (int64_t)out->output_time;
        return out->receive(out->user, index, &end, error);
    }
    if (needs_context(opcode) && record->context != out->context) {
        out->context = record->context;
        if (opcode != REEL_OP_createContext) {
            reel_status status =
                add_event(out, record, REEL_OP_useContext, value_object(record->context), error);
            if (status != REEL_OK) {
                return status;
            }
        }
    }
    if (opcode == REEL_OP_present && out->desc->draws) {
        reel_record bare = *record;
        bare.args[0] = (reel_value){0};
        return out->receive(out->user, index, &bare, error);
    }
    return out->receive(out->user, index, record, error);
}

/* Passes on the additions that come next, and forgets those that a seek went past. */
static reel_status emit_additions(emitter *out, reel_error *error) {
    const bytes *additions = out->chosen->additions;
    reel_status status = REEL_OK;
    for (; status == REEL_OK && additions && out->next_addition < BYTES_COUNT(additions, addition);
         out->next_addition++) {
        const addition *added = &BYTES_ITEMS(additions, addition)[out->next_addition];
        if (added->index > out->index) {
            break;
        }
        if (added->index == out->index && selection_has(out->chosen, out->index++)) {
            status = emit_record(out, added->index, &added->record, error);
        }
    }
    return status;
}

/* At the end of a frame: seeks when the next kept record is far off. */
static reel_status skip_ahead(emitter *out, reel_error *error) {
    const frame_start *starts = BYTES_ITEMS(&out->chosen->frame_starts, frame_start);
    if (out->next_kept < out->index) {
        out->next_kept = selection_next(out->chosen, out->index);
    }
    const frame_start *nearest = NULL;
    while (out->starts_ahead > 0 && starts[out->starts_ahead - 1].index <= out->next_kept) {
        nearest = &starts[--out->starts_ahead];
    }
    if (!nearest || nearest->index < out->index + SELECTION_SEEK_STEP) {
        return REEL_OK;
    }
    out->sought = nearest;
    out->kept_last_call = out->is_in_chosen_run = false;
    return reel_reader_seek_frame(out->reader, nearest->frame, error);
}

static reel_status take(emitter *out, const reel_record *record, reel_error *error) {
    uint64_t index = out->index++;
    bool is_kept = selection_has(out->chosen, index);
    reel_status status = REEL_OK;
    bool is_chosen = trim_is_chosen(out->desc, record);
    if (is_chosen && !out->is_in_chosen_run && record->frame > 0) {
        status = add_note(out, record, error);
    }
    out->is_in_chosen_run = is_chosen;
    if (!(record->function->flags & REEL_FLAG_EVENT)) {
        out->kept_last_call = is_kept;
    }
    bool is_errors = record->function->opcode == REEL_OP_errors;
    return status == REEL_OK && (is_errors ? out->kept_last_call : is_kept)
               ? emit_record(out, index, record, error)
               : status;
}

static reel_status consider(void *user, const reel_record *record, reel_error *error) {
    emitter *out = user;
    bool ends_frame = record->function->opcode == REEL_OP_endFrame;
    if (out->sought && (!ends_frame || record->frame + 1 != out->sought->frame)) {
        return REEL_OK;
    }
    reel_status status = out->sought ? REEL_OK : take(out, record, error);
    out->index = out->sought ? out->sought->index : out->index;
    out->sought = NULL;
    if (status == REEL_OK && ends_frame) {
        out->frame_start = (uint64_t)record->args[0].integer;
        status = emit_additions(out, error);
    }
    if (status == REEL_OK && out->index >= out->chosen->count) {
        return REEL_END;
    }
    if (status == REEL_OK && ends_frame) {
        status = skip_ahead(out, error);
    }
    /* The images and arrays of a record that is left out need not be unpacked. */
    out->reader->skip_payloads =
        status != REEL_OK || out->sought || !(out->kept_last_call || selection_has(out->chosen, out->index));
    return status;
}

reel_status trim_emit(const reel_trim_desc *desc, const selection *chosen, const char *activity,
                      trim_receiver *receive, void *user, reel_error *error) {
    emitter out = {desc, chosen, receive, user,
                   .starts_ahead = BYTES_COUNT(&chosen->frame_starts, frame_start)};
    reel_status status = reel_reader_open(&(reel_reader_desc){.path = desc->path}, &out.reader, error);
    reel_play_desc play = {.reader = out.reader,
                           .user = &out,
                           .before = consider,
                           .progress = desc->progress,
                           .activity = activity};
    status = status == REEL_OK && chosen->count ? reel_play(&play, error) : status;
    reel_reader_destroy(out.reader);
    return status == REEL_END ? reel_error_set(error, REEL_ERROR_IO,
                                               "%s: the file changed while it was being trimmed", desc->path)
                              : status;
}
