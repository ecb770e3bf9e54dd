/* Reads a trace again, and passes on the selected records with the events that make them a trace. */
#include "inspect/trim/passes.h"

#include <glreel/play.h>

#include <inttypes.h>

typedef struct emitter {
    const reel_trim_desc *desc;
    const selection *chosen;
    trim_receiver *receive;
    void *user;
    uint64_t index;   /* Of the next record. */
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

/* Marks where the calls from other frames end. */
static reel_status add_note(emitter *out, const reel_record *record, reel_error *error) {
    char text[96];
    int length =
        snprintf(text, sizeof text, "frame %" PRIu64 " of the original starts here, at its call %" PRIu64,
                 record->frame, record->call);
    return add_event(out, record, REEL_OP_note, value_bytes(REEL_TYPE_STRING, text, (size_t)length), error);
}

static bool needs_context(reel_opcode opcode) {
    return opcode != REEL_OP_page && opcode != REEL_OP_endFrame && opcode != REEL_OP_release &&
           opcode != REEL_OP_note && opcode != REEL_OP_recorderTime && opcode != REEL_OP_pageFailed &&
           opcode != REEL_OP_unrecorded && opcode != REEL_OP_pageTime;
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

static reel_status consider(void *user, const reel_record *record, reel_error *error) {
    emitter *out = user;
    uint64_t index = out->index++;
    bool is_kept = selection_has(out->chosen, index);
    reel_opcode opcode = record->function->opcode;
    reel_status status = REEL_OK;
    bool is_chosen = trim_is_chosen(out->desc, record);
    if (is_chosen && !out->is_in_chosen_run && record->frame > 0) {
        status = add_note(out, record, error);
    }
    out->is_in_chosen_run = is_chosen;
    if (!(record->function->flags & REEL_FLAG_EVENT)) {
        out->kept_last_call = is_kept;
    }
    if (status == REEL_OK && (opcode == REEL_OP_errors ? out->kept_last_call : is_kept)) {
        status = emit_record(out, index, record, error);
    }
    if (opcode == REEL_OP_endFrame) {
        out->frame_start = (uint64_t)record->args[0].integer;
    }
    return status == REEL_OK && out->index == out->chosen->count ? REEL_END : status;
}

reel_status trim_emit(const reel_trim_desc *desc, const selection *chosen, const char *activity,
                      trim_receiver *receive, void *user, reel_error *error) {
    emitter out = {desc, chosen, receive, user};
    reel_play_desc play = {.path = desc->path,
                           .user = &out,
                           .before = consider,
                           .progress = desc->progress,
                           .activity = activity};
    reel_status status = chosen->count ? reel_play(&play, error) : REEL_OK;
    return status == REEL_END ? reel_error_set(error, REEL_ERROR_IO,
                                               "%s: the file changed while it was being trimmed", desc->path)
                              : status;
}
