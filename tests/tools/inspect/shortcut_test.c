/* A replayer that skips draws gives what a whole replay gives, on random pages. */
#include "random_page.h"
#include "trimmed.h"

#include "play/replayer.h"
#include "resolve/readback.h"

#include <glreel/play.h>
#include <glreel/shortcut.h>

#include <criterion/criterion.h>

enum {
    SEEDS = 4
};

typedef struct witness {
    const reel_set *frames;
    reel_shortcut_goal goal;
    reel_replayer *replayer;
    bytes seen;
} witness;

static uint64_t driver_draws;

static void count_and_draw(reel_gpu *gpu, const reel_gpu_draw *draw) {
    driver_draws++;
    steady_driver()->backend->draw(gpu, draw);
}

static void note_textures(witness *self, webgl_context *context) {
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&context->session->objects, &cursor));) {
        const webgl_object *object = entry->value;
        readback read;
        if (object->kind == REEL_KIND_TEXTURE && object->context == context && !object->is_deleted &&
            ((const webgl_texture *)object)->images) {
            cr_assert_eq(readback_image(context, object, 0, 0, &read, NULL), REEL_OK);
            bytes_append(&self->seen, read.image.pixels, read.image.width * read.image.height * 4);
            picture_free(&read.image);
        }
    }
}

static reel_status note_record(void *user, const reel_record *record, const reel_effect *effect,
                               reel_error *error) {
    witness *self = user;
    bytes_append(&self->seen, &effect->error, sizeof effect->error);
    if (!reel_set_has(self->frames, record->frame) || record->function->opcode != REEL_OP_present) {
        return REEL_OK;
    }
    reel_canvas canvas;
    reel_status status = reel_replayer_read_canvas(self->replayer, record->context, &canvas, error);
    bytes_append(&self->seen, canvas.pixels, (size_t)canvas.width * canvas.height * 4);
    if (canvas.pixels && self->goal == REEL_SHORTCUT_STATE) {
        note_textures(self, self->replayer->session->context);
    }
    return status;
}

/* Gives the number of draws that reached the driver in the replay itself. */
static uint64_t replay(const char *path, bool skips, witness *self) {
    reel_backend counting = *steady_driver()->backend;
    counting.draw = count_and_draw;
    reel_shortcut_desc desc = {path, skips ? self->frames : NULL, self->goal,
                               &(reel_replayer_desc){.backend = &counting}};
    cr_assert_eq(reel_shortcut_replayer(&desc, &self->replayer, NULL), REEL_OK);
    driver_draws = 0;
    reel_play_desc play = {
        .path = path, .replayer = self->replayer, .frames = self->frames, .user = self, .after = note_record};
    cr_assert_eq(reel_play(&play, NULL), REEL_OK);
    reel_replayer_destroy(self->replayer);
    return driver_draws;
}

static void assert_same_with_fewer_draws(reel_shortcut_goal goal) {
    reel_set frames = {(reel_range[]){{4, 4}, {8, 9}}, 2};
    uint64_t all_draws = 0;
    uint64_t needed_draws = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        const char *path = write_random_page(seed, seed % 2);
        witness whole = {&frames, goal};
        witness shorter = {&frames, goal};
        all_draws += replay(path, false, &whole);
        needed_draws += replay(path, true, &shorter);
        cr_assert_eq(shorter.seen.size, whole.seen.size, "seed %d", (int)seed);
        cr_assert_arr_eq(shorter.seen.data, whole.seen.data, whole.seen.size, "seed %d", (int)seed);
        bytes_free(&whole.seen);
        bytes_free(&shorter.seen);
    }
    cr_assert_lt(needed_draws, all_draws);
}

Test(shortcut, gives_the_same_errors_and_pictures_with_fewer_draws, .init = use_quick_renderer) {
    assert_same_with_fewer_draws(REEL_SHORTCUT_FRAMES);
}

Test(shortcut, can_give_the_same_textures_too, .init = use_quick_renderer) {
    assert_same_with_fewer_draws(REEL_SHORTCUT_STATE);
}
