/*
 * Two passes over both traces. The first needs no driver: it finds the suspects, which are the frames whose
 * canvases do not have equal contents, and the frames that those need. The second draws only these, compares
 * the suspects' pictures, and explains the ones that differ.
 */
#include "diff/frame_diff.h"

#include "base/text.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    NEEDED_RUNS = 4096,
    MOST_PENDING = 32,
};

typedef struct comparison {
    const reel_frame_diff_desc *desc;
    reel_frame_diff *diff;
    picture_rule rule;
    players players;
    bytes suspects; /* Ranges. */
    reel_range needed[NEEDED_RUNS];
    size_t needed_count;

    frame_changes changes;
    bytes pending; /* The changes of frames whose pictures did not show them. */
    differing_frame frame;
    uint64_t last_shape;
} comparison;

static reel_set set_of(const bytes *ranges) {
    return (reel_set){BYTES_ITEMS(ranges, reel_range), BYTES_COUNT(ranges, reel_range)};
}

/* The frame is higher than all in the ranges. Returns whether it follows one directly. */
static bool append_frame(bytes *ranges, uint64_t frame) {
    reel_set set = set_of(ranges);
    bool follows = set.count > 0 && set.ranges[set.count - 1].last + 1 == frame;
    if (follows) {
        set.ranges[set.count - 1].last = frame;
    } else {
        bytes_append(ranges, &(reel_range){frame, frame}, sizeof(reel_range));
    }
    return follows;
}

static bool is_suspect(const players *both) {
    size_t cursor = 0;
    for (const showing *pair[2]; players_next_canvas(both, &cursor, pair);) {
        if (!pair[0] || !pair[1] || pair[0]->shown.hash != pair[1]->shown.hash) {
            return true;
        }
    }
    return false;
}

static void add_suspect(comparison *self, uint64_t frame) {
    append_frame(&self->suspects, frame);
    self->diff->suspect_count++;
    runs_add(self->needed, &self->needed_count, NEEDED_RUNS, (reel_range){frame, frame});
    size_t cursor = 0;
    for (const showing *pair[2]; players_next_canvas(&self->players, &cursor, pair);) {
        for (size_t side = 0; side < 2; side++) {
            for (size_t i = 0; pair[side] && i < pair[side]->shown.need_count; i++) {
                runs_add(self->needed, &self->needed_count, NEEDED_RUNS, pair[side]->shown.needs[i]);
            }
        }
    }
}

/* The lowest chosen frame from this one on, or UINT64_MAX. */
static uint64_t next_chosen(const reel_set *chosen, uint64_t frame) {
    return !chosen || !chosen->count || reel_set_next(chosen, frame, &frame) ? frame : UINT64_MAX;
}

static reel_status find_suspects(comparison *self, reel_error *error) {
    const reel_frame_diff_desc *desc = self->desc;
    const uint64_t *counts = self->diff->result.frame_counts;
    uint64_t shared = MIN(counts[0], counts[1]);
    self->diff->result.compared_frames = 0;
    reel_status status = players_open(&self->players, desc, &(reel_replayer_desc){.no_gl = true}, error);
    for (uint64_t frame = 0; status == REEL_OK && next_chosen(desc->frames, frame) < shared; frame++) {
        progress_report(desc->progress, "reading", frame, shared);
        status = players_play_frame(&self->players, (frame_plan){0}, error);
        if (status == REEL_OK && reel_set_chooses(desc->frames, frame)) {
            self->diff->result.compared_frames++;
            if (is_suspect(&self->players)) {
                add_suspect(self, frame);
            }
        }
    }
    self->diff->result.damage = self->players.damage;
    players_close(&self->players);
    if (status != REEL_OK && status != REEL_END) {
        return status;
    }
    return self->suspects.failed ? error_out_of_memory(error) : REEL_OK;
}

static bool pictures_differ(comparison *self) {
    size_t cursor = 0;
    for (const showing *pair[2]; players_next_canvas(&self->players, &cursor, pair);) {
        if (!pictures_agree(pair, &self->rule, &self->frame)) {
            return true;
        }
    }
    return false;
}

static bool is_built_on(const differing_frame *frame, uint64_t earlier) {
    for (size_t side = 0; side < 2; side++) {
        const content *shown = frame->canvases[side] ? &frame->canvases[side]->shown : NULL;
        if (shown && reel_set_has(&(reel_set){(reel_range *)shown->needs, shown->need_count}, earlier)) {
            return true;
        }
    }
    return false;
}

/* A frame that differs in what earlier ones drew is given their changes. Each is told once. */
static void take_causes(comparison *self) {
    const change *own = BYTES_ITEMS(&self->changes.changes, change);
    bool reads_earlier = self->changes.changes.size == 0;
    for (size_t i = 0; i < BYTES_COUNT(&self->changes.changes, change); i++) {
        reads_earlier |= own[i].reads_earlier;
    }
    change *pending = BYTES_ITEMS(&self->pending, change);
    size_t left = 0;
    self->frame.causes.size = 0;
    for (size_t i = 0; i < BYTES_COUNT(&self->pending, change); i++) {
        if (reads_earlier && is_built_on(&self->frame, pending[i].frame)) {
            bytes_append(&self->frame.causes, &pending[i], sizeof *pending);
        } else {
            memmove(&pending[left++], &pending[i], sizeof *pending);
        }
    }
    self->pending.size = left * sizeof *pending;
}

static uint64_t shape_of(const frame_changes *changes) {
    uint64_t shape = 0;
    for (size_t i = 0; i < BYTES_COUNT(&changes->changes, change); i++) {
        shape = HASH(shape, BYTES_ITEMS(&changes->changes, change)[i].shape);
    }
    return shape;
}

static reel_status report_frame(comparison *self, uint64_t number, reel_error *error) {
    reel_frame_diff *diff = self->diff;
    differing_frame *frame = &self->frame;
    take_causes(self);
    uint64_t shape = shape_of(&self->changes);
    bool repeats =
        append_frame(&diff->frames, number) && shape == self->last_shape && frame->causes.size == 0;
    self->last_shape = shape;
    frame->number = number;
    frame->changes = &self->changes;
    frame->repeats = repeats ? frame->repeats + 1 : 0;
    for (size_t side = 0; side < 2; side++) {
        frame->draws[side] = self->players.sides[side].tracker.frame_draws;
    }
    text_add_frame(&diff->listed, frame);
    if (diff->frames.failed || diff->listed.text.failed || frame->causes.failed || frame->message.failed) {
        return error_out_of_memory(error);
    }
    reel_status status = page_add_frame(diff, frame, &self->players, error);
    return status == REEL_OK && diff->json.stream ? json_add_frame(diff->json.stream, frame, error) : status;
}

static reel_status draw_frame(comparison *self, uint64_t number, bool is_compared, reel_error *error) {
    const reel_frame_diff *diff = self->diff;
    bool wants_changes = diff->json.stream || !text_is_full(&diff->listed) || !page_is_full(diff);
    size_t room = MOST_PENDING * sizeof(change) - self->pending.size;
    frame_plan plan = {true, wants_changes && (is_compared || room > 0), is_compared};
    reel_status status = players_play_frame(&self->players, plan, error);
    if (status != REEL_OK) {
        return status;
    }
    bool differs = is_compared && pictures_differ(self);
    const step_log *const logs[2] = {&self->players.sides[0].tracker.log,
                                     &self->players.sides[1].tracker.log};
    if (!differs && room == 0) {
        return REEL_OK;
    }
    if (!changes_find(logs, number, &self->changes)) {
        return error_out_of_memory(error);
    }
    if (differs) {
        return report_frame(self, number, error);
    }
    bytes_append(&self->pending, self->changes.changes.data, MIN(self->changes.changes.size, room));
    return REEL_OK;
}

static reel_status draw_suspects(comparison *self, reel_error *error) {
    reel_frame_diff_result *result = &self->diff->result;
    const reel_set suspects = set_of(&self->suspects);
    const reel_set needed = {self->needed, self->needed_count};
    uint64_t end = suspects.ranges[suspects.count - 1].last + 1;
    reel_status status = players_open(&self->players, self->desc, &self->desc->driver, error);
    if (status == REEL_OK) {
        COPY_TEXT(self->diff->renderer, reel_replayer_renderer(self->players.replayer));
    }
    for (uint64_t frame = 0; status == REEL_OK && frame < end; frame++) {
        progress_report(self->desc->progress, "drawing", frame, end);
        bool is_needed = reel_set_has(&needed, frame);
        result->drawn_frames += is_needed;
        status = is_needed ? draw_frame(self, frame, reel_set_has(&suspects, frame), error)
                           : players_play_frame(&self->players, (frame_plan){0}, error);
    }
    result->draws = self->players.sides[0].tracker.draws_made + self->players.sides[1].tracker.draws_made;
    players_close(&self->players);
    result->frames = set_of(&self->diff->frames);
    return status == REEL_END ? reel_error_set(error, REEL_ERROR_IO, "a trace changed while it was read")
                              : status;
}

static uint64_t count_chosen(const reel_set *chosen, uint64_t end) {
    uint64_t count = chosen && chosen->count ? 0 : end;
    for (size_t i = 0; chosen && i < chosen->count && chosen->ranges[i].first < end; i++) {
        count += MIN(chosen->ranges[i].last, end - 1) + 1 - chosen->ranges[i].first;
    }
    return count;
}

static reel_status count_frames(const reel_frame_diff_desc *desc, reel_frame_diff_result *result,
                                reel_error *error) {
    reel_summary summaries[2];
    for (size_t side = 0; side < 2; side++) {
        reel_status status = reel_reader_summary(desc->inputs[side]->reader, false, &summaries[side], error);
        if (status != REEL_OK) {
            return status;
        }
        result->frame_counts[side] = summaries[side].frames;
    }
    const reel_summary *shorter = &summaries[summaries[1].frames < summaries[0].frames];
    const reel_summary *longer = &summaries[summaries[1].frames >= summaries[0].frames];
    result->compared_frames = count_chosen(desc->frames, shorter->frames);
    result->lacks_frames = !shorter->lost && next_chosen(desc->frames, shorter->frames) < longer->frames;
    return REEL_OK;
}

static reel_status compare(comparison *self, reel_error *error) {
    const reel_frame_diff_desc *desc = self->desc;
    reel_frame_diff *diff = self->diff;
    reel_status status =
        reel_tolerance_parse(desc->tolerance, &self->rule.tolerance, &self->rule.is_local, error);
    status = status == REEL_OK ? count_frames(desc, &diff->result, error) : status;
    if (status != REEL_OK) {
        return status;
    }
    if (desc->calls && desc->calls->kind == REEL_DIFF_NONE) {
        diff->result.compared_frames = count_chosen(desc->frames, desc->calls->frames);
        diff->result.lacks_frames = false;
        diff->result.damage = desc->calls->damage;
        return REEL_OK;
    }
    status = find_suspects(self, error);
    if (status == REEL_OK && diff->suspect_count > 0) {
        status = desc->keeps_json ? temporary_file_open(&diff->json, error) : REEL_OK;
        status = status == REEL_OK ? draw_suspects(self, error) : status;
    }
    if (diff->result.compared_frames == 0 && diff->result.damage.status == REEL_OK) {
        reel_error_set(&diff->result.damage, REEL_ERROR_INCOMPLETE, "there is no frame to compare");
    }
    for (size_t side = 0; side < 2 && diff->result.damage.status == REEL_OK; side++) {
        reel_input_judge(desc->inputs[side], REEL_OK, &diff->result.damage);
    }
    return status;
}

reel_status reel_frame_diff_create(const reel_frame_diff_desc *desc, reel_frame_diff **created,
                                   reel_error *error) {
    comparison *self = calloc(1, sizeof *self);
    reel_frame_diff *diff = calloc(1, sizeof *diff);
    *created = NULL;
    if (!self || !diff) {
        free(self);
        free(diff);
        return error_out_of_memory(error);
    }
    diff->keeps_page = desc->keeps_page;
    self->desc = desc;
    self->diff = diff;
    reel_status status = compare(self, error);
    bytes_free(&self->suspects);
    bytes_free(&self->changes.changes);
    bytes_free(&self->pending);
    bytes_free(&self->frame.message);
    bytes_free(&self->frame.causes);
    free(self);
    if (status != REEL_OK) {
        reel_frame_diff_destroy(diff);
        return status;
    }
    *created = diff;
    return REEL_OK;
}

void reel_frame_diff_destroy(reel_frame_diff *diff) {
    if (diff) {
        bytes_free(&diff->frames);
        bytes_free(&diff->listed.text);
        temporary_file_close(&diff->json);
        document_free(&diff->page);
        bytes_free(&diff->page_frames);
        free(diff);
    }
}

const reel_frame_diff_result *reel_frame_diff_get(const reel_frame_diff *diff) {
    return &diff->result;
}

bool reel_diff_report_has_failed(const reel_diff_report *report) {
    const reel_frame_diff_result *pictures = report->pictures ? &report->pictures->result : NULL;
    return (!report->pictures_only && report->calls->kind != REEL_DIFF_NONE) ||
           (pictures && (pictures->frames.count > 0 || pictures->lacks_frames));
}
