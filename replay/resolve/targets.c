/* The canvas and framebuffers as targets, and what clears, blits and reads them. */
#include "resolve/context.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static bool prepare(resolved_context *self, reel_gpu_target *target) {
    return !self->backend->prepare_target || self->backend->prepare_target(&self->gpu, target);
}

static void place(reel_gpu_target *target, uint32_t color, const reel_gpu_surface *part) {
    const uint8_t *bits = part->format->bits;
    if (bits[REEL_GPU_DEPTH]) {
        target->depth = *part;
    }
    if (bits[REEL_GPU_STENCIL]) {
        target->stencil = *part;
    }
    if (!bits[REEL_GPU_DEPTH] && !bits[REEL_GPU_STENCIL]) {
        target->colors[color] = *part;
    }
    target->width = part->width;
    target->height = part->height;
    target->samples = part->image->samples;
}

bool resolve_lone_target(resolved_context *self, reel_gpu_target *target, const reel_gpu_surface *part) {
    *target = (reel_gpu_target){{REEL_GPU_TARGET}};
    place(target, 0, part);
    target->drawn_mask = target->colors[0].image != NULL;
    return prepare(self, target);
}

static reel_gpu_surface attached_surface(const resolved_context *self, const webgl_attachment *attachment) {
    const webgl_texture *texture = attachment->texture_target ? (webgl_texture *)attachment->object : NULL;
    reel_gpu_surface part =
        resolve_surface(self, texture ? resolve_texture(texture) : attachment->object->native,
                        webgl_attachment_image(attachment));
    part.face = texture ? webgl_face_index(texture, attachment->texture_target) : 0;
    part.level = attachment->level;
    part.layer = attachment->layer;
    return part;
}

static bool is_withheld(const resolved_context *self, const webgl_attachment *attachment) {
    const void *object = attachment->object;
    return self->gate && !(attachment->texture_target ? needs_holds_image(object, attachment->texture_target,
                                                                          attachment->level, self->gate)
                                                      : needs_holds_renderbuffer(object, self->gate));
}

static bool attach(webgl_context *context, const webgl_framebuffer *framebuffer) {
    resolved_context *self = resolved(context);
    reel_gpu_target *target = framebuffer->object.native;
    *target = (reel_gpu_target){target->object, .drawn_mask = framebuffer->drawn_mask,
                                .view_count = framebuffer->is_multiview ? framebuffer->view_count : 0};
    for (uint32_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        const webgl_attachment *attachment = &framebuffer->attachments[point];
        if (attachment->object && is_withheld(self, attachment)) {
            return true;
        }
        if (attachment->object) {
            reel_gpu_surface part = attached_surface(self, attachment);
            place(target, point, &part);
        }
    }
    /* WebGL 2 may attach half of an image that has both. */
    if (webgl_is_2(context) && !framebuffer->attachments[WEBGL_DEPTH_POINT].object) {
        target->depth = (reel_gpu_surface){0};
    }
    if (webgl_is_2(context) && !framebuffer->attachments[WEBGL_STENCIL_POINT].object) {
        target->stencil = (reel_gpu_surface){0};
    }
    return prepare(self, target);
}

/* NULL while a canvas that is outside the profile is withheld. */
static reel_gpu_target *canvas_target(resolved_context *self, bool is_drawn) {
    if (!self->canvas.colors[0].image) {
        return NULL;
    }
    if (self->canvas.drawn_mask != is_drawn) {
        self->canvas.drawn_mask = is_drawn;
        prepare(self, &self->canvas);
    }
    return &self->canvas;
}

static bool admit(resolved_context *self, const webgl_framebuffer *framebuffer) {
    return resolve_require_version(self) && !has_stopped(self->context) &&
           (!self->gate || needs_admit_framebuffer(self->context, framebuffer, self->gate));
}

reel_gpu_target *resolve_target(resolved_context *self, const webgl_framebuffer *framebuffer) {
    if (!admit(self, framebuffer)) {
        return NULL;
    }
    return framebuffer ? framebuffer->object.native
                       : canvas_target(self, self->context->drawing_buffer.draw_buffer != GL_NONE);
}

reel_gpu_source resolve_source(resolved_context *self) {
    const webgl_framebuffer *framebuffer = self->context->read_framebuffer;
    uint32_t buffer = framebuffer ? framebuffer->read_buffer : GL_NONE;
    return (reel_gpu_source){resolve_target(self, framebuffer),
                             buffer == GL_NONE ? 0 : buffer - GL_COLOR_ATTACHMENT0};
}

static void send_clear(resolved_context *self, reel_gpu_clear *clear) {
    if (!clear->target || clear->state->settings.rasterizer_discard) {
        return;
    }
    clear->color_mask &= clear->target->drawn_mask;
    clear->clears_depth &= clear->target->depth.image != NULL;
    clear->clears_stencil &= clear->target->stencil.image != NULL;
    if (clear->color_mask || clear->clears_depth || clear->clears_stencil) {
        self->backend->clear(&self->gpu, clear);
    }
}

/* Gives a target its initial contents. It may be NULL. */
static void reset(resolved_context *self, reel_gpu_target *target, bool colors, bool others) {
    reel_gpu_state plain = resolve_plain_state(self, 0, 0);
    uint32_t component = target && target->colors[0].image ? target->colors[0].format->component : GL_FLOAT;
    reel_gpu_constant zeros = {component == GL_INT || component == GL_UNSIGNED_INT ? component : GL_FLOAT};
    send_clear(self, &(reel_gpu_clear){target, &plain, colors, others, others, zeros, .depth = 1});
}

static void clear_drawing_buffer(webgl_context *context) {
    reset(resolved(context), canvas_target(resolved(context), true), true, true);
}

static void reset_attachment(webgl_context *context, const webgl_framebuffer *framebuffer, uint32_t point) {
    resolved_context *self = resolved(context);
    if (!admit(self, framebuffer)) {
        return;
    }
    if (!framebuffer) {
        reset(self, canvas_target(self, true), point == 0, point != 0);
        return;
    }
    reel_gpu_surface part = attached_surface(self, &framebuffer->attachments[point]);
    reel_gpu_target target;
    if (resolve_lone_target(self, &target, &part)) {
        reset(self, &target, true, true);
    }
    resolve_forget(self, &target.object);
}

/* Antialiasing is only a request, so a back end with fewer samples uses what it has. */
static uint32_t canvas_samples(const resolved_context *self) {
    uint32_t samples =
        (uint32_t)fmin(self->context->drawing_buffer.samples, offer_cap(&self->owner->offer, GL_SAMPLES));
    return samples > 1 ? samples : 0;
}

static reel_gpu_surface define_canvas_image(resolved_context *self, reel_gpu_image *image,
                                            const webgl_format *format) {
    const webgl_drawing_buffer *canvas = &self->context->drawing_buffer;
    reel_gpu_surface part =
        resolve_surface(self, image, &(webgl_image){format, canvas->width, canvas->height, 1});
    image->samples = canvas_samples(self);
    self->owner->lacked_samples |= canvas->samples > 1 && !image->samples;
    self->backend->define_surface(&self->gpu, &part, NULL);
    return part;
}

static void allocate_drawing_buffer(webgl_context *context) {
    resolved_context *self = resolved(context);
    const webgl_drawing_buffer *canvas = &context->drawing_buffer;
    reel_gpu_target *target = &self->canvas;
    *target = (reel_gpu_target){target->object, .drawn_mask = 1};
    webgl_renderbuffer alike = {.object.context = context,
                                .image = {canvas->format, canvas->width, canvas->height, 1}};
    if (self->gate && !needs_holds_renderbuffer(&alike, self->gate)) {
        return;
    }
    reel_gpu_surface color = define_canvas_image(self, &self->canvas_color, canvas->format);
    place(target, 0, &color);
    if ((canvas->depth || canvas->stencil) && !has_stopped(context)) {
        reel_gpu_surface both = define_canvas_image(
            self, &self->canvas_depth, webgl_find_format(WEBGL_FOR_RENDERBUFFERS, GL_DEPTH_STENCIL, 0));
        target->depth = canvas->depth ? both : target->depth;
        target->stencil = canvas->stencil ? both : target->stencil;
    }
    if (!has_stopped(context) && !prepare(self, target)) {
        webgl_fail(context, REEL_ERROR_UNSUPPORTED,
                   "%s cannot make a drawing buffer of %ux%u with %u samples", self->owner->device.name,
                   canvas->width, canvas->height, target->samples);
    }
}

static void clear(webgl_context *context, uint32_t mask) {
    resolved_context *self = resolved(context);
    const api_settings *settings = &context->settings;
    reel_gpu_clear request = {
        .target = resolve_target(self, context->draw_framebuffer),
        .state = &self->state,
        .color_mask = mask & GL_COLOR_BUFFER_BIT ? UINT32_MAX : 0,
        .clears_depth = mask & GL_DEPTH_BUFFER_BIT,
        .clears_stencil = mask & GL_STENCIL_BUFFER_BIT,
        .color.type = GL_FLOAT,
        .depth = settings->clear_depth,
        .stencil = settings->clear_stencil,
    };
    memcpy(request.color.value, settings->clear_color, sizeof request.color.value);
    send_clear(self, &request);
}

static void clear_buffer(webgl_context *context, const webgl_buffer_clear *one) {
    resolved_context *self = resolved(context);
    reel_gpu_clear request = {
        .target = resolve_target(self, context->draw_framebuffer),
        .state = &self->state,
        .color_mask = one->buffer == GL_COLOR ? 1U << one->index : 0,
        .clears_depth = one->buffer == GL_DEPTH || one->buffer == GL_DEPTH_STENCIL,
        .clears_stencil = one->buffer == GL_STENCIL || one->buffer == GL_DEPTH_STENCIL,
        .color.type = one->buffer == GL_COLOR ? one->color_type : GL_FLOAT,
        .depth = one->depth,
        .stencil = one->stencil,
    };
    memcpy(request.color.value, one->color, sizeof request.color.value);
    send_clear(self, &request);
}

static void blit(webgl_context *context, const webgl_blit *asked) {
    resolved_context *self = resolved(context);
    const webgl_span *from = asked->source;
    const webgl_span *to = asked->destination;
    reel_gpu_blit request = {
        .source = resolve_source(self),
        .target = resolve_target(self, context->draw_framebuffer),
        .state = &self->state,
        .from = {from[0].from, from[1].from, from[0].to, from[1].to},
        .to = {to[0].from, to[1].from, to[0].to, to[1].to},
        .filter = asked->filter,
    };
    const reel_gpu_target *source = request.source.target;
    if (!source || !request.target) {
        return;
    }
    request.mask |= webgl_read_image(context).format && request.target->drawn_mask ? GL_COLOR_BUFFER_BIT : 0;
    request.mask |= source->depth.image && request.target->depth.image ? GL_DEPTH_BUFFER_BIT : 0;
    request.mask |= source->stencil.image && request.target->stencil.image ? GL_STENCIL_BUFFER_BIT : 0;
    request.mask &= asked->mask;
    if (request.mask) {
        self->backend->webgl2->blit(&self->gpu, &request);
    }
}

static void read_pixels(webgl_context *context, webgl_rectangle area, webgl_layout layout, void *pixels) {
    resolved_context *self = resolved(context);
    reel_gpu_source source = resolve_source(self);
    if (source.target) {
        self->backend->read_pixels(&self->gpu, source, area, layout.type, pixels);
    }
}

static uint8_t cut_to_byte(webgl_scalar value, uint32_t type) {
    if (type == GL_FLOAT) {
        return (uint8_t)lrintf(fminf(fmaxf(value.real, 0), 1) * UINT8_MAX);
    }
    if (type == GL_INT && value.integer < 0) {
        return 0;
    }
    return (uint8_t)MIN((uint32_t)value.integer, UINT8_MAX);
}

static void read_as_bytes(resolved_context *self, reel_gpu_target *target, const webgl_format *format,
                          uint8_t *rgba) {
    reel_gpu_area whole = {0, 0, (int32_t)target->width, (int32_t)target->height};
    uint32_t type = webgl_plain_read_layout(format).type;
    if (type == GL_UNSIGNED_BYTE) {
        self->backend->read_pixels(&self->gpu, (reel_gpu_source){target}, whole, type, rgba);
        return;
    }
    size_t count = (size_t)target->width * target->height * 4;
    webgl_scalar *values = calloc(count, sizeof *values);
    if (!values) {
        webgl_out_of_memory(self->context);
        return;
    }
    self->backend->read_pixels(&self->gpu, (reel_gpu_source){target}, whole, type, values);
    for (size_t i = 0; i < count; i++) {
        bool is_absent_alpha = i % 4 == 3 && !(format->channels & WEBGL_ALPHA);
        rgba[i] = is_absent_alpha ? UINT8_MAX : cut_to_byte(values[i], type);
    }
    free(values);
}

static void read_drawing_buffer(webgl_context *context, uint8_t *rgba) {
    reel_gpu_target *canvas = resolve_target(resolved(context), NULL);
    if (canvas) {
        read_as_bytes(resolved(context), canvas, context->drawing_buffer.format, rgba);
    }
}

void resolve_read_surface(resolved_context *self, const reel_gpu_surface *part, uint8_t *rgba) {
    reel_gpu_target target;
    if (resolve_lone_target(self, &target, part)) {
        read_as_bytes(self, &target, format_of(self, part), rgba);
    }
    resolve_forget(self, &target.object);
}

/* Of several views, it reads the first. */
static void read_color_buffer(webgl_context *context, uint8_t *rgba) {
    const reel_gpu_target *drawn = resolve_target(resolved(context), context->draw_framebuffer);
    if (drawn) {
        resolve_read_surface(resolved(context), &drawn->colors[0], rgba);
    }
}

void resolve_fill_target_requests(webgl_backend *table) {
    table->allocate_drawing_buffer = allocate_drawing_buffer;
    table->clear_drawing_buffer = clear_drawing_buffer;
    table->read_drawing_buffer = read_drawing_buffer;
    table->attach = attach;
    table->clear = clear;
    table->clear_buffer = clear_buffer;
    table->blit = blit;
    table->reset_attachment = reset_attachment;
    table->read_pixels = read_pixels;
    table->read_color_buffer = read_color_buffer;
}
