/* A draw paints over all of its target when it leaves the same picture on black as on white. */
#include "inspect/trim/passes.h"
#include "play/replayer.h"
#include "resolve/readback.h"

#include <xxhash.h>

typedef struct trial {
    reel_replayer *replayer;
    const assumption *assumptions;
    size_t remaining;
    map *doubted;
    bytes pixels;
} trial;

/* False for a target that cannot be drawn to. */
static bool fill_target(webgl_context *context, bool is_white) {
    webgl_framebuffer *framebuffer = context->draw_framebuffer;
    const webgl_format *format = webgl_color_image(context, 0).format;
    if (webgl_framebuffer_status(context, framebuffer) != GL_FRAMEBUFFER_COMPLETE || !format ||
        (framebuffer && framebuffer->is_undrawable)) {
        return false;
    }
    webgl_scalar shade = {.real = is_white};
    uint32_t type = webgl_format_is_integer(format) ? format->component : GL_FLOAT;
    /* Some drivers take the bits of a small integer for a float that is 0. These are not 0 either way. */
    shade.integer |= is_white && type != GL_FLOAT;
    webgl_buffer_clear clear = {GL_COLOR, 0, type, .color = {shade, shade, shade, shade}};
    context->session->backend->clear_buffer(context, &clear);
    return true;
}

/* A draw that does not happen gives another hash for each background. */
static reel_status draw_on(trial *run, const reel_record *draw, bool is_white, uint64_t *hash,
                           reel_error *error) {
    webgl_context *context = run->replayer->session->context;
    bool is_filled = fill_target(context, is_white);
    const reel_effect *effect;
    reel_status status = reel_replayer_execute(run->replayer, draw, &effect, error);
    *hash = is_white;
    if (status != REEL_OK || !is_filled || effect->error || !effect->drew) {
        return status;
    }
    const webgl_attachment *target =
        context->draw_framebuffer ? &context->draw_framebuffer->attachments[0] : &(webgl_attachment){0};
    status =
        readback_values(context, target->object, readback_slice(target), target->level, &run->pixels, error);
    if (run->pixels.size) {
        *hash = XXH3_64bits(run->pixels.data, run->pixels.size);
    }
    return status;
}

static reel_status try_draw(trial *run, const reel_record *draw, uint64_t painter, reel_error *error) {
    uint64_t on_black = 0;
    uint64_t on_white = 0;
    reel_status status = draw_on(run, draw, false, &on_black, error);
    status = status == REEL_OK ? draw_on(run, draw, true, &on_white, error) : status;
    /* The map is a set, so any value will do. */
    if (status == REEL_OK && on_black != on_white && !map_put(run->doubted, painter, run->doubted)) {
        return error_out_of_memory(error);
    }
    return status;
}

static reel_status receive(void *user, uint64_t index, const reel_record *record, reel_error *error) {
    trial *run = user;
    if (run->remaining == 0) {
        return REEL_END;
    }
    const assumption *next = &run->assumptions[run->remaining - 1];
    if (index == next->index) {
        run->remaining--;
        if (!map_get(run->doubted, next->painter)) {
            return try_draw(run, record, next->painter, error);
        }
    }
    return reel_replayer_execute(run->replayer, record, NULL, error);
}

reel_status trim_try_assumptions(const reel_trim_desc *desc, const selection *chosen, map *doubted,
                                 reel_error *error) {
    trial run = {.assumptions = BYTES_ITEMS(&chosen->assumptions, assumption),
                 .remaining = BYTES_COUNT(&chosen->assumptions, assumption),
                 .doubted = doubted};
    reel_status status = reel_replayer_create(desc->driver, &run.replayer, error);
    if (status == REEL_OK) {
        status = trim_emit(desc, chosen, "trying draws", receive, &run, error);
        reel_replayer_destroy(run.replayer);
    }
    bytes_free(&run.pixels);
    return status;
}
