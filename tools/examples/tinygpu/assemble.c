/* Primitive assembly: which vertices make each point, line and triangle of a draw. */
#include "tinygpu.h"

#include <string.h>

/* The index of the draw's nth vertex. */
static uint32_t index_at(const reel_gpu_draw *draw, uint32_t n) {
    const uint8_t *indices = draw->indices;
    uint16_t narrow;
    uint32_t wide;
    switch (draw->index_type) {
    case GL_UNSIGNED_BYTE:
        return indices[n];
    case GL_UNSIGNED_SHORT:
        memcpy(&narrow, indices + n * sizeof narrow, sizeof narrow);
        return narrow;
    case GL_UNSIGNED_INT:
        memcpy(&wide, indices + n * sizeof wide, sizeof wide);
        return wide;
    default:
        return draw->first + n;
    }
}

/* Neighbouring primitives share vertices, and a small cache saves most of them a second run. */
static vertex vertex_at(pipeline *self, uint32_t n) {
    uint32_t index = index_at(self->draw, n);
    cached_vertex *entry = &self->cache[index % VERTEX_CACHE_SIZE];
    if (!entry->is_filled || entry->index != index) {
        *entry = (cached_vertex){true, index, shade_vertex(self, index)};
    }
    return entry->shaded;
}

static void assemble_points(pipeline *self) {
    for (uint32_t n = 0; n < self->draw->count; n++) {
        vertex point = vertex_at(self, n);
        clip_point(self, &point);
    }
}

static void assemble_line(pipeline *self, uint32_t start, uint32_t end) {
    vertex ends[2];
    ends[0] = vertex_at(self, start);
    ends[1] = vertex_at(self, end);
    clip_line(self, ends);
}

static void assemble_lines(pipeline *self) {
    uint32_t mode = self->draw->mode;
    uint32_t count = self->draw->count;
    for (uint32_t last = 1; last < count; last += mode == GL_LINES ? 2 : 1) {
        assemble_line(self, last - 1, last);
    }
    if (mode == GL_LINE_LOOP && count > 1) {
        assemble_line(self, count - 1, 0);
    }
}

static void assemble_triangles(pipeline *self) {
    uint32_t mode = self->draw->mode;
    for (uint32_t last = 2; last < self->draw->count; last += mode == GL_TRIANGLES ? 3 : 1) {
        /* Every other triangle of a strip is turned round, so that all face the same way. */
        bool is_turned = mode == GL_TRIANGLE_STRIP && last % 2 == 1;
        vertex corners[3];
        corners[is_turned ? 1 : 0] = vertex_at(self, mode == GL_TRIANGLE_FAN ? 0 : last - 2);
        corners[is_turned ? 0 : 1] = vertex_at(self, last - 1);
        corners[2] = vertex_at(self, last);
        clip_triangle(self, corners);
    }
}

void assemble_draw(pipeline *self) {
    for (self->instance = 0; self->instance < self->draw->instances; self->instance++) {
        for (int i = 0; i < VERTEX_CACHE_SIZE; i++) {
            self->cache[i].is_filled = false;
        }
        switch (self->draw->mode) {
        case GL_POINTS:
            assemble_points(self);
            break;
        case GL_LINES:
        case GL_LINE_STRIP:
        case GL_LINE_LOOP:
            assemble_lines(self);
            break;
        default:
            assemble_triangles(self);
        }
    }
}
