/*
 * A pixel that is as in the base is only marked so. Any other has four residuals, of which its mark tells
 * those that are not zero. Each channel's residuals lie together, because each has its own statistics.
 */
#include "container/prediction.h"

#include <stdlib.h>

enum {
    RED,
    GREEN,
    BLUE,
    ALPHA,
    CHANNELS
};

enum {
    MARK_AS_IN_BASE = 1 << CHANNELS,
    MAX_BASE_USES = 15,
};

static inline uint8_t smaller(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

static inline uint8_t larger(uint8_t a, uint8_t b) {
    return a > b ? a : b;
}

/* The median of `left`, `below` and `left + below - corner`, in a form that never leaves a byte. */
static inline uint8_t predict(uint8_t left, uint8_t below, uint8_t corner) {
    uint8_t low = smaller(left, below);
    uint8_t high = larger(left, below);
    return (uint8_t)(low + high - larger(low, smaller(corner, high)));
}

bool prediction_suits(const reel_value *value) {
    if (value->type != REEL_TYPE_IMAGE) {
        return false;
    }
    const reel_image *image = value->data;
    uint64_t pixels = (uint64_t)image->width * image->height;
    return pixels > 0 && pixels <= PREDICTION_MAX_PIXELS && value->size == sizeof *image + pixels * CHANNELS;
}

static void subtract_predictions(const uint8_t *restrict row, const uint8_t *restrict below, size_t size,
                                 uint8_t *restrict differences) {
    for (size_t i = 0; i < CHANNELS; i++) {
        differences[i] = (uint8_t)(row[i] - below[i]);
    }
    for (size_t i = CHANNELS; i < size; i++) {
        differences[i] = (uint8_t)(row[i] - predict(row[i - CHANNELS], below[i], below[i - CHANNELS]));
    }
}

typedef struct encoder {
    uint8_t *marks;
    uint8_t *residuals[CHANNELS];
    size_t taken_from_base;
} encoder;

static void encode_row(encoder *state, const uint8_t *row, const uint8_t *base_row,
                       const uint8_t *differences, size_t size) {
    encoder out = *state; /* A copy stays in registers. */
    unsigned mark = 0;
    for (size_t i = 0; i < size; i += CHANNELS) {
        const uint8_t *difference = differences + i;
        bool is_predicted = memcmp(difference, "\0\0\0", CHANNELS) == 0;
        bool is_as_in_base = base_row && memcmp(row + i, base_row + i, CHANNELS) == 0;
        /* Where both marks would do, the one that goes on with a run costs less. */
        if (is_as_in_base && (!is_predicted || mark == MARK_AS_IN_BASE)) {
            mark = MARK_AS_IN_BASE;
            out.taken_from_base++;
        } else {
            const uint8_t residuals[CHANNELS] = {
                (uint8_t)(difference[RED] - difference[GREEN]), difference[GREEN],
                (uint8_t)(difference[BLUE] - difference[GREEN]), difference[ALPHA]};
            mark = 0;
            for (int channel = 0; channel < CHANNELS; channel++) {
                /* No branch, since it could not be foreseen: a zero is overwritten by the next. */
                unsigned is_kept = residuals[channel] != 0;
                *out.residuals[channel] = residuals[channel];
                out.residuals[channel] += is_kept;
                mark |= is_kept << channel;
            }
        }
        *out.marks++ = (uint8_t)mark;
    }
    *state = out;
}

/* Gives the number of pixels that were taken from the base, which may be NULL. */
static size_t encode_picture(const reel_image *picture, const reel_image *base, uint64_t base_offset,
                             bytes *body) {
    prediction_head head = {picture->width, picture->height, base ? base_offset : 0};
    size_t pixels = (size_t)head.width * head.height;
    size_t row_size = (size_t)head.width * CHANNELS;
    body->size = 0;
    bytes_append(body, &head, sizeof head);
    /* The marks, each channel at its longest, and two rows to work in. */
    uint8_t *marks = bytes_extend(body, (1 + CHANNELS) * pixels + 2 * row_size);
    if (!marks) {
        return 0;
    }
    encoder state = {.marks = marks};
    for (size_t channel = 0; channel < CHANNELS; channel++) {
        state.residuals[channel] = marks + (1 + channel) * pixels;
    }
    uint8_t *differences = marks + (1 + CHANNELS) * pixels;
    const uint8_t *below = memset(differences + row_size, 0, row_size);
    for (size_t at = 0; at < pixels * CHANNELS; at += row_size) {
        const uint8_t *row = reel_image_pixels(picture) + at;
        subtract_predictions(row, below, row_size, differences);
        encode_row(&state, row, base ? reel_image_pixels(base) + at : NULL, differences, row_size);
        below = row;
    }
    body->size = sizeof head + pixels;
    for (size_t channel = 0; channel < CHANNELS; channel++) {
        const uint8_t *first = marks + (1 + channel) * pixels;
        size_t count = (size_t)(state.residuals[channel] - first);
        memmove(body->data + body->size, first, count);
        body->size += count;
    }
    return state.taken_from_base;
}

void predictor_encode(predictor *state, const reel_value *value, uint64_t offset) {
    const reel_image *picture = value->data;
    bool has_base = state->base.size && memcmp(state->base.data, picture, sizeof *picture) == 0;
    const reel_image *base = has_base ? BYTES_ITEMS(&state->base, reel_image) : NULL;
    size_t taken = encode_picture(picture, base, state->base_offset, &state->body);
    if (!has_base) {
        state->base.size = 0;
        bytes_append(&state->base, value->data, value->size);
        state->base_offset = offset;
        state->base_uses = 0;
    } else if (++state->base_uses == MAX_BASE_USES || taken < (size_t)base->width * base->height / 8) {
        state->base.size = 0; /* The scene has moved on, so the next picture takes its place. */
    }
}

void predictor_free(predictor *state) {
    bytes_free(&state->body);
    bytes_free(&state->base);
}

/* Zeros when the body is too short for one. */
static prediction_head read_head(const bytes *body) {
    prediction_head head = {0};
    if (body->size >= sizeof head) {
        memcpy(&head, body->data, sizeof head);
    }
    return head;
}

uint64_t prediction_base_offset(const bytes *body) {
    return read_head(body).base_offset;
}

typedef struct decoder {
    const uint8_t *marks;
    const uint8_t *residuals[CHANNELS];
} decoder;

/* Checks that the marks account for the whole body, so that decoding stays in bounds. */
static bool find_residuals(const uint8_t *marks, size_t pixels, size_t size, bool has_base, decoder *found) {
    uint32_t counts[CHANNELS] = {0};
    uint8_t highest = 0;
    for (size_t i = 0; i < pixels; i++) {
        highest = larger(highest, marks[i]);
        for (int channel = 0; channel < CHANNELS; channel++) {
            counts[channel] += marks[i] >> channel & 1;
        }
    }
    size_t starts[CHANNELS + 1] = {pixels};
    for (int channel = 0; channel < CHANNELS; channel++) {
        starts[channel + 1] = starts[channel] + counts[channel];
    }
    if (starts[CHANNELS] != size || highest > (has_base ? MARK_AS_IN_BASE : MARK_AS_IN_BASE - 1)) {
        return false;
    }
    found->marks = marks;
    for (int channel = 0; channel < CHANNELS; channel++) {
        found->residuals[channel] = marks + starts[channel];
    }
    return true;
}

static void decode_row(decoder *state, uint8_t *restrict row, const uint8_t *below, const uint8_t *base_row,
                       size_t size) {
    decoder in = *state; /* A copy stays in registers. */
    uint8_t left[CHANNELS] = {0};
    uint8_t corner[CHANNELS] = {0};
    for (size_t i = 0; i < size; i += CHANNELS) {
        unsigned mark = *in.marks++;
        if (mark == MARK_AS_IN_BASE) {
            memcpy(left, base_row + i, CHANNELS);
        } else {
            uint8_t difference[CHANNELS];
            for (int channel = 0; channel < CHANNELS; channel++) {
                unsigned is_kept = mark >> channel & 1;
                difference[channel] = (uint8_t)(*in.residuals[channel] * is_kept);
                in.residuals[channel] += is_kept;
            }
            difference[RED] += difference[GREEN];
            difference[BLUE] += difference[GREEN];
            for (int channel = 0; channel < CHANNELS; channel++) {
                left[channel] = predict(left[channel], below[i + channel], corner[channel]);
                left[channel] += difference[channel];
            }
        }
        memcpy(row + i, left, CHANNELS);
        memcpy(corner, below + i, CHANNELS);
    }
    *state = in;
}

reel_status prediction_decode(bytes *body, const bytes *base, bytes *picture, reel_error *error) {
    prediction_head head = read_head(body);
    uint64_t pixels = (uint64_t)head.width * head.height;
    if (pixels == 0 || pixels > body->size - sizeof head) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "its size does not fit its marks");
    }
    const reel_image size = {head.width, head.height};
    if (base && memcmp(base->data, &size, sizeof size) != 0) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "its base has another size");
    }
    /* A channel that has run out still has its next byte read, and the last one's is the terminator. */
    const uint8_t *marks = (const uint8_t *)bytes_text(body) + sizeof head;
    decoder state;
    if (!find_residuals(marks, pixels, body->size - sizeof head, base != NULL, &state)) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "its marks do not fit its residuals");
    }
    size_t row_size = (size_t)head.width * CHANNELS;
    picture->size = 0;
    bytes_append(picture, &size, sizeof size);
    uint8_t *texels = bytes_extend(picture, pixels * CHANNELS);
    uint8_t *zeros = calloc(1, row_size);
    for (size_t at = 0; texels && zeros && at < pixels * CHANNELS; at += row_size) {
        const uint8_t *base_row = base ? (const uint8_t *)base->data + sizeof size + at : NULL;
        decode_row(&state, texels + at, at ? texels + at - row_size : zeros, base_row, row_size);
    }
    bool has_memory = texels && zeros;
    free(zeros);
    return has_memory ? REEL_OK : error_out_of_memory(error);
}
