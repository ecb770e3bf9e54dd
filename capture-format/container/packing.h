/* Predicts each frame's words from earlier frames, so that zstd sees mostly zeros. See docs/format.md. */
#ifndef CONTAINER_PACKING_H
#define CONTAINER_PACKING_H

#include "base/bytes.h"

enum {
    PACKING_MAX_SIZE = 64 << 20
};

typedef struct packing_run {
    uint32_t length;
    uint32_t order;
    uint32_t distance;
} packing_run;

/* Working memory that is kept between blocks. A zeroed one is ready. */
typedef struct packer {
    bytes runs;
    bytes residuals;
    bytes packed;
} packer;

/* Packs `count` words into `state->packed`. `frame_ends` holds the word after each frame, in order. */
bool packer_pack(packer *state, const uint32_t *words, size_t count, const uint32_t *frame_ends,
                 size_t frame_count);

void packer_free(packer *state);

/* Replaces the contents of `words`. `packed` is aligned to a word. */
reel_status packing_unpack(const void *packed, size_t size, bytes *words, reel_error *error);

/* The prediction for the word at `at`, of order 1 to 3. */
static inline uint32_t packing_predict(const uint32_t *at, uint32_t order, size_t distance) {
    uint32_t last = *(at - distance);
    if (order == 1) {
        return last;
    }
    uint32_t step = last - *(at - 2 * distance);
    return order == 2 ? last + step : 3 * step + *(at - 3 * distance);
}

#endif
