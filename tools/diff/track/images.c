/* The contents of textures, renderbuffers and canvases, and what defines them and uploads to them. */
#include "diff/track/tracker.h"

#include "webgl/images/pixels.h"

#include <stdlib.h>
#include <sys/param.h>

/* In a level with more layers, some share a content, which a write to a few of them never replaces. */
enum {
    MOST_LAYERS = 32
};

void tracked_image_free(tracked_image *image) {
    for (size_t level = 0; image && level < WEBGL_MAX_LEVELS; level++) {
        for (aspect which = 0; which < ASPECT_COUNT; which++) {
            free(image->layers[which][level]);
        }
    }
    free(image);
}

static tracked_image *image_of(webgl_context *context, const void *owner) {
    return tracker_entry(context, &tracker_of(context)->images, owner, sizeof(tracked_image));
}

uint64_t image_hash(const webgl_image *size) {
    return HASH(0, size->format ? size->format - webgl_formats : -1, size->width, size->height, size->depth);
}

const char *image_text(step_log *log, const webgl_image *size) {
    const webgl_format *format = size->format;
    const char *name = format ? reel_enum_name(format->format, REEL_GROUP_ENUM) : NULL;
    bool names_type = format && format->use == WEBGL_FOR_TEXTURES && format->type != GL_UNSIGNED_BYTE;
    const char *type = names_type ? reel_enum_name(format->type, REEL_GROUP_ENUM) : NULL;
    const char *layers = size->depth > 1 ? step_text(log, "x%u", size->depth) : "";
    return step_text(log, "%ux%u%s %s%s%s", size->width, size->height, layers, name ? name : "image",
                     type ? " " : "", type ? type : "");
}

static uint32_t content_count(const image_part *part) {
    return part->image && part->image->layers[part->aspect][part->level]
               ? MIN(part->layer_count, MIN(part->image->layer_counts[part->level], MOST_LAYERS))
               : 0;
}

static content *content_at(const image_part *part, uint32_t index) {
    uint32_t kept = MIN(part->image->layer_counts[part->level], MOST_LAYERS);
    return &part->image->layers[part->aspect][part->level][(part->layer + index) % kept];
}

content part_read(const image_part *part) {
    content sum = {.hash =
                       part->image && part->image->layer_counts[part->level] > MOST_LAYERS ? part->layer : 0};
    for (uint32_t i = 0; i < content_count(part); i++) {
        content_take(&sum, content_at(part, i));
    }
    return sum;
}

void part_write(const image_part *part, const content *written, uint64_t area) {
    uint32_t layers = part->image ? part->image->layer_counts[part->level] : 0;
    if (layers > MOST_LAYERS && part->layer_count < layers) {
        area = area == AREA_MIXED ? area : HASH(area, part->layer, part->layer_count);
    }
    content each = *written;
    for (uint32_t i = 0; i < content_count(part); i++) {
        each.hash = HASH(written->hash, i, layers > MOST_LAYERS ? part->layer : 0);
        content_write(content_at(part, i), &each, area);
    }
}

uint64_t part_area(const image_part *part, webgl_rectangle area) {
    return rectangle_covers(area, part->size.width, part->size.height) ? AREA_WHOLE
                                                                       : hash_data(0, &area, sizeof area);
}

/* Gives the part its initial contents. A level that keeps its number of layers keeps the other ones. */
static void define(webgl_context *context, const image_part *part, uint32_t layers) {
    tracked_image *image = part->image;
    if (!image) {
        return;
    }
    for (aspect which = 0; image->layer_counts[part->level] != layers && which < ASPECT_COUNT; which++) {
        free(image->layers[which][part->level]);
        image->layers[which][part->level] = NULL;
    }
    image->layer_counts[part->level] = layers;
    content initial = tracker_upload(tracker_of(context), image_hash(&part->size));
    image_part each = *part;
    for (each.aspect = 0; layers > 0 && each.aspect < ASPECT_COUNT; each.aspect++) {
        content **kept = &image->layers[each.aspect][part->level];
        if (!*kept && (part->is_canvas || format_has_aspect(part->size.format, each.aspect))) {
            *kept = calloc(MIN(layers, MOST_LAYERS), sizeof **kept);
            if (!*kept) {
                webgl_out_of_memory(context);
            }
        }
        part_write(&each, &initial, AREA_WHOLE);
    }
}

static uint32_t layers_of(const webgl_texture *texture, uint32_t level) {
    return texture->face_count > 1 ? texture->face_count : texture->images[0][level].depth;
}

static image_part part_of_level(tracked_image *image, const webgl_texture *texture, uint32_t level) {
    return (image_part){image, .level = level, .layer_count = layers_of(texture, level),
                        .size = texture->images[0][level]};
}

image_part part_of_region(webgl_context *context, const webgl_texture_region *region) {
    const webgl_texture *texture = region->texture;
    return (image_part){
        .image = image_of(context, texture),
        .level = region->level,
        .layer = webgl_face_index(texture, region->target) + (uint32_t)region->layer,
        .layer_count = (uint32_t)region->depth,
        .size = *webgl_texture_image(texture, region->target, region->level),
    };
}

static image_part part_of_canvas(webgl_context *context, aspect which) {
    const webgl_drawing_buffer *canvas = &context->drawing_buffer;
    const bool has[ASPECT_COUNT] = {true, canvas->depth, canvas->stencil};
    const webgl_format *format = which == ASPECT_COLOR
                                     ? canvas->format
                                     : webgl_find_format(WEBGL_FOR_RENDERBUFFERS, GL_DEPTH_STENCIL, 0);
    return (image_part){
        .image = has[which] ? image_of(context, context) : NULL,
        .aspect = which,
        .layer_count = 1,
        .size = {format, canvas->width, canvas->height, 1},
        .samples = canvas->samples,
        .is_canvas = true,
    };
}

image_part part_of_target(webgl_context *context, const webgl_framebuffer *framebuffer, aspect which,
                          uint32_t color) {
    if (!framebuffer) {
        return color == 0 ? part_of_canvas(context, which) : (image_part){0};
    }
    const uint32_t points[ASPECT_COUNT] = {color, WEBGL_DEPTH_POINT, WEBGL_STENCIL_POINT};
    const webgl_attachment *attachment = &framebuffer->attachments[points[which]];
    if (!attachment->object && which != ASPECT_COLOR) {
        attachment = &framebuffer->attachments[WEBGL_DEPTH_STENCIL_POINT];
    }
    const webgl_image *size = webgl_attachment_image(attachment);
    if (!size || !format_has_aspect(size->format, which)) {
        return (image_part){0};
    }
    const webgl_texture *texture = attachment->texture_target ? (webgl_texture *)attachment->object : NULL;
    return (image_part){
        .image = image_of(context, attachment->object),
        .aspect = which,
        .level = attachment->level,
        .layer = attachment->layer + (texture ? webgl_face_index(texture, attachment->texture_target) : 0),
        .layer_count = MAX(attachment->view_count, 1),
        .size = *size,
        .samples = webgl_attachment_samples(attachment),
    };
}

static void take_level(content *sum, tracked_image *image, const webgl_texture *texture, uint32_t level) {
    image_part part = part_of_level(image, texture, level);
    for (part.aspect = 0; part.aspect < ASPECT_COUNT; part.aspect++) {
        if (format_has_aspect(part.size.format, part.aspect)) {
            content held = part_read(&part);
            content_take(sum, &held);
        }
    }
}

content texture_read(const tracker *self, const webgl_texture *texture) {
    tracked_image *image = map_get(&self->images, (uintptr_t)texture);
    content sum = {.hash = texture->depth_stencil_mode == GL_STENCIL_INDEX_WEBGL};
    for (uint32_t level = texture->first_level; level <= texture->last_level && level < WEBGL_MAX_LEVELS;
         level++) {
        take_level(&sum, image, texture, level);
    }
    return sum;
}

/* Without the gaps between rows, which may hold anything. */
static uint64_t hash_pixels(const webgl_texture_region *region, const webgl_format *format,
                            const webgl_pixels *pixels) {
    uint32_t width = (uint32_t)region->area.width;
    uint32_t height = (uint32_t)region->area.height;
    if (format->use == WEBGL_FOR_COMPRESSED_TEXTURES) {
        return hash_data(0, pixels->data, webgl_image_size(format, width, height) * (uint32_t)region->depth);
    }
    bool is_own = !webgl_is_2(region->texture->object.context);
    uint32_t pixel_size = is_own ? format->size : webgl_layout_size(pixels->layout);
    uint64_t stride =
        pixels_place(pixel_size, width, height, 1, (pixels_store){pixels->alignment}).row_stride;
    uint64_t hash = is_own ? 0 : HASH(0, pixels->layout.format, pixels->layout.type);
    for (uint64_t row = 0; row < (uint64_t)height * (uint32_t)region->depth; row++) {
        hash = hash_data(hash, (const uint8_t *)pixels->data + row * stride, (size_t)width * pixel_size);
    }
    return hash;
}

static void upload(webgl_context *context, const webgl_texture_region *region, const webgl_pixels *pixels) {
    if (!pixels->data || webgl_region_is_empty(region)) {
        return;
    }
    image_part part = part_of_region(context, region);
    uint64_t hash = HASH(image_hash(&part.size), hash_pixels(region, part.size.format, pixels));
    content written = tracker_upload(tracker_of(context), hash);
    for (part.aspect = 0; part.aspect < ASPECT_COUNT; part.aspect++) {
        part_write(&part, &written, part_area(&part, region->area));
    }
}

static void allocate_image(webgl_context *context, const webgl_texture_region *whole,
                           const webgl_pixels *pixels) {
    image_part part = part_of_region(context, whole);
    define(context, &part, layers_of(whole->texture, whole->level));
    upload(context, whole, pixels);
    tracker_of(context)->below->allocate_image(context, whole, pixels);
}

static void update_image(webgl_context *context, const webgl_texture_region *region,
                         const webgl_pixels *pixels) {
    upload(context, region, pixels);
    tracker_of(context)->below->update_image(context, region, pixels);
}

static void allocate_storage(webgl_context *context, webgl_texture *texture) {
    for (uint32_t level = 0; level < texture->immutable_levels; level++) {
        image_part part = part_of_level(image_of(context, texture), texture, level);
        define(context, &part, part.layer_count);
    }
    tracker_of(context)->below->allocate_storage(context, texture);
}

static void generate_mipmap(webgl_context *context, webgl_texture *texture) {
    tracked_image *image = image_of(context, texture);
    content base = {.hash = context->settings.mipmap_hint};
    take_level(&base, image, texture, texture->first_level);
    for (uint32_t level = texture->first_level + 1; level <= MIN(texture->last_level, WEBGL_MAX_LEVELS - 1);
         level++) {
        image_part part = part_of_level(image, texture, level);
        define(context, &part, part.layer_count);
        base.hash = HASH(base.hash, 0);
        part_write(&part, &base, AREA_WHOLE);
    }
    tracker_of(context)->below->generate_mipmap(context, texture);
}

static void allocate_renderbuffer(webgl_context *context, webgl_renderbuffer *renderbuffer) {
    image_part part = {image_of(context, renderbuffer), .layer_count = 1, .size = renderbuffer->image};
    define(context, &part, 1);
    tracker_of(context)->below->allocate_renderbuffer(context, renderbuffer);
}

static void allocate_drawing_buffer(webgl_context *context) {
    image_part part = part_of_canvas(context, ASPECT_COLOR);
    define(context, &part, 1);
    tracker_of(context)->below->allocate_drawing_buffer(context);
}

static void clear_drawing_buffer(webgl_context *context) {
    tracker *self = tracker_of(context);
    image_part part = part_of_canvas(context, ASPECT_COLOR);
    content initial = tracker_upload(self, image_hash(&part.size));
    content_need(&initial, initial.frame);
    for (part.aspect = 0; part.aspect < ASPECT_COUNT; part.aspect++) {
        part_write(&part, &initial, AREA_WHOLE);
    }
    if (self->draws) {
        self->below->clear_drawing_buffer(context);
    }
}

/* It is passed on in every frame. It often ends one, and the next should not need that one drawn. */
static void reset_attachment(webgl_context *context, const webgl_framebuffer *framebuffer, uint32_t point) {
    bool is_color = point < WEBGL_DEPTH_POINT;
    aspect which = is_color ? ASPECT_COLOR : point == WEBGL_STENCIL_POINT ? ASPECT_STENCIL : ASPECT_DEPTH;
    image_part part = part_of_target(context, framebuffer, which, is_color ? point : 0);
    content initial = tracker_upload(tracker_of(context), image_hash(&part.size));
    for (part.aspect = 0; part.aspect < ASPECT_COUNT; part.aspect++) {
        if (is_color == (part.aspect == ASPECT_COLOR)) {
            part_write(&part, &initial, AREA_WHOLE);
        }
    }
    tracker_of(context)->below->reset_attachment(context, framebuffer, point);
}

void track_images(webgl_backend *table) {
    table->allocate_image = allocate_image;
    table->update_image = update_image;
    table->allocate_storage = allocate_storage;
    table->generate_mipmap = generate_mipmap;
    table->allocate_renderbuffer = allocate_renderbuffer;
    table->allocate_drawing_buffer = allocate_drawing_buffer;
    table->clear_drawing_buffer = clear_drawing_buffer;
    table->reset_attachment = reset_attachment;
}
