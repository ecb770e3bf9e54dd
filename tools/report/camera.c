/* Reads targets and textures back, and adds them to the document as patches. */
#include "report/camera.h"

#include "analysis/target.h"
#include "inspect/state/canvas.h"
#include "resolve/readback.h"

enum {
    PREVIEW_SIDE = 128,
    FACE_BITS = 3,
    LEVEL_BITS = 8,
};

typedef struct target {
    bound_image image; /* Its object is valid only while it is bound. */
    const char *kind;
    bool is_seen;
    picture last;
} target;

static target *target_at(const camera *self, int index) {
    return &BYTES_ITEMS(&self->targets, target)[index];
}

static uint64_t map_key(uint32_t object, uint32_t face, uint32_t level) {
    return ((uint64_t)object << FACE_BITS | face) << LEVEL_BITS | (uint8_t)level;
}

int camera_target(camera *self) {
    bound_image image = bound_target(self->replayer->session->context);
    if (!image.key.owner || image.point == WEBGL_STENCIL_POINT) {
        return CAMERA_NO_TARGET;
    }
    uint64_t key = map_key(image.key.owner, image.key.face, image.key.level);
    uintptr_t number = (uintptr_t)map_get(&self->target_numbers, key);
    target *known = number ? target_at(self, (int)number - 1) : NULL;
    if (known && same_image(known->image.key, image.key)) {
        known->image = image;
        return (int)number - 1;
    }
    if (known) {
        picture_free(&known->last);
    }
    target bound = {image, image.object ? api_object_kind_name(image.object->kind) : "canvas"};
    number = BYTES_COUNT(&self->targets, target) + 1;
    if (!bytes_append(&self->targets, &bound, sizeof bound) ||
        !map_put(&self->target_numbers, key, (void *)number)) {
        error_out_of_memory(&self->error);
        return CAMERA_NO_TARGET;
    }
    return (int)number - 1;
}

bool camera_has_seen(const camera *self, int index) {
    return target_at(self, index)->is_seen;
}

/* Empty when there is nothing to show. An image that the driver cannot read costs only its picture. */
static picture read_image(camera *self, const webgl_object *object, uint32_t face, uint32_t level,
                          int longest) {
    readback read = {0};
    reel_error error;
    uint32_t context = self->replayer->session->context->id;
    reel_status status =
        object ? readback_image(self->replayer->session->context, object, face, level, &read, &error)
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

uint32_t camera_shoot(camera *self, int index) {
    target *shown = target_at(self, index);
    image_key key = shown->image.key;
    picture image = read_image(self, shown->image.object, key.face, key.level, PATCH_MAX_SIDE);
    shown->is_seen = true;
    if (!image.pixels) {
        return 0;
    }
    uint32_t number = patch_add(self->document, &shown->last, &image);
    picture_free(&shown->last);
    shown->last = image;
    return number;
}

uint32_t camera_preview(camera *self, const webgl_object *texture, uint32_t face) {
    uint64_t key = map_key(texture->id, face, 0);
    uintptr_t number = (uintptr_t)map_get(&self->previews, key);
    if (number || !self->may_preview) {
        return (uint32_t)number;
    }
    picture image = read_image(self, texture, face, 0, PREVIEW_SIDE);
    number = image.pixels ? patch_add(self->document, NULL, &image) : 0;
    if (number && !map_put(&self->previews, key, (void *)number)) {
        error_out_of_memory(&self->error);
    }
    picture_free(&image);
    return (uint32_t)number;
}

static void forget_previews(camera *self, const void *object) {
    for (uint32_t face = 0; object && face < WEBGL_CUBE_FACES; face++) {
        map_remove(&self->previews, map_key(webgl_id(object), face, 0));
    }
}

void camera_notice(camera *self, const reel_record *record) {
    const webgl_context *context = self->replayer->session->context;
    uint32_t flags = record->function->flags;
    if (!context || context->is_lost) {
        return;
    }
    bool is_buffer_upload =
        record->args[0].integer == GL_ARRAY_BUFFER || record->args[0].integer == GL_ELEMENT_ARRAY_BUFFER;
    if (flags & REEL_FLAG_UPLOAD && !is_buffer_upload) {
        const webgl_texture_unit *unit = &context->units[context->active_unit];
        forget_previews(self, record->args[0].integer == GL_TEXTURE_2D ? unit->textures[WEBGL_TEXTURE_2D]
                                                                       : unit->textures[WEBGL_TEXTURE_CUBE]);
    }
    if (flags & (REEL_FLAG_DRAW | REEL_FLAG_CLEAR) && context->draw_framebuffer) {
        for (size_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
            forget_previews(self, context->draw_framebuffer->attachments[point].object);
        }
    }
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
}
