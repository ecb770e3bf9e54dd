/* Runs records, and sums their counts and figures by draw, frame and program. */
#include "analysis/analysis.h"

#include "analysis/counts.h"
#include "play/replayer.h"

#include <stdlib.h>

reel_status analysis_create_replayer(const reel_replayer_desc *desc, reel_replayer **replayer,
                                     reel_error *error) {
    reel_replayer_desc desktop = *desc;
    desktop.desktop_gl = true;
    /* A library of GLES functions cannot serve a desktop context. */
    bool is_gl = !desc->no_gl && !desc->backend && !desc->backend_library;
    if (is_gl && !desc->gles_library && reel_replayer_create(&desktop, replayer, NULL) == REEL_OK) {
        if (reel_replayer_device(*replayer)->languages & REEL_LANGUAGE_GLSL_300) {
            return REEL_OK;
        }
        reel_replayer_destroy(*replayer);
    }
    return reel_replayer_create(desc, replayer, error);
}

/* NULL after webgl_fail. */
static reel_analysis_program *current_program(reel_analysis *self, webgl_context *context) {
    uint32_t id = webgl_id(context->program);
    reel_analysis_program *program = map_get(&self->programs, id);
    if (program) {
        return program;
    }
    program = arena_alloc(&self->memory, sizeof *program);
    if (!program || !map_put(&self->programs, id, program)) {
        webgl_out_of_memory(context);
        return NULL;
    }
    program->id = id;
    return program;
}

static void measure_draw(reel_analysis *self, webgl_context *context, const webgl_draw *draw) {
    reel_analysis_program *program = current_program(self, context);
    if (context->session->failure.status != REEL_OK) {
        return;
    }
    const reel_analysis_draw *entry = measured_frame_draw(&self->measured, context, self->record, draw);
    if (entry && program) {
        program->measured_draws++;
        figures_add(&program->figures, &entry->figures);
    }
}

static void take_draw(webgl_context *context, const webgl_draw *draw) {
    reel_analysis *self = (reel_analysis *)context->session->backend;
    if (self->level != ANALYSIS_SKIP) {
        counts_add_draw(&self->setup, context, draw);
    }
    if (self->level == ANALYSIS_MEASURE) {
        measure_draw(self, context, draw);
    } else {
        self->replayer->resolver.table.draw(context, draw);
    }
}

static void take_buffer_read(webgl_context *context, const webgl_buffer *buffer, uint32_t offset,
                             uint32_t size, void *data) {
    reel_analysis *self = (reel_analysis *)context->session->backend;
    if (self->level != ANALYSIS_SKIP && self->record->function->flags & REEL_FLAG_UPLOAD) {
        self->setup.copied_bytes += size;
    }
    self->replayer->resolver.table.read_buffer(context, buffer, offset, size, data);
}

/* A GPU runs one occlusion query at a time, and the meter needs it. No answer changes a recorded call. */
static void withhold_query(webgl_context *context, webgl_query *query) {
    (void)context;
    (void)query;
}

static bool read_withheld_query(webgl_context *context, const webgl_query *query, bool wait,
                                uint64_t *result) {
    (void)context;
    (void)query;
    (void)wait;
    *result = 0;
    return true;
}

reel_analysis *analysis_create(void) {
    reel_analysis *self = calloc(1, sizeof *self);
    if (!self || !(self->bindings = bindings_create())) {
        free(self);
        return NULL;
    }
    self->unread.log = &self->log;
    self->summary.times = &self->times.result;
    return self;
}

void analysis_attach(reel_analysis *self, reel_replayer *replayer) {
    self->replayer = replayer;
    self->measured.device =
        replayer->resolver.backend == replayer->resolver.idle ? NULL : reel_replayer_device(replayer);
    self->layer = replayer->resolver.table;
    self->layer.draw = take_draw;
    self->layer.read_buffer = take_buffer_read;
    self->layer.begin_query = self->layer.end_query = withhold_query;
    self->layer.read_query = read_withheld_query;
    replayer->session->backend = &self->layer;
    replayer->resolver.is_timed = true;
}

void reel_analysis_destroy(reel_analysis *self) {
    if (!self) {
        return;
    }
    bindings_destroy(self->bindings);
    bytes_free(&self->log.entries);
    unread_free(&self->unread);
    stalls_free(&self->stalls);
    bytes_free(&self->times.frames);
    map_free(&self->programs);
    bytes_free(&self->timeline);
    bytes_free(&self->measurements);
    arena_free(&self->memory);
    arena_free(&self->draw_memory);
    measured_frame_free(&self->measured);
    free(self);
}

const reel_analysis_summary *reel_analysis_results(const reel_analysis *self) {
    return &self->summary;
}

static void sum_findings(reel_analysis *self) {
    int64_t *sums = self->summary.findings;
    for (size_t i = 0; i < self->frame.finding_count; i++) {
        const reel_analysis_finding *finding = &self->frame.findings[i];
        sums[finding->kind] = figure_sum(sums[finding->kind], (int64_t)finding->call_count);
    }
    for (size_t kind = 0; kind < MEASURED_KIND_COUNT; kind++) {
        if (self->measured.findings.lists[kind].is_unavailable) {
            sums[kind] = REEL_ANALYSIS_UNAVAILABLE;
        }
    }
}

static void add_trace_findings(reel_analysis *self) {
    for (size_t i = 0; i < self->summary.trace_finding_count; i++) {
        reel_analysis_finding part = finding_in_frame(&self->summary.trace_findings[i], self->frame.frame);
        if (part.call_count) {
            self->measured.findings.raised[self->frame.finding_count++] = part;
        }
    }
}

static reel_status close_frame(reel_analysis *self, bool counts_as_frame, reel_error *error) {
    reel_analysis_frame *frame = &self->frame;
    reel_analysis_summary *summary = &self->summary;
    self->has_open_frame = false;
    counts_add(&frame->counts, &self->setup);
    if (!self->is_counted) {
        counts_add(&summary->counts, &frame->counts);
    }
    if (!self->is_counted && counts_as_frame) {
        bytes_append(&self->timeline, &(reel_counted_frame){frame->frame, frame->counts},
                     sizeof(reel_counted_frame));
    }
    if (!frame->is_measured) {
        return REEL_OK;
    }
    if (!measured_frame_finish(&self->measured, self->replayer->session->context, frame)) {
        return error_out_of_memory(error);
    }
    summary->measured_frames += counts_as_frame;
    figures_add(&summary->figures, &frame->figures);
    sum_findings(self);
    add_trace_findings(self);
    return REEL_OK;
}

static bool open_frame_draws(const reel_analysis *self) {
    return self->frame.counts.draws + self->setup.draws > 0;
}

static void open_frame(reel_analysis *self, uint64_t number) {
    measured_frame_free(&self->measured);
    self->frame = (reel_analysis_frame){.frame = number, .is_measured = self->level == ANALYSIS_MEASURE};
    self->setup = (reel_analysis_counts){0};
    self->has_open_frame = true;
}

/* Charges the calls since the last draw to this one, or to its first part. */
static void charge_setup(reel_analysis *self, size_t first_part) {
    reel_analysis_program *program = current_program(self, self->replayer->session->context);
    if (program && !self->is_counted) {
        counts_add(&program->counts, &self->setup);
    }
    if (first_part < BYTES_COUNT(&self->measured.draws, reel_analysis_draw)) {
        BYTES_ITEMS(&self->measured.draws, reel_analysis_draw)[first_part].setup = self->setup;
    }
    counts_add(&self->frame.counts, &self->setup);
    self->setup = (reel_analysis_counts){0};
}

static reel_status run(reel_analysis *self, const reel_record *record, reel_error *error) {
    const webgl_session *session = self->replayer->session;
    reel_status status = reel_replayer_execute(self->replayer, record, NULL, error);
    if (status != REEL_OK || self->is_counted || !call_has_run(session, record) ||
        !webgl_is_2(session->context)) {
        return status;
    }
    bool is_counted = self->level != ANALYSIS_SKIP;
    self->has_webgl2 = true;
    bool is_whole = unread_add(&self->unread, session, record, is_counted) &&
                    stalls_add(&self->stalls, session, record, is_counted ? &self->log : NULL);
    return is_whole ? REEL_OK : error_out_of_memory(error);
}

static reel_status run_counted(reel_analysis *self, const reel_record *record, reel_error *error) {
    webgl_session *session = self->replayer->session;
    uint32_t flags = record->function->flags;
    size_t earlier_draws = BYTES_COUNT(&self->measured.draws, reel_analysis_draw);
    if (self->frame.is_measured) {
        measured_frame_before_record(session->context, record);
    }
    reel_status status = run(self, record, error);
    if (status != REEL_OK) {
        return status;
    }
    if (self->frame.is_measured) {
        measured_frame_after_record(&self->measured, session, record);
    }
    if (!(flags & REEL_FLAG_EVENT)) {
        counts_add_call(&self->setup, session, record);
    }
    if (flags & REEL_FLAG_DRAW && session->effect.drew) {
        charge_setup(self, earlier_draws);
    }
    return REEL_OK;
}

reel_status analysis_execute(reel_analysis *self, const reel_record *record, analysis_level level,
                             const reel_analysis_frame **ended, reel_error *error) {
    *ended = NULL;
    /* A caller that leaves records out may leave out the end of a frame. */
    if (self->has_open_frame && record->frame != self->frame.frame) {
        reel_status status = close_frame(self, open_frame_draws(self), error);
        if (status != REEL_OK) {
            return status;
        }
    }
    self->record = record;
    self->level = level;
    if (level == ANALYSIS_SKIP) {
        return run(self, record, error);
    }
    if (!self->has_open_frame) {
        open_frame(self, record->frame);
    }
    reel_status status = run_counted(self, record, error);
    if (status == REEL_OK && record->function->opcode == REEL_OP_endFrame) {
        status = close_frame(self, true, error);
        *ended = status == REEL_OK ? &self->frame : NULL;
    }
    return status;
}

static int slowest_first(const void *a, const void *b) {
    const reel_analysis_program *first = a;
    const reel_analysis_program *second = b;
    int64_t first_time = first->figures.values[REEL_FIGURE_NANOSECONDS];
    int64_t second_time = second->figures.values[REEL_FIGURE_NANOSECONDS];
    if (first_time != second_time) {
        return first_time > second_time ? -1 : 1;
    }
    return first->id < second->id ? -1 : 1;
}

static bool list_programs(reel_analysis *self) {
    reel_analysis_program *sorted = arena_array(&self->memory, self->programs.count, sizeof *sorted);
    if (!sorted) {
        return false;
    }
    size_t count = 0;
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self->programs, &cursor));) {
        sorted[count++] = *(const reel_analysis_program *)entry->value;
    }
    qsort(sorted, count, sizeof *sorted, slowest_first);
    self->summary.programs = sorted;
    self->summary.program_count = count;
    return true;
}

reel_status analysis_finish(reel_analysis *self, const reel_analysis_frame **unended, reel_error *error) {
    bool draws = self->has_open_frame && open_frame_draws(self);
    reel_status status = self->has_open_frame ? close_frame(self, draws, error) : REEL_OK;
    *unended = draws ? &self->frame : NULL;
    reel_analysis_summary *summary = &self->summary;
    if (!self->is_counted) {
        unread_finish(&self->unread);
        status = finding_log_finish(&self->log, &self->memory, summary) ? status : error_out_of_memory(error);
    }
    self->is_counted = true;
    const char *renderer = reel_replayer_renderer(self->replayer);
    summary->renderer = arena_string(&self->memory, renderer, strlen(renderer));
    summary->clock = self->measured.device ? arena_string(&self->memory, self->measured.device->clock,
                                                          strlen(self->measured.device->clock))
                                           : NULL;
    summary->timeline = BYTES_ITEMS(&self->timeline, reel_counted_frame);
    summary->frames = BYTES_COUNT(&self->timeline, reel_counted_frame);
    bool is_whole = summary->renderer && !self->timeline.failed && list_programs(self);
    return is_whole ? status : error_out_of_memory(error);
}
