/*
 * Times frames. The first pass is not timed. Later ones repeat the chosen frames on the same contexts, if
 * that draws as the first pass did. Frames that create objects cannot repeat, so then each pass starts the
 * trace anew.
 */
#include "base/clock.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "codec/stream.h"
#include "play/replayer.h"

#include <glreel/play.h>
#include <glreel/playback.h>

#include <math.h>
#include <stdlib.h>

enum {
    MAX_PRELOADED_GIGABYTES = 4,
    DEFAULT_SECONDS = 3,
};

typedef struct pass_counts {
    uint64_t draws;
    uint64_t errors;
} pass_counts;

typedef struct timed_frame {
    size_t frame;
    double milliseconds;
} timed_frame;

typedef struct benchmark {
    const reel_benchmark_desc *desc;
    reel_benchmark *result;
    reel_replayer *replayer;
    bytes records;    /* Encoded. */
    bytes frame_ends; /* A size_t for each frame: where it ends in `records`. */
    pass_counts counts;

    bool is_timed; /* From the second pass on. */
    bytes times;   /* timed_frame items. */
} benchmark;

static size_t frame_count(const benchmark *run) {
    return run->frame_ends.size / sizeof(size_t);
}

static size_t first_frame(const benchmark *run) {
    const reel_set *frames = run->desc->frames;
    return frames && frames->count ? frames->ranges[0].first : 0;
}

static reel_status preload_record(void *user, const reel_record *record, reel_error *error) {
    benchmark *run = user;
    reel_opcode opcode = record->function->opcode;
    /* A finish takes the place of the browser's picture, so that a frame's time includes its drawing. */
    reel_record finish = {.function = reel_function_by_opcode(REEL_OP_finish)};
    reel_status status =
        codec_encode(opcode == REEL_OP_present ? &finish : record, &run->records, NULL, error);
    if (status == REEL_OK && opcode == REEL_OP_endFrame &&
        !bytes_append(&run->frame_ends, &run->records.size, sizeof run->records.size)) {
        return error_out_of_memory(error);
    }
    if (run->records.size > (uint64_t)MAX_PRELOADED_GIGABYTES << 30) {
        return reel_error_set(error, REEL_ERROR_LIMIT,
                              "preloading needs more than %d GiB; cut the frames out with glreel trim",
                              MAX_PRELOADED_GIGABYTES);
    }
    return status;
}

static reel_status preload(benchmark *run, reel_error *error) {
    const reel_input *input = run->desc->input;
    reel_play_desc play = {
        .reader = input->reader, .frames = run->desc->frames, .user = run, .before = preload_record};
    reel_error why;
    reel_status status = reel_input_judge(input, reel_play(&play, &why), &why);
    if (status == REEL_ERROR_INCOMPLETE) {
        run->result->lack = why;
    } else if (status != REEL_OK) {
        return error_copy(error, &why);
    }
    return frame_count(run) > first_frame(run)
               ? REEL_OK
               : reel_error_set(error, REEL_ERROR_ARGUMENT, "%s: there is no whole frame to time",
                                input->path);
}

static reel_status execute(void *user, const reel_record *record, reel_error *error) {
    benchmark *run = user;
    const reel_effect *effect;
    reel_status status = reel_replayer_execute(run->replayer, record, &effect, error);
    run->counts.draws += effect->drew;
    run->counts.errors += effect->error != 0;
    return status;
}

static reel_status play_frames(benchmark *run, size_t first, size_t end, reel_error *error) {
    const size_t *ends = (const size_t *)run->frame_ends.data;
    record_stream stream = {.cursor.frames = first};
    reel_sink sink = {.user = run, .record = execute};
    reel_status status = REEL_OK;
    for (size_t frame = first; frame < end && status == REEL_OK; frame++) {
        size_t start = frame ? ends[frame - 1] : 0;
        double before = clock_seconds();
        status = record_stream_feed(&stream, run->records.data + start, ends[frame] - start, &sink, error);
        timed_frame timed = {frame, (clock_seconds() - before) * 1000};
        if (reel_set_chooses(run->desc->frames, frame) && !bytes_append(&run->times, &timed, sizeof timed)) {
            status = error_out_of_memory(error);
        }
    }
    record_stream_free(&stream);
    return status;
}

static reel_status play_pass(benchmark *run, bool from_start, reel_error *error) {
    reel_status status = REEL_OK;
    if (from_start) {
        reel_replayer_destroy(run->replayer);
        status = reel_replayer_create(&run->desc->driver, &run->replayer, error);
        status = status == REEL_OK ? play_frames(run, 0, first_frame(run), error) : status;
    }
    if (status == REEL_OK) {
        run->replayer->resolver.is_timed = run->is_timed;
    }
    run->counts = (pass_counts){0};
    return status == REEL_OK ? play_frames(run, first_frame(run), frame_count(run), error) : status;
}

static reel_status measure(benchmark *run, reel_error *error) {
    uint64_t loops = run->desc->loops;
    reel_status status = play_pass(run, true, error);
    if (status != REEL_OK) {
        return status;
    }
    pass_counts expected = run->counts;
    run->is_timed = true;
    run->result->restarts = play_pass(run, false, error) != REEL_OK || run->counts.draws != expected.draws ||
                            run->counts.errors != expected.errors;
    run->times.size = 0;
    double deadline = clock_seconds() + DEFAULT_SECONDS;
    do {
        double spent = DEFAULT_SECONDS - (deadline - clock_seconds());
        progress_report(run->desc->progress, "timing", loops ? run->result->loops : (uint64_t)(spent * 1000),
                        loops ? loops : DEFAULT_SECONDS * 1000);
        status = play_pass(run, run->result->restarts, error);
        run->result->loops++;
    } while (status == REEL_OK && (loops ? run->result->loops < loops : clock_seconds() < deadline));
    return status;
}

static int compare_times(const void *first, const void *second) {
    double difference =
        ((const timed_frame *)first)->milliseconds - ((const timed_frame *)second)->milliseconds;
    return (difference > 0) - (difference < 0);
}

static const struct {
    const char *name;
    double share;
} percentiles[] = {{"min", 0}, {"p50", 0.5}, {"p90", 0.9}, {"p95", 0.95}, {"p99", 0.99}, {"max", 1}};

static void add_slowest(reel_benchmark *result, const timed_frame *timed) {
    for (size_t i = 0; i < result->slowest_count; i++) {
        if (result->slowest[i].frame == timed->frame) {
            return;
        }
    }
    result->slowest[result->slowest_count++] =
        (reel_timed_frame){(uint32_t)timed->frame, (float)timed->milliseconds};
}

static void summarise(bytes *all, reel_benchmark *result) {
    timed_frame *times = BYTES_ITEMS(all, timed_frame);
    size_t count = BYTES_COUNT(all, timed_frame);
    qsort(times, count, sizeof *times, compare_times);
    result->timed_frames = count;
    for (size_t i = 0; i < count; i++) {
        result->mean_milliseconds += times[i].milliseconds / (double)count;
    }
    for (size_t i = count; i > 0 && result->slowest_count < COUNT_OF(result->slowest); i--) {
        add_slowest(result, &times[i - 1]);
    }
    for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
        size_t rank = (size_t)ceil(percentiles[i].share * (double)count);
        result->percentiles[i] =
            (reel_percentile){percentiles[i].name, times[rank ? rank - 1 : 0].milliseconds};
    }
}

reel_status reel_benchmark_run(const reel_benchmark_desc *desc, reel_benchmark *result, reel_error *error) {
    *result = (reel_benchmark){0};
    benchmark run = {desc, result};
    reel_status status = preload(&run, error);
    if (status == REEL_OK && (status = measure(&run, error)) != REEL_OK) {
        reel_error_prefix(error, "%s", desc->input->path);
    }
    if (status == REEL_OK) {
        COPY_TEXT(result->renderer, reel_replayer_renderer(run.replayer));
        summarise(&run.times, result);
    }
    reel_replayer_destroy(run.replayer);
    bytes_free(&run.records);
    bytes_free(&run.frame_ends);
    bytes_free(&run.times);
    return status;
}

void reel_benchmark_write_json(const reel_benchmark *result, FILE *stream) {
    json_writer json = {.stream = stream, .indented_depth = 1};
    json_begin_object(&json, NULL);
    json_string(&json, "renderer", result->renderer);
    json_integer(&json, "loops", (int64_t)result->loops);
    json_bool(&json, "restarts", result->restarts);
    json_integer(&json, "timed_frames", (int64_t)result->timed_frames);
    json_begin_object(&json, "frame_ms");
    json_number(&json, "mean", result->mean_milliseconds);
    for (size_t i = 0; i < COUNT_OF(result->percentiles); i++) {
        json_number(&json, result->percentiles[i].name, result->percentiles[i].milliseconds);
    }
    json_end_object(&json);
    json_integer(&json, "max_frame", result->slowest[0].frame);
    json_begin_array(&json, "slowest_frames");
    for (size_t i = 0; i < result->slowest_count; i++) {
        json_begin_object(&json, NULL);
        json_integer(&json, "frame", result->slowest[i].frame);
        json_float(&json, "ms", result->slowest[i].milliseconds);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    json_finish(&json);
}
