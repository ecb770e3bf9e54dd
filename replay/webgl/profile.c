/* The limits of a profile. Their least values are those of the first version or the extension that has them.
 */
#include "webgl/profile.h"

#include <math.h>
#include <string.h>

enum {
    MOST_SIDE = 1 << (WEBGL_MAX_LEVELS - 1),
    MOST_VECTORS = 1 << 16,
    MOST_UNITS = WEBGL_MAX_TEXTURE_UNITS,
    MOST_BUFFERS = WEBGL_MAX_DRAW_BUFFERS,
};

// clang-format off
#define LIMIT(name, extension, field, least, usual, most) \
    {GL_##name, extension, offsetof(webgl_profile, field), least, usual, most}
// clang-format on

const webgl_limit webgl_limits[] = {
    LIMIT(MAX_TEXTURE_SIZE, WEBGL_CORE, max_texture_size, 64, 16384, MOST_SIDE),
    LIMIT(MAX_CUBE_MAP_TEXTURE_SIZE, WEBGL_CORE, max_cube_map_size, 16, 16384, MOST_SIDE),
    LIMIT(MAX_3D_TEXTURE_SIZE, WEBGL_2, max_3d_texture_size, 256, 2048, MOST_SIDE),
    LIMIT(MAX_ARRAY_TEXTURE_LAYERS, WEBGL_2, max_array_layers, 256, 2048, MOST_SIDE),
    LIMIT(MAX_TEXTURE_LOD_BIAS, WEBGL_2, max_lod_bias, 2, 15, 1024),
    LIMIT(MAX_RENDERBUFFER_SIZE, WEBGL_CORE, max_renderbuffer_size, 1, 16384, MOST_SIDE),
    LIMIT(SUBPIXEL_BITS, WEBGL_CORE, subpixel_bits, 4, 4, 32),
    LIMIT(MAX_VERTEX_ATTRIBS, WEBGL_CORE, shaders.max_vertex_attribs, 8, 16, WEBGL_MAX_ATTRIBUTES),
    LIMIT(MAX_VERTEX_UNIFORM_VECTORS, WEBGL_CORE, shaders.max_vertex_uniform_vectors, 128, 4096,
          MOST_VECTORS),
    LIMIT(MAX_FRAGMENT_UNIFORM_VECTORS, WEBGL_CORE, shaders.max_fragment_uniform_vectors, 16, 4096,
          MOST_VECTORS),
    LIMIT(MAX_VARYING_VECTORS, WEBGL_CORE, shaders.max_varying_vectors, 8, 32, 256),
    LIMIT(MAX_VERTEX_TEXTURE_IMAGE_UNITS, WEBGL_CORE, shaders.max_vertex_texture_image_units, 0, 32,
          MOST_UNITS),
    LIMIT(MAX_TEXTURE_IMAGE_UNITS, WEBGL_CORE, shaders.max_texture_image_units, 8, 32, MOST_UNITS),
    LIMIT(MAX_COMBINED_TEXTURE_IMAGE_UNITS, WEBGL_CORE, shaders.max_combined_texture_image_units, 8, 64,
          MOST_UNITS),
    LIMIT(MAX_COLOR_ATTACHMENTS_WEBGL, API_WEBGL_draw_buffers, max_color_attachments, 4, 8, MOST_BUFFERS),
    LIMIT(MAX_DRAW_BUFFERS_WEBGL, API_WEBGL_draw_buffers, shaders.max_draw_buffers, 4, 8, MOST_BUFFERS),
    LIMIT(MAX_DUAL_SOURCE_DRAW_BUFFERS_WEBGL, API_WEBGL_blend_func_extended,
          shaders.max_dual_source_draw_buffers, 1, 1, MOST_BUFFERS),
    LIMIT(MAX_SAMPLES, WEBGL_2, max_samples, 4, 4, WEBGL_MAX_SAMPLES),
    LIMIT(MAX_VIEWS_OVR, API_OVR_multiview2, max_views, 2, 4, 64),
    LIMIT(MAX_TEXTURE_MAX_ANISOTROPY_EXT, API_EXT_texture_filter_anisotropic, max_anisotropy, 2, 16, 1024),
    LIMIT(MAX_UNIFORM_BUFFER_BINDINGS, WEBGL_2, max_uniform_bindings, 24, 72, WEBGL_MAX_UNIFORM_BINDINGS),
    LIMIT(UNIFORM_BUFFER_OFFSET_ALIGNMENT, WEBGL_2, uniform_alignment, 1, 256, 256),
    LIMIT(MAX_UNIFORM_BLOCK_SIZE, WEBGL_2, shaders.max_uniform_block_size, 16384, 65536, INT32_MAX),
    LIMIT(MAX_VERTEX_UNIFORM_BLOCKS, WEBGL_2, shaders.max_vertex_uniform_blocks, 12, 12,
          WEBGL_MAX_UNIFORM_BINDINGS),
    LIMIT(MAX_FRAGMENT_UNIFORM_BLOCKS, WEBGL_2, shaders.max_fragment_uniform_blocks, 12, 12,
          WEBGL_MAX_UNIFORM_BINDINGS),
    LIMIT(MAX_COMBINED_UNIFORM_BLOCKS, WEBGL_2, shaders.max_combined_uniform_blocks, 24, 24,
          WEBGL_MAX_UNIFORM_BINDINGS),
    LIMIT(MAX_VERTEX_UNIFORM_COMPONENTS, WEBGL_2, max_uniform_components[REEL_VERTEX], 1024, 16384,
          INT32_MAX),
    LIMIT(MAX_FRAGMENT_UNIFORM_COMPONENTS, WEBGL_2, max_uniform_components[REEL_FRAGMENT], 896, 16384,
          INT32_MAX),
    LIMIT(MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS, WEBGL_2, max_combined_uniform_components[REEL_VERTEX],
          50176, 212992, UINT32_MAX),
    LIMIT(MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS, WEBGL_2, max_combined_uniform_components[REEL_FRAGMENT],
          50048, 212992, UINT32_MAX),
    LIMIT(MAX_VARYING_COMPONENTS, WEBGL_2, max_varying_components, 60, 128, 1024),
    LIMIT(MAX_VERTEX_OUTPUT_COMPONENTS, WEBGL_2, shaders.max_vertex_output_components, 64, 128, 1024),
    LIMIT(MAX_FRAGMENT_INPUT_COMPONENTS, WEBGL_2, shaders.max_fragment_input_components, 60, 128, 1024),
    LIMIT(MAX_PROGRAM_TEXEL_OFFSET, WEBGL_2, shaders.max_program_texel_offset, 7, 7, MOST_SIDE),
    LIMIT(MAX_ELEMENT_INDEX, WEBGL_2, max_element_index, (1 << 24) - 1, UINT32_MAX - 1, UINT32_MAX),
    LIMIT(MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS, WEBGL_2,
          shaders.max_transform_feedback_interleaved_components, 64, 64, 1024),
    LIMIT(MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS, WEBGL_2,
          shaders.max_transform_feedback_separate_components, 4, 4, 1024),
    LIMIT(MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS, WEBGL_2, shaders.max_transform_feedback_separate_attribs,
          4, 4, WEBGL_MAX_FEEDBACK_BUFFERS),
    LIMIT(MAX_CLIP_DISTANCES_WEBGL, API_WEBGL_clip_cull_distance, shaders.max_clip_distances, 8, 8, 32),
    LIMIT(MAX_CULL_DISTANCES_WEBGL, API_WEBGL_clip_cull_distance, shaders.max_cull_distances, 0, 8, 32),
    LIMIT(MAX_COMBINED_CLIP_AND_CULL_DISTANCES_WEBGL, API_WEBGL_clip_cull_distance,
          shaders.max_combined_clip_and_cull_distances, 0, 8, 32),
    LIMIT(FRAGMENT_INTERPOLATION_OFFSET_BITS_OES, API_OES_shader_multisample_interpolation,
          interpolation_bits, 4, 4, 32),
    {0},
};

const webgl_number_row webgl_numbers[WEBGL_NUMBER_COUNT] = {
    [NUMBER_CLIENT_WAIT] = {GL_MAX_CLIENT_WAIT_TIMEOUT_WEBGL, WEBGL_2, 0},
    [NUMBER_SERVER_WAIT] = {GL_MAX_SERVER_WAIT_TIMEOUT, WEBGL_2, 0},
    [NUMBER_QUICK_VERTICES] = {GL_MAX_ELEMENTS_VERTICES, WEBGL_2, INT32_MAX},
    [NUMBER_QUICK_INDICES] = {GL_MAX_ELEMENTS_INDICES, WEBGL_2, INT32_MAX},
    [NUMBER_LEAST_TEXEL_OFFSET] = {GL_MIN_PROGRAM_TEXEL_OFFSET, WEBGL_2, -8},
    [NUMBER_LEAST_INTERPOLATION_OFFSET] = {GL_MIN_FRAGMENT_INTERPOLATION_OFFSET_OES,
                                           API_OES_shader_multisample_interpolation, -0.5},
    [NUMBER_MOST_INTERPOLATION_OFFSET] = {GL_MAX_FRAGMENT_INTERPOLATION_OFFSET_OES,
                                          API_OES_shader_multisample_interpolation, 0.5},
};

const webgl_limit *webgl_find_limit(uint32_t name) {
    const webgl_limit *limit = webgl_limits;
    while (limit->name && limit->name != name) {
        limit++;
    }
    return limit->name ? limit : NULL;
}

webgl_profile webgl_usual_profile(void) {
    _Static_assert(WEBGL_NEVER < 64, "sets of extensions are 64-bit masks");
    webgl_profile profile = {
        .version = 1,
        .extensions = ((uint64_t)1 << API_EXTENSION_COUNT) - 1,
        .max_viewport = {16384, 16384},
        .line_width = {0, INFINITY},
        .point_size = {0, INFINITY},
        .samples = 4,
        .sample_counts = 1 | 1 << 4,
    };
    for (const webgl_limit *limit = webgl_limits; limit->name; limit++) {
        webgl_set_limit(&profile, limit, limit->usual);
    }
    for (size_t i = 0; i < WEBGL_NUMBER_COUNT; i++) {
        profile.numbers[i] = webgl_numbers[i].usual;
    }
    return profile;
}

glsl_limits webgl_shader_limits(const webgl_profile *profile) {
    glsl_limits limits = profile->shaders;
    limits.min_program_texel_offset =
        (int)fmin(fmax(profile->numbers[NUMBER_LEAST_TEXEL_OFFSET], INT16_MIN), -1);
    /* To the compiler, 0 means its default. */
    limits.max_vertex_texture_image_units -= limits.max_vertex_texture_image_units == 0;
    limits.max_cull_distances -= limits.max_cull_distances == 0;
    limits.max_views = (int)profile->max_views;
    limits.max_samples = (int)profile->max_samples;
    return limits;
}

uint32_t webgl_get_limit(const webgl_profile *profile, const webgl_limit *limit) {
    uint32_t value;
    memcpy(&value, (const char *)profile + limit->offset, sizeof value);
    return value;
}

void webgl_set_limit(webgl_profile *profile, const webgl_limit *limit, double value) {
    uint32_t whole = (uint32_t)fmin(fmax(value, limit->least > 0), limit->most);
    memcpy((char *)profile + limit->offset, &whole, sizeof whole);
}
