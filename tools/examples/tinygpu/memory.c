/* Buffers and images. Each lives in its object's `own`: a buffer as plain bytes, and an image as planes. */
#include "tinygpu.h"

#include <stdlib.h>
#include <string.h>

static void free_plane(plane *pixels) {
    free(pixels->texels);
    free(pixels->stencil);
    *pixels = (plane){0};
}

void destroy_object(reel_gpu *gpu, reel_gpu_object *object) {
    (void)gpu;
    if (object->kind == REEL_GPU_IMAGE) {
        image *own = object->own;
        for (int face = 0; face < 6; face++) {
            for (int level = 0; level < MAX_LEVELS; level++) {
                free_plane(&own->planes[face][level]);
            }
        }
    }
    free(object->own);
}

/* Zeros, or NULL after it has stopped the replay. */
static void *allocate(reel_gpu *gpu, size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        gpu->fail(gpu, REEL_ERROR_MEMORY, "tinygpu has no room for %zu bytes", count * size);
    }
    return memory;
}

void define_buffer(reel_gpu *gpu, reel_gpu_buffer *buffer, const void *data) {
    free(buffer->object.own);
    buffer->object.own = allocate(gpu, buffer->size, 1);
    if (buffer->object.own && data) {
        memcpy(buffer->object.own, data, buffer->size);
    }
}

void write_buffer(reel_gpu *gpu, const reel_gpu_range *range, const void *data) {
    (void)gpu;
    memcpy((uint8_t *)range->buffer->object.own + range->offset, data, range->size);
}

plane *plane_of(const reel_gpu_surface *surface) {
    image *own = surface->image ? surface->image->object.own : NULL;
    return own ? &own->planes[surface->face][surface->level] : NULL;
}

/* The plane has no stencil or colour yet, and a depth of 1. NULL when out of memory. */
static plane *allocate_plane(reel_gpu *gpu, const reel_gpu_surface *surface) {
    reel_gpu_object *object = &surface->image->object;
    if (!object->own) {
        object->own = allocate(gpu, 1, sizeof(image));
    }
    plane *pixels = plane_of(surface);
    if (!pixels) {
        return NULL;
    }
    const reel_gpu_format *format = surface->format;
    size_t count = (size_t)surface->width * surface->height;
    free_plane(pixels);
    *pixels = (plane){format, (int)surface->width, (int)surface->height};
    pixels->texels = allocate(gpu, count, sizeof(vec4));
    pixels->stencil = allocate(gpu, format->bits[STENCIL] ? count : 0, 1);
    if (!pixels->texels || !pixels->stencil) {
        free_plane(pixels);
        return NULL;
    }
    vec4 blank = format->bits[DEPTH] ? round_depth(format, 1) : round_color(format, (vec4){{0}});
    for (size_t i = 0; i < count; i++) {
        pixels->texels[i] = blank;
    }
    return pixels;
}

void define_surface(reel_gpu *gpu, const reel_gpu_surface *surface, const reel_gpu_pixels *pixels) {
    plane *to = allocate_plane(gpu, surface);
    if (to && pixels) {
        write_surface(gpu, surface, (reel_gpu_area){0, 0, to->width, to->height}, 1, pixels);
    }
}

void write_surface(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area, uint32_t layers,
                   const reel_gpu_pixels *pixels) {
    (void)gpu;
    (void)layers;
    plane *to = plane_of(surface);
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x++) {
            const uint8_t *row = (const uint8_t *)pixels->data + y * pixels->row_stride;
            *texel_at(to, area.x + x, area.y + y) = unpack_pixel(to->format, row + x * to->format->size);
        }
    }
}

void copy_surface(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area, reel_gpu_source source,
                  int32_t x, int32_t y) {
    (void)gpu;
    const plane *from = plane_of(&source.target->colors[source.color]);
    plane *to = plane_of(surface);
    for (int row = 0; row < area.height; row++) {
        for (int column = 0; column < area.width; column++) {
            vec4 color = *texel_at(from, x + column, y + row);
            *texel_at(to, area.x + column, area.y + row) = round_color(to->format, color);
        }
    }
}

/* Each texel is the mean of four. WebGL 1 has mipmaps only for sizes that are powers of two. */
static void shrink(const plane *from, plane *to) {
    int right = from->width > 1;
    int up = from->height > 1;
    for (int y = 0; y < to->height; y++) {
        for (int x = 0; x < to->width; x++) {
            const vec4 *lower = texel_at(from, 2 * x, 2 * y);
            const vec4 *upper = texel_at(from, 2 * x, 2 * y + up);
            vec4 mean = mix(mix(lower[0], lower[right], 0.5f), mix(upper[0], upper[right], 0.5f), 0.5f);
            *texel_at(to, x, y) = round_color(to->format, mean);
        }
    }
}

void generate_mipmaps(reel_gpu *gpu, const reel_gpu_surface *base, uint32_t last_level) {
    uint32_t faces = base->image->target == GL_TEXTURE_CUBE_MAP ? 6 : 1;
    for (uint32_t face = 0; face < faces; face++) {
        reel_gpu_surface surface = *base;
        surface.face = face;
        while (surface.level < last_level) {
            const plane *from = plane_of(&surface);
            surface.level++;
            surface.width = (surface.width + 1) / 2;
            surface.height = (surface.height + 1) / 2;
            plane *to = allocate_plane(gpu, &surface);
            if (!to) {
                return;
            }
            shrink(from, to);
        }
    }
}

void read_pixels(reel_gpu *gpu, reel_gpu_source source, reel_gpu_area area, uint32_t type, void *pixels) {
    (void)gpu;
    const plane *from = plane_of(&source.target->colors[source.color]);
    uint8_t *out = pixels;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            const vec4 *texel = texel_at(from, x, y);
            if (type == GL_FLOAT) {
                memcpy(out, texel, sizeof *texel);
                out += sizeof *texel;
                continue;
            }
            for (int channel = RED; channel <= ALPHA; channel++) {
                *out++ = (uint8_t)(clamp(texel->at[channel], 0, 1) * 255 + 0.5);
            }
        }
    }
}
