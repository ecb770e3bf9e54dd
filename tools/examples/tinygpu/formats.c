/* Pixel formats. A format says how many bits each channel has, so one rule serves them all. */
#include "tinygpu.h"

#include <math.h>
#include <string.h>

static double largest_code(int bits) {
    return (double)((1u << bits) - 1);
}

/* 1 bit of sign, 5 of exponent and 10 of fraction. */
static float unpack_half(uint16_t half) {
    int exponent = half >> 10 & 31;
    float fraction = (float)(half & 1023);
    float size = exponent == 0    ? ldexpf(fraction, -24)
                 : exponent == 31 ? (fraction == 0 ? INFINITY : NAN)
                                  : ldexpf(fraction + 1024, exponent - 25);
    return half >> 15 ? -size : size;
}

static float round_to_half(float value) {
    if (!(fabsf(value) < 65520)) {
        return value * INFINITY;
    }
    int exponent;
    frexpf(value, &exponent);
    float step = ldexpf(1, exponent < -13 ? -24 : exponent - 11);
    return rintf(value / step) * step;
}

static float round_to_code(float value, int bits) {
    double largest = largest_code(bits);
    return (float)((uint32_t)(clamp(value, 0, 1) * largest + 0.5) / largest);
}

/* Luminance is kept in red, and a format without alpha is opaque. */
static vec4 fill_absent_channels(const reel_gpu_format *format, vec4 color) {
    for (int channel = RED; channel <= ALPHA; channel++) {
        if (format->bits[channel] == 0) {
            color.at[channel] = channel == RED ? 0 : channel == ALPHA ? 1 : color.at[RED];
        }
    }
    return color;
}

/* The channel of this many bits that starts `start` bits into a pixel. */
static float unpack_channel(uint32_t type, const uint8_t *pixel, int start, int bits) {
    const uint8_t *own_bytes = pixel + start / 8;
    uint16_t word;
    float real;
    switch (type) {
    case GL_UNSIGNED_BYTE:
        return (float)(*own_bytes / largest_code(8));
    case GL_FLOAT:
        memcpy(&real, own_bytes, sizeof real);
        return real;
    case GL_HALF_FLOAT_OES:
        memcpy(&word, own_bytes, sizeof word);
        return unpack_half(word);
    default: /* 5_6_5, 4_4_4_4 and 5_5_5_1 have red in the highest bits. */
        memcpy(&word, pixel, sizeof word);
        return (float)((word >> (16 - start - bits) & ((1u << bits) - 1)) / largest_code(bits));
    }
}

vec4 unpack_pixel(const reel_gpu_format *format, const uint8_t *pixel) {
    vec4 color = {{0}};
    int start = 0;
    for (int channel = RED; channel <= ALPHA; channel++) {
        int bits = format->bits[channel];
        if (bits) {
            color.at[channel] = unpack_channel(format->type, pixel, start, bits);
            start += bits;
        }
    }
    return fill_absent_channels(format, color);
}

vec4 round_color(const reel_gpu_format *format, vec4 color) {
    for (int channel = RED; channel <= ALPHA; channel++) {
        int bits = format->bits[channel];
        if (format->component != GL_FLOAT && bits) {
            color.at[channel] = round_to_code(color.at[channel], bits);
        } else if (bits == 16) {
            color.at[channel] = round_to_half(color.at[channel]);
        }
    }
    return fill_absent_channels(format, color);
}

/* A float can hold no more than 24. */
static int depth_bits(const reel_gpu_format *format) {
    return format->bits[DEPTH] < 24 ? format->bits[DEPTH] : 24;
}

vec4 round_depth(const reel_gpu_format *format, float depth) {
    float rounded = round_to_code(depth, depth_bits(format));
    return (vec4){{rounded, rounded, rounded, 1}};
}

double depth_step(const reel_gpu_format *format) {
    return 1 / largest_code(depth_bits(format));
}
