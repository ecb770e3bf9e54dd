/*
 * A back end reads only from what it can draw to. So a texture is first drawn into a surface of the
 * resolver's own, and a depth buffer, which no shader can sample, is first blitted into a texture.
 */
#include "resolve/readback.h"

#include "base/error.h"
#include "resolve/context.h"

#include <string.h>

enum {
    DEPTH_ONE = 0xFFFFFF,
    LIGHTEST_GREY = 223,
};

static void copy_texture(resolved_context *self, const reel_gpu_surface *from, texel_encoding encoding,
                         picture *to) {
    const webgl_format *rgba = webgl_find_format(WEBGL_FOR_TEXTURES, GL_RGBA, GL_UNSIGNED_BYTE);
    reel_gpu_image image = {{REEL_GPU_IMAGE}, GL_TEXTURE_2D};
    reel_gpu_surface part =
        resolve_surface(self, &image, &(webgl_image){rgba, (uint32_t)to->width, (uint32_t)to->height, 1});
    reel_gpu_target target;
    self->backend->define_surface(&self->gpu, &part, NULL);
    if (resolve_lone_target(self, &target, &part) && !has_stopped(self->context)) {
        resolve_copy_by_drawing(self, from, GL_NEAREST, encoding, &target);
        self->backend->read_pixels(&self->gpu, (reel_gpu_source){&target},
                                   (reel_gpu_area){0, 0, to->width, to->height}, GL_UNSIGNED_BYTE,
                                   to->pixels);
    }
    resolve_forget(self, &target.object);
    resolve_forget(self, &image.object);
}

/* A blit between depth buffers needs equal formats. */
static void copy_depth_buffer(resolved_context *self, const reel_gpu_surface *from, picture *to) {
    const webgl_format *format = webgl_find_format(WEBGL_FOR_SIZED_IMAGES, from->format->sized, 0);
    reel_gpu_image image = {{REEL_GPU_IMAGE}, GL_TEXTURE_2D};
    reel_gpu_target source;
    reel_gpu_target target = {0};
    if (resolve_lone_target(self, &source, from)) {
        reel_gpu_surface copy =
            resolve_surface(self, &image, &(webgl_image){format, from->width, from->height, 1});
        reel_gpu_state plain = resolve_plain_state(self, 0, 0);
        reel_gpu_blit blit = {{&source},
                              &target,
                              &plain,
                              {0, 0, to->width, to->height},
                              {0, 0, to->width, to->height},
                              GL_DEPTH_BUFFER_BIT,
                              GL_NEAREST};
        self->backend->define_surface(&self->gpu, &copy, NULL);
        if (resolve_lone_target(self, &target, &copy)) {
            self->backend->webgl2->blit(&self->gpu, &blit);
            copy_texture(self, &copy, AS_DEPTH, to);
        }
    }
    resolve_forget(self, &source.object);
    resolve_forget(self, &target.object);
    resolve_forget(self, &image.object);
}

static uint32_t depth_of(const uint8_t *pixel) {
    return (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

static void shade_depths(readback *result) {
    uint8_t *end = result->image.pixels + picture_size(&result->image);
    uint32_t nearest = DEPTH_ONE;
    uint32_t farthest = 0;
    for (const uint8_t *pixel = result->image.pixels; pixel < end; pixel += 4) {
        uint32_t depth = depth_of(pixel);
        nearest = depth < nearest ? depth : nearest;
        farthest = depth > farthest && depth < DEPTH_ONE ? depth : farthest;
    }
    farthest = farthest > nearest ? farthest : nearest;
    uint64_t span = farthest > nearest ? farthest - nearest : 1;
    for (uint8_t *pixel = result->image.pixels; pixel < end; pixel += 4) {
        uint64_t depth = depth_of(pixel);
        memset(pixel, depth == DEPTH_ONE ? UINT8_MAX : (int)((depth - nearest) * LIGHTEST_GREY / span), 3);
    }
    result->is_depth = true;
    result->nearest = (float)nearest / DEPTH_ONE;
    result->farthest = (float)farthest / DEPTH_ONE;
}

/* Compressed formats say so only in their names. */
static bool is_srgb(const webgl_format *format) {
    const char *name = reel_enum_name(format->format, REEL_GROUP_ENUM);
    return name && strstr(name, "SRGB");
}

static texel_encoding encoding_of(const webgl_format *format) {
    if (webgl_format_is_integer(format)) {
        return format->channels & WEBGL_ALPHA ? AS_INTEGERS : AS_OPAQUE_INTEGERS;
    }
    if (!webgl_format_is_color(format)) {
        return AS_DEPTH;
    }
    return is_srgb(format) ? AS_SRGB : AS_SAMPLED;
}

/* GL samples a level of a cube map only when its six faces are alike. */
static bool can_be_sampled(const webgl_texture *texture, uint32_t level) {
    const webgl_image *first = &texture->images[0][level];
    for (uint32_t face = 1; face < texture->face_count; face++) {
        if (texture->images[face][level].format != first->format ||
            texture->images[face][level].width != first->width) {
            return false;
        }
    }
    return true;
}

/* Its image is NULL when there is nothing to show, or the back end has no way to show it. */
static reel_gpu_surface surface_to_show(const resolved_context *self, const webgl_object *object,
                                        uint32_t slice, uint32_t level) {
    static const reel_gpu_surface nothing = {0};
    bool has_webgl2 = self->owner->offer.version == 2;
    if (!object) {
        return has_webgl2 ? self->canvas.depth : nothing;
    }
    if (object->kind == REEL_KIND_RENDERBUFFER) {
        const webgl_renderbuffer *renderbuffer = (const webgl_renderbuffer *)object;
        const webgl_format *format = renderbuffer->image.format;
        bool is_shown = format &&
                        (webgl_format_is_color(format) || (format->channels & WEBGL_DEPTH && has_webgl2)) &&
                        (!self->gate || needs_holds_renderbuffer(renderbuffer, self->gate));
        return is_shown ? resolve_surface(self, object->native, &renderbuffer->image) : nothing;
    }
    const webgl_texture *texture = (const webgl_texture *)object;
    bool has_layers = webgl_kind_has_layers(texture->kind);
    uint32_t face = has_layers ? 0 : slice;
    uint32_t layer = has_layers ? slice : 0;
    if (face >= texture->face_count || level >= WEBGL_MAX_LEVELS) {
        return nothing;
    }
    const webgl_image *image = &texture->images[face][level];
    if (!image->format || image->format->channels == WEBGL_STENCIL || layer >= image->depth ||
        !can_be_sampled(texture, level) || (level > 0 && !has_webgl2) ||
        (self->gate && !needs_holds_image(texture, webgl_face_target(texture, face), level, self->gate))) {
        return nothing;
    }
    reel_gpu_surface part = resolve_surface(self, resolve_texture(texture), image);
    part.face = face;
    part.level = level;
    part.layer = layer;
    return part;
}

static bool has_pixels(const reel_gpu_surface *part) {
    return part->image && part->width && part->height;
}

/* A back end keeps the base level that it last sampled from, which decides the levels that it can draw to. */
static void restore_base_level(resolved_context *self, const webgl_texture *texture, uint32_t level) {
    reel_gpu_surface base = surface_to_show(self, &texture->object, 0, texture->first_level);
    if (level != texture->first_level && has_pixels(&base)) {
        copy_texture(self, &base, AS_SAMPLED, &(picture){1, 1, (uint8_t[4]){0}});
    }
}

bool readback_has_driver(const webgl_context *context) {
    const resolved_context *self = context ? resolved(context) : NULL;
    return self && self->backend != self->owner->idle;
}

reel_status readback_image(webgl_context *context, const webgl_object *object, uint32_t slice, uint32_t level,
                           readback *result, reel_error *error) {
    *result = (readback){0};
    if (!readback_has_driver(context)) {
        return REEL_OK;
    }
    resolved_context *self = resolved(context);
    reel_gpu_surface part = surface_to_show(self, object, slice, level);
    if (!has_pixels(&part)) {
        return REEL_OK;
    }
    reel_status status = picture_create(&result->image, (int)part.width, (int)part.height, error);
    if (status != REEL_OK) {
        return status;
    }
    const webgl_format *format = format_of(self, &part);
    bool is_depth = !webgl_format_is_color(format);
    if (part.image->target != GL_RENDERBUFFER) {
        copy_texture(self, &part, encoding_of(format), &result->image);
        restore_base_level(self, (const webgl_texture *)object, level);
    } else if (is_depth) {
        copy_depth_buffer(self, &part, &result->image);
    } else {
        resolve_read_surface(self, &part, result->image.pixels);
    }
    if (has_stopped(context)) {
        picture_free(&result->image);
    } else if (is_depth) {
        shade_depths(result);
    }
    return error_copy(error, &context->session->failure);
}

reel_status readback_values(webgl_context *context, const webgl_object *object, uint32_t slice,
                            uint32_t level, bytes *values, reel_error *error) {
    values->size = 0;
    if (!readback_has_driver(context)) {
        return REEL_OK;
    }
    resolved_context *self = resolved(context);
    reel_gpu_surface part = object ? surface_to_show(self, object, slice, level) : self->canvas.colors[0];
    const webgl_format *format = has_pixels(&part) ? format_of(self, &part) : NULL;
    if (!format || !webgl_format_is_color(format) || (object && !webgl_can_draw_to(context, format))) {
        return REEL_OK;
    }
    reel_gpu_target target;
    if (resolve_lone_target(self, &target, &part)) {
        void *pixels = bytes_extend(values, (size_t)part.width * part.height * webgl_read_pixel_size(format));
        if (require_memory(context, pixels != NULL)) {
            self->backend->read_pixels(&self->gpu, (reel_gpu_source){&target},
                                       (reel_gpu_area){0, 0, (int32_t)part.width, (int32_t)part.height},
                                       webgl_plain_read_layout(format).type, pixels);
        }
    }
    resolve_forget(self, &target.object);
    return error_copy(error, &context->session->failure);
}

reel_status readback_words(webgl_context *context, const webgl_texture *texture, uint32_t slice,
                           uint32_t level, uint32_t channels, bytes *words, reel_error *error) {
    words->size = 0;
    resolved_context *self = resolved(context);
    if (!readback_has_driver(context) || self->owner->offer.version < 2) {
        return REEL_OK;
    }
    reel_gpu_surface part = surface_to_show(self, &texture->object, slice, level);
    if (!has_pixels(&part)) {
        return REEL_OK;
    }
    picture one;
    reel_status status = picture_create(&one, (int)part.width, (int)part.height, error);
    if (status != REEL_OK) {
        return status;
    }
    size_t texels = (size_t)part.width * part.height;
    size_t stride = (size_t)__builtin_popcount(channels) * sizeof(uint32_t);
    char *column = bytes_extend(words, texels * stride);
    require_memory(context, column != NULL);
    for (; column && channels && !has_stopped(context);
         channels &= channels - 1, column += sizeof(uint32_t)) {
        copy_texture(self, &part, AS_WORD_OF_RED + __builtin_ctz(channels), &one);
        for (size_t i = 0; i < texels; i++) {
            memcpy(column + i * stride, one.pixels + i * sizeof(uint32_t), sizeof(uint32_t));
        }
    }
    restore_base_level(self, texture, level);
    picture_free(&one);
    return error_copy(error, &context->session->failure);
}
