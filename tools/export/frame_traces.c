/*
 * A trim reads a trace from its start, so trimming each frame out of the input would take a pass for each.
 * Instead one pass makes a short trace of all the frames. That is divided into shorter ones, and so on, until
 * each has one frame.
 */
#include "export/frame_traces.h"

#include "container/temporary_trace.h"
#include "inspect/trim/passes.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    PARTS = 8
};

/* Some frames of the plan, and their numbers in the trace that they are now taken from. */
typedef struct frame_group {
    planned_frame *frames;
    uint64_t *places;
    size_t count;
} frame_group;

typedef struct divider {
    const reel_export_desc *desc;
    export_plan *plan;
} divider;

bool export_copy_stream(FILE *from, FILE *to) {
    char chunk[1 << 16];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, from));) {
        fwrite(chunk, 1, size, to);
    }
    return fflush(to) == 0 && !ferror(from) && !ferror(to);
}

/*
 * The group's frames, each run with the frame before it, which takes the calls that set the run up. The
 * places become the frames' numbers in a trim to that set. False when out of memory.
 */
static bool choose_frames(frame_group group, reel_set *set) {
    *set = (reel_set){calloc(group.count, sizeof *set->ranges)};
    uint64_t size = 0;
    for (size_t i = 0; set->ranges && i < group.count; i++) {
        uint64_t frame = group.places[i];
        uint64_t first = frame > 0 ? frame - 1 : 0;
        reel_range *last = set->count ? &set->ranges[set->count - 1] : NULL;
        if (last && first <= last->last + 1) {
            size += frame - last->last;
            last->last = frame;
        } else {
            size += frame - first + 1;
            set->ranges[set->count++] = (reel_range){first, frame};
        }
        group.places[i] = size - 1;
    }
    return set->ranges != NULL;
}

static reel_status write_frame(const divider *self, const char *path, planned_frame *frame, uint64_t place,
                               reel_error *error) {
    trim_note note = trim_note_of(frame->frame, frame->first_call);
    reel_trim_desc trim = {path, &(reel_set){&(reel_range){place, place}, 1}, .driver = &self->desc->driver,
                           .note = note.text};
    temporary_file trace;
    reel_writer *writer;
    reel_status status = temporary_trace_open(&trace, &writer, error);
    if (status == REEL_OK) {
        reel_sink sink = reel_writer_sink(writer);
        status = reel_trim(&trim, &sink, NULL, error);
    }
    reel_writer_destroy(writer);
    FILE *traces = self->plan->traces.stream;
    frame->trace_offset = (uint64_t)ftello(traces);
    if (status == REEL_OK && !export_copy_stream(trace.stream, traces)) {
        status = error_from_errno(error, "cannot write a temporary file");
    }
    frame->trace_size = (uint64_t)ftello(traces) - frame->trace_offset;
    temporary_file_close(&trace);
    progress_report(self->desc->progress, "trimming", frame->frame, 0);
    return status;
}

/* Also gives the selection, which is freed by the caller. */
static reel_status shorten(const divider *self, const char *path, frame_group group, temporary_file *trace,
                           selection *needed, reel_error *error) {
    reel_set frames = {0};
    reel_trim_desc trim = {path, &frames, .driver = &self->desc->driver, .progress = self->desc->progress,
                           .note = ""};
    reel_error damage;
    reel_writer *writer;
    reel_status status = temporary_trace_open(trace, &writer, error);
    if (status == REEL_OK) {
        status = choose_frames(group, &frames)
                     ? trim_find_needed(&trim, TRIM_FOR_DRAWS, needed, &damage, error)
                     : error_out_of_memory(error);
    }
    if (status == REEL_OK) {
        reel_sink sink = reel_writer_sink(writer);
        status = trim_write(&trim, needed, &sink, error);
    }
    reel_writer_destroy(writer);
    reel_set_free(&frames);
    return status;
}

/* `needed` may be NULL. */
static reel_status divide(const divider *self, const char *path, frame_group group, selection *needed,
                          reel_error *error) {
    temporary_file trace;
    selection unwanted = {0};
    reel_status status = shorten(self, path, group, &trace, needed ? needed : &unwanted, error);
    selection_free(&unwanted);
    size_t part_size = 1;
    while (part_size * PARTS < group.count) {
        part_size *= PARTS;
    }
    for (size_t start = 0; status == REEL_OK && start < group.count; start += part_size) {
        frame_group part = {group.frames + start, group.places + start, MIN(part_size, group.count - start)};
        status = part.count == 1 ? write_frame(self, trace.path.text, part.frames, *part.places, error)
                                 : divide(self, trace.path.text, part, NULL, error);
    }
    temporary_file_close(&trace);
    return status;
}

reel_status frame_traces_write(export_plan *plan, const reel_export_desc *desc, reel_error *error) {
    size_t count = BYTES_COUNT(&plan->frames, planned_frame);
    frame_group all = {BYTES_ITEMS(&plan->frames, planned_frame), calloc(count, sizeof *all.places), count};
    if (!all.places) {
        return error_out_of_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        all.places[i] = all.frames[i].frame;
    }
    reel_status status = temporary_file_open(&plan->traces, error);
    if (status == REEL_OK) {
        status = divide(&(divider){desc, plan}, desc->input->trace, all, &plan->needed, error);
    }
    free(all.places);
    return status;
}
