/* reel_analyze: every chosen frame is counted without GL, and then some are timed and measured on a driver.
 */
#include "analysis/passes.h"

#include <glreel/output.h>

#include <inttypes.h>

enum {
    DEFAULT_MEASURED = 8
};

typedef struct job {
    const reel_analysis_desc *desc;
    reel_analysis *analysis;
} job;

static bool is_among(const reel_slow_frame *slow, size_t count, uint64_t frame) {
    for (size_t i = 0; i < count; i++) {
        if (slow[i].frame == frame) {
            return true;
        }
    }
    return false;
}

/*
 * Among the frames that draw something, up to half of the choice goes to the slowest. The rest is spread
 * evenly over the others, ending with the last of them.
 */
static bool choose_measured(reel_analysis *self, uint64_t most, reel_set *chosen) {
    const reel_counted_frame *frames = self->summary.timeline;
    const reel_frame_times *times = self->summary.times;
    size_t slowest = times->slowest_count < most / 2 ? times->slowest_count : most / 2;
    uint64_t slow = 0;
    uint64_t others = 0;
    for (size_t i = 0; i < self->summary.frames; i++) {
        bool is_slow = is_among(times->slowest, slowest, frames[i].frame);
        slow += frames[i].counts.vertices > 0 && is_slow;
        others += frames[i].counts.vertices > 0 && !is_slow;
    }
    uint64_t spread = most - slow < others ? most - slow : others;
    *chosen = (reel_set){arena_array(&self->memory, slow + spread, sizeof *chosen->ranges)};
    uint64_t credit = 0;
    for (size_t i = 0; chosen->ranges && i < self->summary.frames; i++) {
        if (frames[i].counts.vertices == 0) {
            continue;
        }
        bool is_slow = is_among(times->slowest, slowest, frames[i].frame);
        credit += is_slow ? 0 : spread;
        if (is_slow || credit >= others) {
            credit -= is_slow ? 0 : others;
            chosen->ranges[chosen->count++] = (reel_range){frames[i].frame, frames[i].frame};
        }
    }
    return chosen->ranges != NULL;
}

/* NULL stays NULL. */
static void *copy(arena *pool, const void *data, size_t size, bool *is_whole) {
    void *kept = data ? arena_alloc(pool, size) : NULL;
    *is_whole &= kept || !data;
    return kept ? memcpy(kept, data, size) : NULL;
}

/* Adds the frame to the measurements, without the layers of its targets. */
static bool keep_frame(reel_analysis *self, const reel_analysis_frame *frame, bool only_last_draws) {
    size_t count = BYTES_COUNT(&self->measurements, reel_analysis_frame);
    if (only_last_draws && count) {
        reel_analysis_frame *before = &BYTES_ITEMS(&self->measurements, reel_analysis_frame)[count - 1];
        before->draws = NULL;
        before->draw_count = 0;
        arena_free(&self->draw_memory);
    }
    arena *pool = &self->memory;
    bool is_whole = true;
    reel_analysis_target *targets =
        copy(pool, frame->targets, frame->target_count * sizeof *targets, &is_whole);
    for (size_t i = 0; targets && i < frame->target_count; i++) {
        targets[i].layers = NULL;
    }
    reel_analysis_finding *findings =
        copy(pool, frame->findings, frame->finding_count * sizeof *findings, &is_whole);
    for (size_t i = 0; findings && i < frame->finding_count; i++) {
        size_t size = findings[i].call_count * sizeof(uint64_t);
        findings[i].calls = copy(pool, findings[i].calls, size, &is_whole);
        findings[i].earlier_calls = copy(pool, findings[i].earlier_calls, size, &is_whole);
    }
    reel_analysis_frame kept = *frame;
    kept.draws = copy(&self->draw_memory, frame->draws, frame->draw_count * sizeof *frame->draws, &is_whole);
    kept.targets = targets;
    kept.findings = findings;
    return is_whole && bytes_append(&self->measurements, &kept, sizeof kept);
}

static reel_status write_heat_map(const char *folder, const reel_analysis_frame *frame, size_t target,
                                  reel_error *error) {
    bytes path = {0};
    picture heat_map = {0};
    bytes_printf(&path, "%s/frame-%06" PRIu64 "-overdraw-%zu.png", folder, frame->frame, target);
    reel_status status = path.failed ? error_out_of_memory(error)
                                     : analysis_heat_map(&frame->targets[target], &heat_map, error);
    if (status == REEL_OK) {
        status = picture_write_png(&heat_map, bytes_text(&path), error);
    }
    picture_free(&heat_map);
    bytes_free(&path);
    return status;
}

static reel_status take_frame(void *user, const reel_analysis_frame *frame, reel_error *error) {
    const job *work = user;
    const reel_analysis_desc *desc = work->desc;
    if (desc->on_frame) {
        desc->on_frame(desc->user, frame);
    }
    reel_status status =
        keep_frame(work->analysis, frame, desc->only_last_draws) ? REEL_OK : error_out_of_memory(error);
    for (size_t i = 0; desc->heat_map_folder && status == REEL_OK && i < frame->target_count; i++) {
        if (frame->targets[i].has_layers) {
            status = write_heat_map(desc->heat_map_folder, frame, i, error);
            work->analysis->summary.heat_maps++;
        }
    }
    return status;
}

/* Of the other frames, the driver gets only the calls that trimming would keep. */
static reel_status measure(analysis_pass pass, uint32_t most, reel_error *error) {
    reel_analysis *self = pass.analysis;
    reel_set chosen;
    self->was_to_measure = true;
    if (!choose_measured(self, most ? most : DEFAULT_MEASURED, &chosen)) {
        return error_out_of_memory(error);
    }
    if (chosen.count == 0) {
        return REEL_OK;
    }
    pass.frames = &chosen;
    reel_trim_desc trimming = analysis_trimming(&pass);
    selection needed;
    reel_status status = trim_select(&trimming, &needed, &(reel_trim_result){0}, error);
    if (status == REEL_OK) {
        status = analysis_measure(&pass, &needed, error);
    }
    selection_free(&needed);
    self->summary.measurements = BYTES_ITEMS(&self->measurements, reel_analysis_frame);
    self->summary.measured_frames = BYTES_COUNT(&self->measurements, reel_analysis_frame);
    return status;
}

reel_status reel_analyze(const reel_analysis_desc *desc, reel_analysis **analysis, reel_error *error) {
    reel_input input = {0};
    reel_set frames = {0};
    job work = {desc, analysis_create()};
    analysis_pass pass = {work.analysis, &input,         desc->path, &frames,
                          &desc->driver, desc->progress, &work,      .take_frame = take_frame};
    reel_input_desc source = {.path = desc->path, .progress = desc->progress};
    reel_status status = work.analysis ? reel_input_open(&source, &input, error) : error_out_of_memory(error);
    if (status == REEL_OK && desc->frames) {
        status = reel_input_frames(&input, desc->frames, &frames, error);
    }
    if (status == REEL_OK && desc->heat_map_folder) {
        status = reel_prepare_folder(desc->heat_map_folder, error);
    }
    if (status == REEL_OK) {
        status = analysis_count(&pass, error);
    }
    if (status == REEL_OK) {
        status = analysis_time(&pass, !desc->driver.no_gl, error);
    }
    if (status == REEL_OK && !desc->driver.no_gl) {
        status = measure(pass, desc->most_measured, error);
    }
    reel_set_free(&frames);
    reel_input_close(&input);
    if (status != REEL_OK) {
        reel_analysis_destroy(work.analysis);
    }
    *analysis = status == REEL_OK ? work.analysis : NULL;
    return status;
}
