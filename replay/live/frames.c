/* Sends a page the pictures of its frames, and puts them in its trace. */
#include "live/session.h"

#include "base/clock.h"
#include "check/digest.h"

#include <stdlib.h>

enum {
    BAND_BYTES = 240 << 10, /* Less than the proxy writes at once. */
    FIRST_PICTURES = 3,
    PICTURE_SECONDS = 1,
    LIST_SECONDS = 2,
};

typedef struct live_canvas {
    bool is_painted; /* Since its last frame. */
    bytes shown;     /* A reel_image: the page's copy of that frame. */
    uint64_t stored_pictures;
    double stored_at;
} live_canvas;

void live_mark_painted(live_session *self) {
    webgl_context *context = self->webgl->context;
    live_canvas *canvas = map_get(&self->canvases, context->id);
    if (!canvas) {
        canvas = calloc(1, sizeof *canvas);
        if (!require_memory(context, canvas && map_put(&self->canvases, context->id, canvas))) {
            free(canvas);
            return;
        }
    }
    canvas->is_painted = true;
    self->painted = context->id;
}

static void free_canvas(live_canvas *canvas) {
    if (canvas) {
        bytes_free(&canvas->shown);
        free(canvas);
    }
}

void live_forget_canvas(live_session *self, uint32_t context) {
    free_canvas(map_remove(&self->canvases, context));
    self->painted = 0;
}

void live_forget_canvases(live_session *self) {
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self->canvases, &cursor));) {
        free_canvas(entry->value);
    }
    map_free(&self->canvases);
}

/* Into `self->pixels`. NULL when there is no drawing buffer, and after a failure. */
static const reel_image *read_picture(live_session *self) {
    webgl_context *context = self->webgl->context;
    if (!context || context->is_lost) {
        return NULL;
    }
    reel_image size = {context->drawing_buffer.width, context->drawing_buffer.height};
    self->pixels.size = 0;
    reel_image *image = bytes_extend(&self->pixels, sizeof size + (size_t)size.width * size.height * 4);
    if (!require_memory(context, image != NULL)) {
        return NULL;
    }
    *image = size;
    self->table.read_drawing_buffer(context, (uint8_t *)(image + 1));
    return self->webgl->failure.status == REEL_OK ? image : NULL;
}

void live_answer_picture(live_session *self) {
    const reel_image *image = read_picture(self);
    if (self->webgl->failure.status == REEL_OK) {
        size_t size = image ? self->pixels.size - sizeof *image : 0;
        live_answer_value(self, (answer_header){0},
                          value_bytes(REEL_TYPE_UINT8, image ? image + 1 : NULL, size));
    }
}

/* A frame in which nothing changed still has a band, of no rows, since the page must show it again. */
static void send_changes(live_session *self, const live_canvas *canvas, const reel_image *image) {
    bool has_base = canvas->shown.size > 0 && memcmp(canvas->shown.data, image, sizeof *image) == 0;
    const uint8_t *base = has_base ? reel_image_pixels((const void *)canvas->shown.data) : NULL;
    const uint8_t *pixels = reel_image_pixels(image);
    size_t row_size = (size_t)image->width * 4;
    band_header band = {self->webgl->context->id, image->width, image->height};
    bool has_sent = false;
    for (uint32_t y = 0; y < image->height; y++) {
        bool differs = !base || memcmp(base + y * row_size, pixels + y * row_size, row_size) != 0;
        band.y = band.rows == 0 ? y : band.y;
        band.rows = differs ? y + 1 - band.y : band.rows;
        bool is_full = band.rows > 0 && (y + 2 - band.y) * row_size > BAND_BYTES;
        if (is_full || (y + 1 == image->height && (band.rows > 0 || !has_sent))) {
            live_reply(self, REPLY_BAND, (struct iovec){&band, sizeof band},
                       (struct iovec){(void *)(pixels + band.y * row_size), band.rows * row_size});
            has_sent = true;
            band.rows = 0;
        }
    }
}

static bool needs_stored_picture(const live_session *self, const live_canvas *canvas, uint64_t frame) {
    const reel_live_desc *options = &self->desc.options;
    if (options->reference_every > 0) {
        return frame % (uint64_t)options->reference_every == 0;
    }
    return canvas->stored_pictures < FIRST_PICTURES || frame + 1 == options->frames ||
           clock_seconds() - canvas->stored_at >= PICTURE_SECONDS;
}

static reel_status store(live_session *self, live_canvas *canvas, const reel_record *present,
                         const reel_image *image, reel_error *error) {
    reel_record records[2] = {*present};
    if (self->pixels.size <= CODEC_MAX_PAYLOAD && needs_stored_picture(self, canvas, present->frame)) {
        canvas->stored_pictures++;
        canvas->stored_at = clock_seconds();
        records[0].args[0] = value_bytes(REEL_TYPE_IMAGE, image, self->pixels.size);
        return live_amend(self, records, 1, error);
    }
    digest made;
    reel_canvas whole = {image->width, image->height, false, reel_image_pixels(image)};
    self->scratch.size = 0;
    if (!digest_make(&whole, &self->scratch, &made)) {
        return error_out_of_memory(error);
    }
    records[1] = digest_to_event(&made);
    return live_amend(self, records, 2, error);
}

reel_status live_present(live_session *self, const reel_record *event, reel_error *error) {
    webgl_session *webgl = self->webgl;
    webgl_execute(webgl, event->function, event->args, 0);
    live_canvas *canvas = webgl->context ? map_get(&self->canvases, webgl->context->id) : NULL;
    bool is_wanted = canvas && canvas->is_painted && webgl->failure.status == REEL_OK;
    const reel_image *image = is_wanted ? read_picture(self) : NULL;
    if (!image) {
        return error_copy(error, &webgl->failure);
    }
    bool is_stored = self->desc.options.records && self->desc.options.reference_every >= 0;
    reel_status status = is_stored ? store(self, canvas, event, image, error) : REEL_OK;
    send_changes(self, canvas, image);
    bytes spare = canvas->shown;
    canvas->shown = self->pixels;
    self->pixels = spare;
    canvas->is_painted = false;
    self->painted = 0;
    return status;
}

/* The page holds on to an object until it hears that nothing here uses it. */
void live_end_frame(live_session *self) {
    uint32_t has_list = self->has_new_objects && clock_seconds() - self->listed_at >= LIST_SECONDS;
    bytes ids = {0};
    size_t cursor = 0;
    for (const map_entry *entry; has_list && (entry = map_next(&self->webgl->objects, &cursor));) {
        const webgl_object *object = entry->value;
        if (object->context && object->uses > 0) {
            has_list = bytes_append(&ids, &object->id, sizeof object->id);
        }
    }
    if (has_list) {
        self->listed_at = clock_seconds();
        self->has_new_objects = false;
    }
    live_reply(self, REPLY_FRAME, (struct iovec){&has_list, sizeof has_list},
               (struct iovec){ids.data, ids.size});
    bytes_free(&ids);
}
