/* The canvas: its size, what it held at first, and the picture that becomes the reference. */
#include "spector/import/importer.h"

#include <string.h>

static node *first_attachment(node *holder) {
    return node_at(node_get(node_get(holder, "VisualState"), "Attachments"), 0);
}

static bool shows_canvas(node *holder) {
    node *visual = node_get(holder, "VisualState");
    return visual && !spector_object_key(node_get(visual, "FrameBuffer"));
}

void import_read_attachment_picture(importer *self, picture *image, node *holder) {
    import_read_picture(self, image, node_text(node_get(first_attachment(holder), "src")));
}

static bool is_blank(const picture *image) {
    for (size_t at = 0; at < picture_size(image); at++) {
        if (at % 4 != 3 && image->pixels[at] != 0) {
            return false;
        }
    }
    return true;
}

/* A capture from page load gives the canvas's first size. Later ones show in its pictures. */
static void follow_size(importer *self, spector_size shown) {
    spector_size size = self->canvas.size;
    if (shown.width == 0 || spector_same_size(shown, size) ||
        spector_same_size(shown, spector_thumbnail_size(size))) {
        return;
    }
    if (shown.width == SPECTOR_THUMBNAIL_SIDE || shown.height == SPECTOR_THUMBNAIL_SIDE) {
        const double *viewport = spector_state_get(&self->state, GL_VIEWPORT);
        bool is_size = viewport[2] >= 1 && viewport[2] <= PICTURE_MAX_SIDE && viewport[3] >= 1 &&
                       viewport[3] <= PICTURE_MAX_SIDE;
        spector_size covered = is_size ? (spector_size){(int)viewport[2], (int)viewport[3]} : size;
        if (!spector_same_size(shown, covered) &&
            !spector_same_size(shown, spector_thumbnail_size(covered))) {
            return;
        }
        shown = covered;
    }
    import_resize_canvas(self, shown);
}

void import_resize_canvas(importer *self, spector_size size) {
    if (!spector_same_size(size, self->canvas.size) && size.width > 0 && size.height > 0 &&
        size.width <= PICTURE_MAX_SIDE && size.height <= PICTURE_MAX_SIDE) {
        import_renew_surface(&self->canvas, (import_surface){size});
        self->lacks_canvas_write = false;
        self->lacks_first_picture = false;
        EMIT(self, resize, value_integer(size.width), value_integer(size.height));
    }
}

void import_follow_visual_state(importer *self, node *holder) {
    node *bound = node_get(node_get(holder, "VisualState"), "FrameBuffer");
    if (bound) {
        self->page.framebuffer = import_object_of(self, REEL_KIND_FRAMEBUFFER, bound);
    }
    const char *url = node_text(node_get(first_attachment(holder), "src"));
    if (shows_canvas(holder) && url) {
        if (!self->has_companion) {
            follow_size(self, spector_picture_size(url));
        }
        self->last_canvas_picture.size = 0;
        import_check_memory(self, bytes_puts(&self->last_canvas_picture, url));
    }
}

static bool is_exact_copy(const importer *self, const picture *image) {
    return spector_same_size((spector_size){image->width, image->height}, self->canvas.size) &&
           spector_picture_is_opaque(image);
}

void import_restore_canvas(importer *self, node *init_state, node *from_companion) {
    picture image;
    import_read_pixels(self, &image, from_companion);
    bool is_exact = image.pixels != NULL;
    if (!image.pixels && shows_canvas(init_state)) {
        import_read_attachment_picture(self, &image, init_state);
        is_exact = image.pixels && (is_exact_copy(self, &image) || is_blank(&image));
    }
    /* A canvas that nothing was drawn to has its first depths too. */
    bool is_new = image.pixels && is_blank(&image);
    uint32_t known = is_new ? IMPORT_ALL_PLANES : is_exact ? GL_COLOR_BUFFER_BIT : 0;
    import_forget(import_whole(&self->canvas), ~known);
    self->lacks_first_picture = !is_exact;
    if (image.pixels && !is_new) {
        EMIT(self, earlierPicture, import_image_value(self, &image));
    }
    picture_free(&image);
}

/* The browser clears a canvas after showing it, so a capture that was stopped later ends with a blank one. */
void import_present(importer *self, node *end_state, node *from_companion) {
    picture image;
    import_read_pixels(self, &image, from_companion);
    bool is_copy = !image.pixels;
    if (is_copy && shows_canvas(end_state)) {
        import_read_attachment_picture(self, &image, end_state);
    }
    if (is_copy && is_blank(&image) && self->last_canvas_picture.size > 0) {
        picture_free(&image);
        import_read_picture(self, &image, bytes_text(&self->last_canvas_picture));
    }
    if (self->lacks_canvas_write) {
        self->page.framebuffer = NULL;
        import_use_framebuffer(self);
        EMIT(self, standIn, import_image_value(self, &image), value_integer(REEL_LACK_TARGET));
    }
    if (is_copy && image.pixels && !is_exact_copy(self, &image)) {
        import_emit(self, &IMPORT_CALL(canvasCopy));
    }
    EMIT(self, present, import_image_value(self, &image));
    picture_free(&image);
}
