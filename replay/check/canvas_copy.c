#include "check/canvas_copy.h"

#include "spector/pictures.h"

#include <string.h>

static reel_status premultiplied_copy(const reel_canvas *canvas, picture *copy, reel_error *error) {
    if (canvas->width == 0 || canvas->height == 0) {
        return REEL_OK;
    }
    reel_status status = picture_create(copy, (int)canvas->width, (int)canvas->height, error);
    if (status == REEL_OK) {
        memcpy(copy->pixels, canvas->pixels, picture_size(copy));
        spector_premultiply(copy->pixels, picture_size(copy));
    }
    return status;
}

reel_status canvas_copy_prepare(const reel_canvas *expected, const reel_canvas *actual,
                                picture *expected_copy, picture *actual_copy, reel_error *error) {
    *expected_copy = *actual_copy = (picture){0};
    reel_status status = premultiplied_copy(expected, expected_copy, error);
    if (status == REEL_OK) {
        status = premultiplied_copy(actual, actual_copy, error);
    }
    spector_size thumbnail = spector_thumbnail_size((spector_size){actual_copy->width, actual_copy->height});
    if (status == REEL_OK && actual_copy->pixels &&
        spector_same_size(thumbnail, (spector_size){expected_copy->width, expected_copy->height})) {
        picture whole = *actual_copy;
        status = spector_picture_resize(actual_copy, &whole, thumbnail, SPECTOR_BILINEAR, error);
        picture_free(&whole);
    }
    return status;
}
