/* Chooses the frames that a report shows. */
#include "report/filmstrip.h"

#include <stdlib.h>

enum {
    DETAILED_SLOW_FRAMES = 3
};

filmstrip_frame *filmstrip_find(filmstrip *strip, uint64_t frame) {
    for (size_t i = 0; i < strip->count; i++) {
        if (strip->frames[i].frame == frame) {
            return &strip->frames[i];
        }
    }
    return NULL;
}

size_t filmstrip_detailed_count(const filmstrip *strip) {
    size_t count = 0;
    for (size_t i = 0; i < strip->count; i++) {
        count += strip->frames[i].is_detailed;
    }
    return count;
}

static void add(filmstrip *strip, uint64_t frame, bool is_detailed, const char *reason) {
    if (!filmstrip_find(strip, frame)) {
        strip->frames[strip->count++] = (filmstrip_frame){frame, is_detailed, .reason = reason};
    }
}

/* Adds the frame with the highest value, if it stands out. Frame 0, which loads, would always win. */
static void add_peak(filmstrip *strip, const overview *trace, frame_metric metric, const char *reason) {
    uint64_t peak = 0;
    uint64_t highest = 0;
    uint64_t lowest = UINT64_MAX;
    for (uint64_t frame = 1; frame < overview_frame_count(trace); frame++) {
        uint64_t value = overview_frame(trace, frame)->metrics[metric];
        peak = value > highest ? frame : peak;
        highest = value > highest ? value : highest;
        lowest = value < lowest ? value : lowest;
    }
    if (highest > lowest) {
        add(strip, peak, true, reason);
    }
}

static void add_telling_frames(filmstrip *strip, const overview *trace) {
    uint64_t count = overview_frame_count(trace);
    add_peak(strip, trace, METRIC_DRAWS, "most draws");
    const reel_frame_times *times = &trace->times->result;
    for (size_t i = 0; i < times->slowest_count && i < DETAILED_SLOW_FRAMES; i++) {
        add(strip, times->slowest[i].frame, true, i == 0 ? "slowest" : "slow");
    }
    add(strip, count - 1, true, count > 1 ? "last" : NULL);
    add(strip, 0, true, "first");
    add(strip, count / 2, true, "middle");
    for (uint64_t frame = 0; frame < count; frame++) {
        if (overview_frame(trace, frame)->metrics[METRIC_ERRORS]) {
            add(strip, frame, true, "first error");
            break;
        }
    }
}

static int by_frame(const void *a, const void *b) {
    uint64_t a_frame = ((const filmstrip_frame *)a)->frame;
    uint64_t b_frame = ((const filmstrip_frame *)b)->frame;
    return (a_frame > b_frame) - (a_frame < b_frame);
}

void filmstrip_choose(filmstrip *strip, const overview *trace, const reel_set *detailed) {
    *strip = (filmstrip){0};
    uint64_t count = overview_frame_count(trace);
    if (count == 0) {
        return;
    }
    for (uint64_t frame = 0; reel_set_next(detailed, frame, &frame) && frame < count; frame++) {
        add(strip, frame, true, NULL);
    }
    if (strip->count == 0) {
        add_telling_frames(strip, trace);
    }
    strip->opening_frame = strip->frames[0].frame;
    for (uint64_t i = 0; i < FILMSTRIP_SPREAD_FRAMES; i++) {
        add(strip, i * (count - 1) / (FILMSTRIP_SPREAD_FRAMES - 1), false, NULL);
    }
    qsort(strip->frames, strip->count, sizeof *strip->frames, by_frame);
}

reel_set filmstrip_set(const filmstrip *strip, bool only_detailed, reel_range ranges[FILMSTRIP_MAX_FRAMES]) {
    size_t count = 0;
    for (const filmstrip_frame *each = strip->frames; each < strip->frames + strip->count; each++) {
        if (only_detailed ? !each->is_detailed : each->is_lent) {
            continue;
        }
        if (count == 0 || ranges[count - 1].last + 1 < each->frame) {
            ranges[count++].first = each->frame;
        }
        ranges[count - 1].last = each->frame;
    }
    return (reel_set){ranges, count};
}

void filmstrip_write_json(const filmstrip *strip, const overview *trace, json_writer *json) {
    json_integer(json, "opening_frame", (int64_t)strip->opening_frame);
    json_begin_array(json, "filmstrip");
    for (const filmstrip_frame *each = strip->frames; each < strip->frames + strip->count; each++) {
        const frame_outline *outline = overview_frame(trace, each->frame);
        json_begin_object(json, NULL);
        json_integer(json, "frame", (int64_t)each->frame);
        json_bool(json, "detailed", each->is_detailed);
        json_string(json, "reason", each->reason);
        json_integer(json, "thumbnail", each->thumbnail);
        json_integer(json, "findings", (int64_t)each->findings);
        json_integer(json, "first_call", (int64_t)outline->first_call);
        frame_outline_write_json(outline, json, "metrics");
        json_end_object(json);
    }
    json_end_array(json);
}
