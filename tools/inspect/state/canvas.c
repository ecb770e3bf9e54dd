#include "inspect/state/canvas.h"

reel_status canvas_read_picture(reel_replayer *replayer, uint32_t context, canvas_alpha alpha, picture *image,
                                reel_error *error) {
    *image = (picture){0};
    reel_canvas canvas;
    reel_status status = reel_replayer_read_canvas(replayer, context, &canvas, error);
    if (status != REEL_OK || !canvas.width || !canvas.height) {
        return status;
    }
    status = picture_create(image, (int)canvas.width, (int)canvas.height, error);
    if (status != REEL_OK) {
        return status;
    }
    memcpy(image->pixels, canvas.pixels, picture_size(image));
    if (alpha == CANVAS_STRAIGHT && canvas.premultiplied) {
        picture_unpremultiply(image);
    }
    return REEL_OK;
}
