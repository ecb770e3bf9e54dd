/* Chooses the context that each frame shows, and trims the frame to the trace that its capture holds. */
#include "export/plan.h"

#include "webgl/session.h"

#include <glreel/play.h>
#include <glreel/trim.h>

#include <inttypes.h>

typedef struct context_work {
    uint32_t context;
    uint64_t draws;
} context_work;

typedef struct frame_work {
    context_work contexts[WEBGL_MAX_CONTEXTS];
    size_t count;
} frame_work;

typedef struct planner {
    const reel_export_desc *desc;
    const reel_set *frames;
    export_plan *plan;
    frame_work work; /* Of the frame that is being read. */
} planner;

static void count_call(frame_work *work, const reel_record *call) {
    size_t index = 0;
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

bool export_copy_stream(FILE *from, FILE *to) {
    char chunk[1 << 16];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, from));) {
        fwrite(chunk, 1, size, to);
    }
    return fflush(to) == 0 && !ferror(from) && !ferror(to);
}

static reel_status trim_frame(const reel_export_desc *desc, FILE *traces, planned_frame *plan,
                              reel_error *error) {
    temporary_file file;
    reel_writer *writer = NULL;
    reel_status status = temporary_file_open(&file, error);
    if (status == REEL_OK) {
        status =
            reel_writer_open(&(reel_writer_desc){.path = file.path.text, .overwrite = true}, &writer, error);
    }
    if (status == REEL_OK) {
        reel_set frames = {&(reel_range){plan->frame, plan->frame}, 1};
        reel_trim_desc trim = {desc->input->trace, &frames, .driver = &desc->driver,
                               .progress = desc->progress};
        reel_sink sink = reel_writer_sink(writer);
        status = reel_trim(&trim, &sink, NULL, error);
    }
    reel_writer_destroy(writer);
    plan->trace_offset = (uint64_t)ftello(traces);
    if (status == REEL_OK && !export_copy_stream(file.stream, traces)) {
        status = error_from_errno(error, "cannot write a temporary file");
    }
    plan->trace_size = (uint64_t)ftello(traces) - plan->trace_offset;
    temporary_file_close(&file);
    return status;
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
    planned_frame planned = {.frame = record->frame, .milliseconds = (double)record->args[0].integer / 1000};
    reel_status status = choose_context(&self->work, self->desc->context, &planned, error);
    self->work = (frame_work){0};
    if (status == REEL_OK) {
        status = trim_frame(self->desc, self->plan->traces.stream, &planned, error);
    }
    if (status == REEL_OK && !bytes_append(&self->plan->frames, &planned, sizeof planned)) {
        status = error_out_of_memory(error);
    }
    return status;
}

reel_status export_plan_make(export_plan *plan, const reel_export_desc *desc, const reel_set *frames,
                             reel_error *error) {
    *plan = (export_plan){0};
    planner self = {desc, frames, plan};
    reel_play_desc play = {
        .path = desc->input->trace, .skip_payloads = true, .frames = frames, .user = &self, .before = follow};
    reel_status status = temporary_file_open(&plan->traces, error);
    return status == REEL_OK ? reel_play(&play, error) : status;
}

void export_plan_free(export_plan *plan) {
    bytes_free(&plan->frames);
    temporary_file_close(&plan->traces);
}
