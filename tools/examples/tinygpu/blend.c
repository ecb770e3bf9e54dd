/* Blending, the colour mask, and the write to the target. */
#include "tinygpu.h"

#include <math.h>

typedef struct blend_inputs {
    float source[4];
    float destination[4];
    float constant[4];
} blend_inputs;

static float factor(uint32_t name, const blend_inputs *in, int channel) {
    // clang-format off
    switch (name) {
    case GL_ZERO:                     return 0;
    case GL_SRC_COLOR:                return in->source[channel];
    case GL_ONE_MINUS_SRC_COLOR:      return 1 - in->source[channel];
    case GL_SRC_ALPHA:                return in->source[ALPHA];
    case GL_ONE_MINUS_SRC_ALPHA:      return 1 - in->source[ALPHA];
    case GL_DST_COLOR:                return in->destination[channel];
    case GL_ONE_MINUS_DST_COLOR:      return 1 - in->destination[channel];
    case GL_DST_ALPHA:                return in->destination[ALPHA];
    case GL_ONE_MINUS_DST_ALPHA:      return 1 - in->destination[ALPHA];
    case GL_CONSTANT_COLOR:           return in->constant[channel];
    case GL_ONE_MINUS_CONSTANT_COLOR: return 1 - in->constant[channel];
    case GL_CONSTANT_ALPHA:           return in->constant[ALPHA];
    case GL_ONE_MINUS_CONSTANT_ALPHA: return 1 - in->constant[ALPHA];
    case GL_SRC_ALPHA_SATURATE:
        return channel == ALPHA ? 1 : fminf(in->source[ALPHA], 1 - in->destination[ALPHA]);
    default:                          return 1;
    }
    // clang-format on
}

static float blend_channel(const reel_settings *settings, const blend_inputs *in, int channel) {
    const uint32_t *factors = &settings->blend_func[channel == ALPHA ? 2 : 0];
    float source = in->source[channel] * factor(factors[0], in, channel);
    float destination = in->destination[channel] * factor(factors[1], in, channel);
    switch (settings->blend_equation[channel == ALPHA]) {
    case GL_FUNC_SUBTRACT:
        return source - destination;
    case GL_FUNC_REVERSE_SUBTRACT:
        return destination - source;
    case GL_MIN_EXT:
        return fminf(in->source[channel], in->destination[channel]);
    case GL_MAX_EXT:
        return fmaxf(in->source[channel], in->destination[channel]);
    default:
        return source + destination;
    }
}

/* Only a float target blends values outside the range from 0 to 1. */
static float in_range_of(const plane *target, float value) {
    return target->format->component == GL_FLOAT ? value : (float)clamp(value, 0, 1);
}

void blend_pixel(const reel_settings *settings, plane *target, int x, int y, vec4 color) {
    vec4 *stored = texel_at(target, x, y);
    if (settings->blend) {
        blend_inputs in;
        for (int channel = RED; channel <= ALPHA; channel++) {
            in.source[channel] = in_range_of(target, color.at[channel]);
            in.destination[channel] = stored->at[channel];
            in.constant[channel] = in_range_of(target, settings->blend_color[channel]);
        }
        for (int channel = RED; channel <= ALPHA; channel++) {
            color.at[channel] = blend_channel(settings, &in, channel);
        }
    }
    *stored = mask_color(settings, *stored, round_color(target->format, color));
}

vec4 mask_color(const reel_settings *settings, vec4 stored, vec4 color) {
    for (int channel = RED; channel <= ALPHA; channel++) {
        if (settings->color_mask[channel]) {
            stored.at[channel] = color.at[channel];
        }
    }
    return stored;
}
