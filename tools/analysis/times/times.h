/*
 * What each frame took, and why. The recording tells how long the page waited, but a GPU's work shows there
 * late, or inside the recorder's own time. A replay tells whose work it was.
 *
 *     times_add for each record;  times_end_counting;  times_replay, if there is a driver;  times_judge
 */
#ifndef ANALYSIS_TIMES_TIMES_H
#define ANALYSIS_TIMES_TIMES_H

#include "base/json_writer.h"
#include "webgl/session.h"

#include <glreel/input.h>
#include <glreel/slow_frames.h>

#include <math.h>

enum {
    QUEUED_FRAMES = 3,       /* A GPU may be so many frames behind the page. */
    LEAST_PLAYED_FRAMES = 5, /* With fewer, no frame is the usual one. */
};

/* Times are milliseconds. */
typedef struct frame_time {
    bool is_chosen;
    bool is_loading;
    bool has_big_upload;
    uint64_t draws;
    uint64_t primitives;
    uint64_t drawn_area; /* The viewports of its draws, summed. */
    uint64_t uploaded_bytes;
    uint32_t compiles;
    uint32_t links;
    /* By cause, the call to look at first: a compile or link, the largest upload, a read. Or REEL_NO_CALL. */
    uint64_t calls[REEL_CAUSE_COUNT];

    bool has_page_time; /* Without it, all that is recorded is REEL_CAUSE_OTHER. */
    float recorder;
    float recorded[REEL_CAUSE_COUNT]; /* Without the recorder's time and the page's rests. */

    bool is_drawn;  /* The replay made its draws. Compiles, uploads and reads are timed in every frame. */
    bool is_spread; /* It was drawn for no reason of its own, so it helps to tell what is usual. */
    float replayed[REEL_CAUSE_COUNT];

    float parts[REEL_CAUSE_COUNT]; /* The verdict. */
    reel_time_cause cause;         /* The part that is furthest above its usual size. */
    bool is_slow;
} frame_time;

/* A zeroed one is empty. */
typedef struct frame_times {
    bytes frames; /* A frame_time for each frame that has ended, from frame 0. */
    bool is_deterministic;
    reel_frame_times result;
    reel_slow_frame slowest[REEL_SLOWEST_FRAMES];
    reel_late_load late_loads[REEL_LISTED_LATE_LOADS];

    /* Of the frame that is being read. */
    bool has_open_frame;
    frame_time open;
    int64_t start; /* In microseconds. */
    float busy;
    float waiting;
    uint64_t largest_upload;
} frame_times;

static inline size_t times_count(const frame_times *self) {
    return BYTES_COUNT(&self->frames, frame_time);
}

static inline frame_time *times_at(const frame_times *self, size_t frame) {
    return &BYTES_ITEMS(&self->frames, frame_time)[frame];
}

/* NULL for calls after the last frame's end. */
static inline frame_time *times_find(const frame_times *self, uint64_t frame) {
    return frame < times_count(self) ? times_at(self, frame) : NULL;
}

static inline float times_sum(const float parts[REEL_CAUSE_COUNT]) {
    float sum = 0;
    for (size_t cause = 0; cause < REEL_CAUSE_COUNT; cause++) {
        sum += parts[cause];
    }
    return sum;
}

/* The verdict's sum, to a microsecond, so that all who rank frames find the same ones equal. */
static inline double times_total(const frame_time *frame) {
    return round(1000.0 * times_sum(frame->parts)) / 1000;
}

static inline bool times_loads(const frame_time *frame) {
    return frame->compiles || frame->links || frame->has_big_upload;
}

/* Takes each record of the trace, right after the session ran it. False when out of memory. */
bool times_add(frame_times *self, const webgl_session *session, const reel_record *record, bool is_chosen);

/* Marks the frames that load, and lists what is loaded later. False when out of memory. */
bool times_end_counting(frame_times *self);

/* Marks the frames that a replay should draw. False when too few are chosen to compare them. */
bool times_choose_drawn(frame_times *self);

/* Fails only for lack of memory. If the driver gives up, the result says why, and the rest is not replayed.
 */
reel_status times_replay(frame_times *times, const reel_input *input, const reel_replayer_desc *driver,
                         reel_progress progress, reel_error *error);

/* Gives each frame its parts, and the result its slowest frames. False when out of memory. */
bool times_judge(frame_times *times);

/* Points a slow frame whose cause is its draws at the slowest of them. */
void times_name_draw(frame_times *self, uint64_t frame, uint64_t call);

/* Members of the object that is open. */
void times_write_json(json_writer *json, const reel_frame_times *result);
void times_write_frame(json_writer *json, const frame_time *frame); /* NULL for one that has not ended. */

/* Appends lines for a terminal. */
void times_write_text(bytes *out, const reel_frame_times *result);

extern const char *const time_cause_names[REEL_CAUSE_COUNT];

#endif
