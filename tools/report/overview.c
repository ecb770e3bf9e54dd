/* Gathers the timeline and the errors during the counting pass. */
#include "report/overview.h"

#include "analysis/target.h"

#include <math.h>

enum {
    MAX_COLUMNS = 2000, /* Of the timeline. */
    MAX_ERROR_KINDS = 100,
};

static const double MAX_MICROSECONDS = 0x1p53; /* The page's numbers are exact up to this. */

static const char *const metric_names[METRIC_COUNT] = {"microseconds", "calls",    "draws",
                                                       "primitives",   "uploaded", "errors"};

typedef struct error_kind {
    const reel_function *function;
    uint32_t error;
    const char *reason;
    uint64_t frame;
    uint64_t call;
    uint64_t count;
} error_kind;

typedef struct pass {
    overview *overview;
    shader_part *shaders;
    analysis_pass given; /* Its observer sees each record too. */
    frame_outline frame;
} pass;

static void add_error(bytes *errors, const reel_record *record, const reel_effect *effect) {
    size_t count = BYTES_COUNT(errors, error_kind);
    for (size_t i = 0; i < count; i++) {
        error_kind *kind = &BYTES_ITEMS(errors, error_kind)[i];
        if (kind->function == record->function && kind->reason == effect->reason) {
            kind->count++;
            return;
        }
    }
    if (count < MAX_ERROR_KINDS) {
        error_kind kind = {record->function, effect->error, effect->reason, record->frame, record->call, 1};
        bytes_append(errors, &kind, sizeof kind);
    }
}

static void add_record(void *user, const webgl_session *session, const reel_record *record) {
    pass *self = user;
    self->given.observe(self->given.user, session, record);
    if (session->effect.error) {
        self->frame.metrics[METRIC_ERRORS]++;
        add_error(&self->overview->errors, record, &session->effect);
    }
    if (is_painting(record)) {
        bound_image target = bound_target(session->context);
        uint64_t images = (uint64_t)__builtin_popcount(target_points(session->context)) * target.views;
        self->frame.step_pixels += images * target.key.width * target.key.height;
    }
    if (record->function->opcode == REEL_OP_linkProgram) {
        shader_part_add_link(self->shaders,
                             webgl_find(session, (uint32_t)record->args[0].integer, REEL_KIND_PROGRAM));
    }
    if (record->function->opcode == REEL_OP_endFrame) {
        bytes_append(&self->overview->frames, &self->frame, sizeof self->frame);
        self->frame = (frame_outline){0};
    }
}

static void take_counts(overview *self, const reel_analysis_summary *summary) {
    uint64_t first_call = 0;
    for (size_t i = 0; i < summary->frames; i++) {
        const reel_analysis_counts *counts = &summary->timeline[i].counts;
        frame_outline *frame = &BYTES_ITEMS(&self->frames, frame_outline)[i];
        const frame_time *time = times_find(self->times, i);
        frame->metrics[METRIC_MICROSECONDS] =
            time ? (uint64_t)fmin(round(1000 * times_total(time)), MAX_MICROSECONDS) : 0;
        frame->metrics[METRIC_CALLS] = counts->calls;
        frame->metrics[METRIC_DRAWS] = counts->draws;
        frame->metrics[METRIC_PRIMITIVES] = counts->primitives;
        frame->metrics[METRIC_UPLOADED] =
            counts->buffer_bytes + counts->texture_bytes + counts->uniform_bytes;
        frame->first_call = first_call;
        first_call += counts->calls;
    }
}

reel_status overview_build(overview *self, analysis_pass counting, shader_part *shaders, bool replays,
                           reel_error *error) {
    pass walk = {.overview = self, .shaders = shaders, .given = counting};
    counting.user = &walk;
    counting.observe = add_record;
    reel_status status = analysis_count(&counting, error);
    if (status == REEL_OK) {
        status = analysis_time(&counting, replays, error);
    }
    if (status != REEL_OK) {
        return status;
    }
    self->times = &counting.analysis->times;
    const reel_analysis_summary *summary = &counting.analysis->summary;
    if (overview_frame_count(self) < summary->frames) {
        bytes_append(&self->frames, &walk.frame, sizeof walk.frame);
    }
    if (overview_frame_count(self) < summary->frames || self->errors.failed) {
        return error_out_of_memory(error);
    }
    take_counts(self, summary);
    return REEL_OK;
}

void overview_free(overview *self) {
    bytes_free(&self->frames);
    bytes_free(&self->errors);
}

static bool is_loading(const overview *self, uint64_t frame) {
    const frame_time *time = times_find(self->times, frame);
    return time && time->is_loading;
}

/* In time, a frame that loads is behind all that are played, or it would hide the slow ones. */
static bool is_higher(const overview *self, frame_metric metric, uint64_t frame, uint64_t other) {
    if (metric == METRIC_MICROSECONDS && is_loading(self, frame) != is_loading(self, other)) {
        return is_loading(self, other);
    }
    return overview_frame(self, frame)->metrics[metric] > overview_frame(self, other)->metrics[metric];
}

static void write_verdict(const frame_time *time, json_writer *json) {
    if (time && (time->is_slow || time->is_loading)) {
        json_string(json, "cause", time->is_loading ? "loading" : time_cause_names[time->cause]);
    }
}

/* A column stands for `span` frames. It has the highest value among them, and the frame of that value. */
static void write_columns(const overview *self, json_writer *json, frame_metric metric, uint64_t span) {
    uint64_t count = overview_frame_count(self);
    json_begin_array(json, metric_names[metric]);
    for (uint64_t first = 0; first < count; first += span) {
        uint64_t peak = first;
        for (uint64_t frame = first; frame < first + span && frame < count; frame++) {
            if (is_higher(self, metric, frame, peak)) {
                peak = frame;
            }
        }
        json_begin_object(json, NULL);
        json_integer(json, "frame", (int64_t)peak);
        json_integer(json, "value", (int64_t)overview_frame(self, peak)->metrics[metric]);
        if (metric == METRIC_MICROSECONDS) {
            write_verdict(times_find(self->times, peak), json);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_errors(const overview *self, json_writer *json) {
    json_begin_array(json, "errors");
    for (size_t i = 0; i < BYTES_COUNT(&self->errors, error_kind); i++) {
        const error_kind *kind = &BYTES_ITEMS(&self->errors, error_kind)[i];
        json_begin_object(json, NULL);
        json_string(json, "function", kind->function->name);
        json_string(json, "error", reel_enum_name(kind->error, REEL_GROUP_ERROR));
        json_string(json, "reason", kind->reason);
        json_integer(json, "frame", (int64_t)kind->frame);
        json_integer(json, "call", (int64_t)kind->call);
        json_integer(json, "count", (int64_t)kind->count);
        json_end_object(json);
    }
    json_end_array(json);
}

void overview_write_json(const overview *self, json_writer *json) {
    uint64_t count = overview_frame_count(self);
    uint64_t span = count ? (count + MAX_COLUMNS - 1) / MAX_COLUMNS : 1;
    json_begin_object(json, "timeline");
    json_integer(json, "frames", (int64_t)count);
    json_integer(json, "span", (int64_t)span);
    json_begin_object(json, "columns");
    for (frame_metric metric = 0; metric < METRIC_COUNT; metric++) {
        write_columns(self, json, metric, span);
    }
    json_end_object(json);
    json_end_object(json);
    times_write_json(json, &self->times->result);
    write_errors(self, json);
}

void frame_outline_write_json(const frame_outline *outline, json_writer *json, const char *key) {
    json_begin_object(json, key);
    for (frame_metric metric = 0; metric < METRIC_COUNT; metric++) {
        json_integer(json, metric_names[metric], (int64_t)outline->metrics[metric]);
    }
    json_end_object(json);
}
