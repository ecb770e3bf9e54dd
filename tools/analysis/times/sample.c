/*
 * Chooses the frames that the timed replay draws. A software renderer would need hours for a long trace, so
 * it gets an even spread, and the frames around the largest jumps in time and in work.
 */
#include "analysis/times/times.h"

enum {
    MOST_DRAWN = 300,
    SPREAD_FRAMES = 72,
    JUMPS = 8, /* Of each measure. */
};

typedef float measure(const frame_time *frame);

/* The recorder's time is in it, since that is where the page often waits for the GPU. */
static float length_of(const frame_time *frame) {
    return times_sum(frame->recorded) + frame->recorder;
}

static float draws_of(const frame_time *frame) {
    return (float)frame->draws;
}

static float primitives_of(const frame_time *frame) {
    return (float)frame->primitives;
}

static float area_of(const frame_time *frame) {
    return (float)frame->drawn_area;
}

static bool is_candidate(const frame_time *frame) {
    return frame->is_chosen && !frame->is_loading;
}

/* Among the frames that are not drawn yet. 0 if none rises above the frame before. */
static size_t find_jump(const frame_times *self, measure *size_of) {
    size_t found = 0;
    float highest = 0;
    for (size_t i = 1; i < times_count(self); i++) {
        const frame_time *frame = times_at(self, i);
        float jump = size_of(frame) - size_of(frame - 1);
        if (is_candidate(frame) && !frame->is_drawn && jump > highest) {
            found = i;
            highest = jump;
        }
    }
    return found;
}

static void draw_around(frame_times *self, size_t middle) {
    size_t first = middle > QUEUED_FRAMES ? middle - QUEUED_FRAMES : 0;
    for (size_t i = first; i <= middle + QUEUED_FRAMES && i < times_count(self); i++) {
        times_at(self, i)->is_drawn = true;
    }
}

static void draw_jumps(frame_times *self) {
    static measure *const measures[] = {length_of, draws_of, primitives_of, area_of};
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        for (size_t found = 0, frame; found < JUMPS && (frame = find_jump(self, measures[i])); found++) {
            draw_around(self, frame);
        }
    }
}

bool times_choose_drawn(frame_times *self) {
    size_t candidates = 0;
    for (size_t i = 0; i < times_count(self); i++) {
        candidates += is_candidate(times_at(self, i));
    }
    if (candidates < LEAST_PLAYED_FRAMES) {
        return false;
    }
    /* What a page draws once, to use in every frame, is mostly in its first. */
    draw_around(self, 0);
    if (candidates > MOST_DRAWN) {
        draw_jumps(self);
    }
    size_t spread = candidates > MOST_DRAWN ? SPREAD_FRAMES : candidates;
    size_t credit = 0;
    for (size_t i = 0; i < times_count(self); i++) {
        frame_time *frame = times_at(self, i);
        credit += is_candidate(frame) ? spread : 0;
        if (credit >= candidates) {
            credit -= candidates;
            frame->is_drawn = frame->is_spread = true;
        }
    }
    return true;
}
