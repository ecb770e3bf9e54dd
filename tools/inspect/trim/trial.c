/* A draw paints over all of its target when it leaves the same picture on black as on white. */
#include "inspect/trim/passes.h"
#include "play/replayer.h"

#include <string.h>
#include <xxhash.h>

typedef struct trial {
    reel_replayer *replayer;
    const assumption *assumptions;
    size_t remaining;
    map *doubted;
    bytes pixels;
} trial;

static reel_status set_clear_color(trial *run, const reel_record *draw, const float color[4],
                                   reel_error *error) {
    reel_record record = {.function = reel_function_by_opcode(REEL_OP_clearColor), .context = draw->context};
    for (size_t i = 0; i < 4; i++) {
        record.args[i] = value_number(color[i]);
    }
    return reel_replayer_execute(run->replayer, &record, NULL, error);
}

static reel_status draw_on(trial *run, const reel_record *draw, float shade, uint64_t *hash,
                           reel_error *error) {
    reel_record clear = {.function = reel_function_by_opcode(REEL_OP_clear),
                         .context = draw->context,
                         .args = {value_integer(GL_COLOR_BUFFER_BIT)}};
    reel_status status = set_clear_color(run, draw, (float[]){shade, shade, shade, shade}, error);
    status = status == REEL_OK ? reel_replayer_execute(run->replayer, &clear, NULL, error) : status;
    const reel_effect *effect = NULL;
    status = status == REEL_OK ? reel_replayer_execute(run->replayer, draw, &effect, error) : status;
    if (status != REEL_OK) {
        return status;
    }
    if (effect->error || !effect->drew) {
        *hash = shade > 0;
        return REEL_OK;
    }
    webgl_context *context = run->replayer->session->context;
    webgl_image target = webgl_color_image(context, 0);
    size_t size = (size_t)target.width * target.height * webgl_read_pixel_size(target.format);
    if (!bytes_reserve(&run->pixels, size)) {
        return error_out_of_memory(error);
    }
    webgl_rectangle whole = {0, 0, (int32_t)target.width, (int32_t)target.height};
    run->replayer->resolver.table.read_pixels(context, whole, webgl_plain_read_layout(target.format),
                                              run->pixels.data);
    *hash = XXH3_64bits(run->pixels.data, size);
    return REEL_OK;
}

static reel_status try_draw(trial *run, const reel_record *draw, uint64_t painter, reel_error *error) {
    float clear_color[4];
    memcpy(clear_color, run->replayer->session->context->settings.clear_color, sizeof clear_color);
    uint64_t on_black = 0;
    uint64_t on_white = 0;
    reel_status status = draw_on(run, draw, 0, &on_black, error);
    status = status == REEL_OK ? draw_on(run, draw, 1, &on_white, error) : status;
    if (status != REEL_OK) {
        return status;
    }
    /* The map is a set, so any value will do. */
    if (on_black != on_white && !map_put(run->doubted, painter, run->doubted)) {
        return error_out_of_memory(error);
    }
    return set_clear_color(run, draw, clear_color, error);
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
