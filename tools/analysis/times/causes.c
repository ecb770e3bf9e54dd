/*
 * Shares each frame's time out among its causes, and finds the slowest frames.
 *
 * A frame starts with what was recorded for it. Frames in a row whose replay took much more than usual are a
 * burst. What the page waited beyond the usual, in a burst and just after it, goes to the burst's work. If
 * the recording shows less than that work, as a faster GPU's would, the replay's time counts, scaled down.
 */
#include "analysis/times/times.h"
#include "analysis/times/usual.h"

#include <math.h>

enum {
    LEAST_BURST_MILLISECONDS = 5,
    LONGEST_BURST = 8, /* Frames. A longer one is cut up, so that waits go to work that is near them. */
    LEAST_DELAY_MILLISECONDS = 8,
    PAUSE_MILLISECONDS = 2000, /* In a trace that does not say when the page rested. */
    MOST_SCRIPT_FACTOR = 8,    /* A busy thread is a burst's doing up to so many times its replay. */
    NOISE_FACTOR = 4,          /* A replay's time can be off by its size over this. */
    RUN_FACTOR = 4,            /* A run is its frames whose delay is within this factor of the longest. */
};

typedef struct judge {
    frame_times *times;
    frame_time usual; /* Each time is a median. */
    /* A usual frame in the recording, over its replay. The recording's GPU was at most so much slower. */
    float ratio;
} judge;

static float excess(float value, float usual) {
    return fmaxf(value - usual, 0);
}

/* The median of one member among the frames that are played, or among those of them that are spread. */
static float find_usual(const judge *self, const float *member, bool only_spread, bytes *values) {
    size_t offset = (size_t)((const char *)member - (const char *)&self->usual);
    for (size_t i = 0; i < times_count(self->times); i++) {
        const frame_time *frame = times_at(self->times, i);
        if (only_spread ? frame->is_spread : !frame->is_loading) {
            bytes_append(values, (const char *)frame + offset, sizeof(float));
        }
    }
    return usual_take(values);
}

static void find_usual_frame(judge *self, bytes *values) {
    frame_time *usual = &self->usual;
    usual->recorder = find_usual(self, &usual->recorder, false, values);
    for (size_t cause = 0; cause < REEL_CAUSE_COUNT; cause++) {
        usual->recorded[cause] = find_usual(self, &usual->recorded[cause], false, values);
        usual->replayed[cause] = find_usual(self, &usual->replayed[cause], true, values);
    }
    float length = times_sum(usual->recorded) + usual->recorder;
    float replayed = times_sum(usual->replayed);
    self->ratio = length > 0 && replayed > 0 ? length / replayed : 1;
}

static float extra_work(const judge *self, const frame_time *frame, reel_time_cause cause) {
    return excess(frame->replayed[cause], self->usual.replayed[cause]);
}

/* 0 unless the frame belongs to a burst. */
static float burst_work(const judge *self, const frame_time *frame) {
    float work = 0;
    for (reel_time_cause cause = 0; cause < REEL_CAUSE_COUNT; cause++) {
        work += extra_work(self, frame, cause);
    }
    /* The driver's cache can make light work of a compile that was heavy in the recording. */
    float least =
        times_loads(frame) ? 0 : fmaxf(times_sum(self->usual.replayed) / 2, LEAST_BURST_MILLISECONDS);
    return work >= least ? work : 0;
}

static float take_excess(float *time, float usual, float most) {
    float taken = fminf(excess(*time, usual), most);
    *time -= taken;
    return taken;
}

/* Takes from a frame what it waited for the GPU beyond the usual. The recorder's part was never in it. */
static float take_waits(const judge *self, frame_time *frame, float most) {
    const float *usual = self->usual.recorded;
    float taken = fminf(excess(frame->recorder, self->usual.recorder), most);
    float idle = take_excess(&frame->parts[REEL_CAUSE_OTHER], usual[REEL_CAUSE_OTHER], most - taken);
    taken += idle;
    /* A thread that then had to wait for the GPU anyway did not hold the frame up. */
    taken +=
        take_excess(&frame->parts[REEL_CAUSE_SCRIPT], usual[REEL_CAUSE_SCRIPT], fminf(idle, most - taken));
    return taken + take_excess(&frame->parts[REEL_CAUSE_READS], usual[REEL_CAUSE_READS], most - taken);
}

/* The burst is from `first` to before `end`, and the frames that may wait for it go on to `last_waiting`. */
static void explain_burst(const judge *self, frame_time *first, frame_time *end, frame_time *last_waiting) {
    const float *usual = self->usual.recorded;
    float work = 0;
    float heaviest = 0;
    float lightest = INFINITY;
    float timed = 0; /* What the shim has put down to compiles and uploads itself. */
    for (const frame_time *frame = first; frame < end; frame++) {
        work += burst_work(self, frame);
        heaviest = fmaxf(heaviest, burst_work(self, frame));
        lightest = fminf(lightest, burst_work(self, frame));
        timed += excess(frame->recorded[REEL_CAUSE_COMPILES], usual[REEL_CAUSE_COMPILES]) +
                 excess(frame->recorded[REEL_CAUSE_UPLOADS], usual[REEL_CAUSE_UPLOADS]);
    }
    float scale = fminf(self->ratio, 1);
    float reach = 2 * self->ratio;
    float waited = 0;
    for (frame_time *frame = first; frame <= last_waiting; frame++) {
        waited += take_waits(self, frame, fmaxf(reach, 1) * fminf(work, QUEUED_FRAMES * heaviest));
    }
    /* The page's thread can be held up in calls that are not timed, and while the browser composites. */
    bool is_unexplained = waited + timed < scale * work / 2;
    for (frame_time *frame = first; is_unexplained && frame <= last_waiting; frame++) {
        waited += take_excess(&frame->parts[REEL_CAUSE_SCRIPT], usual[REEL_CAUSE_SCRIPT],
                              fminf(reach, MOST_SCRIPT_FACTOR) * heaviest);
    }
    /* Frames that differ by no more than noise get equal shares, so that each run names the same one. */
    bool is_even = heaviest - lightest <= heaviest / NOISE_FACTOR;
    for (frame_time *frame = first; frame < end; frame++) {
        float frame_work = is_even ? work / (float)(end - first) : burst_work(self, frame);
        for (reel_time_cause cause = 0; cause < REEL_CAUSE_COUNT; cause++) {
            float own = frame_work * (extra_work(self, frame, cause) / burst_work(self, frame));
            frame->parts[cause] = fmaxf(frame->parts[cause] + waited * own / work, scale * own);
        }
    }
}

/* A frame that loads is a burst of its own, so that its waits do not go to the frames around it. */
static bool joins_burst(const judge *self, const frame_time *first, const frame_time *frame) {
    return burst_work(self, frame) > 0 &&
           (frame == first || (frame - first < LONGEST_BURST && !times_loads(first) && !times_loads(frame)));
}

static void explain_bursts(const judge *self) {
    frame_time *all_end = times_at(self->times, 0) + times_count(self->times);
    for (frame_time *first = times_at(self->times, 0); first < all_end;) {
        frame_time *end = first;
        while (end < all_end && joins_burst(self, first, end)) {
            end++;
        }
        if (end == first) {
            first++;
            continue;
        }
        frame_time *after = end;
        while (after < all_end && after - end < QUEUED_FRAMES && burst_work(self, after) == 0) {
            after++;
        }
        explain_burst(self, first, end, after - 1);
        first = after;
    }
}

/* For a trace without the page's own times: a delay that no burst explains goes to the likeliest cause. */
static void guess_cause(const judge *self, frame_time *frame) {
    float delay =
        take_excess(&frame->parts[REEL_CAUSE_OTHER], self->usual.recorded[REEL_CAUSE_OTHER], INFINITY);
    if (frame->compiles || frame->links) {
        frame->parts[REEL_CAUSE_COMPILES] += delay;
    } else if (frame->has_big_upload) {
        frame->parts[REEL_CAUSE_UPLOADS] += delay;
    } else if (frame->is_loading || (delay < PAUSE_MILLISECONDS && !self->times->is_deterministic)) {
        /* On a fixed clock, the recorder holds the page back for as long as anything is loading. */
        frame->parts[frame->is_drawn ? REEL_CAUSE_SCRIPT : REEL_CAUSE_OTHER] += delay;
    }
}

static void find_parts(const judge *self) {
    const frame_time *usual = &self->usual;
    bool has_recorded_times = times_sum(usual->recorded) + usual->recorder > 0;
    for (size_t i = 0; i < times_count(self->times); i++) {
        frame_time *frame = times_at(self->times, i);
        memcpy(frame->parts, frame->recorded, sizeof frame->parts);
    }
    explain_bursts(self);
    for (size_t i = 0; i < times_count(self->times); i++) {
        frame_time *frame = times_at(self->times, i);
        if (!frame->has_page_time) {
            guess_cause(self, frame);
        }
        for (size_t cause = 0; !has_recorded_times && cause < REEL_CAUSE_COUNT; cause++) {
            frame->parts[cause] += usual->replayed[cause];
        }
    }
}

static double delay_of(const frame_times *times, const frame_time *frame) {
    return times_total(frame) - times->result.usual_milliseconds;
}

static void mark_slow_frames(judge *self, bytes *values) {
    frame_times *times = self->times;
    float *usual = self->usual.parts;
    for (size_t cause = 0; cause < REEL_CAUSE_COUNT; cause++) {
        usual[cause] = find_usual(self, &usual[cause], false, values);
    }
    for (size_t i = 0; i < times_count(times); i++) {
        if (!times_at(times, i)->is_loading) {
            usual_add(values, times_sum(times_at(times, i)->parts));
        }
    }
    bool can_compare = BYTES_COUNT(values, float) >= LEAST_PLAYED_FRAMES;
    times->result.usual_milliseconds = usual_take(values);
    float least_delay = fmaxf((float)times->result.usual_milliseconds / 2, LEAST_DELAY_MILLISECONDS);
    for (size_t i = 0; i < times_count(times); i++) {
        frame_time *frame = times_at(times, i);
        for (reel_time_cause cause = 0; cause < REEL_CAUSE_COUNT; cause++) {
            bool is_further =
                frame->parts[cause] - usual[cause] > frame->parts[frame->cause] - usual[frame->cause];
            frame->cause = is_further ? cause : frame->cause;
        }
        frame->is_slow =
            can_compare && frame->is_chosen && !frame->is_loading && delay_of(times, frame) >= least_delay;
        times->result.slow_frames += frame->is_slow;
    }
}

static reel_slow_frame describe_run(const frame_times *times, size_t first, size_t end) {
    size_t worst = first;
    for (size_t i = first; i < end; i++) {
        worst = delay_of(times, times_at(times, i)) > delay_of(times, times_at(times, worst)) ? i : worst;
    }
    const frame_time *frame = times_at(times, worst);
    reel_slow_frame slow = {worst,
                            worst,
                            worst,
                            frame->cause,
                            frame->calls[frame->cause],
                            times_total(frame),
                            .recorded_milliseconds = times_sum(frame->recorded),
                            .replayed_milliseconds = frame->is_drawn ? times_sum(frame->replayed) : -1};
    for (size_t cause = 0; cause < REEL_CAUSE_COUNT; cause++) {
        slow.parts[cause] = frame->parts[cause];
    }
    double least_delay = delay_of(times, frame) / RUN_FACTOR;
    while (slow.first_frame > first &&
           delay_of(times, times_at(times, slow.first_frame - 1)) >= least_delay) {
        slow.first_frame--;
    }
    while (slow.last_frame + 1 < end &&
           delay_of(times, times_at(times, slow.last_frame + 1)) >= least_delay) {
        slow.last_frame++;
    }
    return slow;
}

static void rank(frame_times *times, const reel_slow_frame *slow) {
    size_t *count = &times->result.slowest_count;
    size_t place = *count;
    while (place > 0 && times->slowest[place - 1].milliseconds < slow->milliseconds) {
        place--;
    }
    if (place < REEL_SLOWEST_FRAMES) {
        *count += *count < REEL_SLOWEST_FRAMES;
        memmove(&times->slowest[place + 1], &times->slowest[place], (*count - place - 1) * sizeof *slow);
        times->slowest[place] = *slow;
    }
}

/* Slow neighbours with one cause are one entry, so that they leave room for the others. */
static void rank_runs(frame_times *times) {
    times->result.slowest = times->slowest;
    for (size_t first = 0, end = 1; first < times_count(times); first = end++) {
        const frame_time *frame = times_at(times, first);
        if (!frame->is_slow) {
            continue;
        }
        while (end < times_count(times) && times_at(times, end)->is_slow &&
               times_at(times, end)->cause == frame->cause) {
            end++;
        }
        reel_slow_frame slow = describe_run(times, first, end);
        rank(times, &slow);
    }
}

bool times_judge(frame_times *times) {
    if (times_count(times) == 0) {
        return true;
    }
    judge self = {times};
    bytes values = {0};
    find_usual_frame(&self, &values);
    find_parts(&self);
    mark_slow_frames(&self, &values);
    rank_runs(times);
    for (size_t i = 0; i < times->result.late_load_count; i++) {
        times->late_loads[i].milliseconds = times_total(times_at(times, times->late_loads[i].frame));
    }
    bool is_whole = !values.failed;
    bytes_free(&values);
    return is_whole;
}

void times_name_draw(frame_times *self, uint64_t frame, uint64_t call) {
    for (size_t i = 0; i < self->result.slowest_count; i++) {
        if (self->slowest[i].frame == frame && self->slowest[i].cause == REEL_CAUSE_DRAWS) {
            self->slowest[i].call = call;
        }
    }
}
