/* Textures and renderbuffers. One that is outside the profile is withheld, and its first use is refused. */
#include "resolve/context.h"

#include "webgl/images/pixels.h"

#include <string.h>
#include <sys/param.h>

void resolve_formats(reel_gpu_format formats[WEBGL_FORMAT_COUNT]) {
    for (size_t i = 0; i < WEBGL_FORMAT_COUNT; i++) {
        const webgl_format *row = &webgl_formats[i];
        formats[i] = (reel_gpu_format){
            .name = row->format,
            .layout = row->use == WEBGL_FOR_COMPRESSED_TEXTURES ? 0 : webgl_own_layout(row).format,
            .type = row->type,
            .sized = row->sized,
            .component = row->component,
            .extension = row->extension < API_EXTENSION_COUNT ? api_extension_names[row->extension] : NULL,
            .size = row->size,
            .block_width = row->block_width,
            .block_height = row->block_height,
        };
        memcpy(formats[i].bits, row->bits, sizeof row->bits);
    }
}

reel_gpu_surface resolve_surface(const resolved_context *self, reel_gpu_image *image,
                                 const webgl_image *size) {
    return (reel_gpu_surface){image, resolve_format(self, size->format), .width = size->width,
                              .height = size->height, .depth = size->depth};
}

/* Drivers differ in when they cut the levels to those of an immutable texture, so they get them cut. */
reel_gpu_image *resolve_texture(const webgl_texture *texture) {
    reel_gpu_image *image = texture->object.native;
    image->target = texture->target;
    image->fixed_levels = texture->immutable_levels;
    image->base_level = MIN(texture->first_level, WEBGL_MAX_LEVELS);
    image->max_level =
        MIN(texture->immutable_levels ? texture->last_level : texture->max_level, WEBGL_MAX_LEVELS);
    return image;
}

/* Its image is NULL when it is withheld. */
static reel_gpu_surface level_of(const resolved_context *self, const webgl_texture *texture, uint32_t target,
                                 uint32_t level) {
    if (self->gate && !needs_holds_image(texture, target, level, self->gate)) {
        return (reel_gpu_surface){0};
    }
    reel_gpu_surface part =
        resolve_surface(self, resolve_texture(texture), webgl_texture_image(texture, target, level));
    part.face = webgl_face_index(texture, target);
    part.level = level;
    return part;
}

static reel_gpu_surface surface_at(const resolved_context *self, const webgl_texture_region *region) {
    reel_gpu_surface part = level_of(self, region->texture, region->target, region->level);
    part.layer = (uint32_t)region->layer;
    return part;
}

static reel_gpu_pixels lay_out(const webgl_texture_region *region, const webgl_pixels *pixels) {
    const webgl_format *format = webgl_texture_image(region->texture, region->target, region->level)->format;
    uint32_t width = (uint32_t)region->area.width;
    uint32_t height = (uint32_t)region->area.height;
    if (format->use == WEBGL_FOR_COMPRESSED_TEXTURES) {
        return (reel_gpu_pixels){pixels->data, format->format, 0, webgl_image_size(format, width, 1),
                                 webgl_image_size(format, width, height)};
    }
    bool is_own = !webgl_is_2(region->texture->object.context);
    webgl_layout layout = is_own ? (webgl_layout){format->format, format->type} : pixels->layout;
    pixels_placement place = pixels_place(is_own ? format->size : webgl_layout_size(layout), width, height, 1,
                                          (pixels_store){.alignment = pixels->alignment});
    return (reel_gpu_pixels){pixels->data, layout.format, layout.type, place.row_stride,
                             place.row_stride * height};
}

static void allocate_image(webgl_context *context, const webgl_texture_region *whole,
                           const webgl_pixels *pixels) {
    resolved_context *self = resolved(context);
    reel_gpu_surface part = surface_at(self, whole);
    if (part.image) {
        reel_gpu_pixels given = pixels->data ? lay_out(whole, pixels) : (reel_gpu_pixels){0};
        self->backend->define_surface(&self->gpu, &part, given.data ? &given : NULL);
    }
}

static void allocate_storage(webgl_context *context, webgl_texture *texture) {
    resolved_context *self = resolved(context);
    if (!level_of(self, texture, webgl_face_target(texture, 0), 0).image) {
        return;
    }
    for (uint32_t face = 0; face < texture->face_count; face++) {
        for (uint32_t level = 0; level < texture->immutable_levels && !has_stopped(context); level++) {
            reel_gpu_surface part = level_of(self, texture, webgl_face_target(texture, face), level);
            self->backend->define_surface(&self->gpu, &part, NULL);
        }
    }
}

static void update_image(webgl_context *context, const webgl_texture_region *region,
                         const webgl_pixels *pixels) {
    resolved_context *self = resolved(context);
    reel_gpu_surface part = surface_at(self, region);
    if (part.image && pixels->data && !webgl_region_is_empty(region) && !has_stopped(context)) {
        reel_gpu_pixels given = lay_out(region, pixels);
        self->backend->write_surface(&self->gpu, &part, region->area, (uint32_t)region->depth, &given);
    }
}

static void copy_image(webgl_context *context, const webgl_texture_region *region, int32_t x, int32_t y) {
    resolved_context *self = resolved(context);
    reel_gpu_surface part = surface_at(self, region);
    reel_gpu_source source = resolve_source(self);
    if (part.image && source.target && !webgl_region_is_empty(region)) {
        self->backend->copy_surface(&self->gpu, &part, region->area, source, x, y);
    }
}

static void generate_mipmap(webgl_context *context, webgl_texture *texture) {
    resolved_context *self = resolved(context);
    reel_gpu_surface base = level_of(self, texture, webgl_face_target(texture, 0), texture->first_level);
    if (base.image) {
        self->backend->generate_mipmaps(&self->gpu, &base, texture->last_level);
    }
}

static void allocate_renderbuffer(webgl_context *context, webgl_renderbuffer *renderbuffer) {
    resolved_context *self = resolved(context);
    reel_gpu_image *image = renderbuffer->object.native;
    /* A back end with fewer samples uses what it has, since they change only the edges of what is drawn. */
    double most = offer_cap(&self->owner->offer, GL_MAX_SAMPLES);
    image->target = GL_RENDERBUFFER;
    image->samples = most > 1 ? (uint32_t)MIN(renderbuffer->samples, most) : 0;
    self->owner->lacked_samples |= renderbuffer->samples > 1 && !image->samples;
    if (!self->gate || needs_holds_renderbuffer(renderbuffer, self->gate)) {
        reel_gpu_surface part = resolve_surface(self, image, &renderbuffer->image);
        self->backend->define_surface(&self->gpu, &part, NULL);
    }
}

void resolve_fill_image_requests(webgl_backend *table) {
    table->allocate_image = allocate_image;
    table->allocate_storage = allocate_storage;
    table->update_image = update_image;
    table->copy_image = copy_image;
    table->generate_mipmap = generate_mipmap;
    table->allocate_renderbuffer = allocate_renderbuffer;
}
