/* Chooses the context that each frame shows. */
#include "export/plan.h"

#include "export/frame_traces.h"
#include "play/skim.h"
#include "webgl/session.h"

#include <inttypes.h>

typedef struct context_work {
    uint32_t context;
    uint64_t draws;
} context_work;

typedef struct frame_work {
    context_work contexts[WEBGL_MAX_CONTEXTS];
    size_t count;
    uint64_t calls;
} frame_work;

typedef struct planner {
    const reel_export_desc *desc;
    const reel_set *frames;
    export_plan *plan;
    frame_work work; /* Of the frame that is being read. */
} planner;

static void count_call(frame_work *work, const reel_record *call) {
    size_t index = 0;
    work->calls++;
    while (index < work->count && work->contexts[index].context != call->context) {
        index++;
    }
    if (index < WEBGL_MAX_CONTEXTS) {
        work->count += index == work->count;
        work->contexts[index].context = call->context;
        work->contexts[index].draws +=
            (call->function->flags & (REEL_FLAG_DRAW | REEL_FLAG_CLEAR | REEL_FLAG_PAINTS)) != 0;
    }
}

static reel_status choose_context(const frame_work *work, uint32_t wanted, planned_frame *plan,
                                  reel_error *error) {
    const context_work *chosen = NULL;
    for (const context_work *each = work->contexts; each < work->contexts + work->count; each++) {
        if (wanted ? each->context == wanted : !chosen || each->draws > chosen->draws) {
            chosen = each;
        }
    }
    if (!chosen && wanted) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "frame %" PRIu64 " has no calls of context %" PRIu32
                              "; 'glreel info' lists the contexts",
                              plan->frame, wanted);
    }
    if (!chosen) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "frame %" PRIu64 " has no calls; choose another with --frames", plan->frame);
    }
    plan->context = chosen->context;
    plan->other_contexts = (uint32_t)work->count - 1;
    return REEL_OK;
}

static reel_status follow(void *user, const reel_record *record, reel_error *error) {
    planner *self = user;
    if (!reel_set_has(self->frames, record->frame)) {
        return REEL_OK;
    }
    if (!(record->function->flags & REEL_FLAG_EVENT)) {
        count_call(&self->work, record);
    }
    if (record->function->opcode != REEL_OP_endFrame) {
        return REEL_OK;
    }
    planned_frame planned = {.frame = record->frame,
                             .first_call = record->call - self->work.calls,
                             .milliseconds = (double)record->args[0].integer / 1000};
    reel_status status = choose_context(&self->work, self->desc->context, &planned, error);
    self->work = (frame_work){0};
    if (status == REEL_OK && !bytes_append(&self->plan->frames, &planned, sizeof planned)) {
        status = error_out_of_memory(error);
    }
    return status;
}

reel_status export_plan_make(export_plan *plan, const reel_export_desc *desc, const reel_set *frames,
                             reel_error *error) {
    *plan = (export_plan){0};
    planner self = {desc, frames, plan};
    reel_play_desc play = {.path = desc->input->trace, .frames = frames, .user = &self, .before = follow};
    reel_status status = skim_from(reel_reader_seek_frame, frames->ranges[0].first, play, error);
    return status == REEL_OK ? frame_traces_write(plan, desc, error) : status;
}

void export_plan_free(export_plan *plan) {
    bytes_free(&plan->frames);
    temporary_file_close(&plan->traces);
    selection_free(&plan->needed);
}
