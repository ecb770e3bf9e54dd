/*
 * Tests the assumptions of a selection by replaying it twice: with each image black before its draws, and
 * with it white. A copy, a sample or a blend factor that takes from the image counts as a read, and an
 * assumption ends before the first read. All other blending is monotonic in what was there, so if black and
 * white leave the same picture, any past would.
 */
#include "inspect/trim/passes.h"
#include "play/replayer.h"
#include "resolve/context.h"
#include "resolve/readback.h"

#include <stdlib.h>
#include <xxhash.h>

/* Black and white for floats, which half floats hold too. */
static const float far_from_zero = 16384;

/* The filling of an image before a record, or the look at it after one. */
typedef struct step {
    uint64_t index;
    bool is_look;
    size_t assumption;
} step;

typedef struct outcome {
    bool is_filled;
    uint64_t on_black; /* A hash. */
} outcome;

typedef struct trial {
    const assumption *assumptions;
    outcome *outcomes;
    step *steps;
    size_t step_count;
    bytes failures;
    bytes pixels;

    /* Of one replay. */
    reel_replayer *replayer;
    bool is_white;
    size_t next_step;
    map wrong;  /* The owners of images that failed, or are misled. */
    map misled; /* Those that were made from a wrong one, so that their failure says nothing. */
} trial;

/* Which colour buffer of what is drawn to the image is; WEBGL_MAX_DRAW_BUFFERS for none. */
static uint32_t place_of(const webgl_context *context, slot_access slot) {
    content_name image = content_of_slot(slot);
    const webgl_framebuffer *framebuffer = context->draw_framebuffer;
    for (uint32_t i = 0; framebuffer && i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        const webgl_attachment *attachment = &framebuffer->attachments[i];
        if (webgl_id(attachment->object) == image.owner && attachment->level == image.level &&
            readback_slice(attachment) == image.slice && attachment->view_count <= 1) {
            return i;
        }
    }
    return !framebuffer && image.owner == context->id ? 0 : WEBGL_MAX_DRAW_BUFFERS;
}

static reel_gpu_constant shade_for(const webgl_format *format, bool is_white) {
    webgl_scalar shade = {.real = is_white};
    if (webgl_format_is_float(format)) {
        shade.real = is_white ? far_from_zero : -far_from_zero;
    }
    reel_gpu_constant color = {webgl_format_is_integer(format) ? format->component : GL_FLOAT};
    /* Some drivers take the bits of a small integer for a float that is 0. These are not 0 either way. */
    shade.integer |= is_white && color.type != GL_FLOAT;
    for (size_t i = 0; i < COUNT_OF(color.value); i++) {
        color.value[i] = shade;
    }
    return color;
}

/* Whatever the page's masks and scissor box. False for an image that cannot be drawn to. */
static bool fill(webgl_context *context, const assumption *assumed, bool is_white) {
    webgl_framebuffer *framebuffer = context->draw_framebuffer;
    uint32_t place = place_of(context, assumed->image);
    if (place == WEBGL_MAX_DRAW_BUFFERS || !readback_has_driver(context) ||
        webgl_framebuffer_status(context, framebuffer) != GL_FRAMEBUFFER_COMPLETE ||
        (framebuffer && framebuffer->is_undrawable)) {
        return false;
    }
    resolved_context *self = resolved(context);
    const webgl_format *format = webgl_color_image(context, place).format;
    reel_gpu_state plain = resolve_plain_state(self, 0, 0);
    plain.settings.scissor_test = assumed->is_partial;
    memcpy(plain.settings.scissor, &assumed->area, sizeof plain.settings.scissor);
    reel_gpu_clear clear = {resolve_target(self, framebuffer), &plain, 1U << place};
    if (!format || !clear.target || !(clear.target->drawn_mask & clear.color_mask)) {
        return false;
    }
    clear.color = shade_for(format, is_white);
    self->backend->clear(&self->gpu, &clear);
    return true;
}

static reel_status look(trial *run, size_t which, reel_error *error) {
    const assumption *assumed = &run->assumptions[which];
    slot_access image = assumed->image;
    webgl_session *session = run->replayer->session;
    const webgl_object *object = map_get(&session->objects, image.owner);
    outcome *seen = &run->outcomes[which];
    reel_status status = REEL_OK;
    run->pixels.size = 0;
    if (seen->is_filled && (object || image.owner == session->context->id)) {
        content_name name = content_of_slot(image);
        status = readback_values(session->context, object, name.slice, name.level, &run->pixels, error);
    }
    uint64_t hash = run->pixels.size ? XXH3_64bits(run->pixels.data, run->pixels.size) : run->is_white;
    if (status != REEL_OK || !run->is_white || hash == seen->on_black) {
        seen->on_black = hash;
        return status;
    }
    bool is_to_blame = !map_get(&run->misled, image.owner);
    return map_put(&run->wrong, image.owner, run) &&
                   (!is_to_blame || bytes_append(&run->failures, assumed, sizeof *assumed))
               ? REEL_OK
               : error_out_of_memory(error);
}

/* False when out of memory. */
static bool spread_wrongness(trial *run) {
    const bytes *noted = &run->replayer->session->access.slots;
    const slot_access *slots = BYTES_ITEMS(noted, slot_access);
    size_t count = BYTES_COUNT(noted, slot_access);
    bool reads_wrong = false;
    for (size_t i = 0; i < count; i++) {
        reads_wrong |= slot_is_content_read(slots[i]) && map_get(&run->wrong, slots[i].owner);
    }
    bool is_spread = !noted->failed;
    for (size_t i = 0; reads_wrong && i < count; i++) {
        if (slot_is_content_change(slots[i])) {
            is_spread &=
                map_put(&run->wrong, slots[i].owner, run) && map_put(&run->misled, slots[i].owner, run);
        }
    }
    return is_spread;
}

static const step *take_step(trial *run, uint64_t index, bool is_look) {
    const step *next = &run->steps[run->next_step];
    bool is_due = run->next_step < run->step_count && next->index == index && next->is_look == is_look;
    run->next_step += is_due;
    return is_due ? next : NULL;
}

static reel_status receive(void *user, uint64_t index, const reel_record *record, reel_error *error) {
    trial *run = user;
    webgl_session *session = run->replayer->session;
    for (const step *due; (due = take_step(run, index, false));) {
        run->outcomes[due->assumption].is_filled =
            fill(session->context, &run->assumptions[due->assumption], run->is_white);
    }
    session->lists_access = run->wrong.count > 0;
    reel_status status = reel_replayer_execute(run->replayer, record, NULL, error);
    if (status == REEL_OK && !spread_wrongness(run)) {
        return error_out_of_memory(error);
    }
    for (const step *due; status == REEL_OK && (due = take_step(run, index, true));) {
        status = look(run, due->assumption, error);
    }
    return status == REEL_OK && run->next_step == run->step_count ? REEL_END : status;
}

static reel_status replay(trial *run, const reel_trim_desc *desc, const selection *chosen, bool is_white,
                          reel_error *error) {
    run->is_white = is_white;
    run->next_step = 0;
    reel_status status = reel_replayer_create(desc->driver, &run->replayer, error);
    if (status == REEL_OK) {
        status = trim_emit(desc, chosen, "trying draws", receive, run, error);
        reel_replayer_destroy(run->replayer);
    }
    return status;
}

static int compare_steps(const void *first, const void *second) {
    const step *a = first;
    const step *b = second;
    if (a->index != b->index) {
        return a->index < b->index ? -1 : 1;
    }
    return a->is_look - b->is_look;
}

reel_status trim_try_assumptions(const reel_trim_desc *desc, const selection *chosen, doubts *doubted,
                                 bool *hold, reel_error *error) {
    size_t count = BYTES_COUNT(&chosen->assumptions, assumption);
    trial run = {BYTES_ITEMS(&chosen->assumptions, assumption), calloc(count, sizeof(outcome)),
                 calloc(2 * count, sizeof(step)), 2 * count};
    reel_status status = REEL_ERROR_MEMORY;
    if (run.outcomes && run.steps) {
        for (size_t i = 0; i < count; i++) {
            run.steps[2 * i] = (step){run.assumptions[i].first, false, i};
            run.steps[2 * i + 1] = (step){run.assumptions[i].last, true, i};
        }
        qsort(run.steps, run.step_count, sizeof *run.steps, compare_steps);
        status = replay(&run, desc, chosen, false, error);
    }
    status = status == REEL_OK ? replay(&run, desc, chosen, true, error) : status;
    *hold = run.wrong.count == 0;
    if (status == REEL_ERROR_MEMORY || !doubts_add(doubted, BYTES_ITEMS(&run.failures, assumption),
                                                   BYTES_COUNT(&run.failures, assumption))) {
        status = error_out_of_memory(error);
    }
    free(run.outcomes);
    free(run.steps);
    bytes_free(&run.failures);
    bytes_free(&run.pixels);
    map_free(&run.wrong);
    map_free(&run.misled);
    return status;
}
