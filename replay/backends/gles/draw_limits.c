/* What a driver poorer than the recording's would draw wrongly, with no error or with a nameless one. */
#include "gles/context.h"

#include <math.h>

enum {
    POINTS_AT_ONCE = 1 << 20 /* With their instances, of which no more than this are tested. */
};

/* As transform feedback stores it. */
typedef struct captured_point {
    float position[4];
    float size;
} captured_point;

static bool blends_floats(const reel_gpu_draw *draw) {
    for (uint32_t rest = draw->target->drawn_mask; rest; rest &= rest - 1) {
        int index = __builtin_ctz(rest);
        const reel_settings *settings =
            draw->state->buffer_settings ? &draw->state->buffer_settings[index] : &draw->state->settings;
        if (settings->blend && draw->target->colors[index].format->type == GL_FLOAT) {
            return true;
        }
    }
    return false;
}

bool gles_check_draw(reel_gpu *gpu, const reel_gpu_draw *draw) {
    const gles_driver *driver = driver_of(gpu);
    float width =
        draw->mode >= GL_LINES && draw->mode <= GL_LINE_STRIP ? draw->state->settings.line_width : 1;
    bool has_instances = driver->gl.VertexAttribDivisor || driver->gl.MapBufferRange;
    return (!blends_floats(draw) || gles_require(gpu, driver->blends_floats, "EXT_float_blend")) &&
           (has_instances || !gles_divided_mask(draw) ||
            gles_require(gpu, false, "ANGLE_instanced_arrays")) &&
           (draw->index_type != GL_UNSIGNED_INT ||
            gles_require(gpu, driver->has_wide_indices, "OES_element_index_uint")) &&
           (width <= 1 ||
            gles_require_limit(gpu, llroundf(fminf(width, INT16_MAX)),
                               (GLint)lroundf(driver->limits.line_width[1]), "ALIASED_LINE_WIDTH_RANGE"));
}

static uint32_t vertex_at(const reel_gpu *gpu, const reel_gpu_draw *draw, uint32_t place) {
    if (!draw->index_type) {
        return draw->first + place;
    }
    size_t size = draw->index_type == GL_UNSIGNED_INT ? 4 : 1 + (draw->index_type == GL_UNSIGNED_SHORT);
    uint32_t index = 0;
    memcpy(&index, (const uint8_t *)draw->indices + place * size, size);
    /* A restart names no vertex, so the first stands in for it. */
    return gpu->webgl == 2 && index == UINT32_MAX >> (32 - 8 * size) ? 0 : index & INT32_MAX;
}

/* OpenGL ES 3.0 captures only draws without indices, so each run of rising indices becomes one. */
static void capture(const reel_gpu *gpu, const reel_gpu_draw *draw, uint32_t start, uint32_t end,
                    uint32_t instances) {
    const gl_functions *gl = &driver_of(gpu)->gl;
    gl->Enable(GL_RASTERIZER_DISCARD);
    gl->BeginTransformFeedback(GL_POINTS);
    while (start < end) {
        uint32_t first = vertex_at(gpu, draw, start);
        uint32_t count = 1;
        while (start + count < end && vertex_at(gpu, draw, start + count) == first + count) {
            count++;
        }
        gl->DrawArraysInstanced(GL_POINTS, (GLint)first, (GLsizei)count, (GLsizei)instances);
        start += count;
    }
    gl->EndTransformFeedback();
    gl->Disable(GL_RASTERIZER_DISCARD);
}

/* A point whose centre is outside the view may be dropped, and often has a size that means nothing. */
static bool is_in_view(const captured_point *point) {
    const float *at = point->position;
    return at[3] > 0 && fabsf(at[0]) <= at[3] && fabsf(at[1]) <= at[3] && fabsf(at[2]) <= at[3];
}

static float largest_point(const reel_gpu *gpu, const reel_gpu_draw *draw, uint32_t start, uint32_t end,
                           uint32_t instances) {
    const gl_functions *gl = &driver_of(gpu)->gl;
    size_t count = (size_t)(end - start) * instances;
    GLsizeiptr size = (GLsizeiptr)(count * sizeof(captured_point));
    gl->BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, size, NULL, GL_STREAM_READ);
    capture(gpu, draw, start, end, instances);
    const captured_point *points = gl->MapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, size, GL_MAP_READ_BIT);
    float largest = 0;
    for (size_t i = 0; points && i < count; i++) {
        largest = is_in_view(&points[i]) ? fmaxf(largest, points[i].size) : largest;
    }
    gl->UnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    return largest;
}

/* It calls the driver itself, since the test is no part of the work that a listener hears. */
void gles_check_point_sizes(reel_gpu *gpu, const reel_gpu_draw *draw) {
    const gl_functions *gl = &driver_of(gpu)->gl;
    gles_context *native = gles_of(gpu);
    if (native->settings.rasterizer_discard) {
        return;
    }
    if (!native->point_buffer) {
        gl->GenBuffers(1, &native->point_buffer);
    }
    gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, native->point_buffer);
    uint32_t instances = draw->instances < POINTS_AT_ONCE ? draw->instances : POINTS_AT_ONCE;
    uint32_t step = POINTS_AT_ONCE / instances;
    float largest = 0;
    for (uint32_t start = 0; start < draw->count; start += step) {
        uint32_t end = draw->count - start < step ? draw->count : start + step;
        largest = fmaxf(largest, largest_point(gpu, draw, start, end, instances));
    }
    float needed = fminf(largest, fminf(gpu->max_point_size, INT16_MAX));
    gles_require_limit(gpu, llroundf(needed), (GLint)lroundf(driver_of(gpu)->limits.point_size[1]),
                       "ALIASED_POINT_SIZE_RANGE");
}
