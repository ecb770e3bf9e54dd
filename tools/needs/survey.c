/* A layer over the back end that draws nothing. It hears only of valid work. */
#include "needs/survey.h"

#include "play/replayer.h"

#include <glreel/input.h>
#include <glreel/play.h>

typedef struct survey_layer {
    webgl_backend table;
    const webgl_backend *below;
    const webgl_session *session;
    survey *whole;
    reel_needs_title *title;
    needs_demand *demand;
    needs_finder finder;
    const reel_function *function; /* That is running. */
} survey_layer;

void survey_begin(survey *self, const needs_offer *offer) {
    *self = (survey){
        .allowed = demand_allowed(offer),
        .used = {.place = &self->place},
        .exceeded = {.place = &self->place, .counts_every_value = true},
    };
}

void survey_free(survey *self) {
    tally_free(&self->used);
    tally_free(&self->exceeded);
    map_free(&self->programs);
}

static survey_layer *layer_of(const webgl_context *context) {
    return (survey_layer *)context->session->backend;
}

static void count_use(survey_layer *layer, const needs_use *use, const webgl_framebuffer *framebuffer,
                      bool is_draw) {
    survey *whole = layer->whole;
    whole->place.serial++;
    whole->place.is_draw = is_draw;
    demand_merge(layer->demand, &use->demand);
    rows_of_demand(&whole->used, &use->demand);
    rows_of_targets(&whole->used, use, framebuffer);
    needs_demand excess;
    if (demand_exceeds(&use->demand, &whole->allowed, &excess)) {
        rows_of_demand(&whole->exceeded, &excess);
    }
}

static void draw(webgl_context *context, const webgl_draw *request) {
    survey_layer *layer = layer_of(context);
    survey *whole = layer->whole;
    needs_use use;
    if (!needs_of_draw(&layer->finder, context, request, &use)) {
        webgl_out_of_memory(context);
        return;
    }
    /* A multi-draw call may hold a single draw, which the draw itself does not show. */
    const char *extension = layer->function->extension;
    if (extension) {
        demand_extension(&use.demand, api_extension_by_name(extension, strlen(extension)));
    }
    layer->title->draws++;
    whole->has_unknown_point_size |= use.has_unknown_point_size;
    count_use(layer, &use, context->draw_framebuffer, true);
    if (use.has_unknown_point_size) {
        tally_phrase(&whole->used, REEL_NEED_RASTER_MODE, "points of a size that is not measured");
    }
    rows_of_textures(&whole->used, &use);
    rows_of_vertices(&whole->used, context, request);
    rows_of_settings(&whole->used, context, request);
    rows_of_program(&whole->used, &whole->programs, context);
}

static void count_framebuffer(webgl_context *context, const webgl_framebuffer *framebuffer) {
    needs_use use;
    needs_of_framebuffer(context, framebuffer, &use);
    count_use(layer_of(context), &use, framebuffer, false);
}

static void clear(webgl_context *context, uint32_t mask) {
    (void)mask;
    count_framebuffer(context, context->draw_framebuffer);
}

static void clear_buffer(webgl_context *context, const webgl_buffer_clear *request) {
    (void)request;
    count_framebuffer(context, context->draw_framebuffer);
}

static void blit(webgl_context *context, const webgl_blit *request) {
    count_framebuffer(context, context->read_framebuffer);
    count_framebuffer(context, context->draw_framebuffer);
    rows_of_blit(&layer_of(context)->whole->used, context, request);
}

static void copy_image(webgl_context *context, const webgl_texture_region *region, int32_t x, int32_t y) {
    count_framebuffer(context, context->read_framebuffer);
    layer_of(context)->below->copy_image(context, region, x, y);
}

static void read_pixels(webgl_context *context, webgl_rectangle area, webgl_layout layout, void *pixels) {
    count_framebuffer(context, context->read_framebuffer);
    layer_of(context)->below->read_pixels(context, area, layout, pixels);
}

static reel_status note_place(void *user, const reel_record *record, reel_error *error) {
    survey_layer *layer = user;
    survey *whole = layer->whole;
    layer->function = record->function;
    whole->place.frame = record->frame;
    whole->place.call = record->call;
    return whole->used.out_of_memory ? error_out_of_memory(error) : REEL_OK;
}

static reel_status count_transfer(void *user, const reel_record *record, const reel_effect *effect,
                                  reel_error *error) {
    (void)error;
    survey_layer *layer = user;
    const webgl_context *context = layer->session->context;
    if (!effect->error && context && !context->is_lost && webgl_is_2(context)) {
        layer->whole->place.serial++;
        layer->whole->place.is_draw = false;
        rows_of_transfer(&layer->whole->used, context, record);
    }
    return REEL_OK;
}

static reel_status play(survey_layer *layer, const reel_input *input, reel_progress progress,
                        reel_error *error) {
    reel_replayer *replayer;
    reel_status status = reel_replayer_create(&(reel_replayer_desc){.no_gl = true}, &replayer, error);
    if (status != REEL_OK) {
        return status;
    }
    layer->session = replayer->session;
    layer->below = replayer->session->backend;
    layer->table = *layer->below;
    layer->table.draw = draw;
    layer->table.clear = clear;
    layer->table.clear_buffer = clear_buffer;
    layer->table.blit = blit;
    layer->table.copy_image = copy_image;
    layer->table.read_pixels = read_pixels;
    replayer->session->backend = &layer->table;
    reel_play_desc desc = {
        .reader = input->reader,
        .name = input->path,
        .replayer = replayer,
        .user = layer,
        .before = note_place,
        .after = count_transfer,
        .progress = progress,
        .activity = "counting",
    };
    status = reel_play(&desc, error);
    replayer->session->backend = layer->below;
    reel_replayer_destroy(replayer);
    return reel_input_judge(input, status, error);
}

reel_status survey_title(survey *self, reel_needs_title *title, needs_demand *demand, reel_progress progress,
                         reel_error *error) {
    reel_input input;
    reel_status status =
        reel_input_open(&(reel_input_desc){.path = title->path, .progress = progress}, &input, error);
    if (status != REEL_OK) {
        return status;
    }
    survey_layer layer = {.whole = self, .title = title, .demand = demand};
    self->place.title = title;
    status = play(&layer, &input, progress, error);
    needs_finder_free(&layer.finder);
    reel_input_close(&input);
    return status;
}
