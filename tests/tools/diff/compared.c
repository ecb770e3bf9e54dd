#include "compared.h"

#include <glreel/play.h>

#include <criterion/criterion.h>
#include <xxhash.h>

enum {
    MOST_CANVASES = 4
};

/* What the page shows: a canvas keeps its picture until it presents another. */
typedef struct whole_replay {
    reel_replayer *replayer;
    uint32_t contexts[MOST_CANVASES];
    uint64_t pictures[MOST_CANVASES];
    uint32_t presented; /* In this frame, a bit each. */
    bytes frames;
} whole_replay;

typedef struct shown_frame {
    uint64_t pictures[MOST_CANVASES];
    uint32_t presented;
} shown_frame;

static reel_status take_picture(void *user, const reel_record *record, const reel_effect *effect,
                                reel_error *error) {
    (void)effect;
    whole_replay *replay = user;
    if (record->function->opcode == REEL_OP_endFrame) {
        shown_frame frame = {.presented = replay->presented};
        memcpy(frame.pictures, replay->pictures, sizeof frame.pictures);
        bytes_append(&replay->frames, &frame, sizeof frame);
        replay->presented = 0;
    }
    reel_canvas canvas = {0};
    reel_status status = record->function->opcode == REEL_OP_present
                             ? reel_replayer_read_canvas(replay->replayer, record->context, &canvas, error)
                             : REEL_OK;
    for (size_t i = 0; canvas.width && i < MOST_CANVASES; i++) {
        if (!replay->contexts[i] || replay->contexts[i] == record->context) {
            replay->contexts[i] = record->context;
            replay->pictures[i] =
                XXH3_64bits_withSeed(canvas.pixels, (size_t)canvas.width * canvas.height * 4, canvas.width);
            replay->presented |= 1U << i;
            break;
        }
    }
    return status;
}

static bytes replay_whole(const char *path) {
    whole_replay replay = {0};
    reel_error error;
    cr_assert_eq(reel_replayer_create(&(reel_replayer_desc){0}, &replay.replayer, &error), REEL_OK, "%s",
                 error.message);
    reel_play_desc play = {.path = path, .replayer = replay.replayer, .user = &replay, .after = take_picture};
    cr_assert_eq(reel_play(&play, &error), REEL_END, "%s", error.message);
    reel_replayer_destroy(replay.replayer);
    return replay.frames;
}

static void expect_true_frames(const char *const paths[2], const reel_set *chosen, const reel_set *listed,
                               const char *text) {
    bytes replays[2] = {replay_whole(paths[0]), replay_whole(paths[1])};
    for (size_t frame = 0;
         frame < BYTES_COUNT(&replays[0], shown_frame) && frame < BYTES_COUNT(&replays[1], shown_frame);
         frame++) {
        const shown_frame *old = &BYTES_ITEMS(&replays[0], shown_frame)[frame];
        const shown_frame *new = &BYTES_ITEMS(&replays[1], shown_frame)[frame];
        bool differs = false;
        for (size_t i = 0; i < MOST_CANVASES; i++) {
            differs |= (old->presented | new->presented) >> i & 1 && old->pictures[i] != new->pictures[i];
        }
        if (reel_set_has(listed, frame) != (differs && reel_set_chooses(chosen, frame))) {
            cr_assert_fail("%s: frame %zu %s, but diff says:\n%s", paths[1], frame,
                           differs ? "differs" : "is the same", text);
        }
    }
    bytes_free(&replays[0]);
    bytes_free(&replays[1]);
}

compared compare_traces(const char *old_path, const char *new_path, const char *frames) {
    const char *const paths[2] = {old_path, new_path};
    reel_input inputs[2];
    reel_set chosen = {0};
    reel_error error;
    for (size_t side = 0; side < 2; side++) {
        cr_assert_eq(reel_input_open(&(reel_input_desc){.path = paths[side]}, &inputs[side], NULL), REEL_OK);
    }
    cr_assert(!frames || reel_input_frames(&inputs[0], frames, &chosen, NULL) == REEL_OK);
    reel_frame_diff *diff;
    reel_frame_diff_desc desc = {
        {&inputs[0], &inputs[1]}, .frames = &chosen, .keeps_json = true, .keeps_page = true};
    cr_assert_eq(reel_frame_diff_create(&desc, &diff, &error), REEL_OK, "%s", error.message);

    compared outcome = {*reel_frame_diff_get(diff)};
    FILE *stream = fmemopen(outcome.text, sizeof outcome.text - 1, "w");
    reel_frame_diff_print(diff, stream);
    fclose(stream);
    expect_true_frames(paths, &chosen, &outcome.result.frames, outcome.text);
    outcome.differing_frames = reel_set_size(&outcome.result.frames);
    outcome.result.frames = (reel_set){0};
    reel_frame_diff_destroy(diff);
    reel_set_free(&chosen);
    reel_input_close(&inputs[0]);
    reel_input_close(&inputs[1]);
    return outcome;
}

compared compare_builds(build_writer *write, const char *frames) {
    script traces[2];
    for (size_t side = 0; side < 2; side++) {
        traces[side] = script_open(side ? "new.reel" : "old.reel", side ? 500 : 0);
        write(&traces[side], side == 1);
        script_close(&traces[side]);
    }
    return compare_traces(traces[0].path, traces[1].path, frames);
}

size_t count_change_lines(const compared *outcome) {
    size_t count = 0;
    for (const char *at = outcome->text; (at = strstr(at, "\n  frame ")); at++) {
        count++;
    }
    return count;
}
