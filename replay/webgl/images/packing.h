/* The formats and types that readPixels gives: where each channel lies in a pixel, and what it means. */
#ifndef WEBGL_PACKING_H
#define WEBGL_PACKING_H

#include "api/formats.h"

typedef enum packed_number {
    PACKED_NORMALIZED,
    PACKED_FLOAT,
    PACKED_INT,
    PACKED_UINT,
} packed_number;

typedef struct pixel_packing {
    uint32_t size; /* Of a pixel. 0 when the format and the type do not go together. */
    packed_number number;
    uint8_t bits[4];    /* Of red, green, blue and alpha. 0 for a channel that it lacks. */
    uint8_t offsets[4]; /* In bits, from the lowest of the first byte. */
} pixel_packing;

pixel_packing packing_of(uint32_t format, uint32_t type);

/* A channel that the packing has. A float or a normalized one is scaled so that 1 becomes `one`. */
double packing_value(const pixel_packing *packing, const uint8_t *pixel, uint32_t channel, double one);

/* Whether the second holds the same kind of number, and only channels of the first with no more bits. */
bool packing_narrows(const pixel_packing *from, const pixel_packing *to);

/* Repacks pixels in place, for packings that narrow. Floats come from 32 bits. */
void packing_convert(const pixel_packing *from, const pixel_packing *to, uint8_t *pixels, size_t count);

#endif
