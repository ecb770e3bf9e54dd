/* All of these work on surfaces of their own, and change none of the page's. */
#include "resolve/inspection.h"

#include "resolve/context.h"

enum {
    TRIAL_SIDE = 2,
    TRIAL_SIZE = TRIAL_SIDE * TRIAL_SIDE * 4,
    TRIAL_STENCIL = 0x5A,
    HALF_LEVEL = 128,
};

/* Only the first pixel has blue. */
static const uint8_t trial_pixels[TRIAL_SIZE] = {10, 20,  255, 255, 200, 40,  0, 128,
                                                 30, 220, 0,   64,  90,  100, 0, 255};

/* It must not move. */
typedef struct own_surface {
    reel_gpu_image image;
    reel_gpu_surface part;
    reel_gpu_target target;
} own_surface;

/* With samples, or for depth and stencil, it is a renderbuffer. */
static void define(resolved_context *self, own_surface *own, webgl_image size, uint32_t samples,
                   const uint8_t *rgba) {
    bool is_texture = webgl_format_is_color(size.format) && !samples;
    *own = (own_surface){{{REEL_GPU_IMAGE}, is_texture ? GL_TEXTURE_2D : GL_RENDERBUFFER, samples}};
    own->part = resolve_surface(self, &own->image, &size);
    size_t row_size = (size_t)size.width * 4;
    reel_gpu_pixels pixels = {rgba, GL_RGBA, GL_UNSIGNED_BYTE, row_size, row_size * size.height};
    self->backend->define_surface(&self->gpu, &own->part, rgba ? &pixels : NULL);
}

static void define_color(resolved_context *self, own_surface *own, uint32_t width, uint32_t height,
                         uint32_t samples, const uint8_t *rgba) {
    const webgl_format *format = samples ? webgl_find_format(WEBGL_FOR_SIZED_IMAGES, GL_RGBA8, 0)
                                         : webgl_find_format(WEBGL_FOR_TEXTURES, GL_RGBA, GL_UNSIGNED_BYTE);
    define(self, own, (webgl_image){format, width, height, 1}, samples, rgba);
}

static bool make_target(resolved_context *self, own_surface *own) {
    return !has_stopped(self->context) && resolve_lone_target(self, &own->target, &own->part);
}

static void forget(resolved_context *self, own_surface *own) {
    resolve_forget(self, &own->target.object);
    resolve_forget(self, &own->image.object);
}

static void add_stencil_bit(resolved_context *self, reel_gpu_target *target, uint8_t bit) {
    own_surface grey;
    define_color(self, &grey, 1, 1, 0, (uint8_t[]){bit, bit, bit, 0});
    reel_gpu_state state = resolve_plain_state(self, target->width, target->height);
    reel_settings *settings = &state.settings;
    settings->blend = settings->stencil_test = true;
    settings->blend_func[1] = GL_ONE;
    settings->stencil_func = settings->back_stencil_func = GL_EQUAL;
    settings->stencil_ref = settings->back_stencil_ref = bit;
    settings->stencil_value_mask = settings->back_stencil_value_mask = bit;
    resolve_draw_texture(self, &grey.part, GL_NEAREST, AS_SAMPLED, target, &state);
    forget(self, &grey);
}

/* Nothing reads stencil, so each of its bits lets a draw through that adds the bit's value. */
static bool read_stencil(resolved_context *self, const reel_gpu_surface *stencil, uint8_t *rgba) {
    own_surface sum;
    define_color(self, &sum, stencil->width, stencil->height, stencil->image->samples, NULL);
    bool is_drawable = make_target(self, &sum);
    sum.target.stencil = *stencil;
    /* Drivers take depth and stencil of one image only together. */
    sum.target.depth = stencil->format->bits[REEL_GPU_DEPTH] ? *stencil : sum.target.depth;
    is_drawable &= !self->backend->prepare_target || self->backend->prepare_target(&self->gpu, &sum.target);
    for (uint32_t bit = 1; is_drawable && bit <= UINT8_MAX && !has_stopped(self->context); bit <<= 1) {
        add_stencil_bit(self, &sum.target, (uint8_t)bit);
    }
    if (is_drawable && !has_stopped(self->context)) {
        resolve_read_surface(self, &sum.part, rgba);
    }
    forget(self, &sum);
    return is_drawable && !has_stopped(self->context);
}

static reel_gpu_surface find_stencil(const resolved_context *self, const webgl_object *object,
                                     uint32_t level) {
    if (!object) {
        return self->canvas.stencil;
    }
    if (object->kind == REEL_KIND_RENDERBUFFER) {
        const webgl_renderbuffer *renderbuffer = (const webgl_renderbuffer *)object;
        bool is_held = !self->gate || needs_holds_renderbuffer(renderbuffer, self->gate);
        return is_held ? resolve_surface(self, object->native, &renderbuffer->image) : (reel_gpu_surface){0};
    }
    const webgl_texture *texture = (const webgl_texture *)object;
    if (texture->kind != WEBGL_TEXTURE_2D ||
        (self->gate && !needs_holds_image(texture, GL_TEXTURE_2D, level, self->gate))) {
        return (reel_gpu_surface){0};
    }
    reel_gpu_surface part = resolve_surface(self, resolve_texture(texture), &texture->images[0][level]);
    part.level = level;
    return part;
}

reel_status inspect_stencil(webgl_context *context, const webgl_object *object, uint32_t level, picture *grey,
                            reel_error *error) {
    *grey = (picture){0};
    reel_gpu_surface stencil = find_stencil(resolved(context), object, level);
    if (!stencil.image || !stencil.width || !stencil.height) {
        return REEL_OK;
    }
    reel_status status = picture_create(grey, (int)stencil.width, (int)stencil.height, error);
    if (status == REEL_OK && !read_stencil(resolved(context), &stencil, grey->pixels)) {
        picture_free(grey);
    }
    for (size_t alpha = 3; grey->pixels && alpha < picture_size(grey); alpha += 4) {
        grey->pixels[alpha] = UINT8_MAX;
    }
    return status == REEL_OK ? error_copy(error, &context->session->failure) : status;
}

static void draw_trial_pixels(resolved_context *self, reel_gpu_target *target) {
    own_surface texture;
    define_color(self, &texture, TRIAL_SIDE, TRIAL_SIDE, 0, trial_pixels);
    resolve_copy_by_drawing(self, &texture.part, GL_NEAREST, AS_SAMPLED, target);
    forget(self, &texture);
}

static void clear_first_pixel(resolved_context *self, reel_gpu_target *target) {
    reel_gpu_state state = resolve_plain_state(self, 0, 0);
    state.settings.scissor_test = true;
    memcpy(state.settings.scissor, (int32_t[]){0, 0, 1, 1}, sizeof state.settings.scissor);
    reel_gpu_clear clear = {target, &state, .color_mask = 1, .color = {GL_FLOAT, {{0}, {0}, {1}, {1}}}};
    self->backend->clear(&self->gpu, &clear);
}

static void fill_and_read(resolved_context *self, uint32_t samples,
                          void (*fill)(resolved_context *, reel_gpu_target *), uint8_t rgba[TRIAL_SIZE]) {
    own_surface own;
    memset(rgba, 0, TRIAL_SIZE);
    define_color(self, &own, TRIAL_SIDE, TRIAL_SIDE, samples, NULL);
    if (make_target(self, &own)) {
        fill(self, &own.target);
        resolve_read_surface(self, &own.part, rgba);
    }
    forget(self, &own);
}

bool inspect_copies_by_drawing(webgl_context *context) {
    uint8_t rgba[TRIAL_SIZE];
    fill_and_read(resolved(context), 0, draw_trial_pixels, rgba);
    return memcmp(rgba, trial_pixels, sizeof rgba) == 0;
}

static bool has_blue_only_first(const uint8_t rgba[TRIAL_SIZE]) {
    for (size_t at = 0; at < TRIAL_SIZE; at += 4) {
        if ((rgba[at + 2] >= HALF_LEVEL) != (at == 0)) {
            return false;
        }
    }
    return true;
}

/* The fault may be in draws or in clears, so either will do to fill the samples. */
bool inspect_resolves_samples(webgl_context *context) {
    resolved_context *self = resolved(context);
    if (offer_cap(&self->owner->offer, GL_MAX_SAMPLES) < 2) {
        return true;
    }
    uint8_t cleared[TRIAL_SIZE];
    uint8_t drawn[TRIAL_SIZE];
    fill_and_read(self, 2, clear_first_pixel, cleared);
    fill_and_read(self, 2, draw_trial_pixels, drawn);
    return has_blue_only_first(cleared) || has_blue_only_first(drawn);
}

bool inspect_reads_stencil(webgl_context *context) {
    resolved_context *self = resolved(context);
    const webgl_format *format = webgl_find_format(WEBGL_FOR_RENDERBUFFERS, GL_DEPTH_STENCIL, 0);
    uint8_t rgba[4] = {0};
    own_surface own;
    define(self, &own, (webgl_image){format, 1, 1, 1}, 0, NULL);
    if (make_target(self, &own)) {
        reel_gpu_state plain = resolve_plain_state(self, 0, 0);
        reel_gpu_clear clear = {&own.target, &plain, .clears_stencil = true, .color.type = GL_FLOAT,
                                .stencil = TRIAL_STENCIL};
        self->backend->clear(&self->gpu, &clear);
        read_stencil(self, &own.part, rgba);
    }
    forget(self, &own);
    return rgba[0] == TRIAL_STENCIL && rgba[1] == TRIAL_STENCIL && rgba[2] == TRIAL_STENCIL;
}
