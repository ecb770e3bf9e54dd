/* The formats of vertices and indices, the primitives, and the modes of the fixed stages. */
#include "needs/rows/rows.h"
#include "shapes/shapes.h"

static uint32_t name_vertex_format(bytes *name, const uint32_t *words) {
    name_constant(name, words[0], REEL_GROUP_ENUM);
    bytes_printf(name, " x%u%s%s", words[1], words[2] ? " normalized" : "", words[3] ? " as integers" : "");
    return 0;
}

static uint32_t name_word(bytes *name, const uint32_t *words) {
    name_constant(name, words[0], words[1]);
    return 0;
}

void rows_of_vertices(tally *counts, const webgl_context *context, const webgl_draw *draw) {
    const webgl_vertex_array *array = context->vertex_array;
    uint32_t read = context->program->executable->attribute_mask;
    for (uint32_t rest = read & array->enabled_mask; rest; rest &= rest - 1) {
        const webgl_attribute_format *format = &array->attributes[__builtin_ctz(rest)].format;
        bool is_normalized = format->normalized && format->type != GL_FLOAT && format->type != GL_HALF_FLOAT;
        tally_add(counts, name_vertex_format,
                  (tally_key){REEL_NEED_VERTEX_FORMAT,
                              {format->type, format->size, is_normalized, format->is_integer}});
    }
    if (read & ~array->enabled_mask) {
        tally_phrase(counts, REEL_NEED_VERTEX_FORMAT, "a constant");
    }
    if (draw->index_type) {
        tally_add(counts, name_word,
                  (tally_key){REEL_NEED_INDEX_FORMAT, {draw->index_type, REEL_GROUP_ENUM}});
    } else {
        tally_phrase(counts, REEL_NEED_INDEX_FORMAT, "no indices");
    }
    tally_add(counts, name_word, (tally_key){REEL_NEED_PRIMITIVE, {draw->mode, REEL_GROUP_PRIMITIVE}});
    if (draw->index_type && webgl_is_2(context)) {
        const uint8_t *indices = array->element_buffer->indices + draw->first;
        if (count_with_restarts(draw->mode, draw->index_type, indices, draw->count).vertices < draw->count) {
            tally_phrase(counts, REEL_NEED_PRIMITIVE, "primitive restart");
        }
    }
}

/* The words are the source factor, the destination factor and the equation. */
static void name_blend_half(bytes *name, const uint32_t *words) {
    name_constant(name, words[2], REEL_GROUP_ENUM);
    if (words[2] != GL_MIN && words[2] != GL_MAX) {
        bytes_puts(name, " ");
        name_constant(name, words[0], REEL_GROUP_BLEND);
        bytes_puts(name, ", ");
        name_constant(name, words[1], REEL_GROUP_BLEND);
    }
}

static uint32_t name_blend(bytes *name, const uint32_t *words) {
    name_blend_half(name, words);
    if (memcmp(words, words + 3, 3 * sizeof *words) != 0) {
        bytes_puts(name, "; alpha ");
        name_blend_half(name, words + 3);
    }
    return 0;
}

static void add_blending(tally *counts, const api_settings *settings) {
    const uint32_t *factors = settings->blend_func;
    const uint32_t *equations = settings->blend_equation;
    const uint32_t *mask = settings->color_mask;
    if (settings->blend) {
        tally_add(counts, name_blend,
                  (tally_key){REEL_NEED_BLEND_MODE,
                              {factors[0], factors[1], equations[0], factors[2], factors[3], equations[1]}});
    }
    if (!(mask[0] && mask[1] && mask[2] && mask[3])) {
        bool writes_some = mask[0] || mask[1] || mask[2] || mask[3];
        tally_phrase(counts, REEL_NEED_RASTER_MODE,
                     writes_some ? "some channels masked" : "all channels masked");
    }
}

static uint32_t name_depth(bytes *name, const uint32_t *words) {
    name_constant(name, words[0], REEL_GROUP_ENUM);
    bytes_puts(name, words[1] ? ", writing" : ", not writing");
    return 0;
}

static uint32_t name_stencil(bytes *name, const uint32_t *words) {
    static const char *const labels[] = {"", "; fail ", ", depth fail ", ", pass "};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        bytes_puts(name, labels[i]);
        name_constant(name, words[i], REEL_GROUP_BLEND);
    }
    return 0;
}

static tally_key stencil_key(uint32_t function, const uint32_t *operations) {
    return (tally_key){REEL_NEED_STENCIL_MODE, {function, operations[0], operations[1], operations[2]}};
}

/* A test without its buffer does nothing. Points and lines face the front. */
static void add_tests(tally *counts, const webgl_context *context, bool has_faces) {
    const api_settings *settings = &context->settings;
    if (settings->depth_test && webgl_framebuffer_bits(context, WEBGL_DEPTH)) {
        tally_add(counts, name_depth,
                  (tally_key){REEL_NEED_DEPTH_MODE, {settings->depth_func, settings->depth_mask}});
        if (settings->depth_range[0] != 0 || settings->depth_range[1] != 1) {
            tally_phrase(counts, REEL_NEED_DEPTH_MODE, "a depth range");
        }
        if (has_faces && settings->polygon_offset_fill) {
            tally_phrase(counts, REEL_NEED_DEPTH_MODE, "polygon offset");
        }
    }
    if (settings->stencil_test && webgl_framebuffer_bits(context, WEBGL_STENCIL)) {
        tally_key front = stencil_key(settings->stencil_func, settings->stencil_op);
        tally_key back = stencil_key(settings->back_stencil_func, settings->back_stencil_op);
        tally_add(counts, name_stencil, front);
        if (has_faces && memcmp(&front, &back, sizeof front) != 0) {
            tally_add(counts, name_stencil, back);
            tally_phrase(counts, REEL_NEED_STENCIL_MODE, "two-sided");
        }
    }
}

static void add_rasterizing(tally *counts, const webgl_context *context, bool has_faces) {
    const api_settings *settings = &context->settings;
    const webgl_framebuffer *framebuffer = context->draw_framebuffer;
    bool has_samples = framebuffer ? framebuffer->samples : context->drawing_buffer.samples;
    const needs_phrase modes[] = {
        {has_faces && settings->cull_face, "culling"},
        {settings->scissor_test, "scissor"},
        {has_samples, framebuffer ? "a multisampled target" : "antialiasing, which is only a request"},
        {has_samples && settings->sample_alpha_to_coverage, "alpha to coverage"},
        {has_samples && settings->sample_coverage, "sample coverage"},
        {settings->rasterizer_discard, "rasterizer discard"},
        {webgl_is_capturing(context->feedback), "transform feedback"},
        {context->occlusion_query != NULL, "an occlusion query"},
    };
    tally_phrases(counts, REEL_NEED_RASTER_MODE, modes, COUNT_OF(modes));
}

void rows_of_settings(tally *counts, const webgl_context *context, const webgl_draw *draw) {
    bool has_faces = draw->mode >= GL_TRIANGLES;
    uint32_t drawn = context->draw_framebuffer ? context->draw_framebuffer->drawn_mask : 1;
    for (; drawn; drawn &= drawn - 1) {
        add_blending(counts, webgl_buffer_settings(context, __builtin_ctz(drawn)));
    }
    add_tests(counts, context, has_faces);
    add_rasterizing(counts, context, has_faces);
}
