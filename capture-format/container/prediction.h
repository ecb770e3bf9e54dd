/*
 * Predicts each pixel of a reference picture from its neighbours and from an earlier picture, so that zstd
 * sees few and small numbers. See docs/format.md.
 */
#ifndef CONTAINER_PREDICTION_H
#define CONTAINER_PREDICTION_H

#include "base/bytes.h"

#include <glreel/record.h>

enum {
    PREDICTION_MAX_PIXELS = 12 << 20 /* At five bytes each, they fit into a block. */
};

/* What a picture block's body begins with. */
typedef struct prediction_head {
    uint32_t width;
    uint32_t height;
    uint64_t base_offset; /* Of the picture block that holds the base, or 0. */
} prediction_head;

/* Whether the value is an image of four bytes a pixel, within the limit. */
bool prediction_suits(const reel_value *value);

/* What a writer keeps from one picture to the next. A zeroed one is ready. */
typedef struct predictor {
    bytes body;
    bytes base; /* A reel_image, or empty. */
    uint64_t base_offset;
    unsigned base_uses;
} predictor;

/* Encodes a value that suits into `state->body`, for a block at `offset`. */
void predictor_encode(predictor *state, const reel_value *value, uint64_t offset);

void predictor_free(predictor *state);

uint64_t prediction_base_offset(const bytes *body);

/* Replaces the contents of `picture` with a reel_image. `base` holds one too, or is NULL. */
reel_status prediction_decode(bytes *body, const bytes *base, bytes *picture, reel_error *error);

#endif
