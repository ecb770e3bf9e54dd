/* Clears. They obey the scissor box and the write masks, and pass through no other stage. */
#include "tinygpu.h"

#include <string.h>

static void clear_color(plane *buffer, box area, const reel_settings *settings, vec4 color) {
    vec4 rounded = round_color(buffer->format, color);
    for (int y = area.bottom; y < area.top; y++) {
        for (int x = area.left; x < area.right; x++) {
            *texel_at(buffer, x, y) = mask_color(settings, *texel_at(buffer, x, y), rounded);
        }
    }
}

static void clear_depth(plane *buffer, box area, float depth) {
    vec4 rounded = round_depth(buffer->format, depth);
    for (int y = area.bottom; y < area.top; y++) {
        for (int x = area.left; x < area.right; x++) {
            *texel_at(buffer, x, y) = rounded;
        }
    }
}

static void clear_stencil(plane *buffer, box area, uint8_t value, uint8_t written) {
    for (int y = area.bottom; y < area.top; y++) {
        uint8_t *row = &buffer->stencil[(size_t)y * buffer->width];
        for (int x = area.left; x < area.right; x++) {
            row[x] = (row[x] & ~written) | (value & written);
        }
    }
}

void clear_target(reel_gpu *gpu, const reel_gpu_clear *clear) {
    (void)gpu;
    const reel_gpu_target *target = clear->target;
    const reel_settings *settings = &clear->state->settings;
    box area = scissored_target(target, settings);
    vec4 color;
    memcpy(&color, clear->color.value, sizeof color);
    for (int i = 0; i < MAX_DRAW_BUFFERS; i++) {
        if (clear->color_mask >> i & 1) {
            clear_color(plane_of(&target->colors[i]), area, settings, color);
        }
    }
    if (clear->clears_depth && settings->depth_mask) {
        clear_depth(plane_of(&target->depth), area, clear->depth);
    }
    if (clear->clears_stencil) {
        clear_stencil(plane_of(&target->stencil), area, (uint8_t)clear->stencil,
                      (uint8_t)settings->stencil_mask);
    }
}
