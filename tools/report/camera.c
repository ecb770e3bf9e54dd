/* Reads targets and textures back, and adds them to the document as patches. */
#include "report/camera.h"

#include "analysis/target.h"
#include "inspect/state/canvas.h"
#include "resolve/readback.h"

#include <endian.h>
#include <xxhash.h>

enum {
    PREVIEW_SIDE = 128,
    CHANNELS = 4,
};

typedef struct target {
    bound_image image; /* Its object is valid only while it is bound. */
    const char *kind;
    const char *format_name;
    const char *slice_name; /* NULL for an image that is no face or layer. */
    bool is_values; /* It has a pixel for each channel of the integer target that it follows in a step. */
    bool is_seen;
    picture last;
} target;

static target *target_at(const camera *self, int index) {
    return &BYTES_ITEMS(&self->targets, target)[index];
}

static const char *slice_name_of(const webgl_object *object) {
    if (!object || object->kind != REEL_KIND_TEXTURE) {
        return NULL;
    }
    webgl_texture_kind kind = ((const webgl_texture *)object)->kind;
    return webgl_kind_has_layers(kind) ? "layer" : kind == WEBGL_TEXTURE_CUBE ? "face" : NULL;
}

static int find_target(camera *self, bound_image image, bool is_values) {
    if (!image.key.owner || image.point == WEBGL_STENCIL_POINT) {
        return CAMERA_NO_TARGET;
    }
    uint32_t place[] = {
        image.key.owner, image.key.face, image.key.level, image.key.layer, image.point == WEBGL_DEPTH_POINT,
        is_values};
    uint64_t key = XXH3_64bits(place, sizeof place);
    uintptr_t number = (uintptr_t)map_get(&self->target_numbers, key);
    target *known = number ? target_at(self, (int)number - 1) : NULL;
    if (known && same_image(known->image.key, image.key) && known->image.format == image.format) {
        known->image = image;
        return (int)number - 1;
    }
    if (known) {
        picture_free(&known->last);
    }
    target bound = {
        .image = image,
        .kind = image.object ? api_object_kind_name(image.object->kind) : "canvas",
        .format_name = describe_constant_name(image.format->format, REEL_GROUP_ENUM,
                                              naming_of(self->replayer->session->context)),
        .slice_name = slice_name_of(image.object),
        .is_values = is_values,
    };
    number = BYTES_COUNT(&self->targets, target) + 1;
    if (!bytes_append(&self->targets, &bound, sizeof bound) ||
        !map_put(&self->target_numbers, key, (void *)number)) {
        error_out_of_memory(&self->error);
        return CAMERA_NO_TARGET;
    }
    return (int)number - 1;
}

/* Values cannot be scaled down. */
static bool has_values(const bound_image *image) {
    return webgl_format_is_integer(image->format) && image->key.width <= PATCH_MAX_SIDE &&
           image->key.height <= PATCH_MAX_SIDE;
}

static size_t add_targets(camera *self, uint32_t points, int *targets, size_t count) {
    const webgl_context *context = self->replayer->session->context;
    for (; points; points &= points - 1) {
        bound_image image =
            attached_image(context, context->draw_framebuffer, (uint32_t)__builtin_ctz(points));
        for (uint32_t view = 0; view < image.views && count + 2 <= CAMERA_MAX_TARGETS; view++) {
            targets[count] = find_target(self, image, false);
            count += targets[count] != CAMERA_NO_TARGET;
            if (has_values(&image)) {
                targets[count] = find_target(self, image, true);
                count += targets[count] != CAMERA_NO_TARGET;
            }
            image.key.layer++;
        }
    }
    return count;
}

size_t camera_targets(camera *self, const reel_record *step, int targets[CAMERA_MAX_TARGETS]) {
    const webgl_context *context = self->replayer->session->context;
    uint32_t points = target_points(context);
    if (!points) {
        return 0;
    }
    uint32_t aimed = aimed_points(context, step);
    if (is_blit(step) && context->draw_framebuffer) {
        points |= aimed & 1U << WEBGL_DEPTH_POINT;
    }
    return add_targets(self, points & ~aimed, targets, add_targets(self, points & aimed, targets, 0));
}

int camera_source(camera *self, int index) {
    uint32_t point = target_at(self, index)->image.point;
    return find_target(self, source_image(self->replayer->session->context, point), false);
}

bool camera_has_seen(const camera *self, int index) {
    return target_at(self, index)->is_seen;
}

/* Empty when there is nothing to show. An image that the driver cannot read costs only its picture. */
static picture read_image(camera *self, const webgl_object *object, uint32_t slice, uint32_t level,
                          int longest) {
    readback read = {0};
    reel_error error;
    uint32_t context = self->replayer->session->context->id;
    reel_status status =
        object ? readback_image(self->replayer->session->context, object, slice, level, &read, &error)
               : canvas_read_picture(self->replayer, context, &read.image, &error);
    self->pixels += (uint64_t)read.image.width * (uint64_t)read.image.height;
    if (status == REEL_OK) {
        status = picture_shrink(&read.image, longest, &error);
    }
    if (status != REEL_OK) {
        picture_free(&read.image);
    }
    if (status == REEL_ERROR_MEMORY) {
        self->error = error;
    }
    return read.image;
}

/* Integers are often ids, which differ by too little to see. So each value gets a colour of its own. */
static void paint_integers(const uint32_t *values, const webgl_format *format, picture *image) {
    static const uint32_t zeros[CHANNELS] = {0};
    size_t size = (size_t)__builtin_popcount(format->channels) * sizeof *values;
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++, values += CHANNELS) {
        uint64_t color = memcmp(values, zeros, size) == 0 ? 0 : XXH3_64bits(values, size) | 0x202020;
        memcpy(image->pixels + i * CHANNELS,
               (uint8_t[]){(uint8_t)color, (uint8_t)(color >> 8), (uint8_t)(color >> 16), UINT8_MAX},
               CHANNELS);
    }
}

static picture read_integers(camera *self, const target *shown) {
    image_key key = shown->image.key;
    picture image = {0};
    bytes read = {0};
    reel_error error;
    reel_status status = readback_values(self->replayer->session->context, shown->image.object,
                                         key.face + key.layer, key.level, &read, &error);
    if (status == REEL_OK && read.size) {
        status = picture_create(&image, (int)key.width * (shown->is_values ? CHANNELS : 1), (int)key.height,
                                &error);
    }
    const uint32_t *values = BYTES_ITEMS(&read, uint32_t);
    if (image.pixels && shown->is_values) {
        for (size_t i = 0; i < BYTES_COUNT(&read, uint32_t); i++) {
            memcpy(image.pixels + i * sizeof *values, &(uint32_t){htole32(values[i])}, sizeof *values);
        }
    } else if (image.pixels) {
        paint_integers(values, shown->image.format, &image);
    }
    if (status == REEL_ERROR_MEMORY) {
        self->error = error;
    }
    self->pixels += (uint64_t)image.width * (uint64_t)image.height;
    bytes_free(&read);
    return image;
}

static bool is_bound(const webgl_context *context, const bound_image *image) {
    if (!context || context->is_lost) {
        return false;
    }
    bound_image now = attached_image(context, context->draw_framebuffer, image->point);
    bool is_in_views = image->key.layer - now.key.layer < now.views;
    now.key.layer = image->key.layer;
    return is_in_views && same_image(now.key, image->key) && now.format == image->format;
}

static uint32_t add_picture(camera *self, const picture *before, const picture *after) {
    size_t start = self->document->blocks.size;
    uint32_t number = patch_add(self->document, before, after);
    self->picture_bytes += self->document->blocks.size - start;
    return number;
}

uint32_t camera_shoot(camera *self, int index) {
    target *shown = target_at(self, index);
    image_key key = shown->image.key;
    if (!is_bound(self->replayer->session->context, &shown->image)) {
        return 0;
    }
    picture image = has_values(&shown->image) ? read_integers(self, shown)
                                              : read_image(self, shown->image.object, key.face + key.layer,
                                                           key.level, PATCH_MAX_SIDE);
    shown->is_seen = true;
    if (!image.pixels) {
        return 0;
    }
    uint32_t number = add_picture(self, &shown->last, &image);
    picture_free(&shown->last);
    shown->last = image;
    return number;
}

uint64_t camera_version(const camera *self, const webgl_texture *texture) {
    return (uintptr_t)map_get(&self->versions, texture->object.id);
}

uint32_t camera_preview(camera *self, const webgl_texture *texture, uint32_t slice) {
    uint64_t place[] = {texture->object.id, camera_version(self, texture), slice, texture->first_level};
    uint64_t key = XXH3_64bits(place, sizeof place);
    uintptr_t number = (uintptr_t)map_get(&self->previews, key);
    if (number || !self->may_preview) {
        return (uint32_t)number;
    }
    picture image = read_image(self, &texture->object, slice, texture->first_level, PREVIEW_SIDE);
    number = image.pixels ? add_picture(self, NULL, &image) : 0;
    if (number && !map_put(&self->previews, key, (void *)number)) {
        error_out_of_memory(&self->error);
    }
    picture_free(&image);
    return (uint32_t)number;
}

static void note_change(camera *self, const void *object) {
    uintptr_t version = (uintptr_t)map_get(&self->versions, webgl_id(object));
    if (object && !map_put(&self->versions, webgl_id(object), (void *)(version + 1))) {
        error_out_of_memory(&self->error);
    }
}

static void note_attachments(camera *self, const webgl_framebuffer *framebuffer) {
    for (size_t point = 0; framebuffer && point < WEBGL_ATTACHMENT_POINTS; point++) {
        note_change(self, framebuffer->attachments[point].object);
    }
}

void camera_notice(camera *self, const reel_record *record) {
    const webgl_context *context = self->replayer->session->context;
    if (!context || context->is_lost) {
        return;
    }
    note_change(self, written_texture(context, record));
    if (is_painting(record) || is_invalidation(record)) {
        note_attachments(self, context->draw_framebuffer);
    }
    if (is_invalidation(record)) {
        note_attachments(self, context->read_framebuffer);
    }
}

/* How to read a target's values. */
static void write_integers(json_writer *json, const webgl_format *format) {
    json_begin_object(json, "values");
    json_integer(json, "channels", __builtin_popcount(format->channels));
    json_bool(json, "signed", format->component == GL_INT);
    json_end_object(json);
}

void camera_write_targets(const camera *self, json_writer *json, const char *key) {
    json_begin_array(json, key);
    for (size_t i = 0; i < BYTES_COUNT(&self->targets, target); i++) {
        const target *each = target_at(self, (int)i);
        json_begin_object(json, NULL);
        json_string(json, "kind", each->kind);
        json_integer(json, "id", each->image.key.owner);
        json_integer(json, "width", each->image.key.width);
        json_integer(json, "height", each->image.key.height);
        json_bool(json, "depth", each->image.point >= WEBGL_DEPTH_POINT);
        json_string(json, "format", each->format_name);
        json_integer(json, "samples", each->image.samples);
        json_integer(json, "level", each->image.key.level);
        if (each->slice_name) {
            json_integer(json, each->slice_name, each->image.key.face + each->image.key.layer);
        }
        if (each->is_values) {
            write_integers(json, each->image.format);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

void camera_free(camera *self) {
    for (size_t i = 0; i < BYTES_COUNT(&self->targets, target); i++) {
        picture_free(&target_at(self, (int)i)->last);
    }
    bytes_free(&self->targets);
    map_free(&self->target_numbers);
    map_free(&self->previews);
    map_free(&self->versions);
}
