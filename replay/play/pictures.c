/* Chooses among the canvases that a replay draws, and saves them as PNG files. */
#include "base/picture.h"
#include "play/replayer.h"

#include <glreel/play.h>

uint64_t replayer_canvas_area(const reel_replayer *replayer, uint32_t id) {
    const webgl_context *context = map_get(&replayer->session->contexts, id);
    return context ? (uint64_t)context->drawing_buffer.width * context->drawing_buffer.height : 0;
}

size_t replayer_largest_canvas(const reel_replayer *replayer, const uint32_t *ids, size_t count) {
    size_t largest = 0;
    for (size_t i = 1; i < count; i++) {
        if (replayer_canvas_area(replayer, ids[i]) > replayer_canvas_area(replayer, ids[largest])) {
            largest = i;
        }
    }
    return largest;
}

reel_status reel_canvas_write_png(const reel_canvas *canvas, const char *path, reel_error *error) {
    picture image;
    reel_status status = picture_create(&image, (int)canvas->width, (int)canvas->height, error);
    if (status == REEL_OK) {
        memcpy(image.pixels, canvas->pixels, picture_size(&image));
        if (canvas->premultiplied) {
            picture_unpremultiply(&image);
        }
        status = picture_write_png(&image, path, error);
    }
    picture_free(&image);
    return status;
}
