/*
 * Each frame is cut into segments, and a sample of each segment picks its predictor. A frame that is longer
 * or shorter than the one before lines up with it either from the start or from the end, so both are tried.
 */
#include "container/packing.h"

#include <string.h>

enum {
    SEGMENT_WORDS = 4096,
    GROUP_WORDS = 8,          /* A byte of the bitmap. */
    SAMPLE_STRIDE = 23,       /* A prime, so that it does not keep hitting one argument of a repeated call. */
    PLAIN_BITS_PER_WORD = 12, /* When a prediction costs more, zstd does better on the words themselves. */
};

static inline uint32_t residual(const uint32_t *at, uint32_t order, size_t distance) {
    uint32_t difference = *at - packing_predict(at, order, distance);
    return difference << 1 ^ (0 - (difference >> 31));
}

static uint32_t sampled_bits(const uint32_t *segment, const packing_run *run, uint32_t stride) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < run->length; i += stride) {
        uint32_t value = residual(segment + i, run->order, run->distance);
        bits += value ? 34 - (uint32_t)__builtin_clz(value) : 0;
    }
    return bits;
}

static packing_run choose_run(const uint32_t *words, uint32_t start, uint32_t length, uint32_t previous_frame,
                              uint32_t this_frame) {
    const packing_run candidates[] = {
        {length, 1, previous_frame},
        {length, 1, this_frame == previous_frame ? 0 : this_frame},
        {length, 2, previous_frame},
        {length, 3, previous_frame},
    };
    uint32_t stride = length < 8 * SAMPLE_STRIDE ? 1 : SAMPLE_STRIDE;
    uint32_t best_bits = (length / stride + 1) * PLAIN_BITS_PER_WORD;
    packing_run best = {length, 0, 0};
    for (size_t i = 0; i < COUNT_OF(candidates) && best_bits > 0; i++) {
        const packing_run *run = &candidates[i];
        if (run->distance >= length && run->order * run->distance <= start) {
            uint32_t bits = sampled_bits(words + start, run, stride);
            if (bits < best_bits) {
                best_bits = bits;
                best = *run;
            }
        }
    }
    return best;
}

static void add_run(bytes *runs, packing_run run) {
    if (runs->size) {
        packing_run *last = BYTES_ITEMS(runs, packing_run) + BYTES_COUNT(runs, packing_run) - 1;
        bool fits = run.order == 0 || last->length + run.length <= run.distance;
        if (last->order == run.order && last->distance == run.distance && fits) {
            last->length += run.length;
            return;
        }
    }
    bytes_append(runs, &run, sizeof run);
}

static void plan_runs(bytes *runs, const uint32_t *words, size_t count, const uint32_t *frame_ends,
                      size_t frame_count) {
    uint32_t start = 0;
    uint32_t previous_frame = 0;
    for (size_t frame = 0; frame <= frame_count; frame++) {
        uint32_t end = frame < frame_count ? frame_ends[frame] : (uint32_t)count;
        uint32_t this_frame = end - start;
        while (start < end) {
            uint32_t length = end - start < SEGMENT_WORDS ? end - start : SEGMENT_WORDS;
            add_run(runs, choose_run(words, start, length, previous_frame, this_frame));
            start += length;
        }
        previous_frame = this_frame;
    }
}

/* Returns a bit for each of the values that is not zero, and moves `out` past those. */
static inline uint8_t keep_nonzero(const uint32_t values[GROUP_WORDS], uint32_t **out) {
    uint32_t any = 0;
    for (uint32_t i = 0; i < GROUP_WORDS; i++) {
        any |= values[i];
    }
    if (any == 0) {
        return 0;
    }
    uint32_t bits = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < GROUP_WORDS; i++) {
        uint32_t is_set = values[i] != 0;
        **out = values[i];
        *out += is_set;
        bits |= is_set << i;
    }
    return (uint8_t)bits;
}

/* Writes the run's bits, and returns the end of the residuals that it added. */
static inline __attribute__((always_inline)) uint32_t *
collect_residuals(const uint32_t *words, packing_run run, uint32_t order, uint8_t *bitmap, uint32_t *out) {
    const uint32_t *end = words + run.length;
    /* Whole groups come first, since the compiler vectorises a loop of constant length. */
    for (; end - words >= GROUP_WORDS; words += GROUP_WORDS) {
        uint32_t values[GROUP_WORDS];
        for (size_t i = 0; i < GROUP_WORDS; i++) {
            values[i] = residual(words + i, order, run.distance);
        }
        *bitmap++ = keep_nonzero(values, &out);
    }
    if (words < end) {
        uint32_t values[GROUP_WORDS] = {0};
        for (size_t i = 0; words + i < end; i++) {
            values[i] = residual(words + i, order, run.distance);
        }
        *bitmap = keep_nonzero(values, &out);
    }
    return out;
}

static void append_plain_words(bytes *packed, const packing_run *runs, size_t run_count,
                               const uint32_t *words) {
    for (size_t i = 0; i < run_count; words += runs[i++].length) {
        if (runs[i].order == 0) {
            bytes_append(packed, words, runs[i].length * sizeof *words);
        }
    }
}

/* Returns the number of residuals that are not zero. */
static uint32_t append_bitmap(bytes *packed, const packing_run *runs, size_t run_count, const uint32_t *words,
                              uint32_t *residuals) {
    uint32_t *end = residuals;
    for (size_t i = 0; i < run_count; words += runs[i++].length) {
        uint8_t *bitmap = runs[i].order ? bytes_extend(packed, (runs[i].length + 7) / 8) : NULL;
        if (!bitmap) {
            continue;
        }
        /* A constant order gives each case a loop without branches. */
        switch (runs[i].order) {
        case 1:
            end = collect_residuals(words, runs[i], 1, bitmap, end);
            break;
        case 2:
            end = collect_residuals(words, runs[i], 2, bitmap, end);
            break;
        default:
            end = collect_residuals(words, runs[i], 3, bitmap, end);
        }
    }
    return (uint32_t)(end - residuals);
}

bool packer_pack(packer *state, const uint32_t *words, size_t count, const uint32_t *frame_ends,
                 size_t frame_count) {
    state->runs.size = 0;
    plan_runs(&state->runs, words, count, frame_ends, frame_count);
    if (state->runs.failed || !bytes_reserve(&state->residuals, (count + 1) * sizeof *words)) {
        return false;
    }
    const packing_run *runs = BYTES_ITEMS(&state->runs, packing_run);
    uint32_t run_count = (uint32_t)BYTES_COUNT(&state->runs, packing_run);
    uint32_t *residuals = BYTES_ITEMS(&state->residuals, uint32_t);

    bytes *packed = &state->packed;
    packed->size = 0;
    bytes_extend(packed, 2 * sizeof(uint32_t));
    bytes_append(packed, runs, state->runs.size);
    append_plain_words(packed, runs, run_count, words);
    uint32_t residual_count = append_bitmap(packed, runs, run_count, words, residuals);
    uint8_t *planes = bytes_extend(packed, residual_count * sizeof *residuals);
    if (!planes) {
        return false;
    }
    for (size_t i = 0; i < residual_count; i++) {
        uint32_t value = residuals[i];
#pragma GCC unroll 4
        for (size_t plane = 0; plane < 4; plane++) {
            planes[plane * residual_count + i] = (uint8_t)(value >> 8 * plane);
        }
    }
    memcpy(packed->data, (uint32_t[]){run_count, residual_count}, 2 * sizeof(uint32_t));
    return true;
}

void packer_free(packer *state) {
    bytes_free(&state->runs);
    bytes_free(&state->residuals);
    bytes_free(&state->packed);
}
