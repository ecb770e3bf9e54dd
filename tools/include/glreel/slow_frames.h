/* The frames of a trace that took longest, and what their time went to. reel_analyze gives these. */
#ifndef GLREEL_SLOW_FRAMES_H
#define GLREEL_SLOW_FRAMES_H

#include <glreel/base.h>

typedef enum reel_time_cause {
    REEL_CAUSE_DRAWS,
    REEL_CAUSE_COMPILES, /* With links, and with what a driver compiles at a first draw. */
    REEL_CAUSE_UPLOADS,
    REEL_CAUSE_READS, /* And other calls that wait for the GPU. */
    REEL_CAUSE_SCRIPT,
    REEL_CAUSE_OTHER, /* Waiting for the display, or time that nothing explains. */
    REEL_CAUSE_COUNT,
} reel_time_cause;

enum {
    REEL_SLOWEST_FRAMES = 10,
    REEL_LISTED_LATE_LOADS = 100,
};

#define REEL_NO_CALL UINT64_MAX

/* It stands for its neighbours too, if they are slow for the same cause. */
typedef struct reel_slow_frame {
    uint64_t frame;
    uint64_t first_frame; /* Of the run, in which `frame` is the slowest. */
    uint64_t last_frame;
    reel_time_cause cause;
    uint64_t call; /* The slowest draw, first compile, largest upload or first read; or REEL_NO_CALL. */
    double milliseconds;
    double parts[REEL_CAUSE_COUNT]; /* Their sum is `milliseconds`. */
    double recorded_milliseconds;   /* Without the recorder's time and the page's rests. */
    double replayed_milliseconds;   /* Negative if its draws were not replayed. */
    uint64_t reserved[4];
} reel_slow_frame;

/* A frame that compiles, links or uploads much, after the page has loaded. */
typedef struct reel_late_load {
    uint64_t frame;
    uint64_t call;
    uint32_t compiles;
    uint32_t links;
    uint64_t uploaded_bytes; /* 0 unless that is much more than usual. */
    double milliseconds;
    uint64_t reserved[2];
} reel_late_load;

typedef struct reel_frame_times {
    double usual_milliseconds;
    bool has_page_times; /* Without them, a pause can look like the page's script. */
    uint64_t loading_frames;
    uint64_t slow_frames;
    const reel_slow_frame *slowest; /* The slowest first. */
    size_t slowest_count;
    uint64_t late_load_frames;
    const reel_late_load *late_loads; /* The first of them. */
    size_t late_load_count;
    uint64_t replayed_frames;  /* Whose draws were timed. */
    reel_error replay_failure; /* Why the replay stopped early, if it did. */
    uint64_t reserved[4];
} reel_frame_times;

#endif
