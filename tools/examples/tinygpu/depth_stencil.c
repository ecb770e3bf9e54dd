/* The stencil test and the depth test. */
#include "tinygpu.h"

/* What becomes of a fragment, in the order of the settings' stencil operations. */
typedef enum outcome {
    STENCIL_FAILED,
    DEPTH_FAILED,
    PASSED
} outcome;

static bool compare(uint32_t function, float incoming, float stored) {
    switch (function) {
    case GL_LESS:
        return incoming < stored;
    case GL_LEQUAL:
        return incoming <= stored;
    case GL_EQUAL:
        return incoming == stored;
    case GL_NOTEQUAL:
        return incoming != stored;
    case GL_GEQUAL:
        return incoming >= stored;
    case GL_GREATER:
        return incoming > stored;
    default:
        return function == GL_ALWAYS;
    }
}

static uint8_t operate(uint32_t operation, uint8_t stored, uint8_t reference) {
    switch (operation) {
    case GL_ZERO:
        return 0;
    case GL_REPLACE:
        return reference;
    case GL_INCR:
        return stored == UINT8_MAX ? stored : stored + 1;
    case GL_DECR:
        return stored == 0 ? stored : stored - 1;
    case GL_INCR_WRAP:
        return stored + 1;
    case GL_DECR_WRAP:
        return stored - 1;
    case GL_INVERT:
        return ~stored;
    default:
        return stored;
    }
}

static bool passes_depth(const pipeline *self, int x, int y, float depth) {
    if (!self->depth) {
        return true;
    }
    vec4 *stored = texel_at(self->depth, x, y);
    vec4 incoming = round_depth(self->depth->format, depth);
    bool passes = compare(self->settings->depth_func, incoming.at[0], stored->at[0]);
    if (passes && self->settings->depth_mask) {
        *stored = incoming;
    }
    return passes;
}

/* WebGL makes both faces share the reference and the masks. */
bool passes_depth_and_stencil(const pipeline *self, int x, int y, float depth, bool is_back) {
    if (!self->stencil) {
        return passes_depth(self, x, y, depth);
    }
    const reel_settings *settings = self->settings;
    uint32_t function = is_back ? settings->back_stencil_func : settings->stencil_func;
    const uint32_t *operations = is_back ? settings->back_stencil_op : settings->stencil_op;
    uint8_t reference = (uint8_t)settings->stencil_ref;
    uint8_t tested = (uint8_t)settings->stencil_value_mask;
    uint8_t written = (uint8_t)settings->stencil_mask;
    uint8_t *stored = &self->stencil->stencil[(size_t)y * self->stencil->width + x];

    outcome result = STENCIL_FAILED;
    if (compare(function, (float)(reference & tested), (float)(*stored & tested))) {
        result = passes_depth(self, x, y, depth) ? PASSED : DEPTH_FAILED;
    }
    *stored = (*stored & ~written) | (operate(operations[result], *stored, reference) & written);
    return result == PASSED;
}
