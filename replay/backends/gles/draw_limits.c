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

void gles_check_draw(webgl_context *context, const webgl_draw *draw) {
    const gles_driver *driver = driver_of(context);
    const api_settings *settings = &context->settings;
    if (!driver->blends_floats && settings->blend && context->draw_framebuffer) {
        gles_require(context, !context->draw_framebuffer->float32_mask, API_EXT_float_blend);
    }
    if (settings->line_width > 1 && draw->mode >= GL_LINES && draw->mode <= GL_LINE_STRIP) {
        gles_require_limit(context,
                           llroundf(fminf(gles_line_width(context, settings->line_width), INT16_MAX)),
                           (GLint)lroundf(driver->limits.line_width[1]), "ALIASED_LINE_WIDTH_RANGE");
    }
}

bool gles_doubts_point_size(const webgl_context *context, const webgl_executable *executable) {
    /* The test needs transform feedback for itself. */
    return executable->glsl->captured_count == 0 &&
           context->profile.point_size[1] > driver_of(context)->limits.point_size[1] &&
           glsl_active_builtin(executable->stages[REEL_VERTEX]->glsl, GLSL_POINT_SIZE);
}

void gles_capture_point_size(const gl_functions *gl, GLuint program) {
    gl->TransformFeedbackVaryings(program, 2, (const GLchar *[]){"gl_Position", "gl_PointSize"},
                                  GL_INTERLEAVED_ATTRIBS);
}

static uint32_t vertex_at(const webgl_context *context, const webgl_draw *draw, uint32_t place) {
    if (!draw->index_type) {
        return draw->first + place;
    }
    const uint8_t *indices = context->vertex_array->element_buffer->indices + draw->first;
    uint32_t size = api_type_size(draw->index_type);
    uint32_t index = api_index_at(indices, size, place);
    /* A restart names no vertex, so the first stands in for it. */
    return webgl_is_2(context) && index == UINT32_MAX >> (32 - 8 * size) ? 0 : index & INT32_MAX;
}

/* OpenGL ES 3.0 captures only draws without indices, so each run of rising indices becomes one. */
static void capture(const webgl_context *context, const webgl_draw *draw, uint32_t start, uint32_t end,
                    uint32_t instances) {
    const gl_functions *gl = gl_of(context);
    gl->Enable(GL_RASTERIZER_DISCARD);
    gl->BeginTransformFeedback(GL_POINTS);
    while (start < end) {
        uint32_t first = vertex_at(context, draw, start);
        uint32_t count = 1;
        while (start + count < end && vertex_at(context, draw, start + count) == first + count) {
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

static float largest_point(const webgl_context *context, const webgl_draw *draw, uint32_t start, uint32_t end,
                           uint32_t instances) {
    const gl_functions *gl = gl_of(context);
    size_t count = (size_t)(end - start) * instances;
    GLsizeiptr size = (GLsizeiptr)(count * sizeof(captured_point));
    gl->BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, size, NULL, GL_STREAM_READ);
    capture(context, draw, start, end, instances);
    const captured_point *points = gl->MapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, size, GL_MAP_READ_BIT);
    float largest = 0;
    for (size_t i = 0; points && i < count; i++) {
        largest = is_in_view(&points[i]) ? fmaxf(largest, points[i].size) : largest;
    }
    gl->UnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    return largest;
}

void gles_check_point_sizes(webgl_context *context, const webgl_draw *draw) {
    gles_context *native = gles_of(context);
    if (!native->point_buffer) {
        native->gl.GenBuffers(1, &native->point_buffer);
    }
    native->gl.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, native->point_buffer);
    uint32_t instances = draw->instances < POINTS_AT_ONCE ? draw->instances : POINTS_AT_ONCE;
    uint32_t step = POINTS_AT_ONCE / instances;
    float largest = 0;
    for (uint32_t start = 0; start < draw->count; start += step) {
        uint32_t end = draw->count - start < step ? draw->count : start + step;
        largest = fmaxf(largest, largest_point(context, draw, start, end, instances));
    }
    float needed = fminf(largest, fminf(context->profile.point_size[1], INT16_MAX));
    gles_require_limit(context, llroundf(needed), (GLint)lroundf(driver_of(context)->limits.point_size[1]),
                       "ALIASED_POINT_SIZE_RANGE");
}
